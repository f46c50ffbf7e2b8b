"""The wrapping of every stored row: `#CRC32 LENGTH JSON`.

A row can be checked, and found in a file that SQLite gives up on, without being understood.
"""

import json
import re
import zlib
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from launcher.errors import LauncherError
from rules.schema import Data

_HEAD = re.compile(rb"#([0-9a-f]{8}) ([0-9]{1,7}) (?=\{)")
_LONGEST_HEAD_BYTES = 19
_CHUNK_BYTES = 1 << 16
to_json = json.JSONEncoder(separators=(",", ":"), check_circular=False).encode


class DamagedRowError(Exception):
    """Bytes that are not the row that was written."""


class Row(NamedTuple):
    """A row that passes its checksum. Its numbers mean the same in every format."""

    stored: bytes
    data: Data

    @property
    def is_machine_state(self) -> bool:
        return "top_id" in self.data

    def number(self, field: str) -> int:
        """`id` or `game_id` of an entry, `top_id` of the machine's state, `serial` of either."""
        value = self.data.get(field)
        return value if isinstance(value, int) else 0


class Save(NamedTuple):
    """One transaction: changed entries by id, and the machine's state. Above `top_id` is undone."""

    serial: int
    top_id: int
    entries: dict[int, bytes]
    machine_state: bytes

    def then(self, later: "Save") -> "Save":
        kept = {number: row for number, row in self.entries.items() if number <= later.top_id}
        return later._replace(entries=kept | later.entries)


def frame(data: Data) -> bytes:
    return frame_text(to_json(data))


def frame_text(json_text: str) -> bytes:
    body = json_text.encode()
    return b"#%08x %d %b" % (zlib.crc32(body), len(body), body)


def unframe(stored: object, offset: int = 0) -> tuple[bytes, bytes]:
    """The row that starts at `offset`, and its JSON text. Raises unless the checksum is right."""
    if isinstance(stored, bytes) and (head := _HEAD.match(stored, offset)):
        end = head.end() + int(head[2])
        body = stored[head.end() : end]
        if zlib.crc32(body) == int(head[1], 16):
            return stored[offset:end], body
    raise DamagedRowError("a row fails its checksum")


def read_row(stored: object, offset: int = 0) -> Row:
    whole, body = unframe(stored, offset)
    try:
        return Row(whole, json.loads(body))
    except ValueError:
        raise DamagedRowError("a row is not JSON") from None


def find_rows(path: Path) -> Iterator[Row]:
    """Every whole row anywhere in a file. Mapping it would wait for the disk with the GIL held."""
    with path.open("rb") as file:

        def read_at(offset: int, size_bytes: int) -> bytes:
            file.seek(offset)
            return file.read(size_bytes)

        start = 0
        while chunk := read_at(start, _CHUNK_BYTES + _LONGEST_HEAD_BYTES):
            for head in _HEAD.finditer(chunk):
                size_bytes = len(head[0]) + int(head[2])
                with suppress(DamagedRowError):
                    yield read_row(read_at(start + head.start(), size_bytes))
            start += _CHUNK_BYTES


# JOINED: What `Journal.all_rows` raises.


class MissingRowsError(LauncherError):
    """Some acknowledged moves cannot be read."""

    code = "journal"


class DamagedJournalError(MissingRowsError):
    """Damage may have taken some. `all_rows(despite_damage=True)` gives the rest."""
