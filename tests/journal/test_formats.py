"""Journals of other releases: older ones, and rows that this one does not understand."""

import csv
import json
import resource
import shutil
import socket
import sqlite3
import subprocess
import sys
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from random import Random

import pytest

from launcher.journal import store
from launcher.journal.frames import frame, read_row
from launcher.journal.history import past_games
from launcher.journal.journal import Journal
from launcher.journal.records import Entry, MachineState
from rules import new_game
from tests.support.daemon import launcher, wait_until
from tests.support.journals import FIXTURES, contents
from tests.support.runs import short_or_long

FORMAT_1 = FIXTURES / "format-1.sqlite"
KILLED_AT_EACH_LINE = """
import itertools, os, shutil, signal, sys
from pathlib import Path
from launcher.journal.journal import Journal

def trace(frame, event, argument):
    if frame.f_code.co_name in ("_prepare", "keep_copy", "write", "sync"):
        if event == "line" and next(lines) == step:
            os.kill(os.getpid(), signal.SIGKILL)
        return trace

for step in itertools.count():
    folder = shutil.copytree(sys.argv[1], f"{sys.argv[1]}-{step}")
    if os.fork() == 0:
        import threading
        lines = itertools.count()
        sys.settrace(trace)
        threading.settrace(trace)
        Journal(Path(folder, "journal.sqlite"))
        os._exit(0)
    if os.waitstatus_to_exitcode(os.wait()[1]) != -signal.SIGKILL:
        break
"""


@pytest.fixture
def path(home):
    return home / "journal.sqlite"


def format_and_rows(path):
    with closing(store.connect_read_only(path)) as database:
        (its_format,) = database.execute("PRAGMA user_version").fetchone()
        return its_format, database.execute("SELECT * FROM entries").fetchall()


def history(path):
    with closing(Journal(path, read_only=True)) as journal:
        return list(past_games(journal))


def copy_format_1_as_a_kill_leaves_it(path):
    """Its last 50 entries are only in SQLite's log."""
    live = shutil.copy(FORMAT_1, path.with_name("live"))
    with closing(sqlite3.connect(live, isolation_level=None)) as database:
        latest = database.execute("SELECT * FROM entries ORDER BY id DESC LIMIT 50").fetchall()
        database.execute("DELETE FROM entries WHERE id >= ?", latest[-1][:1])
        database.execute("PRAGMA wal_checkpoint(TRUNCATE)")
        database.executemany("INSERT INTO entries VALUES (?, ?)", latest)
        for suffix in ("", "-wal"):
            shutil.copy(f"{live}{suffix}", f"{path}{suffix}")
    live.unlink()


def rewrite(path, change, where="1"):
    """Change stored entries, and give them good checksums."""
    with closing(sqlite3.connect(path)) as database, database:
        for number, body in database.execute(f"SELECT * FROM entries WHERE {where}").fetchall():
            database.execute(
                "UPDATE entries SET body = ? WHERE id = ?",
                (frame(change(read_row(body).data)), number),
            )


def with_edition(edition):
    return lambda row: row | {"game": row["game"] | {"edition": edition}}


def test_the_journal_of_format_2_opens_whole(make_table, path):
    """Every later release must pass this as it stands. It may only add fields."""
    shutil.copy(FIXTURES / "format-2.sqlite", path)
    lines = (FIXTURES / "format-2.jsonl").read_text(encoding="utf-8").splitlines()
    noted = [json.loads(line).popitem() for line in lines]

    found = [
        (part, row) for part, rows in contents(make_table(journal=path)).items() for row in rows
    ]

    assert len(found) == len(noted) > 50
    for (part, row), (noted_part, noted_row) in zip(found, noted, strict=True):
        assert (part, {field: row[field] for field in noted_row}) == (noted_part, noted_row)


def test_format_1_is_migrated_once_with_a_copy_kept(make_table, path, home):
    copy_format_1_as_a_kill_leaves_it(path)
    for name in ("Dee", "Eve"):
        with closing(make_table(journal=path)) as table:
            table.run(f"join {name}")

    assert sorted(file.name for file in home.iterdir()) == [path.name, f"{path.name}.format-1"]
    assert format_and_rows(Path(f"{path}.format-1")) == format_and_rows(FORMAT_1)
    assert (format_and_rows(path)[0], history(path)[1:]) == (2, history(FORMAT_1)[1:])


@pytest.mark.slow
def test_a_kill_at_any_line_of_the_migration_loses_nothing(home):
    (home / "old").mkdir()
    copy_format_1_as_a_kill_leaves_it(home / "old" / "journal.sqlite")
    command = [sys.executable, "-c", KILLED_AT_EACH_LINE, home / "old"]
    subprocess.run(command, cwd=Path(__file__).parents[2], check=True)
    original, stages = format_and_rows(FORMAT_1), set()

    for folder in home.glob("old-*"):
        path, copy = folder / "journal.sqlite", folder / "journal.sqlite.format-1"
        stages.add((format_and_rows(path)[0], copy.exists()))
        assert not copy.exists() or format_and_rows(copy) == original
        with closing(Journal(path)) as journal:
            held = sum(job.cards for job in journal.machine_state.jobs)
            assert (journal.warnings, held, journal.top.game.name) == ([], 7, "madone")
        assert (format_and_rows(path), format_and_rows(copy)) == ((2, original[1]), original)
        assert sorted(folder.iterdir()) == [path, copy]
    assert stages == {(1, False), (1, True), (2, True)}


def test_history_with_no_daemon_does_not_migrate(path):
    copy_format_1_as_a_kill_leaves_it(path)
    files = path, Path(f"{path}-wal")
    before = [file.read_bytes() for file in files]

    answer = json.loads(launcher("history", "--json").stdout)

    assert (len(answer["games"]), answer["warnings"]) == (6, [])
    assert [file.read_bytes() for file in files] == before
    assert not Path(f"{path}.format-1").exists()


def test_format_1_is_played_on_a_full_disk_and_migrated_once_there_is_room(make_daemon, path):
    shutil.copy(FORMAT_1, path)
    full = "import resource as r; r.setrlimit(r.RLIMIT_FSIZE, (100_000, r.RLIM_INFINITY))"
    daemon = make_daemon(program=[sys.executable, "-c", f"{full}; import launcher.__main__"])

    state = daemon.run("undo", "undo", "new casual Dee Eve")["state"]

    assert ("not being saved" in state["warnings"][0], format_and_rows(path)[0]) == (True, 1)
    resource.prlimit(daemon.process.pid, resource.RLIMIT_FSIZE, (resource.RLIM_INFINITY,) * 2)
    wait_until(lambda: not daemon.state["warnings"])
    daemon.end()
    assert history(path)[0]["players"] == ["Dee", "Eve"]
    assert format_and_rows(Path(f"{path}.format-1")) == format_and_rows(FORMAT_1)


def test_no_copy_is_begun_that_would_not_fit(path, mocker):
    shutil.copy(FORMAT_1, path)
    mocker.patch("shutil.disk_usage").return_value.free = 100_000
    with closing(Journal(path)) as journal:
        assert "No space" in str(journal.warnings[0])
    assert format_and_rows(path) == format_and_rows(FORMAT_1)


def test_systemd_is_asked_to_wait_for_a_big_journal(make_daemon, path, home):
    path.write_bytes(FORMAT_1.read_bytes().ljust(4096 * 2500, b"\0"))
    with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as systemd:
        systemd.bind(str(home / "notify"))
        systemd.settimeout(30)
        make_daemon(env={"NOTIFY_SOCKET": str(home / "notify")})
        assert systemd.recv(99) == b"EXTEND_TIMEOUT_USEC=200000000"


def test_a_damaged_format_1_is_recovered(make_table, path):
    path.write_bytes(bytes(100) + FORMAT_1.read_bytes()[100:])
    with closing(make_table(journal=path)) as table:
        assert (table.held, "damaged-1" in table.warnings[0]) == (7, True)
    its_format, rows = format_and_rows(path)
    *earlier, in_progress = format_and_rows(FORMAT_1)[1]  # Opening adds the chairs to that game.
    assert (its_format, rows[:-1], rows[-1][0]) == (2, earlier, in_progress[0])


def test_a_game_that_is_not_understood_is_kept_listed_and_comes_back(make_table, path):
    with closing(make_table(journal=path)) as table:
        table.run("new casual Cy Dee", "new casual Ana Ben", "out Ana", "score Ben 30", "hit Ben")
        hands = table.hands
    rewrite(path, with_edition("=deluxe"), "id > 1")
    stored = format_and_rows(path)

    with closing(make_table(journal=path)) as table:
        assert (table.game, table.undo) == ("free", None)
        assert "needs a newer release" in table.warnings[0]
        table.refuse("undo")
        assert table.run("press", "new casual Eve Fay", "hit Eve")["state"]["warnings"] == []
        assert [game["understood"] for game in past_games(table.app.table.journal)] == [
            True,
            False,
            True,
        ]
        table.run("undo", "undo")
        table.refuse("undo")
    path.write_bytes(bytes(100) + path.read_bytes()[100:])
    make_table(journal=path).close()
    assert format_and_rows(path) == stored

    unknown, known = json.loads(launcher("history", "--json").stdout)["games"]
    assert (unknown.keys(), unknown["rounds"]) == (known.keys(), [{"Ana": 30, "Ben": 0}])
    assert "Ana 30, Ben 0 (kept, but not understood" in launcher("history").stdout
    first = next(csv.DictReader(launcher("history", "--csv").stdout.splitlines()))
    assert (first["edition"], first["player"], first["score"]) == ("'=deluxe", "Ana", "30")

    rewrite(path, with_edition("standard"))
    table = make_table(journal=path)
    assert (table.hands, table.warnings) == (hands, [])


def test_a_row_with_nothing_but_its_id_is_listed_too(make_table, path):
    with closing(make_table(journal=path)) as table:
        table.run("new casual Cy Dee", "new casual Ana Ben")
    rewrite(path, lambda row: {"id": row["id"], "format": 3}, "id = 2")
    assert [game["understood"] for game in history(path)] == [False, True]
    assert len(launcher("history", "--csv").stdout.splitlines()) == 4
    assert len(launcher("history").stdout.splitlines()) == 2


def play_rounds(make_table, path, rounds):
    with closing(make_table(journal=path)) as table:
        table.run("new casual Ana Ben", *["out Ana", "score Ben 1", "count Ben 3"] * rounds)
    return sum(len(body) for _, body in format_and_rows(path)[1])


def test_ten_times_the_rounds_take_about_ten_times_the_bytes(make_table, home):
    few, many = (play_rounds(make_table, home / f"{n}.sqlite", n) for n in (10, 100))
    assert many / few < 10.5


def test_undo_reads_each_row_once_however_many_rounds_there_are(make_table, path, mocker):
    play_rounds(make_table, path, 30)
    table = make_table(journal=path)
    reads = mocker.spy(store, "read_row")
    table.run(*["undo"] * 15)
    assert (reads.call_count, len(table.rounds)) == (15, 25)


def test_a_round_lost_to_damage_leaves_the_others_in_their_places(make_table, path):
    play_rounds(make_table, path, 3)
    with closing(sqlite3.connect(path)) as database, database:
        database.execute("DELETE FROM entries WHERE id = 6")
    assert [totals.get("Ana") for totals in make_table(journal=path).rounds] == [1, None, 3]


@pytest.mark.parametrize("seed", range(short_or_long(2, 5)))
def test_rounds_come_back_as_they_were_however_they_were_changed(make_table, path, seed):
    chance, game, stack = Random(seed), new_game("casual", ["Ana", "Ben"]), [()]
    table = make_table(journal=path)
    for step in range(200):
        journal, rounds, roll = table.app.table.journal, stack[-1], chance.random()
        if roll < 0.1:
            table.close()
            table = make_table(journal=path)
        elif roll < 0.4 and journal.top:
            table.run("undo")
            stack.pop()
        else:
            kept = chance.choice([*[len(rounds)] * 6, chance.randint(0, len(rounds))])
            stack.append(rounds[:kept] + ({"Ana": step},) * chance.choice([0, 1, 1, 2]))
            journal.push(Entry(journal.next_id, 1, "", 0, replace(game, rounds=stack[-1])))
            journal.save(MachineState())
        assert tuple(table.rounds) == stack[-1]
