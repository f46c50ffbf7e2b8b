"""How the camera is, as its process last said, and telling the table when that matters."""

import asyncio
import math
from collections.abc import Callable, Sequence

from launcher.table.event_bus import EventBus, NumberedEvent
from launcher.table.events import Announced
from launcher.table.questions import Questions
from rules.games import rulebook_of
from rules.state import Game
from rules.wording import Message

BLIND = ("unplugged", "stalled", "bad-stream", "dark", "covered")
PROBLEMS = (*BLIND, "stopped", "untaught", "bad-deck")
HEALTHS = ("watching", "idle", "teaching", "off", *PROBLEMS)
# A game stays on when the family goes to bed, and nobody wants to hear of dusk and dawn.
IN_USE_S = 15 * 60


def in_words(health: str) -> Message:
    return Message(f"camera.health.{health}")


class CameraHealth:
    """`health` is None until a camera has reported. Use it on the table's loop."""

    def __init__(
        self,
        loop: asyncio.AbstractEventLoop,
        feed: EventBus,
        questions: Questions,
        game: Callable[[], Game | None],
        on_change: Callable[[], None],
    ) -> None:
        self._loop, self._questions, self._game, self._on_change = loop, questions, game, on_change
        self.health: str | None = None
        self._told: str | None = None
        self._used_s = -math.inf
        feed.listeners.append(self._note_use)

    def report(self, health: str) -> None:
        if health != self.health:
            self.health = health
            self._tell()
            self._on_change()

    def _note_use(self, events: Sequence[NumberedEvent], changed: bool) -> None:
        if not all(isinstance(told.event, Announced) for told in events):
            self._used_s = self._loop.time()
            self._tell()

    def _tell(self) -> None:
        """Each problem once, and then its end, to those who are playing a refereed game."""
        health = self.health
        if health is None or health in ("idle", "teaching"):
            return
        problem = health if health in (*PROBLEMS, "off") else None
        game = self._game()
        if not game or not rulebook_of(game).refereed:
            self._told = None
        elif problem != self._told and self._loop.time() - self._used_s < IN_USE_S:
            self._told = problem
            self._questions.announce(in_words(health))
