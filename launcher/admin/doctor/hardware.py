"""Checks of the lid, the sensor and the buttons, and of the parts that move."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial

from launcher.admin.doctor import Finding, failure
from launcher.admin.machine_tester import MachineTester
from launcher.config.settings import Settings
from launcher.errors import LauncherError
from launcher.machine.rig import Fault
from rules.wording import Message

INPUT_TIMEOUT_S = 15.0
TRIAL_DEG = 45


@dataclass(frozen=True)
class _FaultInput:
    """The lid or the sensor: an input that causes a fault while it is active."""

    check: str
    pin: int | None
    fault: Fault
    active_high: bool
    active: str  # The word for its reading during the fault.
    at_rest: str
    make_active: str  # What the owner is told to do to cause the fault.
    put_back: str
    wiring: str  # The fix if the reading is wrong.


def _pin_name(settings: Settings, key: str) -> str:
    on_arduino = settings.machine.backend == "serial"
    return f"the Arduino's {key} pin" if on_arduino else f"pins.{key}"


def _fault_inputs(settings: Settings) -> list[_FaultInput]:
    pins, blocked_high = settings.pins, settings.inputs.sensor_blocked == "high"
    return [
        _FaultInput(
            "lid", pins.lid, Fault.LID_OPEN, True, "open", "closed",
            "Open the lid.", "Close it.",
            f"its switch must join {_pin_name(settings, 'lid')} to ground while it is closed; "
            "with none, set pins.lid = false",
        ),
        _FaultInput(
            "sensor", pins.sensor, Fault.CARD_IN_SLOT, blocked_high, "blocked", "clear",
            "Hold a card in the slot.", "Take it out.",
            f"check its aim, its wire to {_pin_name(settings, 'sensor')} and inputs.sensor_blocked",
        ),
    ]  # fmt: skip


def check_inputs(
    tester: MachineTester, settings: Settings, ask: Callable[[str], None] | None
) -> Iterator[Finding]:
    """Check each input's reading. With `ask`, the owner is also told to operate each one."""
    for part in _fault_inputs(settings):
        yield _check_fault_input(tester, part, ask)
    if ask is None:
        detail = "somebody must press them: run `launcher doctor --inputs`"
        yield Finding("buttons", "skip", detail, None, (Message("check.buttons.untested"),))
    elif tester.app is None:
        yield Finding("buttons", "skip", "a press would throw: test them under Menu > Set up")
    else:
        build = settings.turntable
        seats = min(len(build.seat_angles_deg) or build.seats, len(settings.pins.seats))
        for button in range(seats + 1):
            finding = _check_button(tester, settings, button, ask)
            yield finding
            if button == 1 and finding.status != "ok":
                break  # Seat buttons are optional, so most likely there are none.


def _check_fault_input(
    tester: MachineTester, part: _FaultInput, ask: Callable[[str], None] | None
) -> Finding:
    if not part.pin:
        return Finding(part.check, "skip", "not fitted")
    fault = tester.fault
    if fault is part.fault:
        return Finding(
            part.check, "fail", f"it reads as {part.active}", f"if it is not, {part.wiring}"
        )
    if fault in (Fault.STOPPED, Fault.DISCONNECTED, Fault.LID_OPEN):
        return Finding(part.check, "skip", f"the fault {fault} hides it")
    if ask is None:
        return Finding(part.check, "ok", f"it reads as {part.at_rest}")
    for active, order, reading in (
        (True, part.make_active, part.active),
        (False, part.put_back, part.at_rest),
    ):
        ask(order)
        if tester.sim:
            tester.sim.factory.pin(part.pin).drive(active == part.active_high)
        if not tester.wait_until(partial(_has_fault, tester, part.fault, active), INPUT_TIMEOUT_S):
            return Finding(part.check, "fail", f"it never read as {reading}", part.wiring)
    return Finding(part.check, "ok", f"it read as {part.active}, then {part.at_rest}")


def _has_fault(tester: MachineTester, fault: Fault, wanted: bool) -> bool:
    return (tester.fault is fault) == wanted


def _check_button(
    tester: MachineTester, settings: Settings, button: int, ask: Callable[[str], None]
) -> Finding:
    name = f"seat {button} button" if button else "big button"
    key = _pin_name(settings, f"seats (number {button})" if button else "button")
    tester.pressed.clear()
    is_optional = button > 0 or settings.has_finger
    ask(f"Press the {name}." + (" If there is none, wait." if is_optional else ""))
    if tester.sim and tester.app:
        tester.app.run_and_wait(tester.sim.press(button))
    tester.wait_until(lambda: bool(tester.pressed), INPUT_TIMEOUT_S)
    pressed = set(tester.pressed)
    if pressed == {button}:
        return Finding(name, "ok", "it was pressed")
    if pressed:
        return Finding(name, "fail", "another button answered", f"it belongs on {key}")
    fix = f"check that it is not stuck, and that it joins {key} to ground"
    return Finding(name, "warn" if is_optional else "fail", "no press came", fix)


def check_moves(tester: MachineTester, settings: Settings) -> Iterator[Finding]:
    """Turn the table and throw one card. This runs only when the owner asks for it."""
    if settings.pins.servo:
        there_deg = min(TRIAL_DEG, int(settings.turntable.reach_deg))
        lines = [f"aim --angle {angle_deg}" for angle_deg in (0, there_deg, 0)]
        yield _attempt(tester, "turntable", lines, f"it should have turned {there_deg}° and back")
    else:
        yield Finding("turntable", "skip", "not fitted")
    if settings.has_finger:
        yield _check_finger(tester)
    elif settings.toy_picks_count:
        yield _attempt(tester, "motor", ["fire"], "the toy's button should have been pressed")
    else:
        seen = "the sensor saw a card" if settings.pins.sensor else "a card should have come"
        yield _attempt(tester, "motor", ["fire --cards 1"], seen)


def _check_finger(tester: MachineTester) -> Finding:
    outcome = "it should have pressed the toy's button and lifted; if not, run `launcher calibrate`"
    finding = _attempt(tester, "finger", ["fire"], outcome)
    tip = tester.sim and tester.sim.fingertip
    if finding.status == "ok" and tip and (tip.touches or not tip.presses):
        trouble = "it rests on the button" if tip.touches else "it did not press the button"
        return Finding("finger", "fail", trouble, "run `launcher calibrate`")
    return finding


def _attempt(tester: MachineTester, check: str, lines: list[str], outcome: str) -> Finding:
    try:
        for line in lines:
            tester.move(line)
    except LauncherError as error:
        return failure(check, error)
    return Finding(check, "ok", outcome)
