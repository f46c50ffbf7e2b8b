"""A backup holds every acknowledged game or fails, and never takes the place of a better one."""

import json
import resource
import signal
import sqlite3
import sys
import zipfile
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager

import pytest

from launcher.admin.backup import restoring
from launcher.client.daemon import Daemon
from launcher.paths import Home
from tests.support.backups import DECK, anas_points, back_up, play, restore, why_refused
from tests.support.daemon import LAUNCHER, DaemonProcess, wait_until

UNLIMITED = resource.RLIM_INFINITY
IN_ITS_OWN_HOME = [
    sys.executable,
    "-c",
    "import sys; from launcher.cli.main import main; sys.argv += ['--in-simulator-home']; main()",
]


@contextmanager
def trouble_with_the_disk(kind, daemon):
    journal = daemon.home / "journal.sqlite"
    with closing(sqlite3.connect(journal)) as other:
        if kind == "locked":
            other.execute("BEGIN IMMEDIATE")
        elif kind == "full":
            resource.prlimit(daemon.process.pid, resource.RLIMIT_FSIZE, (0, UNLIMITED))
        else:
            for file in daemon.home.glob("journal.sqlite*"):
                file.rename(file.with_name(f"moved-{file.name}"))
        yield


@pytest.fixture
def points_in(tmp_path, monkeypatch):
    """Ana's points in each game of a backup, as a restore into an empty home gives them."""

    def read(backup):
        with monkeypatch.context() as elsewhere:
            elsewhere.setenv("LAUNCHER_HOME", str(folder := tmp_path / f"{backup.stem}-home"))
            restore(backup)
        return anas_points(folder)

    return read


@pytest.mark.parametrize("kind", ["full", "locked", "moved"])
@pytest.mark.slow
def test_games_that_are_not_on_the_disk_are_in_the_backup(daemon, tmp_path, points_in, kind):
    play(daemon, 1, 2, 3)
    with trouble_with_the_disk(kind, daemon):
        play(daemon, 4, 5, 6)
        back_up(tmp_path / "shell.zip")
        (tmp_path / "page.zip").write_bytes(daemon.http("GET", "/api/backup").body)

    assert points_in(tmp_path / "shell.zip") == [1, 2, 3, 4, 5, 6]
    assert points_in(tmp_path / "page.zip") == [1, 2, 3, 4, 5, 6]


def test_games_that_a_killed_daemon_left_in_ram_are_in_the_backup(daemon, tmp_path, points_in):
    play(daemon, 1)
    with trouble_with_the_disk("locked", daemon):
        play(daemon, 2)
        daemon.end(signal.SIGKILL)
        back_up(tmp_path / "saved.zip")

    assert points_in(tmp_path / "saved.zip") == [1, 2]


@pytest.mark.parametrize("kind", ["locked", "moved"])
@pytest.mark.slow
def test_a_restore_keeps_unsaved_games_and_so_does_the_backup_before_it(
    daemon, home, tmp_path, points_in, kind
):
    play(daemon, 1)
    back_up(tmp_path / "saved.zip")
    with trouble_with_the_disk(kind, daemon):
        play(daemon, 2, 3)
        restore(tmp_path / "saved.zip")

    assert points_in(home / "before-restore-1.zip") == [1, 2, 3]
    assert anas_points(home) == [1, 2, 3]


def test_a_restore_on_a_full_disk_says_so_and_play_goes_on(daemon, saved):
    with trouble_with_the_disk("full", daemon):
        assert "Cannot write" in why_refused("restore", saved, "--yes")

    assert daemon.run("play red 2")["state"]["top"] == "red 2"


def test_a_file_that_cannot_be_written_is_not_blamed_on_the_daemon(daemon, saved, mocker):
    mocker.patch.object(restoring, "replace_file", side_effect=OSError(28, "No space left"))

    assert "No space left" in why_refused("restore", saved, "--yes")

    assert daemon.run("play red 2")["state"]["top"] == "red 2"


def test_no_move_is_acknowledged_during_a_restore_but_a_stop_is(daemon, saved, monkeypatch):
    make_backup_before_restore, moves = restoring.make_backup_before_restore, []

    def back_up_and_play(*arguments):
        made = make_backup_before_restore(*arguments)
        moves.append(daemon.client.ask("POST", "/api/command", {"line": "play red 2"}, 30))
        assert daemon.run("wait 0.2", "stop")["state"]["top"] == "red 1"
        return made

    monkeypatch.setattr(restoring, "make_backup_before_restore", back_up_and_play)
    restore(saved)

    with closing(moves[0]) as move:
        assert b'"ok":true' not in move.makefile("rb").read().replace(b" ", b"")
    assert (daemon.state["top"], daemon.state["fault"]) == ("red 7", "stopped")


def test_play_goes_on_when_the_shell_of_a_restore_dies(daemon):
    with ThreadPoolExecutor() as pool:
        with closing(daemon.client.ask("POST", "/api/journal/pause", None, 30)) as pause:
            assert b" 200 " in pause.recv(100)
            move = pool.submit(daemon.run, "new casual Ana Ben")
            assert daemon.run("wait 0.2")["state"]["hands"] == {}
        wait_until(move.done)
    assert move.result()["state"]["game"] == "casual"


@pytest.mark.slow
def test_the_settings_are_those_that_the_daemon_was_started_with(make_daemon, home, tmp_path):
    (mine := tmp_path / "mine.toml").write_text('table.drink = "sip"')
    daemon = make_daemon(program=[*LAUNCHER, "--config", str(mine)])
    usual = (home / "config.toml").read_text()
    back_up(tmp_path / "saved.zip")
    assert zipfile.ZipFile(tmp_path / "saved.zip").read("config.toml") == mine.read_bytes()
    mine.write_text('table.drink = "gulp"')

    restore(tmp_path / "saved.zip")

    assert daemon.state["settings"]["drink"] == "sip"
    assert (home / "config.toml").read_text() == usual


@pytest.fixture
def good(make_table, home, tmp_path):
    """A backup of two games, settings and a deck, with no daemon left running."""
    with closing(make_table(journal=home / "journal.sqlite")) as table:
        play(table, 1, 2)
    (home / "config.toml").write_text('table.drink = "sip"')
    (home / "decks").mkdir()
    (home / "decks/extreme.json").write_text(DECK)
    back_up(path := tmp_path / "good.zip")
    return path


@pytest.mark.parametrize(
    ("name", "data", "words"),
    [
        ("journal.sqlite", None, "the points of 2 games"),
        ("journal.sqlite", b"", "damaged"),
        ("journal.sqlite", b"\0" * 20_000, "damaged"),
        ("config.toml", None, "config.toml"),
        ("config.toml", b"table.drnk = 'sip'", "config.toml"),
        ("decks/extreme.json", None, "decks/extreme.json"),
        ("decks/extreme.json", b"{", "decks/extreme.json"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_worse_backup_does_not_replace_a_good_one(good, home, name, data, words):
    before = good.read_bytes()
    (home / name).unlink()
    if data is not None:
        (home / name).write_bytes(data)

    assert words in why_refused("backup", good)

    assert good.read_bytes() == before


def test_an_empty_home_makes_no_backup(tmp_path):
    assert "nothing to back up" in why_refused("backup", tmp_path / "empty.zip")
    assert not list(tmp_path.iterdir())


def test_later_games_replace_a_backup_and_undone_points_do_not(good, make_table, home):
    table = make_table(journal=home / "journal.sqlite")
    play(table, 3)
    back_up(good)
    table.run("undo --yes")

    assert "the points of 1 game" in why_refused("backup", good)


def test_in_a_folder_a_worse_backup_takes_the_next_name(good, home, tmp_path, points_in):
    first = back_up(tmp_path)["file"]
    (home / "journal.sqlite").unlink()

    second = back_up(tmp_path)

    assert second["file"] == first.replace(".zip", "-2.zip")
    assert "holds no games" in json.dumps(second["warnings"])
    assert points_in(tmp_path / first) == [1, 2]


def test_one_damaged_row_fails_a_backup_and_not_a_restore(good, home, tmp_path):
    with closing(sqlite3.connect(home / "journal.sqlite")) as database, database:
        database.execute("UPDATE entries SET body = substr(body, 1, 99) WHERE id = 2")

    assert "damaged" in why_refused("backup", tmp_path / "new.zip")

    restore(good)
    assert anas_points(home) == [1, 2]


@pytest.mark.slow
def test_the_simulators_backups_and_restores_leave_the_real_table_alone(good, home, tmp_path):
    simulator = DaemonProcess(home, 'table.drink = "gulp"', odds=None, program=IN_ITS_OWN_HOME)
    simulator.client = Daemon(Home.at(str(home)).simulator())
    with closing(simulator.start()):
        simulator.home = home / "simulator"
        play(simulator, 7)
        assert "simulator" in back_up(tmp_path / "shell.zip")["warnings"][0]
        (tmp_path / "page.zip").write_bytes(simulator.http("GET", "/api/backup").body)
        restore(good)
        assert simulator.state["settings"]["drink"] == "sip"
        assert "the real table's" in why_refused("backup", good)
        simulator.end()

    for name in ("shell.zip", "page.zip"):
        assert "the simulator's" in why_refused("restore", tmp_path / name, "--yes")
    assert (anas_points(home), (home / "config.toml").read_text()) == (
        [1, 2],
        'table.drink = "gulp"',
    )
