"""The camera's health as its process last reported it, and announcing its problems."""

import asyncio
import math
from collections.abc import Sequence

from launcher.table.event_bus import EventBus, NumberedEvent
from launcher.table.events import Announced
from launcher.table.undo_history import UndoHistory
from rules.games import rulebook_of
from rules.wording import Message

# With any of these problems, the camera has no usable picture.
BLIND = ("unplugged", "stalled", "bad-stream", "dark", "covered")
PROBLEMS = (*BLIND, "asleep", "unclear", "stopped", "off", "untaught", "bad-deck", "checking")
HEALTHS = ("watching", "idle", "teaching", *PROBLEMS)
# Problems are announced only this long after a move, since a game may be left on overnight.
IN_USE_S = 15 * 60


def in_words(health: str) -> Message:
    return Message(f"camera.health.{health}")


class CameraHealth:
    """The camera's latest `health`, which is None with no camera. Use it on the table's loop."""

    def __init__(
        self, loop: asyncio.AbstractEventLoop, bus: EventBus, history: UndoHistory
    ) -> None:
        self._loop, self._bus, self._history = loop, bus, history
        self.health: str | None = None
        self._announced: str | None = None
        self._used_s = -math.inf
        bus.listeners.append(self._note_use)

    def report(self, health: str) -> None:
        if health != self.health:
            self.health = health
            self._announce()
            self._bus.changed(is_move=False)

    def _note_use(self, events: Sequence[NumberedEvent], changed: bool) -> None:
        if not all(isinstance(numbered.event, Announced) for numbered in events):
            self._used_s = self._loop.time()
            self._announce()

    def _announce(self) -> None:
        """During a refereed game, announce each problem once, and then its end."""
        health, game = self.health, self._history.game
        if health is None or health in ("idle", "teaching"):
            return
        problem = health if health in PROBLEMS else None
        if not game or not rulebook_of(game).refereed:
            self._announced = None
        elif problem != self._announced and self._loop.time() - self._used_s < IN_USE_S:
            self._announced = problem
            self._bus.emit(Announced(in_words(health), None), dialogue=True)
