"""Opening, writing and recovering the journal, on a good disk and with a damaged file."""

import json
import os
import resource
import shutil
import sqlite3
import time
from contextlib import closing
from pathlib import Path
from random import Random
from unittest.mock import patch

import pytest

from launcher.journal import store
from launcher.journal.history import past_games
from tests.support.daemon import launcher, wait_until
from tests.support.journals import FIXTURES


@pytest.fixture
def path(home):
    return home / "journal.sqlite"


@pytest.fixture(scope="module")
def played_bytes():
    """The first test that uses `played` leaves that journal here for the others."""
    return bytearray()


@pytest.fixture
def played(make_table, path, played_bytes):
    """A journal of one game with 60 entries, the last of which gave Ben 60 cards."""
    if not played_bytes:
        lines = "new casual Ana Ben --cards 1", *(f"count Ben {cards}" for cards in range(2, 61))
        # With a fixed time, the rows lie at the same offsets in every run.
        with patch("time.time", return_value=1e9), closing(make_table(journal=path)) as table:
            table.run(*lines)
        played_bytes += path.read_bytes()
    path.write_bytes(played_bytes)
    return path


def overwrite(path, offset, data):
    with path.open("r+b") as file:
        file.seek(offset)
        file.write(data)
    return path.read_bytes()


def test_the_log_does_not_grow_without_end(make_table, path, monkeypatch):
    monkeypatch.setattr(store, "_CHECKPOINT_AFTER_WRITES", store._CHECKPOINT_AFTER_WRITES // 10)
    table = make_table(journal=path)
    table.run("new casual Ana Ben", *["count Ben 2", "undo"] * 70)
    assert Path(f"{path}-wal").stat().st_size < 500_000


@pytest.mark.slow
def test_an_idle_daemon_writes_nothing(daemon, home):
    def files():
        return {p.name: (p.stat().st_mtime_ns, p.stat().st_size) for p in home.iterdir()}

    daemon.run("new extreme Ana Ben", "start red 5", "play red 1")
    before = files()
    for _ in range(10):
        assert daemon.run("status")["state"]["turn"] == "Ben"
        time.sleep(0.12)
    assert files() == before


def test_a_full_disk_leaves_it_playable_with_a_warning_and_loses_nothing_once_there_is_room(daemon):
    daemon.run("new extreme Ana Ben Cy", "start red 5")
    unlimited = resource.RLIM_INFINITY
    resource.prlimit(daemon.process.pid, resource.RLIMIT_FSIZE, (0, unlimited))

    state = daemon.run("undo", "start blue 5", "play blue 1", "undo", "play blue hit2")["state"]

    assert state["hands"]["Ben"] == 11
    assert "not being saved" in launcher("status").stdout
    resource.prlimit(daemon.process.pid, resource.RLIMIT_FSIZE, (unlimited, unlimited))
    assert daemon.run("play blue 2")["state"]["warnings"] == []
    daemon.close()
    assert daemon.start().run("undo", "undo")["state"]["top"] == "blue 5"


def test_a_read_only_disk_still_gives_the_game_and_undo(make_table, played, mocker):
    connect, before = sqlite3.connect, played.read_bytes()

    def read_only(target, **more):
        if isinstance(target, Path):
            return connect(f"{target.as_uri()}?mode=ro&immutable=1", uri=True, **more)
        return connect(target, **more)

    mocker.patch("sqlite3.connect", read_only)
    table = make_table(journal=played)
    table.run("hit Ben", "undo", "undo", "undo", "hit Ben")

    assert table.hands["Ben"] == 60
    assert "not being saved" in table.warnings[0]
    assert played.read_bytes() == before


def test_a_newer_journal_is_refused_untouched(played):
    with closing(sqlite3.connect(played)) as database:
        database.execute(f"PRAGMA user_version = {store.FORMAT + 1}")
    before = {file.name: file.read_bytes() for file in played.parent.iterdir()}

    done = launcher("daemon", "--mock", "--listen", "127.0.0.1:0")

    assert (done.returncode, "upgrade Launcher" in done.stderr) == (2, True)
    assert {file.name: file.read_bytes() for file in played.parent.iterdir()} == before


def test_a_journal_with_no_header_is_set_aside_and_all_of_it_recovered(make_table, played):
    for number in (1, 2):
        damaged = overwrite(played, 0, b"\xff" * 4096)
        table = make_table(journal=played)
        assert table.hands["Ben"] == 60
        assert f"damaged-{number}" in table.warnings[0]
        table.close()
        assert Path(f"{played}.damaged-{number}").read_bytes() == damaged
    table = make_table(journal=played)
    table.run(*["undo"] * 59)
    assert (table.hands["Ben"], table.warnings) == (1, [])


@pytest.mark.parametrize("harm", ["log's header", "log's middle", "file emptied", "file gone"])
@pytest.mark.slow
def test_moves_that_sqlite_would_drop_from_its_log_are_recovered(daemon, path, harm):
    daemon.run("new casual Ana Ben", *(f"count Ben {cards}" for cards in range(8, 20)))
    daemon.close()
    log = Path(f"{path}-wal")
    if harm == "file gone":
        path.unlink()
    elif harm == "file emptied":
        os.truncate(path, 0)
    else:
        overwrite(log, 20 if "header" in harm else log.stat().st_size // 2, b"\xff\xfe")
    damaged = log.read_bytes()

    state = daemon.start().state

    assert (state["hands"]["Ben"], "damaged" in state["warnings"][0]) == (19, True)
    assert Path(f"{path}.damaged-1-wal").read_bytes() == damaged


def test_recovery_does_not_bring_back_what_was_undone(make_table, played):
    table = make_table(journal=played)
    table.run(*["undo"] * 30, "count Ben 99")
    table.close()
    overwrite(played, 0, bytes(100))
    table = make_table(journal=played)
    assert table.hands["Ben"] == 99
    table.run("undo")
    assert table.hands["Ben"] == 30


def test_damage_deep_in_the_file_is_found_while_the_daemon_runs(played, make_daemon):
    overwrite(played, 4 * 4096, b"\xff" * 4096)
    daemon = make_daemon()
    assert "damaged" in wait_until(lambda: daemon.state["warnings"])[0]
    assert daemon.run("undo")["state"]["hands"]["Ben"] == 59


@pytest.mark.parametrize("seed", range(25))
def test_any_damage_leaves_a_table_that_works_and_shows_only_what_was_played(
    make_table, played, seed
):
    chance, size = Random(seed), played.stat().st_size
    if seed % 5 == 0:
        os.truncate(played, chance.randrange(1, size))
    else:
        overwrite(played, chance.randrange(size), chance.randbytes(chance.choice([1, 50, 5000])))

    table = make_table(journal=played)
    table.app.table.journal.check().result()  # The daemon does this once it has started.

    seen = []
    while table.game != "free":
        seen.append(table.hands["Ben"])
        table.run("undo")
    assert seen == sorted(set(seen) & set(range(1, 61)), reverse=True)
    assert len(seen) == 60 or "damaged" in table.warnings[0]
    assert len(seen) >= 45 or seed % 5 == 0
    table.run("new casual Cy Dee")
    table.close()
    assert make_table(journal=played).hands == {"Cy": 7, "Dee": 7}


def test_starting_up_and_undo_read_no_more_of_a_long_history(make_table, home, mocker):
    def rows_read(games):
        path = home / f"{games}.sqlite"
        table = make_table(journal=path)
        table.run(*["new casual Ana Ben"] * games)
        table.close()
        decode = mocker.spy(store, "read_row")
        make_table(journal=path).run("status", "undo")
        mocker.stop(decode)
        return decode.call_count

    assert rows_read(10) == rows_read(60)


def test_the_journal_of_format_1_opens_whole(make_table, path):
    """Every later release must pass this as it stands. Never make the fixture again."""
    shutil.copy(FIXTURES / "format-1.sqlite", path)
    table = make_table(journal=path)

    games = [
        (g["game"], g["edition"], g["winner"], g["scores"])
        for g in past_games(table.app.table.journal)
    ]
    assert games == [
        ("madone", "standard", None, {"Zoë": 0, "李明": 0, "Cy": 0}),
        ("madone", "standard", "Ana", {"Ana": 0, "Ben": 0}),
        ("casual", "standard", "Ben", {"Ana": 0, "Ben": 38}),
        ("extreme", "modern", "Ana", {"Ana": 184, "Ben": 0}),
        ("extreme", "classic", "Ana", {"Ana": 104, "Ben": 20}),
        ("extreme", "standard", "Ana", {"Ana": 206, "Ben": 0}),
    ]
    assert (table.fault, table.held, table.warnings) == ("lid-open", 7, [])
    table.run("resume")
    assert (table.hands, table.turn) == ({"Zoë": 7, "李明": 14, "Cy": 7}, "Zoë")
    undone = 0
    while table.send("undo --yes")["ok"]:
        undone += 1
    assert (undone, table.warnings) == (216, [])


def test_history_with_no_daemon_warns_of_damage_and_changes_nothing(make_table, played):
    table = make_table(journal=played)
    table.run("count Ben 99", "new casual Cy Dee")
    table.close()
    damaged = played.read_bytes().replace(b"count Ben 99", b"count Ben 00")
    played.write_bytes(damaged)

    text, data = launcher("history"), json.loads(launcher("history", "--json").stdout)

    assert ("damaged" in text.stderr, "its end is lost: Ana" in text.stdout) == (True, True)
    assert "damaged" in data["warnings"][0]
    assert [game["damaged"] for game in data["games"]] == [False, True]
    assert played.read_bytes() == damaged


def test_damage_found_in_play_loses_nothing_that_is_in_memory(make_table, played):
    table = make_table(journal=played)
    played.write_bytes(played.read_bytes().replace(b"count Ben 60", b"count Ben 00"))
    overwrite(played, 4 * 4096, b"\xff" * 4096)
    table.app.table.journal.check().result()
    table.close()
    assert make_table(journal=played).hands["Ben"] == 60


def test_an_undo_that_cannot_read_the_disk_is_refused_and_can_be_tried_again(
    make_table, played, mocker
):
    table = make_table(journal=played)
    failing = mocker.patch.object(store.Store, "entry_before", side_effect=OSError(5, "I/O error"))

    error = table.send("undo")["error"]

    assert error == {"code": "journal", "message": "The journal cannot be read that far back"}
    mocker.stop(failing)
    assert table.run("undo")["state"]["hands"]["Ben"] == 59
