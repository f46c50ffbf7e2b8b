"""Numbering each event and each change to the table, and telling those who listen."""

import asyncio
import logging
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple

from rules.event import Event
from rules.refusal import refusal

log = logging.getLogger(__name__)


class NumberedEvent(NamedTuple):
    """An event with its place among all events."""

    n: int
    event: Event


Listener = Callable[[Sequence[NumberedEvent], bool], None]
"""Given the new events, and whether the state has changed. It must only hand them on."""


class EventBus:
    """The stream of events. Listeners hear once the loop is free: never ahead of the motor."""

    def __init__(self, loop: asyncio.AbstractEventLoop, seq: int, next_event: int) -> None:
        self._loop = loop
        self.seq = self._moved_at_seq = self._published_seq = seq
        self.next_event = next_event
        self.listeners: list[Listener] = []
        self._untold: list[NumberedEvent] = []
        self._due = False

    @property
    def first_untold(self) -> int:
        """The number of the first event that a new listener will hear."""
        return self.next_event - len(self._untold)

    def add(self, event: Event) -> NumberedEvent:
        numbered = NumberedEvent(self.next_event, event)
        self.next_event += 1
        self._untold.append(numbered)
        self._publish_soon()
        return numbered

    def changed(self, *, moved: bool) -> None:
        """`moved` is false for the progress of a throw, which outdates nobody's next command."""
        self.seq += 1
        if moved:
            self._moved_at_seq = self.seq
        self._publish_soon()

    def require_fresh(self, seen_seq: int | None, *, in_mid_throw: bool) -> None:
        oldest = self._moved_at_seq if in_mid_throw else self.seq
        if seen_seq is not None and not oldest <= seen_seq <= self.seq:
            raise refusal("stale")

    def publish(self) -> None:
        """Tell the listeners now. Each command ends with this, so that no two are heard as one."""
        events, self._untold = self._untold, []
        changed, self._published_seq = self.seq != self._published_seq, self.seq
        self._due = False
        for listener in list(self.listeners) if events or changed else ():
            try:
                listener(events, changed)
            except Exception:
                log.exception("A listener failed")

    @contextmanager
    def recording(self) -> Iterator[list[NumberedEvent]]:
        """Gives a list that, once the block has ended, holds every event added within it."""
        events: list[NumberedEvent] = []
        first = self.next_event

        def keep(news: Sequence[NumberedEvent], changed: bool) -> None:
            events.extend(told for told in news if told.n >= first)

        self.listeners.append(keep)
        try:
            yield events
        finally:
            self.publish()
            self.listeners.remove(keep)

    def _publish_soon(self) -> None:
        if not self._due:
            self._due = True
            self._loop.call_soon(self.publish)
