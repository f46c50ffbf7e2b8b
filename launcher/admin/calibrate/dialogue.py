"""Asking the owner, a line at a time."""

from collections.abc import Callable
from typing import TypeVar

from launcher.errors import LauncherError

T = TypeVar("T")


class Dialogue:
    """`read_line` shows a prompt and returns the answer, or None once there are no more."""

    def __init__(self, say: Callable[[str], None], read_line: Callable[[str], str | None]) -> None:
        self.say, self._read_line = say, read_line

    def ask(self, prompt: str, read: Callable[[str], T]) -> T:
        """Ask until `read` accepts the answer. It refuses with a ValueError that holds the fix."""
        while (answer := self._read_line(prompt)) is not None:
            try:
                return read(answer.strip().lower())
            except ValueError as fix:
                self.say(f"Please {fix}.")
        raise LauncherError("The answers ran out, so nothing was saved: see --yes", "usage")

    def agrees(self, question: str) -> bool:
        return self.ask(f"{question} [Y/n]", _yes_or_no)

    def saw(self, question: str, simulated: bool | None) -> bool:
        """What only eyes can tell, so Enter alone is no answer, unless a simulator has one."""
        usual = {True: "y", False: "n", None: "?"}[simulated]
        choices = "y/n".replace(usual, usual.upper())
        return self.ask(f"{question} [{choices}]", lambda answer: _yes_or_no(answer or usual))


def _yes_or_no(answer: str) -> bool:
    if answer not in ("", "y", "yes", "n", "no"):
        raise ValueError("answer y or n")
    return not answer.startswith("n")
