"""Measuring a build's finger, seats and feed rate with its owner's help.

`launcher calibrate` and the page both run these routines. Every move follows an answer.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any, Literal, TypeVar

from launcher.admin.machine_tester import MachineTester
from launcher.admin.settings_file import Keys
from launcher.config.settings import (
    FINGER_REACH_US,
    LEAST_FINGER_US,
    MOST_FINGER_US,
    FingerSettings,
    MotorSettings,
    Settings,
    TurntableSettings,
)
from launcher.config.value_types import number, types_of, whole
from launcher.errors import LauncherError
from launcher.limits import FULL_TRAY_CARDS
from rules.angles import CIRCLE_DEG, even_angles_deg, in_clockwise_order
from rules.wording import Message

STEPS = ("finger", "seats", "feed")

TRIAL_DEG = 45.0
_DEGREES = number(-CIRCLE_DEG, CIRCLE_DEG)

FEW_CARDS, MANY_CARDS, ROUNDS = 1, 5, 3  # With a sensor, throws of these sizes are timed.
TIMED_CARDS = 10  # Without one, the owner counts one throw of this size.
_CARD_MS = types_of(MotorSettings)["card_ms"]

STEP_US = 40  # This is under 4°, or a millimetre at the end of a short horn.
MOST_STEPS = FINGER_REACH_US // STEP_US - 1  # This is about 45°, with one step to spare.
MIN_US_PER_MS = 3  # A small servo under load moves at least this fast.

T = TypeVar("T")


@dataclass(frozen=True)
class OwnerQuestion:
    """A question. `suggested` is what an empty answer means.

    `go` only waits for the owner. `agree` asks for permission, and `observe` asks what they saw.
    """

    kind: Literal["go", "agree", "observe", "angle", "count"]
    message: Message
    suggested: str = ""


class BadAnswerError(Exception):
    """An answer that cannot be used. `advice` says what would do."""

    def __init__(self, advice: Message) -> None:
        self.advice = advice


class Dialogue:
    """Asks the owner questions. `answer` returns their answer, or None if the input has ended."""

    def __init__(
        self, say: Callable[[Message], None], answer: Callable[[OwnerQuestion], str | None]
    ) -> None:
        self.say, self._answer = say, answer

    def ask(self, question: OwnerQuestion, read: Callable[[str], T]) -> T:
        """Ask until `read` accepts the answer. It refuses one by raising `BadAnswerError`."""
        while (answer := self._answer(question)) is not None:
            try:
                return read(answer.strip().lower() or question.suggested)
            except BadAnswerError as error:
                self.say(error.advice)
        raise LauncherError("The answers ran out, so nothing was saved: see --yes", "usage")

    def wait(self, message: Message) -> None:
        self.ask(OwnerQuestion("go", message), str)

    def agrees(self, message: Message) -> bool:
        return self.ask(OwnerQuestion("agree", message, "y"), _yes_or_no)

    def observes(self, message: Message, usually: bool | None) -> bool:
        """Ask yes or no about what the owner saw. Without `usually`, they must give an answer."""
        suggested = {True: "y", False: "n", None: ""}[usually]
        return self.ask(OwnerQuestion("observe", message, suggested), _yes_or_no)


def _yes_or_no(answer: str) -> bool:
    if answer not in ("y", "yes", "n", "no"):
        raise BadAnswerError(Message("calibrate.bad.yes-no"))
    return answer.startswith("y")


def steps_for(settings: Settings) -> list[str]:
    """The steps that this build needs, in order."""
    needed = (settings.has_finger, settings.pins.servo, not settings.toy_picks_count)
    return [step for step, is_needed in zip(STEPS, needed, strict=True) if is_needed]


def measure(
    tester: MachineTester,
    owner: Dialogue,
    settings: Settings,
    *,
    only: str | None,
    seats: int | None,
) -> Keys:
    """Do every step, or `only` one, and return the settings that differ from `settings`."""
    found: Keys = {}
    steps = [step for step in steps_for(settings) if only in (None, step)]
    if only and not steps:
        owner.say(Message(f"calibrate.{only}.not-needed"))
    if "finger" in steps:
        found["finger"] = find_finger(tester, owner, settings.finger)
    if "seats" in steps and owner.agrees(Message("calibrate.seats.room")):
        build = settings.turntable
        seats = seats or len(build.seat_angles_deg) or build.seats
        found["turntable"] = find_seats(tester, owner, build, seats)
    if "feed" in steps:
        found["motor"] = measure_feed(tester, owner, settings)
    changes = {name: _changed(getattr(settings, name), keys) for name, keys in found.items()}
    return {name: keys for name, keys in changes.items() if keys}


def _changed(section: object, keys: dict[str, Any]) -> dict[str, Any]:
    return {
        key: value
        for key, value in keys.items()
        if getattr(section, key) != (tuple(value) if isinstance(value, list) else value)
    }


def find_seats(
    tester: MachineTester, owner: Dialogue, build: TurntableSettings, seats: int
) -> dict[str, Any]:
    """Find which way the table turns and where its seats are. Return keys of [turntable]."""
    backwards = _turns_backwards(tester, owner, build)
    known = len(build.seat_angles_deg) == seats and not backwards
    guesses_deg = build.seat_angles_deg if known else even_angles_deg(seats)
    owner.say(Message("calibrate.seats.how"))
    while True:
        angles_deg = [
            _adjust_seat(tester, owner, build, backwards, seat, guess_deg)
            for seat, guess_deg in enumerate(guesses_deg, 1)
        ]
        if in_clockwise_order(angles_deg):
            break
        owner.say(Message("calibrate.seats.disorder"))
    return {"reversed": build.reversed != backwards, "seats": seats, "seat_angles_deg": angles_deg}


def _turns_backwards(tester: MachineTester, owner: Dialogue, build: TurntableSettings) -> bool:
    # This is tried in the middle of its travel, where each angle has only one servo position.
    middle_deg = min(build.reach_deg, CIRCLE_DEG) / 2
    tester.move(f"aim --angle {middle_deg:.1f}")
    owner.wait(Message("calibrate.seats.watch"))
    tester.move(f"aim --angle {middle_deg + min(TRIAL_DEG, middle_deg / 2):.1f}")
    return not owner.observes(Message("calibrate.seats.clockwise"), usually=True)


def _adjust_seat(
    tester: MachineTester,
    owner: Dialogue,
    build: TurntableSettings,
    backwards: bool,
    seat: int,
    guess_deg: float,
) -> float:
    angle_deg = round(min(guess_deg, build.reach_deg - 0.05), 1)
    while True:
        # The machine goes on turning the old way until it is started with the new settings.
        commanded_deg = max(0.0, build.reach_deg - angle_deg - 0.01) if backwards else angle_deg
        tester.move(f"aim --angle {commanded_deg % CIRCLE_DEG:.3f}")
        message = Message("calibrate.seats.face", seat=seat, degrees=f"{angle_deg:g}")
        read = partial(_read_angle, angle_deg, build.reach_deg)
        wanted_deg = owner.ask(OwnerQuestion("angle", message), read)
        if wanted_deg is None:
            return angle_deg
        angle_deg = wanted_deg


def _read_angle(now_deg: float, reach_deg: float, answer: str) -> float | None:
    if not answer:
        return None
    try:
        degrees = _DEGREES.read(answer.removesuffix("°").replace(",", ".").replace(" ", ""))
    except ValueError:
        raise BadAnswerError(Message("calibrate.bad.angle")) from None
    angle_deg = round((now_deg + degrees if answer[0] in "+-" else degrees) % CIRCLE_DEG, 1)
    if angle_deg > reach_deg:
        raise BadAnswerError(Message("calibrate.bad.reach", degrees=f"{reach_deg:g}"))
    return float(angle_deg % CIRCLE_DEG)


def measure_feed(tester: MachineTester, owner: Dialogue, settings: Settings) -> dict[str, Any]:
    """Time the feed of one card. Return keys of [motor], or none if the owner declines."""
    motor = settings.motor
    cards = ROUNDS * (FEW_CARDS + MANY_CARDS) if settings.pins.sensor else TIMED_CARDS
    if not owner.agrees(Message("calibrate.feed.ready", cards=cards)):
        return {}
    measured_ms = (
        _card_ms_by_sensor(tester)
        if settings.pins.sensor
        else _card_ms_by_owners_count(tester, owner, motor)
    )
    try:
        card_ms = _CARD_MS.read(round(measured_ms))
    except ValueError:
        raise LauncherError(Message("calibrate.feed.wrong", ms=round(measured_ms))) from None
    owner.say(Message("calibrate.feed.found", ms=card_ms))
    stall_ms = max(motor.stall_ms, 2 * card_ms)
    return {"card_ms": card_ms, "stall_ms": stall_ms, "max_run_ms": max(motor.max_run_ms, stall_ms)}


def _card_ms_by_sensor(tester: MachineTester) -> float:
    # Subtracting a short throw from a long one removes the fixed times, such as the warning beep.
    rates_ms = []
    for _ in range(ROUNDS):
        few, few_s = _timed_throw(tester, FEW_CARDS)
        many, many_s = _timed_throw(tester, MANY_CARDS)
        rates_ms.append(1000 * (many_s - few_s) / max(1, many - few))
    # With the median, a card that slips spoils only one round.
    return sorted(rates_ms)[ROUNDS // 2]


def _timed_throw(tester: MachineTester, cards: int) -> tuple[int, float]:
    began_s = tester.now_s()
    result = tester.move(f"fire --cards {cards}")
    return sum(step.get("cards", 0) for step in result["did"]), tester.now_s() - began_s


def _card_ms_by_owners_count(tester: MachineTester, owner: Dialogue, motor: MotorSettings) -> float:
    tester.move(f"fire --cards {TIMED_CARDS}")
    question = OwnerQuestion("count", Message("calibrate.feed.count"), str(TIMED_CARDS))
    return TIMED_CARDS * motor.card_ms / owner.ask(question, _read_count)


def _read_count(answer: str) -> int:
    try:
        return int(whole(1, FULL_TRAY_CARDS).read(answer))
    except ValueError:
        raise BadAnswerError(Message("calibrate.bad.count", most=FULL_TRAY_CARDS)) from None


def find_finger(tester: MachineTester, owner: Dialogue, build: FingerSettings) -> dict[str, int]:
    """Find where the finger clears the toy's button and where it presses it.

    Each press goes one step further and then lifts. This returns the keys of [finger].
    """
    if not owner.agrees(Message("calibrate.finger.ready")):
        return {}
    up_us = build.up_us
    tester.try_finger(up_us)
    owner.wait(Message("calibrate.finger.fit"))
    seen = tester.try_finger(up_us, _within_travel(up_us + STEP_US))
    towards = owner.observes(Message("calibrate.finger.towards"), seen.went_towards)
    step_us = STEP_US if towards else -STEP_US

    for _ in range(MOST_STEPS):
        if owner.observes(Message("calibrate.finger.gap"), seen.is_clear):
            break
        up_us = _within_travel(up_us - step_us)
        seen = tester.try_finger(up_us)
    else:
        raise LauncherError(Message("calibrate.finger.never-clear"))

    owner.wait(Message("calibrate.finger.switch-on"))
    for steps in range(1, MOST_STEPS + 1):
        seen = tester.try_finger(up_us, _within_travel(up_us + steps * step_us))
        if owner.observes(Message("calibrate.finger.ran"), seen.pressed):
            # Go one step further, so that it still presses if the clip bends a little.
            down_us = _within_travel(up_us + (steps + 1) * step_us)
            travel_ms = max(build.travel_ms, abs(down_us - up_us) // MIN_US_PER_MS)
            return vars(FingerSettings(up_us, down_us, travel_ms))
    raise LauncherError(Message("calibrate.finger.never-ran"))


def _within_travel(pulse_us: int) -> int:
    if not LEAST_FINGER_US <= pulse_us <= MOST_FINGER_US:
        raise LauncherError(Message("calibrate.finger.at-end"))
    return pulse_us
