"""Where the finger is clear of the toy's button, and where it presses it."""

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

from launcher.admin.calibrate.dialogue import Dialogue
from launcher.app import App
from launcher.config.settings import (
    FINGER_REACH_US,
    LEAST_FINGER_US,
    MOST_FINGER_US,
    FingerSettings,
    Settings,
)
from launcher.errors import LauncherError
from launcher.machine.sim.fingertip import button_us

STEP_US = 40  # under 4°, or a millimetre at the end of a short horn
MOST_STEPS = FINGER_REACH_US // STEP_US - 1  # about 45°, and one step to spare
LEAST_US_A_MS = 3  # a small servo under load, with time to spare
_REFIT = "Nothing was saved: fit the horn a few millimetres above the button, and try again"


class Seen(NamedTuple):
    """The answers to the owner's questions, which on mock pins are the simulator's."""

    is_clear: bool | None = None
    went_towards: bool | None = None
    pressed: bool | None = None


Trial = Callable[[int, int | None], Seen]
"""Hold the finger up at one pulse, and press once to the other if there is one."""


def trials_on(settings: Settings, *, mock: bool) -> Trial:
    """Each trial is a whole Launcher with those two pulses, so that every guard knows them."""
    sim = replace(settings.sim, button_us=button_us(settings))

    def trial(up_us: int, down_us: int | None) -> Seen:
        finger = _finger(settings.finger, up_us, down_us or up_us)
        with App(replace(settings, finger=finger, sim=sim), mock=mock, virtual_time=mock) as it:
            if down_us:
                result = it.loop.run_until_complete(it.run_line("fire"))
                if result["state"]["fault"]:
                    raise LauncherError(result["state"]["advice"] or "", result["state"]["fault"])
            if not (tip := it.sim and it.sim.fingertip):
                return Seen()
            went_towards = (finger.down_us - up_us) * tip.downwards > 0
            return Seen(not tip.touches, went_towards, tip.presses > 0)

    return trial


def find_finger(trial: Trial, owner: Dialogue, build: FingerSettings) -> dict[str, int]:
    """Return the keys of [finger]. It lifts after each try, and goes one step further the next."""
    owner.say("Switch the toy off for now. A new servo should have its horn off.")
    if not owner.agrees("The finger will move. Ready?"):
        return {}
    up_us = build.up_us
    trial(up_us, None)
    owner.ask("This is up. Fit the horn just clear of the button, then press Enter.", str)
    seen = trial(up_us, _within_travel(up_us + STEP_US))
    towards = owner.saw("Did the tip dip towards the button, not away?", seen.went_towards)
    step_us = STEP_US if towards else -STEP_US

    for _ in range(MOST_STEPS):
        if owner.saw("At rest, is there a gap between tip and button?", seen.is_clear):
            break
        up_us = _within_travel(up_us - step_us)
        seen = trial(up_us, None)
    else:
        raise LauncherError(f"The finger never came clear. {_REFIT}")

    owner.ask("Switch the toy on, keep faces and hands clear, then press Enter.", str)
    for steps in range(1, MOST_STEPS + 1):
        seen = trial(up_us, _within_travel(up_us + steps * step_us))
        if owner.saw("Did the toy run? It may make a sound and throw nothing.", seen.pressed):
            # One more, so that a clip which gives a little still presses.
            return vars(_finger(build, up_us, _within_travel(up_us + (steps + 1) * step_us)))
    raise LauncherError(f"The toy never ran: check its switch and its cells. {_REFIT}")


def _finger(build: FingerSettings, up_us: int, down_us: int) -> FingerSettings:
    travel_ms = min(abs(down_us - up_us), FINGER_REACH_US) // LEAST_US_A_MS
    return FingerSettings(up_us, down_us, max(build.travel_ms, travel_ms))


def _within_travel(pulse_us: int) -> int:
    if not LEAST_FINGER_US <= pulse_us <= MOST_FINGER_US:
        raise LauncherError(f"The servo is at its end: take [finger] out of the settings. {_REFIT}")
    return pulse_us
