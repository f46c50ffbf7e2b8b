"""The bytes of a stored row: `#CRC32 LENGTH JSON`.

With this framing a row can be checked without being understood, and can be found in a file that
SQLite cannot open.
"""

import json
import re
import zlib
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from launcher.errors import LauncherError
from rules.schema import Data

_ENCODER = json.JSONEncoder(separators=(",", ":"), check_circular=False)
_HEADER = re.compile(rb"#([0-9a-f]{8}) ([0-9]{1,7}) (?=\{)")
_MAX_HEADER_BYTES = 19
_CHUNK_BYTES = 1 << 16


class DamagedRowError(Exception):
    """The stored bytes are not the row that was written."""


class MissingRowsError(LauncherError):
    """`Journal.all_rows` cannot read some of the acknowledged moves."""

    code = "journal"


class DamagedJournalError(MissingRowsError):
    """Damage may have destroyed some rows. `all_rows(despite_damage=True)` gives the rest."""


@dataclass(frozen=True)
class Row:
    """A row that passes its checksum: its bytes, and its parsed JSON."""

    stored: bytes
    data: Data

    @property
    def is_machine_state(self) -> bool:
        return "top_id" in self.data

    def number(self, field: str) -> int:
        """An integer field, or 0. These fields mean the same in every format.

        An entry has `id` and `game_id`, the machine's state has `top_id`, and both have `serial`.
        """
        value = self.data.get(field)
        return value if isinstance(value, int) else 0


@dataclass(frozen=True)
class Save:
    """One transaction: the changed entries by id, and the machine's state.

    `serial` counts the saves. Entries with an id above `top_id` have been undone, and are deleted.
    """

    serial: int
    top_id: int
    entries: dict[int, bytes]
    machine_state: bytes

    def combined_with(self, later: "Save") -> "Save":
        """One save with the effect of this one followed by `later`."""
        kept = {number: row for number, row in self.entries.items() if number <= later.top_id}
        return replace(later, entries=kept | later.entries)


def frame(data: Data) -> bytes:
    body = _ENCODER.encode(data).encode()
    return b"#%08x %d %b" % (zlib.crc32(body), len(body), body)


def unframe(stored: object, offset: int = 0) -> tuple[bytes, bytes]:
    """Return the row that starts at `offset`, and its JSON text. A wrong checksum raises."""
    if isinstance(stored, bytes) and (head := _HEADER.match(stored, offset)):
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
    """Yield every whole row that is anywhere in a file.

    The file is read in chunks, because with `mmap` a slow disk would block all threads.
    """
    with path.open("rb") as file:

        def read_at(offset: int, size_bytes: int) -> bytes:
            file.seek(offset)
            return file.read(size_bytes)

        start = 0
        while chunk := read_at(start, _CHUNK_BYTES + _MAX_HEADER_BYTES):
            for head in _HEADER.finditer(chunk):
                size_bytes = len(head[0]) + int(head[2])
                with suppress(DamagedRowError):
                    yield read_row(read_at(start + head.start(), size_bytes))
            start += _CHUNK_BYTES
