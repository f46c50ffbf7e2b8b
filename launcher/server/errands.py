"""Work that the daemon gives to a child process, which takes its time and memory away with it."""

import os
import subprocess
import sys
from typing import NamedTuple

from launcher.platforms import system

_LONGEST_COMPLAINT = 300


class Outcome(NamedTuple):
    """`complaint` is the last line of its standard error."""

    ok: bool
    complaint: str
    output: bytes = b""


class SubprocessRunner:
    """Each runs a module of this package at a low priority, and ends with the daemon."""

    def __init__(self) -> None:
        self._children: set[subprocess.Popen[bytes]] = set()

    def run(self, words: list[str], timeout_s: float) -> Outcome:
        """It blocks. The output is kept in memory, so a full disk does not matter."""
        command, pipe = [sys.executable, "-m", *words], subprocess.PIPE
        env = {**os.environ, "LAUNCHER_URL": ""}  # it is about this table, and no other
        with subprocess.Popen(
            command, stdin=subprocess.DEVNULL, stdout=pipe, stderr=pipe, env=env
        ) as child:
            self._children.add(child)
            system.lower_priority(child.pid)
            try:
                output, said = child.communicate(timeout=timeout_s)
            except subprocess.TimeoutExpired:
                child.kill()
                return Outcome(False, f"It took more than {timeout_s:g} s")
            finally:
                self._children.discard(child)
        last_line = said.decode(errors="replace").strip().rpartition("\n")[2][:_LONGEST_COMPLAINT]
        if child.returncode:
            return Outcome(False, last_line or "It was cut short", output)
        return Outcome(True, last_line, output)

    def close(self) -> None:
        for child in list(self._children):
            child.kill()
