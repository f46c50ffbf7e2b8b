"""Angles round the table, in degrees clockwise."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

if TYPE_CHECKING:  # The settings import this module, and `motor-off` must start quickly.
    from rules.state import Seat

CIRCLE_DEG = 360.0


def even_angles_deg(seats: int) -> list[float]:
    return [CIRCLE_DEG * n / seats for n in range(seats)]


def degrees_apart(one_deg: float, other_deg: float) -> float:
    return abs((one_deg - other_deg + CIRCLE_DEG / 2) % CIRCLE_DEG - CIRCLE_DEG / 2)


def in_clockwise_order(angles_deg: Sequence[float]) -> bool:
    """Whether these are two or more different angles that go clockwise once round the table."""
    following = [*angles_deg[1:], *angles_deg[:1]]
    gaps_deg = [(b - a) % CIRCLE_DEG for a, b in zip(angles_deg, following, strict=True)]
    return 0 not in gaps_deg and round(sum(gaps_deg)) == CIRCLE_DEG


def nearest_player(seats: Mapping[str, "Seat"], angle_deg: float) -> str:
    return min(seats, key=lambda player: degrees_apart(seats[player].angle_deg, angle_deg))
