"""Which way the table turns, and where its seats are."""

from functools import partial
from typing import Any

from launcher.admin.calibrate.dialogue import Dialogue
from launcher.admin.workbench import Workbench
from launcher.config.kinds import number
from launcher.config.settings import TurntableSettings
from rules.angles import CIRCLE_DEG, even_angles_deg, go_once_round

TRIAL_DEG = 45.0
_DEGREES = number(-CIRCLE_DEG, CIRCLE_DEG)


def find_seats(
    bench: Workbench, owner: Dialogue, build: TurntableSettings, seats: int
) -> dict[str, Any]:
    """Return the keys of [turntable] that it measured."""
    backwards = _turns_backwards(bench, owner, build)
    known = len(build.seat_angles_deg) == seats and not backwards
    guesses_deg = build.seat_angles_deg if known else even_angles_deg(seats)
    owner.say("Face each seat in turn, clockwise. Type +5 or -5 to nudge, or an angle.")
    while True:
        angles_deg = [
            _jog(bench, owner, build, backwards, seat, guess_deg)
            for seat, guess_deg in enumerate(guesses_deg, 1)
        ]
        if go_once_round(angles_deg):
            break
        owner.say("Those seats do not go once round the table, clockwise. Once more:")
    return {"reversed": build.reversed != backwards, "seats": seats, "seat_angles_deg": angles_deg}


def _turns_backwards(bench: Workbench, owner: Dialogue, build: TurntableSettings) -> bool:
    # In the middle of its travel, a turntable that reaches past 360° has no other way round.
    middle_deg = min(build.reach_deg, CIRCLE_DEG) / 2
    bench.move(f"aim --angle {middle_deg:.1f}")
    owner.ask("Watch it from above, and press Enter for a short turn.", str)
    bench.move(f"aim --angle {middle_deg + min(TRIAL_DEG, middle_deg / 2):.1f}")
    return not owner.agrees("Did it turn clockwise?")


def _jog(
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
