"""The dealer's unit of work."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

from rules.value import Value


class Job(Value):
    """Cards that have been decided and have not yet left the Launcher."""

    kind: Literal["hit", "throw"]
    cards: int
    player: str | None = None
    angle_deg: float | None = None
    entry_id: int | None = None
    counts: Literal["all", "extra", "none"] = "none"  # which of its cards add to the hand
    holdable: bool = True
    until_cards: bool = False
    presses: bool | None = None  # its one card stands for a press of the toy; None if not stored
    landed: int = 0  # of its cards, which have left already
    pressing: bool = False  # The toy's button is being pressed for it at this moment.


@dataclass(frozen=True)
class Task:
    """Presses of the toy's button, or cards from the deck, that a player owes."""

    player: str
    hits: int = 0
    cards: int = 0
    until_cards: bool = False


def is_secret(jobs: Iterable[Job]) -> bool:
    """Whether their number of cards would give a hit away."""
    return any(job.kind == "hit" and not job.presses for job in jobs)


def cards_by_player(jobs: Iterable[Job]) -> dict[str, int]:
    cards: dict[str, int] = {}
    for job in jobs:
        if job.player:
            cards[job.player] = cards.get(job.player, 0) + job.cards
    return cards
