"""The journal as a backup holds it: its rows, one to a line, with the machine's state first.

Unlike a copy of the database, this holds no deleted rows, and a restore never opens an untrusted
SQLite file. Parsing every row would take most of the time, so only each game's first and last row
are parsed.
"""

import re
import zlib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from itertools import groupby
from operator import attrgetter
from typing import IO

from launcher.journal.frames import DamagedRowError, Row, read_row

_MAX_LINE_BYTES = 10_000_100  # A row's length has at most seven digits.
_ENTRY_START = re.compile(rb'#([0-9a-f]{8}) (\d{1,7}) (\{)"id":(\d{1,15}),"game_id":(\d{1,15}),')


@dataclass(frozen=True)
class EntryRow:
    """An entry's row that passes its checksum, and its ids."""

    id: int
    game_id: int
    stored: bytes


@dataclass(frozen=True)
class GameOutline:
    """What identifies a game, and how far it got. A stretch of free play has one too."""

    id: int
    first_move: tuple[float, str]  # Its time and its command, which renumbering does not change.
    last_move: tuple[float, str]
    is_free_play: bool
    rounds: int
    is_won: bool
    points: list[str]  # They are sorted and have no names, so that renaming changes nothing.
    ids_taken: int = 0  # The number of its entries, including any that were lost to damage.

    def is_ahead_of(self, other: "GameOutline") -> bool:
        """Whether it holds points that `other`, a copy of the same game, lacks."""
        ours, theirs = (self.rounds, self.is_won), (other.rounds, other.is_won)
        if ours != theirs:
            return ours > theirs
        return self.points != other.points and self.last_move > other.last_move


@dataclass
class JournalOutline:
    """A journal's machine state, and the outlines of its games, oldest first."""

    machine_state: Row | None = None
    games: list[GameOutline] = field(default_factory=list)
    latest_format: int = 0
    _by_move: dict[tuple[float, str], GameOutline] = field(default_factory=dict)

    @property
    def played(self) -> list[GameOutline]:
        return [game for game in self.games if not game.is_free_play]

    def add(self, game: GameOutline) -> None:
        self.games.append(game)
        self._by_move[game.first_move] = self._by_move[game.last_move] = game

    def copy_of(self, game: GameOutline) -> GameOutline | None:
        """This journal's copy of a game. The last move finds one whose start was lost."""
        return self._by_move.get(game.first_move) or self._by_move.get(game.last_move)


def lines_of(stream: IO[bytes]) -> Iterator[bytes]:
    while line := stream.readline(_MAX_LINE_BYTES):
        yield line.removesuffix(b"\n")


def outline_journal(lines: Iterable[bytes]) -> JournalOutline:
    """Outline the rows. Raise `DamagedRowError` unless they are a whole journal or empty."""
    state, moves = checked_rows(lines)
    found = JournalOutline(state, latest_format=state.number("format") if state else 0)
    found_games = []
    for _, (first, *rest) in groupby(moves, attrgetter("game_id")):
        last = read_row((rest or [first])[-1].stored)
        found.latest_format = max(found.latest_format, last.number("format"))
        found_games.append(_outline(first.game_id, read_row(first.stored), last))
    end_id = state.number("top_id") + 1 if state else 0
    next_ids = [*(game.id for game in found_games[1:]), end_id]
    for game, next_id in zip(found_games, next_ids, strict=False):
        found.add(replace(game, ids_taken=next_id - game.id))
    return found


def checked_rows(lines: Iterable[bytes]) -> tuple[Row | None, Iterator[EntryRow]]:
    """The machine's state, and the entries, which raise if they are incomplete or unordered."""
    lines = iter(lines)
    first = next(lines, None)
    state = None if first is None else read_row(first)
    if state and (state.stored != first or not state.is_machine_state):
        raise DamagedRowError("a row is out of place")
    return state, _in_order(lines, state.number("top_id") if state else 0)


def _in_order(lines: Iterator[bytes], top_id: int) -> Iterator[EntryRow]:
    last_id = game_id = 0
    for line in lines:
        entry_id, its_game_id = _ids(line)
        if not last_id < entry_id <= top_id < 2**53:
            raise DamagedRowError("its moves are out of order")
        if its_game_id != game_id or not last_id:
            game_id = its_game_id if last_id < its_game_id <= entry_id else entry_id
        last_id = entry_id
        yield EntryRow(entry_id, game_id, line)
    if last_id != top_id:
        raise DamagedRowError("its latest moves are missing")


def _ids(line: bytes) -> tuple[int, int]:
    """Check an entry's row, and return its id and its game's id, if possible without parsing it."""
    if start := _ENTRY_START.match(line):
        body = line[start.start(3) :]
        if len(body) == int(start[2]) and zlib.crc32(body) == int(start[1], 16):
            return int(start[4]), int(start[5])
    row = read_row(line)
    if row.stored != line or row.is_machine_state:
        raise DamagedRowError("a row is out of place")
    return row.number("id"), row.number("game_id")


def _outline(game_id: int, first: Row, last: Row) -> GameOutline:
    """The rows may come from any release, so no field is assumed to be there."""
    stored = last.data.get("game")
    game = stored if isinstance(stored, dict) else {}
    rounds = len(game["rounds"]) if isinstance(game.get("rounds"), list) else 0
    match last.data.get("earlier_rounds"):
        case [_, int(earlier)]:
            rounds += earlier
    drinks = game["own"].get("drinks") if isinstance(game.get("own"), dict) else game.get("drinks")
    tallies = [game.get("scores"), game.get("absent"), game.get("entered"), drinks]
    return GameOutline(
        game_id,
        _time_and_line(first),
        _time_and_line(last),
        is_free_play=stored is None,
        rounds=rounds,
        is_won=bool(game.get("winner")),
        points=sorted(
            str(n) for one in tallies if isinstance(one, dict) for n in one.values() if n
        ),
    )


def _time_and_line(row: Row) -> tuple[float, str]:
    time_s = row.data.get("unix_time_s")
    return time_s if isinstance(time_s, float | int) else 0, str(row.data.get("line"))
