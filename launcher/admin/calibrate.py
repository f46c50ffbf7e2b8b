"""`launcher calibrate`: measuring a build's seats, feed rate and finger with its owner's help."""

from collections.abc import Callable
from dataclasses import dataclass, fields, replace
from functools import partial
from statistics import median
from typing import Any, TypeVar

from launcher.admin.settings_file import Keys
from launcher.admin.workbench import Workbench
from launcher.app import App
from launcher.config.settings import (
    FINGER_REACH_US,
    LEAST_FINGER_US,
    MOST_FINGER_US,
    FingerSettings,
    MotorSettings,
    Settings,
    TurntableSettings,
)
from launcher.config.value_types import number, whole
from launcher.errors import LauncherError
from launcher.limits import FULL_TRAY_CARDS
from launcher.machine.sim.servos import button_us
from rules.angles import CIRCLE_DEG, even_angles_deg, in_clockwise_order

T = TypeVar("T")
Changes = Keys  # The settings that a calibration changes.

TRIAL_DEG = 45.0
_DEGREES = number(-CIRCLE_DEG, CIRCLE_DEG)

FEW_CARDS, MANY_CARDS, ROUNDS = 1, 5, 3  # With a sensor, throws of these sizes are timed.
TIMED_CARDS = 10  # Without one, the owner counts one throw of this size.
_CARD_MS = {field.name: field for field in fields(MotorSettings)}["card_ms"].metadata["kind"]

STEP_US = 40  # This is under 4°, or a millimetre at the end of a short horn.
MOST_STEPS = FINGER_REACH_US // STEP_US - 1  # This is about 45°, with one step to spare.
MIN_US_PER_MS = 3  # A small servo under load moves at least this fast.
_REFIT = "Nothing was saved: fit the horn a few millimetres above the button, and try again"


class Dialogue:
    """Asks the owner questions. `read_line` returns an answer, or None if the input has ended."""

    def __init__(self, say: Callable[[str], None], read_line: Callable[[str], str | None]) -> None:
        self.say, self._read_line = say, read_line

    def ask(self, prompt: str, read: Callable[[str], T]) -> T:
        """Ask until `read` accepts the answer. It refuses with a ValueError holding the fix."""
        while (answer := self._read_line(prompt)) is not None:
            try:
                return read(answer.strip().lower())
            except ValueError as fix:
                self.say(f"Please {fix}.")
        raise LauncherError("The answers ran out, so nothing was saved: see --yes", "usage")

    def agrees(self, question: str) -> bool:
        return self.ask(f"{question} [Y/n]", _yes_or_no)

    def ask_what_happened(self, question: str, simulated: bool | None) -> bool:
        """Ask yes or no about what the owner saw. Only a simulator gives a default."""
        usual = {True: "y", False: "n", None: "?"}[simulated]
        choices = "y/n".replace(usual, usual.upper())
        return self.ask(f"{question} [{choices}]", lambda answer: _yes_or_no(answer or usual))


def _yes_or_no(answer: str) -> bool:
    if answer not in ("", "y", "yes", "n", "no"):
        raise ValueError("answer y or n")
    return not answer.startswith("n")


def measure(
    bench: Workbench, owner: Dialogue, settings: Settings, *, only: str | None, seats: int | None
) -> Changes:
    """Measure the seats and the feed, and return the settings that differ from `settings`."""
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
    changes = {
        name: _changed_keys(vars(getattr(settings, name)), keys) for name, keys in found.items()
    }
    return {name: keys for name, keys in changes.items() if keys}


def _changed_keys(old: dict[str, Any], new: dict[str, Any]) -> dict[str, Any]:
    return {
        key: value
        for key, value in new.items()
        if old[key] != (tuple(value) if isinstance(value, list) else value)
    }


def find_seats(
    bench: Workbench, owner: Dialogue, build: TurntableSettings, seats: int
) -> dict[str, Any]:
    """Find which way the table turns and where its seats are. Return keys of [turntable]."""
    backwards = _turns_backwards(bench, owner, build)
    known = len(build.seat_angles_deg) == seats and not backwards
    guesses_deg = build.seat_angles_deg if known else even_angles_deg(seats)
    owner.say("Face each seat in turn, clockwise. Type +5 or -5 to nudge, or an angle.")
    while True:
        angles_deg = [
            _adjust_seat(bench, owner, build, backwards, seat, guess_deg)
            for seat, guess_deg in enumerate(guesses_deg, 1)
        ]
        if in_clockwise_order(angles_deg):
            break
        owner.say("Those seats do not go once round the table, clockwise. Once more:")
    return {"reversed": build.reversed != backwards, "seats": seats, "seat_angles_deg": angles_deg}


def _turns_backwards(bench: Workbench, owner: Dialogue, build: TurntableSettings) -> bool:
    # This is tried in the middle of its travel, where each angle has only one servo position.
    middle_deg = min(build.reach_deg, CIRCLE_DEG) / 2
    bench.move(f"aim --angle {middle_deg:.1f}")
    owner.ask("Watch it from above, and press Enter for a short turn.", str)
    bench.move(f"aim --angle {middle_deg + min(TRIAL_DEG, middle_deg / 2):.1f}")
    return not owner.agrees("Did it turn clockwise?")


def _adjust_seat(
    bench: Workbench,
    owner: Dialogue,
    build: TurntableSettings,
    backwards: bool,
    seat: int,
    guess_deg: float,
) -> float:
    angle_deg = round(min(guess_deg, build.reach_deg - 0.05), 1)
    while True:
        # The machine goes on turning the old way until it is started with the new settings.
        told_deg = max(0.0, build.reach_deg - angle_deg - 0.01) if backwards else angle_deg
        bench.move(f"aim --angle {told_deg % CIRCLE_DEG:.3f}")
        prompt = f"Seat {seat} is at {angle_deg:g}°. Enter accepts:"
        wanted_deg = owner.ask(prompt, partial(_read_angle, angle_deg, build.reach_deg))
        if wanted_deg is None:
            return angle_deg
        angle_deg = wanted_deg


def _read_angle(now_deg: float, reach_deg: float, answer: str) -> float | None:
    if not answer:
        return None
    degrees = _DEGREES.read(answer.removesuffix("°").replace(",", ".").replace(" ", ""))
    angle_deg = round((now_deg + degrees if answer[0] in "+-" else degrees) % CIRCLE_DEG, 1)
    if angle_deg > reach_deg:
        raise ValueError(f"stay within the turntable's 0° to {reach_deg:g}°, or turn its base")
    return float(angle_deg % CIRCLE_DEG)


def measure_feed(bench: Workbench, owner: Dialogue, settings: Settings) -> dict[str, Any]:
    """Time the feed of one card. Return keys of [motor], or none if the owner declines."""
    motor = settings.motor
    cards = ROUNDS * (FEW_CARDS + MANY_CARDS) if settings.pins.sensor else TIMED_CARDS
    if not owner.agrees(f"Load the tray and keep faces clear. Throw {cards} cards?"):
        return {}
    measured_ms = _by_sensor_ms(bench) if settings.pins.sensor else _by_eye_ms(bench, owner, motor)
    try:
        card_ms = _CARD_MS.read(round(measured_ms))
    except ValueError:
        raise LauncherError(
            f"{measured_ms:.0f} ms for a card cannot be right: check the roller and the cells"
        ) from None
    owner.say(f"A card takes {card_ms} ms.")
    stall_ms = max(motor.stall_ms, 2 * card_ms)
    return {"card_ms": card_ms, "stall_ms": stall_ms, "max_run_ms": max(motor.max_run_ms, stall_ms)}


def _by_sensor_ms(bench: Workbench) -> float:
    # Subtracting a short throw from a long one removes the fixed times, such as the warning beep.
    rates_ms = []
    for _ in range(ROUNDS):
        few, few_s = _timed_throw(bench, FEW_CARDS)
        many, many_s = _timed_throw(bench, MANY_CARDS)
        rates_ms.append(1000 * (many_s - few_s) / max(1, many - few))
    return median(rates_ms)  # A card that slips spoils only one round.


def _timed_throw(bench: Workbench, cards: int) -> tuple[int, float]:
    began_s = bench.now_s()
    result = bench.move(f"fire --cards {cards}")
    return sum(step.get("cards", 0) for step in result["did"]), bench.now_s() - began_s


def _by_eye_ms(bench: Workbench, owner: Dialogue, motor: MotorSettings) -> float:
    bench.move(f"fire --cards {TIMED_CARDS}")
    count = whole(1, FULL_TRAY_CARDS)
    came: int = owner.ask(
        f"How many came out? [{TIMED_CARDS}]", lambda answer: count.read(answer or TIMED_CARDS)
    )
    return TIMED_CARDS * motor.card_ms / came


@dataclass(frozen=True)
class TrialOutcome:
    """What the simulated finger did in a trial. On real pins all are None: the owner looks."""

    is_clear: bool | None = None
    went_towards: bool | None = None
    pressed: bool | None = None


Trial = Callable[[int, int | None], TrialOutcome]
"""Hold the finger up at the first pulse width, and press once to the second if it is given."""


def trials_on(settings: Settings, *, mock: bool) -> Trial:
    """Each trial starts a whole `App` with those two pulses, so that every safety guard applies."""
    sim = replace(settings.sim, button_us=button_us(settings))

    def trial(up_us: int, down_us: int | None) -> TrialOutcome:
        finger = _finger(settings.finger, up_us, down_us or up_us)
        with App(replace(settings, finger=finger, sim=sim), mock=mock, virtual_time=mock) as it:
            if down_us:
                result = it.loop.run_until_complete(it.run_line("fire"))
                if result["state"]["fault"]:
                    raise LauncherError(result["state"]["advice"] or "", result["state"]["fault"])
            if not (tip := it.sim and it.sim.fingertip):
                return TrialOutcome()
            went_towards = (finger.down_us - up_us) * tip.downwards > 0
            return TrialOutcome(not tip.touches, went_towards, tip.presses > 0)

    return trial


def find_finger(trial: Trial, owner: Dialogue, build: FingerSettings) -> dict[str, int]:
    """Find where the finger clears the toy's button and where it presses it.

    Each trial goes one step further and then lifts. This returns the keys of [finger].
    """
    owner.say("Switch the toy off for now. A new servo should have its horn off.")
    if not owner.agrees("The finger will move. Ready?"):
        return {}
    up_us = build.up_us
    trial(up_us, None)
    owner.ask("This is up. Fit the horn just clear of the button, then press Enter.", str)
    seen = trial(up_us, _within_travel(up_us + STEP_US))
    towards = owner.ask_what_happened(
        "Did the tip dip towards the button, not away?", seen.went_towards
    )
    step_us = STEP_US if towards else -STEP_US

    for _ in range(MOST_STEPS):
        if owner.ask_what_happened(
            "At rest, is there a gap between tip and button?", seen.is_clear
        ):
            break
        up_us = _within_travel(up_us - step_us)
        seen = trial(up_us, None)
    else:
        raise LauncherError(f"The finger never came clear. {_REFIT}")

    owner.ask("Switch the toy on, keep faces and hands clear, then press Enter.", str)
    for steps in range(1, MOST_STEPS + 1):
        seen = trial(up_us, _within_travel(up_us + steps * step_us))
        if owner.ask_what_happened(
            "Did the toy run? It may make a sound and throw nothing.", seen.pressed
        ):
            # Go one step further, so that it still presses if the clip bends a little.
            return vars(_finger(build, up_us, _within_travel(up_us + (steps + 1) * step_us)))
    raise LauncherError(f"The toy never ran: check its switch and its cells. {_REFIT}")


def _finger(build: FingerSettings, up_us: int, down_us: int) -> FingerSettings:
    travel_ms = min(abs(down_us - up_us), FINGER_REACH_US) // MIN_US_PER_MS
    return FingerSettings(up_us, down_us, max(build.travel_ms, travel_ms))


def _within_travel(pulse_us: int) -> int:
    if not LEAST_FINGER_US <= pulse_us <= MOST_FINGER_US:
        raise LauncherError(f"The servo is at its end: take [finger] out of the settings. {_REFIT}")
    return pulse_us
