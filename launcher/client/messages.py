"""Parsing the bytes of the event stream into messages."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class StreamMessage:
    """One message. Its `name` is `event`, `state`, `behind` or `alive`, as in docs/api.md."""

    name: str
    data: dict[str, Any]


DISCONNECTED = StreamMessage("lost", {})
"""The client's own message for when there is no daemon. The next message will be a `state`."""


class MessageReader:
    """A parser of server-sent events, whose bytes may arrive in pieces of any size."""

    def __init__(self, default_name: str = "event") -> None:
        self._default_name = self._name = default_name
        self._rest = b""

    def read(self, chunk: bytes) -> Iterator[StreamMessage]:
        *rows, self._rest = (self._rest + chunk).split(b"\n")
        for row in rows:
            if row.startswith(b"event: "):
                self._name = row[7:].decode()
            elif row.startswith(b"data: "):
                name, self._name = self._name, self._default_name
                yield StreamMessage(name, json.loads(row[6:]))
