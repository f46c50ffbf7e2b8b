"""The checks of `launcher doctor`, which find what is wrong and say how to fix it."""

from dataclasses import dataclass
from typing import Literal

from launcher.errors import LauncherError

CheckStatus = Literal["ok", "warn", "fail", "skip"]


@dataclass(frozen=True)
class Finding:
    """The result of one check."""

    check: str
    status: CheckStatus
    detail: str
    fix: str | None = None


def failure(check: str, error: LauncherError, status: CheckStatus = "fail") -> Finding:
    """The finding for an error whose message has the form "CAUSE: FIX"."""
    cause, _, fix = str(error).partition(": ")
    return Finding(check, status, cause, fix or None)
