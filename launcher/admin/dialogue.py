"""The questions that calibration asks the owner, whether in the shell or on the page."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal, TypeVar

from launcher.errors import LauncherError
from rules.wording import Message

T = TypeVar("T")


@dataclass(frozen=True)
class Question:
    """A question. `suggested` is what an empty answer means.

    `go` only waits for the owner. `agree` asks for permission, and `observe` asks what they saw.
    """

    kind: Literal["go", "agree", "observe", "angle", "count"]
    message: Message
    suggested: str = ""


class BadAnswerError(Exception):
    """An answer that cannot be used. `advice` says what would do."""

    def __init__(self, advice: Message) -> None:
        self.advice = advice


class Dialogue:
    """Asks the owner questions. `answer` returns their answer, or None if the input has ended."""

    def __init__(
        self, say: Callable[[Message], None], answer: Callable[[Question], str | None]
    ) -> None:
        self.say, self._answer = say, answer

    def ask(self, question: Question, read: Callable[[str], T]) -> T:
        """Ask until `read` accepts the answer. It refuses one by raising `BadAnswerError`."""
        while (answer := self._answer(question)) is not None:
            try:
                return read(answer.strip().lower() or question.suggested)
            except BadAnswerError as error:
                self.say(error.advice)
        raise LauncherError("The answers ran out, so nothing was saved: see --yes", "usage")

    def wait(self, message: Message) -> None:
        self.ask(Question("go", message), str)

    def agrees(self, message: Message) -> bool:
        return self.ask(Question("agree", message, "y"), _yes_or_no)

    def saw(self, message: Message, usually: bool | None) -> bool:
        """Ask yes or no about what the owner saw. Without `usually`, they must give an answer."""
        suggested = {True: "y", False: "n", None: ""}[usually]
        return self.ask(Question("observe", message, suggested), _yes_or_no)


def _yes_or_no(answer: str) -> bool:
    if answer not in ("y", "yes", "n", "no"):
        raise BadAnswerError(Message("calibrate.bad.yes-no"))
    return answer.startswith("y")
