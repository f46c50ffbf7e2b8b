"""Checks of the packages of games. The other games do not need them, so none of these fails."""

from collections.abc import Iterator
from contextlib import suppress

from launcher.admin.doctor.finding import Finding
from launcher.client.daemon import Daemon
from launcher.commands.parsing import declarations
from launcher.errors import LauncherError
from rules.games import GAMES

_RESTART = "restart the daemon"


def check_packages(daemon: Daemon | None) -> Iterator[Finding]:
    """A running daemon knows best, since a package may have failed in the middle of a game."""
    declarations()  # which sets aside a package with a move named as a tool is
    here = known = [package.to_data() for package in GAMES.load()]
    with suppress(LauncherError):
        known = daemon.get("/api/rules").get("packages", []) if daemon else here
    newer = [one for one in here if one["target"] not in {other["target"] for other in known}]
    for package in (*known, *newer):
        name, games = package["name"], ", ".join(package["games"])
        if problem := package["problem"]:
            fix = f"mend it or uninstall it, and {_RESTART}"
            if record := package.get("hang_record"):
                fix = f"mend it, delete {record}, and {_RESTART}"
            yield Finding("package", "warn", f"{name} is set aside: {problem}", fix)
        elif package in newer:
            yield Finding("package", "warn", f"{name} is newer than the daemon: {games}", _RESTART)
        else:
            yield Finding("package", "ok", f"{name}: {games}")
