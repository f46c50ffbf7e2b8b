"""The event bus, through which the parts of the table report what has happened."""

import asyncio
import logging
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass

from rules.events import BaseEvent
from rules.refusal import refusal

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class NumberedEvent:
    """An event and its number, which rises by one with every event."""

    n: int
    event: BaseEvent


Listener = Callable[[Sequence[NumberedEvent], bool], None]
"""A function that is given the new events, and whether the state changed. It must not block."""


class EventBus:
    """The numbered stream of events, and the counter `seq` of changes to the state.

    `on_event` and `on_change` are called at once, and are for the table's own bookkeeping.
    `listeners` are called when the loop is next free, so that none of them delays the motor.
    """

    def __init__(self, loop: asyncio.AbstractEventLoop, seq: int, next_event: int) -> None:
        self._loop = loop
        self.seq = self._last_move_seq = self._published_seq = seq
        self.next_event = next_event
        self.on_event: list[Callable[[BaseEvent], None]] = []
        self.on_change: list[Callable[[], None]] = []
        self.listeners: list[Listener] = []
        self._recordings: dict[object, tuple[list[NumberedEvent], bool]] = {}
        self._unpublished: list[NumberedEvent] = []
        self._will_publish = False

    @property
    def first_unpublished(self) -> int:
        """The number of the first event that a new listener will get."""
        return self.next_event - len(self._unpublished)

    def emit(self, event: BaseEvent, *, dialogue: bool = False) -> NumberedEvent:
        """Report an event.

        Questions, answers and announcements are `dialogue`, which a `recording` can leave out.
        """
        numbered = NumberedEvent(self.next_event, event)
        self.next_event += 1
        self._unpublished.append(numbered)
        for events, with_dialogue in self._recordings.values():
            if with_dialogue or not dialogue:
                events.append(numbered)
        for subscriber in self.on_event:
            subscriber(event)
        self._publish_soon()
        return numbered

    def changed(self, *, is_move: bool = True) -> None:
        """Report a change to the state, which the table then saves.

        A change that is not a move, such as a card landing, does not make waiting commands stale.
        """
        self.changed_without_saving(is_move=is_move)
        for subscriber in self.on_change:
            subscriber()

    def changed_without_saving(self, *, is_move: bool = False) -> None:
        """Count a change to the state that needs no saving."""
        self.seq += 1
        if is_move:
            self._last_move_seq = self.seq
        self._publish_soon()

    def require_fresh(self, seen_seq: int | None, *, in_mid_throw: bool) -> None:
        """Refuse a command whose sender saw a state that is now out of date."""
        oldest = self._last_move_seq if in_mid_throw else self.seq
        if seen_seq is not None and not oldest <= seen_seq <= self.seq:
            raise refusal("stale")

    def publish(self) -> None:
        """Call the listeners now."""
        events, self._unpublished = self._unpublished, []
        changed, self._published_seq = self.seq != self._published_seq, self.seq
        self._will_publish = False
        for listener in list(self.listeners) if events or changed else ():
            try:
                listener(events, changed)
            except Exception:
                log.exception("A listener failed")

    @contextmanager
    def recording(self, *, dialogue: bool = True) -> Iterator[list[NumberedEvent]]:
        """Collect a command's events in a list, and publish them when it ends.

        Publishing then keeps listeners from seeing two commands as one change.
        """
        key, events = object(), list[NumberedEvent]()
        self._recordings[key] = events, dialogue
        try:
            yield events
        finally:
            del self._recordings[key]
            self.publish()

    def _publish_soon(self) -> None:
        if not self._will_publish:
            self._will_publish = True
            self._loop.call_soon(self.publish)
