"""A Pi for the installer. Its commands are recorded, and never run."""

import io
import shlex
import shutil
import tomllib
from pathlib import Path

import pytest

from launcher.install import command as request
from launcher.install.system import TargetSystem

CHECKOUT = Path(__file__).parents[2]
THEIR_BOOT_CONFIG = b"# caf\xe9\r\ndtparam=audio=on\r\n[cm4]\r\notg_mode=1\n"


class System:
    """A fake system, whose commands have only the effects that later steps look for.

    `before` is called with each command first, and makes it fail by returning True.
    """

    def __init__(self, pi):
        self.pi, self.commands, self.failing = pi, [], None
        self.version = "1.0"
        self.running, self.release, self.before = set(), "one", lambda line: None

    def execute(self, command):
        self.commands.append(line := shlex.join(command))
        if self.before(line) or (self.failing and self.failing in line):
            return 1
        if "pip install" in line and "--no-deps" in line:
            self._pip(command[0])
        elif command[0] == "cp":
            shutil.copytree(*map(self.path, command[-2:]), symlinks=True)
        elif command[0] == "useradd":
            self.pi.write("etc/group", "launcher:x:999:\n")
            self.pi.write("etc/passwd", f"{self.path('/etc/passwd').read_text()}{command[-1]}:x:\n")
        elif command[0] == "systemctl":
            return self._systemctl(command[1], command[-1])
        return 0

    def target(self):
        return TargetSystem(print, False, self.pi.root, self.execute)

    def path(self, path):
        return self.pi.root / path.lstrip("/")

    def files(self):
        found = (path for path in self.pi.root.rglob("*") if path.is_symlink() or path.is_file())
        return {path: path.readlink() if path.is_symlink() else path.read_bytes() for path in found}

    def _pip(self, python):
        venv = self.path(python).parents[1]
        wheel = tomllib.loads((CHECKOUT / "pyproject.toml").read_text())["tool"]["hatch"]
        for ours, theirs in wheel["build"]["targets"]["wheel"]["shared-data"].items():
            shutil.copytree(CHECKOUT / ours, venv / theirs, dirs_exist_ok=True)
        self.pi.write(venv / "bin/launcher", f"#!{python}\n{self.release}")
        shutil.rmtree(packages := venv / "lib/python3.11/site-packages", ignore_errors=True)
        self.pi.write(
            packages / f"launcher-{self.version}.dist-info/METADATA",
            f"Name: launcher\nVersion: {self.version}\nRequires-Dist: click\n"
            "Requires-Dist: numpy>=1; extra == 'camera'\nRequires-Dist: piper; extra == 'voice'\n",
        )

    def _systemctl(self, verb, unit):
        if verb in ("start", "restart"):
            self.running.add(unit)
            self.path("/var/lib/launcher").mkdir(parents=True, exist_ok=True)
        elif verb in ("stop", "disable"):
            self.running.discard(unit)
        return 3 if verb == "is-active" and unit not in self.running else 0


@pytest.fixture
def system(pi, monkeypatch):
    system = System(pi.build())
    for table in ("passwd", "group"):
        pi.write(f"etc/{table}", "ana:x:1000:\n")
    pi.write("boot/firmware/config.txt", "").write_bytes(THEIR_BOOT_CONFIG)
    monkeypatch.setattr(request, "ROOT", pi.root)
    monkeypatch.setattr(request, "run_program", system.execute)
    monkeypatch.setattr("os.geteuid", lambda: 0)
    monkeypatch.setattr("sys.stdin", io.StringIO())
    monkeypatch.setenv("SUDO_USER", "ana")
    return system
