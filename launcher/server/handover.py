"""Taking events and states from the table's loop to the server's."""

import asyncio
from collections import deque
from collections.abc import Sequence
from functools import partial

from launcher.server.events import KEPT_EVENTS, Broadcast, Stream
from launcher.table.event_bus import NumberedEvent
from launcher.table.requests import Snapshot
from launcher.table.table import Table
from launcher.threads import call_unless_closed


class Handover:
    """The table's side of a broadcast. While nobody reads, events wait here and wake no thread."""

    def __init__(self, table: Table, server: asyncio.AbstractEventLoop, to: Broadcast) -> None:
        self._table, self._server, self._broadcast = table, server, to
        self._unsent: deque[NumberedEvent] = deque(maxlen=KEPT_EVENTS)
        self._readers: list[Stream] = []
        table.bus.listeners.append(self._hear)

    async def subscribe(self, stream: Stream) -> None:
        """It goes through the same queue as the events, so that none is missed or out of order."""
        self._table.bus.publish()
        self._send(None)
        self._readers = [*self._open_readers(), stream]
        self._server.call_soon_threadsafe(self._broadcast.add, stream, self._table.snapshot())

    def _hear(self, events: Sequence[NumberedEvent], changed: bool) -> None:
        self._unsent += events
        if self._open_readers():
            self._send(self._table.snapshot() if changed else None)

    def _open_readers(self) -> list[Stream]:
        return [stream for stream in self._readers if stream.open]

    def _send(self, state: Snapshot | None) -> None:
        call_unless_closed(self._server, partial(self._broadcast.send, tuple(self._unsent), state))
        self._unsent.clear()
