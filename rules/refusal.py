"""The one way to say no."""

from rules.wording import Message, Words


class Refusal(Exception):
    """A move that cannot be made. `code` is stable; `str` of it is the message in English."""

    def __init__(self, code: str, message: Message | str) -> None:
        self.code, self.message = code, message

    def __str__(self) -> str:
        return str(self.message)

    def __repr__(self) -> str:
        return f"Refusal({str(self)!r})"

    def __reduce__(self) -> tuple[object, ...]:
        return Refusal, (self.code, self.message)

    @property
    def args(self) -> tuple[str]:  # type: ignore[override]
        """Worded only if asked for: offers are refused by the hundred, and never read."""
        return (str(self),)


def refusal(reason: str, /, **params: Words) -> Refusal:
    """`reason` is a code and, after a dot, which of its messages: `error.REASON` words it."""
    return Refusal(reason.partition(".")[0], Message(f"error.{reason}", **params))
