"""What the daemon and the command cost: start-up, memory and idle CPU."""

import os
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from random import Random

from launcher.config.settings import Settings
from launcher.journal.journal import Journal
from launcher.journal.records import Entry, MachineState
from rules import new_game
from rules.odds import DEFAULT_WEIGHTS, Odds
from rules.simulation import BotTable, GameStatistics, make_move_and_throw
from tests.support.daemon import DaemonProcess

COMMAND = str(Path(sys.executable).with_name("launcher"))
IDLE_S = 20


def timed_s(work: Callable[[], object]) -> float:
    started_s = time.perf_counter()
    work()
    return time.perf_counter() - started_s


def status_and_import_click_s(home: Path, runs: int = 40) -> tuple[float, float]:
    def run(*command: str) -> float:
        env = {**os.environ, "LAUNCHER_HOME": str(home)}
        return timed_s(lambda: subprocess.run(command, env=env, capture_output=True, check=True))

    with closing(DaemonProcess(home).start()) as daemon:
        daemon.run("new extreme Ana Ben Cy Dee", "start red 5")
        pairs = [
            (run(COMMAND, "status"), run(sys.executable, "-c", "import click")) for _ in range(runs)
        ]
    ours, bare = zip(*pairs, strict=True)
    return statistics.median(ours), statistics.median(bare)


def memory_mib_and_idle_cpu_percent(home: Path) -> tuple[float, float]:
    with closing(DaemonProcess(home).start()) as daemon:
        process = Path(f"/proc/{daemon.process.pid}")
        daemon.run("new extreme Ana Ben Cy Dee", "start red 5", "play red hit2")
        for route in ("/", "/api/words", "/api/rules", "/api/page.svg", "/api/history"):
            assert daemon.http("GET", route).status == 200
        time.sleep(2)

        def cpu_s() -> float:
            user, system = (process / "stat").read_text().rpartition(")")[2].split()[11:13]
            return (int(user) + int(system)) / os.sysconf("SC_CLK_TCK")

        before_s = cpu_s()
        time.sleep(IDLE_S)
        memory_kib = int((process / "status").read_text().partition("VmRSS:")[2].split()[0])
        return memory_kib / 1024, 100 * (cpu_s() - before_s) / IDLE_S


def _fill_journal(path: Path, games: int) -> None:
    chance, entry_id = Random(1), 0
    odds = Odds(DEFAULT_WEIGHTS, chance)
    game = new_game("extreme", ["Ana", "Ben", "Cy", "Dee"])
    game = replace(game, calibration=Settings().turntable.seat_angles_deg)  # as the table does
    with closing(Journal(path)) as journal:
        for _ in range(games):
            table, game_id = BotTable(game, chance), entry_id + 1
            while table.game.phase != "over":
                make_move_and_throw(table, table.next_move(), odds, GameStatistics())
                entry_id += 1
                journal.push(Entry(entry_id, game_id, "play", time.time(), table.game))
            journal.save(MachineState())


def start_status_undo_s(home: Path, games: int) -> list[float]:
    """Medians, with this many whole games to 500 in the journal."""
    _fill_journal(home / "journal.sqlite", games)
    starts, statuses, undos = [], [], []
    for _ in range(9):
        with closing(DaemonProcess(home)) as daemon:
            starts.append(timed_s(lambda: daemon.start().run("status")))
            for _ in range(20):
                statuses.append(timed_s(lambda: daemon.run("status")))
                undos.append(timed_s(lambda: daemon.run("undo")))
            daemon.end()
    return [statistics.median(times) for times in (starts, statuses, undos)]
