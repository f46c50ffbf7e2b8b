"""The checks that move something. They run only when asked for."""

from collections.abc import Iterator

from launcher.admin.doctor.finding import Finding, failure
from launcher.admin.workbench import Workbench
from launcher.config.settings import Settings
from launcher.errors import LauncherError

TRIAL_DEG = 45


def check_moves(bench: Workbench, settings: Settings) -> Iterator[Finding]:
    if settings.pins.servo:
        there_deg = min(TRIAL_DEG, int(settings.turntable.reach_deg))
        lines = [f"aim --angle {angle_deg}" for angle_deg in (0, there_deg, 0)]
        yield _attempt(bench, "turntable", lines, f"it should have turned {there_deg}° and back")
    else:
        yield Finding("turntable", "skip", "not fitted")
    if settings.has_finger:
        yield _check_finger(bench)
    elif settings.toy_picks_count:
        yield _attempt(bench, "motor", ["fire"], "the toy's button should have been pressed")
    else:
        seen = "the sensor saw a card" if settings.pins.sensor else "a card should have come"
        yield _attempt(bench, "motor", ["fire --cards 1"], seen)


def _check_finger(bench: Workbench) -> Finding:
    outcome = "it should have pressed the toy's button and lifted; if not, run `launcher calibrate`"
    finding = _attempt(bench, "finger", ["fire"], outcome)
    tip = bench.sim and bench.sim.fingertip
    if finding.status == "ok" and tip and (tip.touches or not tip.presses):
        trouble = "it rests on the button" if tip.touches else "it did not press the button"
        return Finding("finger", "fail", trouble, "run `launcher calibrate`")
    return finding


def _attempt(bench: Workbench, check: str, lines: list[str], outcome: str) -> Finding:
    try:
        for line in lines:
            bench.move(line)
    except LauncherError as error:
        return failure(check, error)
    return Finding(check, "ok", outcome)
