"""Server-sent events. Each reader has its own place, so a slow one holds nobody else up."""

import asyncio
import json
from collections import deque
from collections.abc import AsyncIterator, Callable, Iterator, Sequence
from functools import partial
from itertools import islice
from typing import NamedTuple

from launcher.clock import wait_for
from launcher.server.state_formatter import StateFormatter
from launcher.table.event_bus import NumberedEvent
from launcher.table.events import ButtonRefused
from launcher.table.requests import Snapshot
from launcher.table.table import Table
from launcher.threads import call_unless_closed
from launcher.views.events import event_json
from launcher.views.state import with_house_rules
from rules.state import Game
from rules.wording import Translator

MAX_STREAMS = 48
KEEP_ALIVE_S = 10
KEPT_EVENTS = 4096
KEPT_STATES = 64


def _frame(data: object, name: str = "", n: int | None = None) -> bytes:
    head = (f"event: {name}\n" if name else "") + ("" if n is None else f"id: {n}\n")
    return f"{head}data: {json.dumps(data)}\n\n".encode()


class _Change(NamedTuple):
    """A state, which follows event `after`. `as_json` keeps it as each reader has had it worded."""

    number: int
    after: int
    state: Snapshot
    as_json: dict[Translator, bytes]


class Broadcast:
    """The latest events and states, on the server's loop."""

    def __init__(self, texts: StateFormatter, next_event: int) -> None:
        self._texts = texts
        self.streams: set[EventStream] = set()
        self.last_event, self.last_change = next_event - 1, 0
        self.events: deque[NumberedEvent] = deque(maxlen=KEPT_EVENTS)
        self.game: Game | None = None  # of the latest state
        self.changes: deque[_Change] = deque(maxlen=KEPT_STATES)

    def send(self, events: Sequence[NumberedEvent], state: Snapshot | None) -> None:
        self.events += events
        self.last_event = events[-1].n if events else self.last_event
        if state:
            self.game, self.last_change = state.game, self.last_change + 1
            self.changes.append(_Change(self.last_change, self.last_event, state, {}))
        for stream in self.streams:
            stream.news.set()

    async def state_json(self, change: _Change, wording: Translator) -> bytes:
        if wording not in change.as_json:
            change.as_json[wording] = (await self._texts.state(change.state, wording)).encode()
        return change.as_json[wording]

    def add(self, stream: "EventStream", state: Snapshot) -> None:
        if stream.open:
            self.game = state.game
            stream.begin(_Change(self.last_change, self.last_event, state, {}))
            self.streams.add(stream)

    def remove(self, stream: "EventStream") -> None:
        stream.open = False
        stream.news.set()
        self.streams.discard(stream)

    def end_all(self) -> None:
        for stream in list(self.streams):
            self.remove(stream)


class EventStream:
    """One reader's place. It is sent `states`, `events` from `after` or from now, or both.

    A plain `onmessage` gets the events if there are any, and otherwise the states.
    """

    def __init__(
        self,
        source: Broadcast,
        wording: Callable[[], Translator],
        *,
        states: bool,
        events: bool,
        after: int | None,
    ) -> None:
        """`wording` is asked each time, since the table's language and its drink can change."""
        self._source, self._wording = source, wording
        self._wants_states, self._wants_events, self._after = states, events, after
        self.news = asyncio.Event()
        self.open = True
        self.is_attended = True

    def begin(self, now: _Change) -> None:
        self._first = now
        self._event_n = now.after if self._after is None else self._after
        self._change_number = now.number

    async def read(self) -> AsyncIterator[bytes]:
        loop = asyncio.get_running_loop()
        # The id lets a browser that reconnects before any event say where it was.
        place = f"id: {self._event_n}\n" if self._wants_events and self._wants_states else ""
        yield (
            f"retry: 1000\n{place}".encode()
            + (b"\n" if self._wants_events else b"")
            + await self._up_to(self._first)
        )
        while self.open:
            self.news.clear()
            while self.open and (frames := await self._next_frames()):
                yield frames
            if not await wait_for(self.news, loop.time() + KEEP_ALIVE_S):
                both = self._wants_events and self._wants_states
                yield _frame({}, "alive") if both else b": alive\n\n"

    async def _next_frames(self) -> bytes:
        source = self._source
        unread = (change for change in source.changes if change.number > self._change_number)
        if self._wants_states and (change := next(unread, None)):
            return await self._up_to(change)
        return b"".join(self._events_up_to(source.last_event))

    async def _up_to(self, change: _Change) -> bytes:
        frames = b"".join(self._events_up_to(change.after))
        self._change_number = change.number
        if self._wants_states:
            name = b"event: state\n" if self._wants_events else b""
            state = await self._source.state_json(change, self._wording())
            frames += name + b"data: " + state + b"\n\n"
        return frames

    def _events_up_to(self, last_n: int) -> Iterator[bytes]:
        source = self._source
        forgotten_n = source.last_event - len(source.events)
        if not forgotten_n <= self._event_n <= source.last_event:
            self._event_n = source.last_event
            if self._wants_events:
                yield _frame({"n": self._event_n, "type": "behind"}, "behind", self._event_n)
        unread = range(self._event_n - forgotten_n, last_n - forgotten_n)
        wording = with_house_rules(self._wording(), source.game)
        for told in list(islice(source.events, unread.start, unread.stop)) if unread else ():
            self._event_n = told.n
            if self._wants_events:
                yield _frame(event_json(told, wording), n=told.n)
            elif isinstance(refused := told.event, ButtonRefused):
                message = wording.say(refused.reason)
                yield _frame({"code": refused.code, "message": message}, "refused")


# JOINED: Taking events and states from the table's loop to the server's.


class EventForwarder:
    """The table's side of a broadcast. While nobody reads, events wait here and wake no thread."""

    def __init__(self, table: Table, server: asyncio.AbstractEventLoop, to: Broadcast) -> None:
        self._table, self._server, self._broadcast = table, server, to
        self._unsent: deque[NumberedEvent] = deque(maxlen=KEPT_EVENTS)
        self._readers: list[EventStream] = []
        table.bus.listeners.append(self._hear)

    async def subscribe(self, stream: EventStream) -> None:
        """It goes through the same queue as the events, so that none is missed or out of order."""
        self._table.bus.publish()
        self._send(None)
        self._readers = [*self._open_readers(), stream]
        self._server.call_soon_threadsafe(self._broadcast.add, stream, self._table.snapshot())

    def _hear(self, events: Sequence[NumberedEvent], changed: bool) -> None:
        self._unsent += events
        if self._open_readers():
            self._send(self._table.snapshot() if changed else None)

    def _open_readers(self) -> list[EventStream]:
        return [stream for stream in self._readers if stream.open]

    def _send(self, state: Snapshot | None) -> None:
        call_unless_closed(self._server, partial(self._broadcast.send, tuple(self._unsent), state))
        self._unsent.clear()
