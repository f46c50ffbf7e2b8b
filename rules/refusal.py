"""The exception for a move or a command that is not allowed."""

from rules.wording import Message, Words


class Refusal(Exception):
    """A move that cannot be made. `code` is stable, and `str()` gives the message in English."""

    def __init__(self, code: str, message: Message | str) -> None:
        super().__init__(code, message)
        self.code, self.message = code, message

    def __str__(self) -> str:
        return str(self.message)


def refusal(reason: str, /, **params: Words) -> Refusal:
    """Make a refusal with the message `error.REASON`. Its code is `reason` up to the first dot."""
    return Refusal(reason.partition(".")[0], Message(f"error.{reason}", **params))
