"""The computer that is being installed on."""

import os
import shlex
import shutil
import subprocess
import sys
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from launcher.errors import LauncherError
from launcher.files import replace_file


def run_program(command: Sequence[str]) -> int:
    environment = {**os.environ, "DEBIAN_FRONTEND": "noninteractive"}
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
        return self._has_entry("/etc/passwd", name)

    def has_group(self, name: str) -> bool:
        return self._has_entry("/etc/group", name)

    def run(self, *command: str, if_it_fails: str = "fix that, and run this again") -> None:
        if self._announce(f"run     {shlex.join(command)}") and self.execute(command):
            raise LauncherError(f"`{shlex.join(command)}` failed: {if_it_fails}", "install")

    def succeeds(self, command: str, *arguments: str) -> bool:
        """Run a command that changes nothing, and return its success. A dry run assumes success."""
        return self.dry_run or not self.execute((command, *arguments))

    def write(self, path: str, data: bytes, *, secret: bool = False) -> None:
        if self._announce(f"write   {path}"):
            replace_file(self.path(path), data, secret=secret)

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

    def _has_entry(self, table: str, name: str) -> bool:
        rows = self.path(table).read_text(errors="replace").splitlines()
        return any(row.startswith(f"{name}:") for row in rows)

    def _announce(self, change: str) -> bool:
        """Print a change, and return whether to make it."""
        with suppress(OSError):  # A rollback must work even after the terminal has hung up.
            self.say(change)
        return not self.dry_run
