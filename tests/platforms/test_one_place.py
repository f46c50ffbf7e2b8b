"""What differs between systems stays in launcher/platforms/."""

import ast
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
PLATFORMS = ROOT / "launcher/platforms"
# These run only on Linux, because `require_linux`, `IS_LINUX` or systemd guards each of them.
ONLY_ON_LINUX = (
    "launcher/appliance/",
    "launcher/machine/backends/",
    "launcher/install/",
    "launcher/camera/sources.py",
    "launcher/admin/doctor/computer.py",
    "launcher/journal/ram_log.py",
    "launcher/server/watchdog.py",
    "launcher/voice/speaker.py",
    "launcher/voice/status.py",
)
MODULES = {"fcntl", "grp", "msvcrt", "pty", "pwd", "resource", "termios", "winreg"}
ATTRIBUTES = {
    *("sys.platform", "os.name", "os.uname", "os.fork", "os.statvfs", "os.pread", "os.pwrite"),
    *("os.getuid", "os.geteuid", "os.getgid", "os.chown", "os.fchown", "os.fchmod", "os.sync"),
    *("os.O_NOFOLLOW", "os.O_DIRECTORY", "os.O_NONBLOCK", "os.fdatasync", "socket.AF_UNIX"),
    *("signal.SIGHUP", "signal.SIGKILL", "signal.SIGALRM", "signal.SIGBREAK"),
}
METHODS = {"add_signal_handler", "open_unix_connection"}
# Without `encoding`, these use the system's. The number is the place of that argument.
TEXT_METHODS = {"read_text": 0, "write_text": 1}


def differences(source):
    for node in ast.walk(ast.parse(source)):
        match node:
            case ast.Import(names):
                yield from MODULES.intersection(alias.name for alias in names)
            case ast.ImportFrom(str(module), names):
                yield from MODULES & {module}
                yield from ATTRIBUTES.intersection(f"{module}.{alias.name}" for alias in names)
            case ast.Attribute(attr=name) if name in METHODS:
                yield name
            case ast.Attribute(ast.Name(module), name):
                yield from ATTRIBUTES & {f"{module}.{name}"}
            case ast.Call(ast.Attribute(attr=name), arguments, named) if name in TEXT_METHODS:
                if len(arguments) == TEXT_METHODS[name] and "encoding" not in [
                    k.arg for k in named
                ]:
                    yield f"{name} with no encoding"


def test_nothing_else_depends_on_the_system():
    found = {
        name: used
        for package in ("launcher", "rules")
        for path in (ROOT / package).rglob("*.py")
        if path.parent != PLATFORMS
        and not (name := path.relative_to(ROOT).as_posix()).startswith(ONLY_ON_LINUX)
        and (used := list(differences(path.read_bytes())))
    }
    assert found == {}, "use launcher.platforms"


@pytest.mark.parametrize(
    "source",
    [
        "import fcntl",
        "from os import getuid",
        "socket.AF_UNIX",
        "loop.add_signal_handler",
        "p.read_text()",
    ],
)
def test_the_search_finds_each_kind(source):
    assert list(differences(source))


def test_every_system_offers_the_same():
    def offered(name):
        for node in ast.parse((PLATFORMS / name).read_bytes()).body:
            match node:
                case ast.FunctionDef(name, arguments) if not name.startswith("_"):
                    yield name, ast.unparse(arguments), ast.unparse(node.returns)
                case ast.Assign([ast.Name(name)]) | ast.AnnAssign(ast.Name(name)):
                    yield from [(name,)] * (not name.startswith("_"))

    assert set(offered("posix.py")) == set(offered("windows.py")) != set()
