"""Cards that are owed: jobs for the machine, and tasks for people."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Job:
    """Cards that have been decided and have not yet left the Launcher."""

    kind: Literal["hit", "throw"]
    cards: int
    player: str | None = None
    angle_deg: float | None = None
    entry_id: int | None = None  # This journal entry made the job.
    added_to_hand: Literal["all", "extra", "none"] = "none"  # Which cards raise the count.
    holdable: bool = True  # After a fault, its cards wait for `resume`.
    until_cards: bool = False  # Once it has thrown a card, the same move's other hits are dropped.
    cards_are_presses: bool | None = None  # `cards` counts presses of the toy. Old jobs have None.
    landed: int = 0  # The number of its cards that have already been thrown.
    pressing: bool = False  # The toy's button is being pressed for it at this moment.


@dataclass(frozen=True)
class Task:
    """Presses of the toy's button, or cards from the deck, that a player owes."""

    player: str
    hits: int = 0
    cards: int = 0
    until_cards: bool = False


def is_secret(jobs: Iterable[Job]) -> bool:
    """Whether showing their number of cards would spoil the surprise of a hit."""
    return any(job.kind == "hit" and not job.cards_are_presses for job in jobs)


def cards_by_player(jobs: Iterable[Job]) -> dict[str, int]:
    cards: dict[str, int] = {}
    for job in jobs:
        if job.player:
            cards[job.player] = cards.get(job.player, 0) + job.cards
    return cards
