"""The checks of `launcher doctor`, which find what is wrong and say how to fix it."""

from dataclasses import dataclass
from typing import Any, Literal

from launcher.errors import LauncherError
from rules.wording import Message

CheckStatus = Literal["ok", "warn", "fail", "skip"]


@dataclass(frozen=True)
class Finding:
    """The result of one check. `detail` and `fix` are English, for somebody at a shell.

    The page shows `messages` instead, in the phone's language. A problem that has none gets its
    check's message `check.NAME.problem`.
    """

    check: str
    status: CheckStatus
    detail: str
    fix: str | None = None
    messages: tuple[Message, ...] = ()

    def as_json(self) -> dict[str, Any]:
        return vars(self) | {"messages": [message.to_data() for message in self.messages]}


def failure(check: str, error: LauncherError, status: CheckStatus = "fail") -> Finding:
    """The finding for an error whose message has the form "CAUSE: FIX"."""
    cause, _, fix = str(error).partition(": ")
    return Finding(check, status, cause, fix or None)
