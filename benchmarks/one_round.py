"""One short round of measures, as JSON, from whichever tree is on PYTHONPATH.

It uses only what the benchmarks of every release have.
"""

import json
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Callable
from contextlib import closing
from pathlib import Path

from benchmarks import footprint, latency
from tests.support.daemon import DaemonProcess

Figures = dict[str, float]


def _ms(name: str, seconds: list[float]) -> Figures:
    return {
        f"{name}, p50, ms": 1000 * statistics.median(seconds),
        f"{name}, p99, ms": 1000 * statistics.quantiles(seconds, n=100, method="inclusive")[-1],
    }


def _button(home: Path) -> Figures:
    return _ms("Debounced edge to motor", latency.button_to_motor(home, 100)["debounced"])


def _crowd(home: Path) -> Figures:
    seconds = latency.button_to_motor_in_a_crowd(home, 100)["debounced"]
    return _ms("The same, with 10 pages and 10 pollers", seconds)


def _cuts(home: Path) -> Figures:
    seconds = latency.cut_to_motor_off(home, 25)
    return _ms("Lid to motor off", seconds["lid"]) | _ms("`stop` to motor off", seconds["stop"])


def _shell(home: Path) -> Figures:
    return {"`launcher status`, ms": 1000 * footprint.status_and_import_click_s(home, 15)[0]}


def _idle(home: Path) -> Figures:
    mib, percent = footprint.memory_mib_and_idle_cpu_percent(home)
    return {"Daemon memory, MiB": mib, "Idle CPU, % of a core": percent}


def _journal(home: Path) -> Figures:
    """The mean too, since only some undos read the disk."""
    footprint._fill_journal(home / "journal.sqlite", 100)
    starts, statuses, undos = [], [], []
    for _ in range(9):
        with closing(DaemonProcess(home)) as daemon:
            starts.append(footprint.timed_s(lambda: daemon.start().run("status")))
            for _ in range(20):
                statuses.append(footprint.timed_s(lambda: daemon.run("status")))
                undos.append(footprint.timed_s(lambda: daemon.run("undo")))
            daemon.end()
    return {
        "Start-up with 100 past games, p50, ms": 1000 * statistics.median(starts),
        "`status` with them, p50, ms": 1000 * statistics.median(statuses),
        "`undo` with them, p50, ms": 1000 * statistics.median(undos),
        "`undo` with them, mean, ms": 1000 * statistics.mean(undos),
    }


def _simulate(home: Path) -> Figures:
    command = [footprint.COMMAND, "simulate", "--games", "300", "--seed", "1", "--json"]
    reports: list[bytes] = []
    took_s = footprint.timed_s(lambda: reports.append(subprocess.check_output(command)))
    return {"`simulate`, µs a decision": 1e6 * took_s / json.loads(reports[0])["decisions"]}


GROUPS: dict[str, Callable[[Path], Figures]] = {
    "button": _button,
    "crowd": _crowd,
    "cuts": _cuts,
    "shell": _shell,
    "idle": _idle,
    "journal": _journal,
    "simulate": _simulate,
}

if __name__ == "__main__":
    print(json.dumps(GROUPS[sys.argv[1]](Path(tempfile.mkdtemp()))))
