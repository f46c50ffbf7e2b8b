"""Reading the event stream's bytes as messages."""

import json
from collections.abc import Iterator
from typing import Any, NamedTuple


class StreamMessage(NamedTuple):
    """`name` is `event`, `state`, `behind` or `alive`, as in docs/api.md, or else `DISCONNECTED`'s."""

    name: str
    data: dict[str, Any]


DISCONNECTED = StreamMessage("lost", {})
"""There is no daemon, for now. The next message will be a `state`."""


class MessageReader:
    """Server-sent events, from bytes that may be cut anywhere."""

    def __init__(self, usual_name: str = "event") -> None:
        self._usual_name = self._name = usual_name
        self._rest = b""

    def read(self, chunk: bytes) -> Iterator[StreamMessage]:
        *rows, self._rest = (self._rest + chunk).split(b"\n")
        for row in rows:
            if row.startswith(b"event: "):
                self._name = row[7:].decode()
            elif row.startswith(b"data: "):
                name, self._name = self._name, self._usual_name
                yield StreamMessage(name, json.loads(row[6:]))
