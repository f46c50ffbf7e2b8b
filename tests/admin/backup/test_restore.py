"""Backing up and restoring, beside a real daemon and without one."""

import io
import json
import os
import shutil
import signal
import sqlite3
import subprocess
import sys
import threading
import zipfile
from contextlib import closing

import pytest

from launcher.admin.backup.restoring import Restore
from launcher.cli.main import run
from launcher.config.reader import load_settings
from launcher.journal.journal import Journal
from launcher.paths import Home
from tests.support.backups import DECK, shell
from tests.support.daemon import QUICK, wait_until
from tests.support.journals import FIXTURES

GAME = ("game", "hands", "top", "turn", "undo")


def game_of(daemon):
    return {key: daemon.state[key] for key in GAME}


def stored(home):
    with closing(Journal(home / "journal.sqlite", read_only=True)) as journal:
        return journal.top, journal.machine_state


def decks(home):
    return {path.name: path.read_text() for path in (home / "decks").glob("*.json")}


@pytest.mark.parametrize("ending", [None, signal.SIGTERM, signal.SIGKILL])
@pytest.mark.slow
def test_a_restore_brings_all_back_and_what_it_replaced_can_be_restored(
    daemon, home, saved, capsys, ending
):
    later, token = game_of(daemon), daemon.token
    seq, last_event = daemon.state["seq"], daemon.run("undo", "play red 1")["events"][-1]["n"]
    if ending:
        daemon.end(ending)
    capsys.readouterr()

    assert run(["restore", str(saved), "--yes", "--json"]) == 0

    if ending:
        daemon.start()
    assert (daemon.state["top"], daemon.state["settings"]["drink"]) == ("red 7", "sip")
    assert (decks(home), daemon.token) == ({"extreme.json": DECK, "classic.json": DECK}, token)
    assert daemon.state["settings"]["follow"] is True
    assert daemon.http("GET", "/api/state").status == 200  # The port is the same.
    assert daemon.state["seq"] > seq
    undone = daemon.run("undo")
    assert (undone["state"]["top"], undone["events"][0]["n"] > last_event) == ("red 5", True)

    assert run(["restore", json.loads(capsys.readouterr().out)["kept"], "--yes"]) == 0

    assert game_of(daemon) == later
    assert daemon.state["settings"]["follow"] is False
    assert daemon.end() == 0


@pytest.mark.slow
def test_a_throw_is_finished_first_and_held_cards_wait_for_resume(make_daemon, home, tmp_path):
    daemon, path = make_daemon(QUICK + "motor.card_ms = 60"), str(tmp_path / "held.zip")
    results = []

    def throwing(line):
        thread = threading.Thread(target=lambda: results.append(daemon.send(line)))
        thread.start()
        wait_until(lambda: daemon.state["busy"])
        return thread

    daemon.run("new extreme Ana Ben")
    thread = throwing("deal")
    assert daemon.send("stop")["ok"]
    thread.join()
    held = daemon.state["held"]
    assert held
    assert run(["backup", path]) == 0
    daemon.run("resume")

    thread = throwing("fire --cards 25")
    assert run(["restore", path, "--yes"]) == 0
    thread.join()

    assert sum(step.get("cards", 0) for step in results[-1]["did"]) == 25
    state = daemon.state
    assert (state["fault"], state["held"], state["busy"]) == ("interrupted", held, False)
    assert sum(step.get("cards", 0) for step in daemon.run("resume")["did"]) == held
    assert daemon.state["hands"] == {"Ana": 7, "Ben": 7}


def test_logs_of_the_old_journal_are_never_applied_to_the_new(
    daemon, home, saved, ram_folder, monkeypatch
):
    daemon.end(signal.SIGKILL)
    assert list(ram_folder.iterdir())
    monkeypatch.delenv("RUNTIME_DIRECTORY")  # As under sudo, the RAM log is not found and stays.
    with closing(sqlite3.connect(home / "journal.sqlite")) as reader:  # SQLite's log stays too.
        reader.execute("SELECT 1 FROM standing").fetchall()

        assert run(["restore", str(saved), "--yes"]) == 0

        daemon.start()
        assert (daemon.state["top"], daemon.state["warnings"]) == ("red 7", [])
        with closing(Journal(home / "journal.sqlite.replaced-1", read_only=True)) as kept:
            assert kept.top.line == "play red 1"


def test_a_stop_outlasts_a_restore(daemon, saved):
    daemon.run("stop")

    assert run(["restore", str(saved), "--yes"]) == 0

    assert daemon.state["fault"] == "stopped"


def test_a_refusal_by_the_daemon_puts_the_settings_and_decks_back(daemon, home, saved, capsys):
    (home / "journal.sqlite.restoring").mkdir()
    before = game_of(daemon), decks(home), (home / "config.toml").read_text()

    assert run(["restore", str(saved), "--yes"]) == 1

    assert "The daemon cannot restore" in capsys.readouterr().err
    assert (game_of(daemon), decks(home), (home / "config.toml").read_text()) == before
    assert not list(home.glob("*.zip"))


def test_a_phone_cannot_restore(daemon):
    for route in ("pause", "restore"):
        assert daemon.http("POST", f"/api/journal/{route}", {"journal_id": "00"}).status == 404


@pytest.mark.parametrize(("answer", "status"), [("", 1), ("n\n", 1), ("y\n", 0)])
def test_it_asks_first(home, fixture_1, monkeypatch, capsys, answer, status):
    monkeypatch.setattr("sys.stdin", io.StringIO(answer))

    assert run(["restore", str(fixture_1)]) == status

    assert "Taught decks:      extreme" in capsys.readouterr().err
    assert any(home.iterdir()) == (status == 0)


def test_broken_settings_and_a_damaged_journal_are_restored_over_and_kept(home, fixture_1):
    (home / "config.toml").write_text("motor = [")
    (home / "journal.sqlite").write_bytes(b"rubbish" * 200)

    assert run(["restore", str(fixture_1), "--yes"]) == 0

    assert (
        zipfile.ZipFile(home / "before-restore-1.zip").read("unusable/config.toml") == b"motor = ["
    )
    assert (home / "journal.sqlite.damaged-1").read_bytes() == b"rubbish" * 200
    assert stored(home)[0].line == "press"


KILLED_AT_A_STEP = """
import os, sys
from launcher.cli.main import run
left = int(sys.argv[1])
def hear(event, arguments):
    global left
    if event in ("os.rename", "os.link") and (left := left - 1) < 0:
        os._exit(9)
sys.addaudithook(hear)
sys.exit(run(["restore", sys.argv[2], "--yes"]))
"""


@pytest.mark.slow
def test_a_kill_at_any_step_loses_nothing(daemon, home, saved, tmp_path):
    daemon.end(signal.SIGKILL)
    for step in range(20):
        copy = shutil.copytree(home, tmp_path / str(step), ignore=shutil.ignore_patterns("socket"))
        command = [sys.executable, "-c", KILLED_AT_A_STEP, str(step), saved]
        if not subprocess.run(command, env=os.environ | {"LAUNCHER_HOME": str(copy)}).returncode:
            break
        assert stored(copy)[0].line == "play red 1"
        if (kept := copy / "before-restore-1.zip").exists():
            Restore(Home.at(str(copy)), kept).carry_out()
        assert (stored(copy)[0].line, decks(copy)["classic.json"]) == ("play red 1", DECK)
        settings = load_settings(copy / "config.toml")
        assert (settings.table.drink, settings.turntable.follow) == ("sip", False)

    assert (step >= 5, stored(copy)[0].line) == (True, "play red 7")


def test_a_backup_is_private_holds_no_token_and_replaces_only_a_backup(daemon, saved, tmp_path):
    archive = zipfile.ZipFile(saved)
    assert daemon.token.encode() not in b"".join(map(archive.read, archive.namelist()))
    assert saved.stat().st_mode & 0o777 == 0o600
    (daemon.home / "decks/extreme.json").write_text(DECK)
    assert run(["backup", str(saved)]) == 0
    letter = tmp_path / "letter.zip"
    zipfile.ZipFile(letter, "w").close()
    before = letter.read_bytes()

    assert run(["backup", str(letter)]) == 1

    assert letter.read_bytes() == before


def test_the_backup_of_format_1_opens_whole(make_daemon, fixture_1):
    daemon = make_daemon()

    assert run(["restore", str(fixture_1), "--yes"]) == 0

    assert daemon.state["hands"] == {"Ana": 6, "Ben": 9, "Zoë": 7}
    assert daemon.state["settings"]["drink"] == "sip"
    assert daemon.run("undo", "undo")["state"]["top"] == "red 5"


@pytest.mark.parametrize("name", ["format-1.sqlite", "format-2.sqlite"])
def test_a_journal_of_any_release_goes_through_a_backup(home, tmp_path, name):
    shutil.copy(FIXTURES / name, home / "journal.sqlite")
    before = shell("history")
    assert run(["backup", str(tmp_path)]) == 0
    (home / "journal.sqlite").unlink()

    assert run(["restore", str(*tmp_path.glob("launcher-backup-*.zip")), "--yes"]) == 0

    assert before["games"]
    assert shell("history") == before
