"""A journal that cannot be used as the daemon starts, or that is moved while it runs."""

import resource
import shutil
import signal
import sqlite3
import sys
from contextlib import ExitStack, closing, contextmanager
from dataclasses import replace
from random import Random

import pytest

from launcher.journal import merging, ram_log
from launcher.journal.frames import DamagedJournalError, MissingRowsError, read_row
from launcher.journal.history import past_games
from launcher.journal.journal import Journal
from launcher.journal.store import Store
from tests.support.daemon import DaemonProcess, wait_until

UNLIMITED = resource.RLIM_INFINITY
# The daemon starts on a full disk for as long as the file `full` exists.
FILLING = """
import os, resource
if os.path.exists(os.environ["LAUNCHER_HOME"] + "/full"):
    resource.setrlimit(resource.RLIMIT_FSIZE, (0, resource.RLIM_INFINITY))
import launcher.__main__
"""


@pytest.fixture(autouse=True)
def no_waiting_for_locks(monkeypatch):
    """A lock in these tests is never released while the journal waits for it."""
    monkeypatch.setattr("launcher.journal.store.READ_LOCK_TIMEOUT_S", 0)


@pytest.fixture
def path(home):
    return home / "journal.sqlite"


def game(winner, points):
    """Two rounds, so that the last entry links to an earlier one."""
    one_round = f"out {winner}", f"score Zoe {points}"
    return f"new casual {winner} Zoe", *one_round, *one_round


def scores(games):
    assert not any(one["damaged"] for one in games)
    return [[totals[one["players"][0]] for totals in one["rounds"]] for one in games]


def stored_scores(path):
    with closing(Journal(path, read_only=True)) as journal:
        return scores(list(past_games(journal)))


def listed_scores(daemon):
    return scores(daemon.client.get("/api/history")["games"])


def lines(rows):
    return [read_row(row).data.get("line") for row in rows]


@contextmanager
def locked(path):
    """Lock the journal so that it cannot even be read."""
    with closing(sqlite3.connect(path)) as other:
        other.execute("PRAGMA locking_mode = EXCLUSIVE")
        other.execute("BEGIN EXCLUSIVE")
        other.execute("DELETE FROM standing WHERE id = 0")
        yield


@contextmanager
def full(mocker):
    """Every write to a journal fails, and RAM still has room."""
    error, write = OSError(28, "No space left on device"), Store.write

    def write_only_to_memory(store, save):
        if store.path:
            raise error
        write(store, save)

    patches = [
        mocker.patch.object(Store, "write", autospec=True, side_effect=write_only_to_memory),
        mocker.patch("launcher.journal.disk.require_room", side_effect=error),
    ]
    yield
    for patch in patches:
        mocker.stop(patch)


@pytest.fixture
def stored(make_table, path):
    with closing(make_table(journal=path)) as table:
        table.run(*game("Ana", 10))
    return path


@pytest.fixture
def needs_ram():
    if not ram_log.ram_folders():
        pytest.skip("there is no file system in RAM")


@pytest.mark.parametrize("ending", [None, signal.SIGTERM, signal.SIGKILL])
@pytest.mark.slow
def test_games_played_while_the_journal_is_locked_are_added_to_it(stored, make_daemon, ending):
    with locked(stored):
        daemon = make_daemon()
        assert "cannot be read" in daemon.run(*game("Ben", 20))["state"]["warnings"][0]
        if ending:
            daemon.end(ending)
            daemon.start()
        daemon.run(*game("Cy", 30))

    wait_until(lambda: not daemon.state["warnings"])

    assert listed_scores(daemon) == [[30, 60], [20, 40], [10, 20]]
    assert daemon.run(*["undo"] * 2)["state"]["scores"]["Cy"] == 30
    daemon.end(signal.SIGKILL)
    assert listed_scores(daemon.start()) == [[30], [20, 40], [10, 20]]
    assert not merging.has_stand_in(stored)


def test_a_stand_in_is_merged_at_the_next_start_and_only_once(stored, make_table, mocker):
    with locked(stored), closing(make_table(journal=stored)) as table:
        table.run(*game("Ben", 20))
    assert stored_scores(stored) == [[20, 40], [10, 20]]

    crash = mocker.patch.object(merging, "remove_stand_in")
    with closing(make_table(journal=stored)) as table:
        table.run("out Ben", "score Zoe 1")
    mocker.stop(crash)
    make_table(journal=stored).close()

    assert stored_scores(stored) == [[20, 40, 41], [10, 20]]
    assert not merging.has_stand_in(stored)


def test_held_cards_go_to_the_right_player_after_a_merge(stored, make_table):
    with locked(stored):
        table = make_table(journal=stored)
        table.run("new casual Ben Cy", "sim tray 1", "hit Ben", "count Cy 3")
    table.run("wait 1", "sim tray 9", "resume", "undo")
    assert (table.hands, table.warnings) == ({"Ben": 9, "Cy": 7}, [])
    table.close()
    assert stored_scores(stored) == [[], [10, 20]]


def test_the_stored_game_goes_on_if_none_was_begun_meanwhile(make_table, path):
    with closing(make_table(journal=path)) as table:
        table.run("new casual Ana Ben", "sim tray 1", "hit Ana")
    with locked(path):
        table = make_table(journal=path)
        assert table.game == "free"
    table.run("wait 1")
    assert (table.hands["Ana"], table.held, table.warnings) == (8, 1, [])
    table.run("resume")
    assert table.hands["Ana"] == 9


@pytest.mark.parametrize("field", ["changed_settings", "gentle"])
def test_settings_and_limits_merge_key_by_key(path, field):
    def save(values):
        with closing(Journal(path)) as journal:
            journal.save(replace(journal.machine_state, **{field: values}))

    save({"Ana": 1, "Ben": 2})
    with locked(path):
        save({"Ben": 3, "Cy": 4})
    with closing(Journal(path)) as journal:
        assert getattr(journal.machine_state, field) == {"Ana": 1, "Ben": 3, "Cy": 4}


@pytest.mark.parametrize("before", ["no journal", "a clean end", "a kill", "damage"])
@pytest.mark.slow
def test_a_start_on_a_full_disk_shows_the_stored_games_and_keeps_the_new(home, path, before):
    with closing(DaemonProcess(home, program=[sys.executable, "-c", FILLING])) as daemon:
        earlier = [] if before == "no journal" else [[10, 20]]
        if earlier:
            daemon.start().run(*game("Ana", 10))
            daemon.end(signal.SIGKILL if before == "a kill" else signal.SIGTERM)
        if before == "damage":
            path.write_bytes(bytes(100) + path.read_bytes()[100:])
        (home / "full").touch()
        assert listed_scores(daemon.start()) == earlier
        assert "not being saved" in daemon.run(*game("Ben", 20))["state"]["warnings"][0]

        resource.prlimit(daemon.process.pid, resource.RLIMIT_FSIZE, (UNLIMITED, UNLIMITED))
        wait_until(lambda: "not being saved" not in str(daemon.state["warnings"]))
        daemon.end(signal.SIGKILL)

    assert stored_scores(path) == [[20, 40], *earlier]
    assert len(list(home.glob("*.damaged-?"))) == (before == "damage")


@pytest.mark.parametrize("before", ["no journal", "games", "damage"])
def test_games_outlast_a_restart_while_the_disk_is_still_full(
    make_table, path, mocker, before, needs_ram
):
    earlier = [] if before == "no journal" else [[10, 20]]
    if earlier:
        with closing(make_table(journal=path)) as table:
            table.run(*game("Ana", 10))
    if before == "damage":
        path.write_bytes(bytes(100) + path.read_bytes()[100:])
    with full(mocker):
        for winner, points in ("Ben", 20), ("Cy", 30):
            with closing(make_table(journal=path)) as table:
                table.run(*game(winner, points))
    make_table(journal=path).close()
    assert stored_scores(path) == [[30, 60], [20, 40], *earlier]


def test_a_journal_that_is_locked_on_a_full_disk_loses_nothing(
    stored, make_table, mocker, needs_ram
):
    with locked(stored), full(mocker), closing(make_table(journal=stored)) as table:
        table.run(*game("Ben", 20))
    make_table(journal=stored).close()
    assert stored_scores(stored) == [[20, 40], [10, 20]]


def test_a_stand_in_that_is_locked_is_kept_for_a_later_start(stored, make_table):
    with locked(stored), closing(make_table(journal=stored)) as table:
        table.run(*game("Ben", 20))
    with locked(merging.stand_in_for(stored)), closing(make_table(journal=stored)) as table:
        table.run(*game("Cy", 30))
        assert "cannot be read" in table.warnings[0]
    assert sorted(stored_scores(stored)) == [[10, 20], [20, 40], [30, 60]]


@pytest.mark.parametrize("gone", ["journal.sqlite", "journal.sqlite-wal", "journal.sqlite*"])
@pytest.mark.parametrize("then", ["a move", "nothing"])
@pytest.mark.slow
def test_a_journal_that_is_deleted_is_written_again_whole(
    stored, make_daemon, home, ram_folder, gone, then
):
    daemon = make_daemon()
    daemon.run(*game("Ben", 20))
    for file in home.glob(gone):
        file.unlink()
    if then == "a move":
        assert daemon.run("count Ben 3")["state"]["warnings"] == []
    else:
        wait_until(lambda: stored.exists() and (home / "journal.sqlite-wal").exists())
    daemon.end(signal.SIGKILL)
    for file in ram_folder.iterdir():
        file.unlink()

    assert stored_scores(stored) == [[20, 40], [10, 20]]


def test_a_deleted_journal_is_written_again_with_the_next_move(stored, make_table):
    with closing(make_table(journal=stored)) as table:
        stored.unlink()
        table.run(*game("Ben", 20))
    assert stored_scores(stored) == [[20, 40], [10, 20]]


def test_a_file_that_takes_the_journals_place_is_kept_beside_it(stored, make_table, home):
    shutil.copy(stored, home / "older")
    table = make_table(journal=stored)
    table.run(*game("Ben", 20))
    (home / "older").replace(stored)

    table.run("count Ben 3")

    assert "journal.sqlite.replaced-1" in table.warnings[0]
    table.close()
    assert stored_scores(stored) == [[20, 40], [10, 20]]
    assert stored_scores(home / "journal.sqlite.replaced-1") == [[10, 20]]


def test_all_rows_joins_the_file_the_backlog_and_the_ram_log(
    make_table, path, home, mocker, needs_ram
):
    table = make_table(journal=path)
    table.run("new casual Ana Ben", "count Ben 2", "count Ben 3", "count Ben 4")
    wanted = [None, "new casual Ana Ben", "count Ben 2", "count Ben 5"]
    with full(mocker):
        table.run("undo", "undo", "count Ben 5")
        path.rename(home / "moved")
        assert lines(table.app.table.journal.all_rows()) == wanted
        (home / "moved").rename(path)
        table.close()
        with closing(Journal(path, read_only=True)) as journal:
            assert lines(journal.all_rows()) == wanted


def test_all_rows_are_of_one_moment(make_table, path):
    table = make_table(journal=path)
    table.run("new casual Ana Ben", "count Ben 2", "count Ben 3")
    rows = table.app.table.journal.all_rows()
    next(rows)
    table.run("undo", "undo", "count Ben 5")
    assert lines(rows) == ["new casual Ana Ben", "count Ben 2", "count Ben 3"]


def test_all_rows_of_no_journal_are_none(path):
    with closing(Journal(path, read_only=True)) as journal:
        assert list(journal.all_rows()) == []


@pytest.mark.parametrize("read_only", [False, True])
def test_all_rows_says_why_it_cannot_have_them_all(stored, read_only):
    with (
        locked(stored),
        closing(Journal(stored, read_only=read_only)) as journal,
        pytest.raises(MissingRowsError, match="locked"),
    ):
        list(journal.all_rows())


def test_all_rows_of_a_damaged_journal_must_be_asked_for_again(stored):
    stored.write_bytes(stored.read_bytes().replace(b"new casual Ana", b"new casual Eve"))
    with closing(Journal(stored, read_only=True)) as journal:
        with pytest.raises(DamagedJournalError):
            list(journal.all_rows())
        assert lines(journal.all_rows(despite_damage=True)) == [None, *game("Ana", 10)[1:]]


def test_all_rows_does_not_pass_over_another_users_ram_log(make_table, path, mocker, needs_ram):
    with closing(make_table(journal=path)) as table, full(mocker):
        table.run("new casual Ana Ben")
        table.close()
    mocker.patch("os.getuid", return_value=path.stat().st_uid + 1)
    with (
        closing(Journal(path, read_only=True)) as journal,
        pytest.raises(MissingRowsError, match="start the daemon"),
    ):
        list(journal.all_rows())


def test_undoing_a_merged_game_holds_the_stored_games_cards_again(make_table, path):
    with closing(make_table(journal=path)) as table:
        table.run("new casual Ana Ben", "sim tray 1", "hit Ana")
    with locked(path):
        table = make_table(journal=path)
        table.run("new casual Cy Dee")
    table.run("wait 1")
    assert (table.held, table.fault, table.warnings) == (0, None, [])
    table.run("undo", "resume")
    assert table.hands == {"Ana": 9, "Ben": 7}


@pytest.mark.parametrize("seed", range(4))
def test_any_run_of_troubles_and_restarts_keeps_every_game(
    make_table, path, home, mocker, needs_ram, seed
):
    chance, played = Random(seed), []
    make_table(journal=path).close()
    for points in range(1, 13):
        with ExitStack() as trouble:
            if chance.random() < 0.4:
                trouble.enter_context(locked(path))
            if chance.random() < 0.4:
                trouble.enter_context(full(mocker))
            table = make_table(journal=path)
            table.run(*game("Ana", points))
            played.insert(0, [points, 2 * points])
            if ends_in_trouble := chance.random() < 0.5:
                table.close()
        if not ends_in_trouble:
            table.run("wait 1")
            assert table.warnings == []
            if chance.random() < 0.3:
                path.unlink()
            table.close()
        assert stored_scores(path) == played


def test_a_journal_on_a_disk_that_is_not_there_yet_is_not_taken_for_a_new_one(
    stored, make_table, home
):
    stored.rename(home / "away")
    stored.symlink_to(home / "not mounted" / "journal.sqlite")
    table = make_table(journal=stored)
    table.run(*game("Ben", 20), "wait 1")
    assert "cannot be read" in table.warnings[0]

    (home / "away").replace(stored)
    table.run("wait 1")

    assert scores(list(past_games(table.app.table.journal))) == [[20, 40], [10, 20]]


def test_a_stop_that_comes_during_a_merge_is_kept(stored, make_table, mocker):
    with locked(stored):
        table = make_table(journal=stored)
    merged, machine = merging.merged, table.app.table.machine

    def stop_and_merge(*disks):
        machine.stop()
        return merged(*disks)

    mocker.patch.object(merging, "merged", stop_and_merge)
    table.run("wait 1")
    assert (table.fault, table.warnings) == ("stopped", [])
