"""The journal's rows, and their stored form. Fields are only ever added, with defaults."""

import json
import re
import zlib
from collections.abc import Iterator
from dataclasses import dataclass, field
from mmap import mmap
from typing import Any, Literal

from rules import codec
from rules.state import Game

# Each row says what it is and carries a checksum, so it can be found in a file SQLite gives up on.
_FRAME = re.compile(rb"#([0-9a-f]{8}) ([0-9]{1,7}) (?=\{)")


class DamagedRowError(Exception):
    """Bytes that are not the row that was written."""


@dataclass
class Job:
    """Cards that have been decided and have not yet left the Launcher."""

    kind: Literal["hit", "throw"]
    cards: int
    player: str | None = None
    angle_deg: float | None = None
    entry_id: int | None = None
    counts: Literal["all", "extra", "none"] = "none"  # which of its cards add to the hand
    holdable: bool = True
    until_cards: bool = False
    presses: bool | None = None  # its one card stands for a press of the toy; None if not stored


@dataclass
class Entry:
    """One command that changed a game, and the game with that command's cards landed."""

    id: int
    game_id: int  # the entry that began this game
    line: str
    unix_time_s: float
    game: Game | None  # None is free play
    thrown: dict[str, int] = field(default_factory=dict)
    dropped: list[Job] = field(default_factory=list)  # held cards that it made moot
    spilled: int = 0  # cards fired at nobody while it was the latest
    serial: int = 0  # of the save that wrote it


@dataclass
class Standing:
    """The machine as of the latest save."""

    top_id: int = 0
    seq: int = 0
    angle_deg: float = 0.0
    stopped: bool = False
    fault: str | None = None
    jobs: list[Job] = field(default_factory=list)
    serial: int = 0


_encode_json = json.JSONEncoder(separators=(",", ":"), default=vars, check_circular=False).encode


def encode(row: Entry | Standing) -> bytes:
    data = vars(row)
    if isinstance(row, Entry) and row.game:
        data = data | {"game": codec.to_data(row.game)}
    body = _encode_json(data).encode()
    return b"#%08x %d %b" % (zlib.crc32(body), len(body), body)


def decode(stored: object) -> Entry | Standing:
    row = next(find_rows(stored), None) if isinstance(stored, bytes) else None
    if row is None:
        raise DamagedRowError("a row fails its checksum")
    return row


def latest_serial(data: bytes) -> int:
    """The last save that was completed anywhere in `data`."""
    return max((row.serial for row in find_rows(data, starting=b'{"top_id"')), default=0)


def find_rows(data: bytes | mmap, starting: bytes = b"") -> Iterator[Entry | Standing]:
    """Every whole row anywhere in `data`."""
    for frame in _FRAME.finditer(data):
        body = data[frame.end() : frame.end() + int(frame[2])]
        if body.startswith(starting) and zlib.crc32(body) == int(frame[1], 16):
            try:
                yield _from_data(json.loads(body))
            except (KeyError, TypeError, ValueError):
                continue


def _from_data(data: dict[str, Any]) -> Entry | Standing:
    if "game" not in data:
        data["jobs"] = [Job(**job) for job in data["jobs"]]
        return Standing(**data)
    data["game"] = data["game"] and codec.from_data(data["game"])
    data["dropped"] = [Job(**job) for job in data["dropped"]]
    return Entry(**data)
