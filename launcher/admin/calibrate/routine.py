"""The steps of a calibration, for the parts that this build has."""

from typing import Any

from launcher.admin.calibrate.dialogue import Dialogue
from launcher.admin.calibrate.feed import measure_feed
from launcher.admin.calibrate.seats import find_seats
from launcher.admin.workbench import Workbench
from launcher.config.settings import Settings

Changes = dict[str, dict[str, Any]]


def measure(
    bench: Workbench, owner: Dialogue, settings: Settings, *, only: str | None, seats: int | None
) -> Changes:
    """Return what differs from `settings`, by section and key."""
    found: Changes = {}
    build = settings.turntable
    if only != "feed":
        if not settings.pins.servo:
            owner.say("This build has no servo, so it has no seats to find.")
        elif owner.agrees("The Launcher will turn. Is there room?"):
            seats = seats or len(build.seat_angles_deg) or build.seats
            found["turntable"] = find_seats(bench, owner, build, seats)
    if only != "seats":
        if settings.toy_picks_count:
            owner.say("The toy feeds its own cards, so there is no feed to time.")
        else:
            found["motor"] = measure_feed(bench, owner, settings)
    return differences(found, settings)


def differences(found: Changes, settings: Settings) -> Changes:
    changes = {name: _news(vars(getattr(settings, name)), keys) for name, keys in found.items()}
    return {name: keys for name, keys in changes.items() if keys}


def _news(old: dict[str, Any], new: dict[str, Any]) -> dict[str, Any]:
    return {
        key: value
        for key, value in new.items()
        if old[key] != (tuple(value) if isinstance(value, list) else value)
    }
