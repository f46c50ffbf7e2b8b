"""How long each feature takes, through each interface, with many past games in the journal."""

import os
import shutil
import statistics
import time
from collections.abc import Callable, Iterator
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from random import Random
from unittest import mock

from playwright.sync_api import sync_playwright

from benchmarks.daemon import COMMAND, run_in, timed_s
from launcher import connect
from launcher.journal.journal import Journal
from launcher.journal.records import Entry, MachineState
from rules import new_game
from rules.odds import Odds
from rules.simulation import BotTable, GameStatistics, make_move_and_throw
from tests.support.daemon import DaemonProcess

Timings = Iterator[tuple[str, float]]


def timings_s(home: Path, games: int) -> Timings:
    """Each feature's name and time, with this many whole bot games to 500 stored."""
    _fill_journal(home / "journal.sqlite", games)
    with closing(DaemonProcess(home)) as daemon:
        yield "Start-up", timed_s(lambda: daemon.start().run("status"))
        daemon.run("new extreme Ana Ben Cy Dee", "start red 5")
        time.sleep(5)  # The journal's check runs after the start, and would slow the rest.
        yield from _through_the_page(daemon)
        yield from _through_http(daemon)
        with mock.patch.dict(os.environ, LAUNCHER_HOME=str(home)), connect() as table:
            move_and_undo_s = _median_s(lambda: (table.run("play red 1"), table.run("undo")), 20)
            yield "Python: a move and its undo", move_and_undo_s
        yield from _through_the_shell(home)


def _median_s(work: Callable[[], object], runs: int = 5) -> float:
    return statistics.median(timed_s(work) for _ in range(runs))


def _fill_journal(path: Path, games: int) -> None:
    chance, entry_id = Random(1), 0
    odds = Odds("usual", chance)
    game = replace(new_game("extreme", ["Ana", "Ben", "Cy", "Dee"]), calibration=())
    with closing(Journal(path)) as journal:
        for _ in range(games):
            table, game_id = BotTable(game, chance), entry_id + 1
            while table.game.phase != "over":
                make_move_and_throw(table, table.next_move(), odds, GameStatistics())
                entry_id += 1
                journal.push(Entry(entry_id, game_id, "play", time.time(), table.game))
            journal.save(MachineState())


def _through_the_page(daemon: DaemonProcess) -> Timings:
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": 390, "height": 750})

        def load(screen: str, selector: str) -> None:
            page.goto("about:blank")
            page.goto(f"http://127.0.0.1:{daemon.port}/{screen}", wait_until="commit")
            page.wait_for_function("(css) => document.querySelector(css)", arg=selector)

        page.goto(f"http://127.0.0.1:{daemon.port}/?token={daemon.token}")
        page.wait_for_selector('[data-connection="live"]')
        yield "Page: first screen", _median_s(lambda: load("", '[data-connection="live"]'))
        yield "Page: Past games", _median_s(lambda: load("#history", "ol.results"))


def _through_http(daemon: DaemonProcess) -> Timings:
    def request(route: str, line: str | None = None) -> None:
        method, body = ("POST", {"line": line}) if line else ("GET", None)
        assert daemon.http(method, route, body).status == 200

    def move_and_undo() -> None:
        request("/api/command", "play red 1")
        request("/api/command", "undo")

    yield "HTTP: a move and its undo", _median_s(move_and_undo, 20)
    yield "HTTP: the latest 50 games", _median_s(lambda: request("/api/history?limit=50"))
    yield "HTTP: the CSV of all games", _median_s(lambda: request("/api/history.csv"), 3)
    yield "HTTP: a backup", timed_s(lambda: request("/api/backup"))


def _through_the_shell(home: Path) -> Timings:
    backup = home / "backup.zip"
    yield "Shell: `status`", _median_s(lambda: run_in(home, COMMAND, "status"))
    yield "Shell: `history`", _median_s(lambda: run_in(home, COMMAND, "history"), 3)
    yield "Shell: `backup`", timed_s(lambda: run_in(home, COMMAND, "backup", backup))
    yield "Shell: `restore`", timed_s(lambda: run_in(home, COMMAND, "restore", backup, "--yes"))
