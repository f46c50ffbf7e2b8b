"""The computer that is being installed on, and running programs on it."""

import os
import re
import shlex
import shutil
import stat
import subprocess
import sys
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from dataclasses import dataclass
from pathlib import Path

from launcher.errors import LauncherError
from launcher.files import replace_file
from launcher.locks import lock_or_raise

# apt, pip, git and Python use these words when they cannot reach a server.
_UNREACHABLE = re.compile(
    "temporary failure (in name resolution|resolving)|could not resolve|name or service not known"
    "|network is unreachable|no route to host|(could not|unable to|failed to) connect to (?!bus)"
    "|failed to establish a new connection|connection timed out",
    re.IGNORECASE,
)
_URL_LOGIN = re.compile(r"(?<=://)[^/\s]*@")
_KEPT_LINES = 30


def _program_environment() -> dict[str, str]:
    return {**os.environ, "DEBIAN_FRONTEND": "noninteractive"}


def run_program(command: Sequence[str]) -> int:
    environment = _program_environment()
    return subprocess.run(command, stdout=sys.stderr, env=environment, umask=0o022).returncode


@dataclass
class TargetSystem:
    """The files and programs of the computer. Every change goes through here, and is printed first.

    Paths are given as the installed system sees them, and are looked up under `root`.
    """

    say: Callable[[str], None]
    dry_run: bool
    root: Path
    execute: Callable[[Sequence[str]], int]

    def path(self, path: str) -> Path:
        return self.root / path.lstrip("/")

    def has_user(self, name: str) -> bool:
        return any(row[0] == name for row in self._rows("/etc/passwd"))

    def has_group(self, name: str) -> bool:
        return any(row[0] == name for row in self._rows("/etc/group"))

    def user_with_id(self, number: int) -> str | None:
        return next(
            (row[0] for row in self._rows("/etc/passwd") if row[2:3] == [str(number)]), None
        )

    @contextmanager
    def as_user(self, name: str) -> Iterator[None]:
        """Have only this user's rights to files. Nothing changes unless this is root on a Pi."""
        row = next((row for row in self._rows("/etc/passwd") if row[0] == name), None)
        if row is None or self.root != Path("/") or os.geteuid() != 0:
            yield
            return
        groups, group = os.getgroups(), os.getegid()
        try:
            os.setgroups([])
            os.setegid(int(row[3]))
            os.seteuid(int(row[2]))
            yield
        finally:
            os.seteuid(0)
            os.setegid(group)
            os.setgroups(groups)

    def locked(self) -> AbstractContextManager[None]:
        """Refuse to go on while another installer runs, such as one that the page started."""
        if self.dry_run:
            return nullcontext()
        self.path("/opt").mkdir(exist_ok=True)
        taken = LauncherError("Another installer is running: wait for it", "install")
        return lock_or_raise(self.path("/opt"), taken)

    def run(self, *command: str, if_it_fails: str = "fix that, and run this again") -> None:
        if self._announce(f"run     {shlex.join(command)}") and self.execute(command):
            raise LauncherError(f"`{shlex.join(command)}` failed: {if_it_fails}", "install")

    def succeeds(self, command: str, *arguments: str) -> bool:
        """Run a command that changes nothing, and return its success. A dry run assumes success."""
        return self.dry_run or not self.execute((command, *arguments))

    def write(self, path: str, data: bytes, *, secret: bool = False) -> None:
        if self._announce(f"write   {path}"):
            replace_file(self.path(path), data, secret=secret)

    def create(self, path: str, data: bytes) -> None:
        """Write a file unless it exists. It is safe in a folder where others can plant a link."""
        found = self.path(path)
        if not os.path.lexists(found) and self._announce(f"create  {path}"):
            found.parent.mkdir(parents=True, exist_ok=True)
            with found.open("xb") as file:
                file.write(data)
                file.flush()
                os.fsync(file.fileno())

    def let_group_write(self, path: str) -> None:
        """Unlike `chmod`, this never follows a link, even one planted at the last moment."""
        if not self.path(path).is_symlink() and self._announce(f"share   {path} with its group"):
            file = os.open(self.path(path), os.O_RDONLY | os.O_NOFOLLOW | os.O_NONBLOCK)
            try:
                os.fchmod(file, os.fstat(file).st_mode & 0o777 | stat.S_IRGRP | stat.S_IWGRP)
            finally:
                os.close(file)

    def move(self, source: str, path: str) -> None:
        if self._announce(f"move    {source} to {path}"):
            self.path(source).rename(self.path(path))

    def rewrite_scripts(self, folder: str, old: str, new: str) -> None:
        """Change the path in a virtual environment's scripts, which name where it was made."""
        if self._announce(f"rewrite {old} as {new} in the scripts of {folder}"):
            for path in self.path(folder).iterdir():
                data = path.read_bytes() if path.is_file() and not path.is_symlink() else b""
                if old.encode() in data and b"\0" not in data:
                    path.write_bytes(data.replace(old.encode(), new.encode()))

    def copy(self, source: str, path: str) -> None:
        if self._announce(f"copy    {source} to {path}"):
            replace_file(self.path(path), self.path(source).read_bytes())

    def symlink(self, path: str, target: str) -> None:
        if self._announce(f"link    {path} to {target}"):
            self.path(path).parent.mkdir(parents=True, exist_ok=True)
            self.path(path).unlink(missing_ok=True)
            self.path(path).symlink_to(target)

    def remove(self, path: str) -> None:
        found = self.path(path)
        if os.path.lexists(found) and self._announce(f"remove  {path}"):
            if found.is_dir() and not found.is_symlink():
                shutil.rmtree(found)
            else:
                found.unlink()

    def _rows(self, table: str) -> list[list[str]]:
        return [row.split(":") for row in self.path(table).read_text(errors="replace").splitlines()]

    def _announce(self, change: str) -> bool:
        """Print a change, and return whether to make it."""
        with suppress(OSError):  # A rollback must work even after the terminal has hung up.
            self.say(change)
        return not self.dry_run


class RecordingRunner:
    """Runs programs for a `TargetSystem`, and keeps the last lines that they printed."""

    def __init__(self) -> None:
        self.last_lines: deque[str] = deque(maxlen=_KEPT_LINES)

    def __call__(self, command: Sequence[str]) -> int:
        with subprocess.Popen(
            command,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            env={**_program_environment(), "LC_ALL": "C.UTF-8", "GIT_TERMINAL_PROMPT": "0"},
            encoding="utf-8",
            errors="replace",
            umask=0o022,
        ) as program:
            for line in program.stdout or ():
                if line := without_logins(line.rstrip()):
                    print(line, file=sys.stderr, flush=True)
                    self.last_lines.append(line)
        return program.returncode

    def explain(self, error: Exception) -> str:
        """What the programs printed last, followed by the error."""
        return "\n".join([*self.last_lines, without_logins(str(error))])


def means_no_internet(explanation: str) -> bool:
    return _UNREACHABLE.search(explanation) is not None


def without_logins(text: str) -> str:
    """Remove the user name and password from every URL."""
    return _URL_LOGIN.sub("", text)
