"""How long one card takes to feed."""

from dataclasses import fields
from statistics import median
from typing import Any

from launcher.admin.calibrate.dialogue import Dialogue
from launcher.admin.workbench import Workbench
from launcher.config.kinds import whole
from launcher.config.settings import MotorSettings, Settings
from launcher.errors import LauncherError
from launcher.limits import TRAYFUL_CARDS

FEW_CARDS, MANY_CARDS, ROUNDS = 1, 5, 3
TIMED_CARDS = 10
_CARD_MS = next(field for field in fields(MotorSettings) if field.name == "card_ms").metadata[
    "kind"
]


def measure_feed(bench: Workbench, owner: Dialogue, settings: Settings) -> dict[str, Any]:
    """Return the keys of [motor] that it measured: none if the owner would rather not."""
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
    # A long throw less a short one leaves out the warning, the run backwards and the link.
    rates_ms = []
    for _ in range(ROUNDS):
        few, few_s = _timed_throw(bench, FEW_CARDS)
        many, many_s = _timed_throw(bench, MANY_CARDS)
        rates_ms.append(1000 * (many_s - few_s) / max(1, many - few))
    return median(rates_ms)  # a slip spoils one round


def _timed_throw(bench: Workbench, cards: int) -> tuple[int, float]:
    began_s = bench.now_s()
    result = bench.move(f"fire --cards {cards}")
    return sum(step.get("cards", 0) for step in result["did"]), bench.now_s() - began_s


def _by_eye_ms(bench: Workbench, owner: Dialogue, motor: MotorSettings) -> float:
    bench.move(f"fire --cards {TIMED_CARDS}")
    count = whole(1, TRAYFUL_CARDS)
    came: int = owner.ask(
        f"How many came out? [{TIMED_CARDS}]", lambda answer: count.read(answer or TIMED_CARDS)
    )
    return TIMED_CARDS * motor.card_ms / came
