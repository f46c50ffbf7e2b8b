"""Finding what is wrong with a build, and saying how to mend it."""

from typing import Literal, NamedTuple

from launcher.errors import LauncherError

# JOINED: What one check found.


class Finding(NamedTuple):
    check: str
    status: Literal["ok", "warn", "fail", "skip"]
    detail: str
    fix: str | None = None


def failure(check: str, error: LauncherError) -> Finding:
    """An error's message is its cause, a colon, and its fix."""
    cause, _, fix = str(error).partition(": ")
    return Finding(check, "fail", cause, fix or None)
