"""Server-sent events. Each stream has its own position, so a slow client delays no other."""

import asyncio
import json
from collections import deque
from collections.abc import AsyncIterator, Callable, Iterator, Sequence
from dataclasses import asdict, dataclass
from functools import partial
from itertools import islice

from launcher.client.messages import MessageReader
from launcher.clock import wait_for
from launcher.server.state_formatter import StateFormatter
from launcher.table.event_bus import NumberedEvent
from launcher.table.events import ButtonRefused
from launcher.table.requests import Snapshot
from launcher.table.table import Table
from launcher.threads import call_unless_closed
from launcher.views.events import KEPT_EVENTS, event_json
from launcher.views.state import with_house_rules
from launcher.voice.commentator import Commentator
from launcher.voice.lines import speakable
from rules.state import Game
from rules.wording import Translator

MAX_STREAMS = 48
KEEP_ALIVE_S = 10
KEPT_STATES = 64


def _frame(data: object, name: str = "", n: int | None = None) -> bytes:
    head = (f"event: {name}\n" if name else "") + ("" if n is None else f"id: {n}\n")
    return f"{head}data: {json.dumps(data)}\n\n".encode()


@dataclass(frozen=True)
class _Change:
    """A numbered state, which comes after the event whose number is `after_event`."""

    number: int
    after_event: int
    state: Snapshot


class Broadcast:
    """The latest events and states, and the streams that read them. It is on the server's loop."""

    def __init__(self, formatter: StateFormatter, next_event: int) -> None:
        self.formatter = formatter
        self.streams: set[EventStream] = set()
        self.last_event, self.last_change = next_event - 1, 0
        self.events: deque[NumberedEvent] = deque(maxlen=KEPT_EVENTS)
        self.changes: deque[_Change] = deque(maxlen=KEPT_STATES)
        self.latest_game: Game | None = None

    def send(self, events: Sequence[NumberedEvent], state: Snapshot | None) -> None:
        self.events += events
        self.last_event = events[-1].n if events else self.last_event
        if state:
            self.latest_game, self.last_change = state.game, self.last_change + 1
            self.changes.append(_Change(self.last_change, self.last_event, state))
        for stream in self.streams:
            stream.wake_up.set()

    def add(self, stream: "EventStream", state: Snapshot) -> None:
        if stream.is_open:
            self.latest_game = state.game
            stream.start_at(_Change(self.last_change, self.last_event, state))
            self.streams.add(stream)

    def remove(self, stream: "EventStream") -> None:
        stream.is_open = False
        stream.wake_up.set()
        self.streams.discard(stream)

    def end_all(self) -> None:
        for stream in list(self.streams):
            self.remove(stream)


class EventStream:
    """One client's stream of `states`, of `events` (from number `after`, or from now), or of both.

    Events are sent with no name, so a browser's `onmessage` gets them. If there are only states,
    those have no name.
    """

    def __init__(
        self,
        source: Broadcast,
        get_translator: Callable[[], Translator],
        *,
        states: bool,
        events: bool,
        after: int | None,
    ) -> None:
        """`get_translator` is called for every frame, since the table's language can change."""
        self._source, self._get_translator = source, get_translator
        self._wants_states, self._wants_events, self._after = states, events, after
        self.wants_both = states and events
        self.wake_up = asyncio.Event()
        self.is_open = True
        self.is_attended = True  # A person may be reading it.

    def start_at(self, now: _Change) -> None:
        self._first = now
        self._event_n = now.after_event if self._after is None else self._after
        self._change_number = now.number

    async def read(self) -> AsyncIterator[bytes]:
        # With this id, a browser that reconnects before any event can still say where it was.
        position = f"id: {self._event_n}\n" if self.wants_both else ""
        head = f"retry: 1000\n{position}" + ("\n" if self._wants_events else "")
        yield head.encode() + await self._frames_up_to(self._first)
        while self.is_open:
            self.wake_up.clear()
            while self.is_open and (frames := await self._next_frames()):
                yield frames
            if not await wait_for(self.wake_up, asyncio.get_running_loop().time() + KEEP_ALIVE_S):
                yield _frame({}, "alive") if self.wants_both else b": alive\n\n"

    async def _next_frames(self) -> bytes:
        unread = (one for one in self._source.changes if one.number > self._change_number)
        if self._wants_states and (change := next(unread, None)):
            return await self._frames_up_to(change)
        return b"".join(self._events_up_to(self._source.last_event))

    async def _frames_up_to(self, change: _Change) -> bytes:
        frames = b"".join(self._events_up_to(change.after_event))
        self._change_number = change.number
        if self._wants_states:
            state = await self._source.formatter.state(change.state, self._get_translator())
            frames += _frame(state, "state" if self._wants_events else "")
        return frames

    def _events_up_to(self, last_n: int) -> Iterator[bytes]:
        source = self._source
        last_dropped_n = source.last_event - len(source.events)
        if not last_dropped_n <= self._event_n <= source.last_event:
            self._event_n = source.last_event
            if self._wants_events:
                yield _frame({"n": self._event_n, "type": "behind"}, "behind", self._event_n)
        unread = range(self._event_n - last_dropped_n, last_n - last_dropped_n)
        translator = with_house_rules(self._get_translator(), source.latest_game)
        for numbered in list(islice(source.events, unread.start, unread.stop)) if unread else ():
            self._event_n = numbered.n
            if self._wants_events:
                yield _frame(event_json(numbered, translator), n=numbered.n)
            elif isinstance(refused := numbered.event, ButtonRefused):
                message = translator.say(refused.reason)
                yield _frame({"code": refused.code, "message": message}, "refused")


async def with_voice_lines(stream: EventStream) -> AsyncIterator[bytes]:
    """Add what `launcher voice` would say, as messages named `lines`, so that a page can speak."""
    reader, commentator = MessageReader(), Commentator()
    async for frames in stream.read():
        yield frames
        lines = [
            asdict(line) | {"text": line.text and speakable(line.text)}
            for message in reader.read(frames)
            for line in commentator.hear(message)
        ]
        if lines:
            yield _frame(lines, "lines")


class EventForwarder:
    """Passes events and states from the table's loop to a `Broadcast` on the server's loop.

    While no stream is open, events are kept here, and the server's thread is not woken.
    """

    def __init__(self, table: Table, server: asyncio.AbstractEventLoop, to: Broadcast) -> None:
        self._table, self._server, self._broadcast = table, server, to
        self._unsent: deque[NumberedEvent] = deque(maxlen=KEPT_EVENTS)
        self._streams: list[EventStream] = []
        table.bus.listeners.append(self._on_events)

    async def subscribe(self, stream: EventStream) -> None:
        """Add a stream through the same queue as the events, so that it misses none of them."""
        self._table.bus.publish()
        self._send(None)
        self._streams = [*(other for other in self._streams if other.is_open), stream]
        self._server.call_soon_threadsafe(self._broadcast.add, stream, self._table.snapshot())

    def _on_events(self, events: Sequence[NumberedEvent], changed: bool) -> None:
        self._unsent += events
        if any(stream.is_open for stream in self._streams):
            self._send(self._table.snapshot() if changed else None)

    def _send(self, state: Snapshot | None) -> None:
        call_unless_closed(self._server, partial(self._broadcast.send, tuple(self._unsent), state))
        self._unsent.clear()
