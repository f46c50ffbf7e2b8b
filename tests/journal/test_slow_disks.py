"""A disk that stalls, fills or is locked, under a real daemon."""

import logging
import resource
import shutil
import signal
import sqlite3
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from launcher.journal import ram_log
from launcher.journal.journal import RETRY_AFTER_S
from launcher.journal.store import Store
from launcher.server.daemon import logging_in_background
from tests.support.daemon import wait_until

# Every use of the store waits for as long as the file `stall` exists, and creates `stalled`.
STALLING = """
import os, time
from launcher.journal.store import Store

def stalling(method):
    def call(*arguments):
        while os.path.exists(os.environ["LAUNCHER_HOME"] + "/stall"):
            open(os.environ["LAUNCHER_HOME"] + "/stalled", "w").close()
            time.sleep(0.01)
        return method(*arguments)
    return call

for name in ("write", "sync", "entry_before", "machine_state"):
    setattr(Store, name, stalling(getattr(Store, name)))
import launcher.__main__
"""
UNLIMITED = resource.RLIM_INFINITY


@pytest.fixture
def stall(home):
    return home / "stall"


@pytest.fixture
def in_background():
    pool = ThreadPoolExecutor()
    yield pool.submit
    pool.shutdown(wait=False)


@pytest.fixture
def stalling_daemon(make_daemon):
    if not ram_log.ram_folders():
        pytest.skip("there is no file system in RAM")
    return make_daemon(program=[sys.executable, "-c", STALLING])


def kill_with_a_hit_in_ram(daemon, stall, in_background):
    daemon.run("new casual Ana Ben")
    stall.touch()
    in_background(daemon.send, "hit Ana")
    wait_until(lambda: daemon.state["hands"]["Ana"] == 9 and not daemon.state["busy"])
    daemon.end(signal.SIGKILL)
    stall.unlink()


def test_a_stall_holds_up_the_reply_and_not_the_throw_or_a_stop(
    stalling_daemon, stall, in_background
):
    stall.touch()
    firing = in_background(stalling_daemon.run, "fire --cards 2")
    wait_until(lambda: stalling_daemon.state["sim"]["thrown"] and not stalling_daemon.state["busy"])

    state = stalling_daemon.run("status")["state"]
    assert (state["sim"]["thrown"], state["fault"]) == (2, None)
    assert stalling_daemon.run("stop")["state"]["fault"] == "stopped"
    assert not firing.done()
    stall.unlink()
    assert firing.result()["did"][-1]["cards"] == 2


def test_an_undo_or_a_history_that_waits_for_the_disk_holds_up_no_stop(
    stalling_daemon, stall, in_background
):
    stalling_daemon.run("new casual Ana Ben", "count Ben 3")
    stalling_daemon.end()
    stalling_daemon.start()
    stall.touch()
    undoing = in_background(stalling_daemon.run, "undo")
    listing = in_background(stalling_daemon.http, "GET", "/api/history")

    wait_until(stall.with_name("stalled").exists)
    assert stalling_daemon.run("stop")["state"]["hands"]["Ben"] == 3
    stall.unlink()
    assert (undoing.result()["state"]["hands"]["Ben"], listing.result().status) == (7, 200)


@pytest.mark.slow
def test_a_kill_during_a_stall_loses_no_card(stalling_daemon, stall, in_background, ram_folder):
    kill_with_a_hit_in_ram(stalling_daemon, stall, in_background)
    assert [file.stat().st_mode & 0o777 for file in ram_folder.iterdir()] == [0o600]

    state = stalling_daemon.start().state

    assert (state["hands"]["Ana"], state["held"], state["warnings"]) == (9, 0, [])
    stalling_daemon.end()
    assert list(ram_folder.iterdir()) == []
    assert stalling_daemon.start().state["hands"]["Ana"] == 9


@pytest.mark.parametrize("harm", ["another journal", "an older copy", "open to others"])
@pytest.mark.slow
def test_a_ram_log_that_is_not_this_journals_is_not_applied(
    stalling_daemon, stall, in_background, ram_folder, home, make_table, harm, mocker
):
    path, other = home / "journal.sqlite", home / "other.sqlite"
    stalling_daemon.end()
    if harm == "an older copy":
        shutil.copy(path, other)
    elif harm == "another journal":  # It has as many saves as this one will have.
        with closing(make_table(journal=other)) as table:
            table.run("new casual Ana Ben")
    kill_with_a_hit_in_ram(stalling_daemon.start(), stall, in_background)
    if harm == "open to others":
        next(ram_folder.iterdir()).chmod(0o666)
    else:
        for file in home.glob("journal.sqlite*"):
            file.unlink()
        other.rename(path)
    mocker.patch.object(ram_log, "ram_folders", lambda: [ram_folder])

    table = make_table(journal=path)

    assert table.undo == (None if harm == "an older copy" else "new casual Ana Ben")


def test_a_folder_on_a_disk_is_not_taken_for_ram(monkeypatch):
    monkeypatch.setenv("RUNTIME_DIRECTORY", "/proc")
    assert "/proc" not in map(str, ram_log.ram_folders())


@pytest.mark.slow
def test_with_no_ram_log_the_motor_waits_for_the_write(make_daemon, stall, in_background):
    no_ram = "import launcher.journal.ram_log as r; r.ram_folders = list"
    daemon = make_daemon(program=[sys.executable, "-c", no_ram + STALLING])
    stall.touch()
    firing = in_background(daemon.run, "fire --cards 2")
    wait_until(lambda: daemon.state["busy"])
    time.sleep(0.5)  # A motor that did not wait would have thrown a card by now.

    assert daemon.state["sim"]["thrown"] == 0
    stall.unlink()
    assert firing.result()["state"]["sim"]["thrown"] == 2


def test_a_command_is_synced_once_after_the_motor_and_before_the_reply(make_table, home, mocker):
    table = make_table(journal=home / "journal.sqlite")
    table.run("new casual Ana Ben")
    steps = table.record("forward")
    mocker.patch("os.fsync", lambda descriptor: steps.append("sync"))
    table.run("hit Ana")
    assert steps.index("sync") == len(steps) - 1 > 0


@pytest.mark.parametrize(
    "detour", [[], ["restart"], ["new casual Cy Dee", "restart", "undo"]], ids=str
)
def test_cards_held_long_ago_are_credited_and_the_loop_never_uses_the_disk(
    make_table, home, mocker, detour
):
    path, threads = home / "journal.sqlite", set()
    table = make_table(journal=path)
    table.run("new casual Ana Ben", "sim tray 1", "hit Ana")
    table.run(*(f"count Ben {cards}" for cards in range(1, 40)))
    for step in detour:
        if step == "restart":
            table.close()
            table = make_table(journal=path)
        else:
            table.run(step)
    for name in ("write", "sync", "_fetch"):

        def noting(*given, method=getattr(Store, name)):  # noqa: B008
            threads.add(threading.current_thread())
            return method(*given)

        mocker.patch.object(Store, name, noting)

    table.run("sim tray 9", "resume", *["undo"] * 39)

    assert table.hands == {"Ana": 9, "Ben": 7}
    table.run("undo")
    assert len(threads) == 1
    assert threading.current_thread() not in threads


@pytest.mark.parametrize("ending", ["in time", "at once"])
@pytest.mark.parametrize("trouble", ["full", "locked"])
@pytest.mark.slow
def test_a_backlog_is_written_with_no_further_command(daemon, home, ram_folder, trouble, ending):
    daemon.run("new casual Ana Ben")
    with closing(sqlite3.connect(home / "journal.sqlite")) as other:
        if trouble == "locked":
            other.execute("BEGIN IMMEDIATE")
        else:
            resource.prlimit(daemon.process.pid, resource.RLIMIT_FSIZE, (0, UNLIMITED))
        result = daemon.run("out Ana", "score Ben 40")
        assert "not being saved" in result["state"]["warnings"][0]
        time.sleep(RETRY_AFTER_S + 0.1)  # The first retry fails too.
        resource.prlimit(daemon.process.pid, resource.RLIMIT_FSIZE, (UNLIMITED, UNLIMITED))

    if ending == "in time":
        wait_until(lambda: not daemon.state["warnings"])
    daemon.end(signal.SIGKILL if ending == "in time" else signal.SIGTERM)
    for file in ram_folder.iterdir():
        file.unlink()

    assert daemon.start().state["scores"] == {"Ana": 40, "Ben": 0}


def test_logging_does_not_wait_for_the_log(mocker):
    unblocked, written = threading.Event(), []
    handler = logging.Handler()
    handler.emit = lambda record: written.append((unblocked.wait(5), record.getMessage()))
    mocker.patch.object(logging.getLogger(), "handlers", [handler])
    with logging_in_background():
        logging.getLogger("launcher").error("The throw failed")
        unblocked.set()
    assert written == [(True, "The throw failed")]
