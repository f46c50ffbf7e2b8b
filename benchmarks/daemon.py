"""What a move from the shell and the daemon itself cost."""

import os
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from contextlib import closing
from pathlib import Path

from tests.support.daemon import DaemonProcess

COMMAND = str(Path(sys.executable).with_name("launcher"))


def timed_s(work: Callable[[], object]) -> float:
    started_s = time.perf_counter()
    work()
    return time.perf_counter() - started_s


def run_in(home: Path, *command: object) -> bytes:
    env = {**os.environ, "LAUNCHER_HOME": str(home)}
    return subprocess.run([*map(str, command)], env=env, capture_output=True, check=True).stdout


def move_and_import_click_s(home: Path, runs: int = 40) -> tuple[float, float]:
    """The median times of a move from the shell and of a bare Python, measured in turn."""
    moves, bare = [], []
    with closing(DaemonProcess(home).start()) as daemon:
        daemon.run("new extreme Ana Ben Cy Dee", "start red 5")
        for _ in range(runs):
            moves.append(timed_s(lambda: run_in(home, COMMAND, "play", "red", "1")))
            bare.append(timed_s(lambda: run_in(home, sys.executable, "-c", "import click")))
            daemon.run("undo")
    return statistics.median(moves), statistics.median(bare)


def memory_mib(home: Path) -> float:
    """The daemon's resident size after a short game and the page's requests."""
    with closing(DaemonProcess(home).start()) as daemon:
        daemon.run("new extreme Ana Ben Cy Dee", "start red 5", "play red hit2")
        for route in ("/", "/api/words", "/api/rules", "/api/page.svg", "/api/history"):
            assert daemon.http("GET", route).status == 200
        time.sleep(2)  # The journal's check begins a second after the start.
        status = Path(f"/proc/{daemon.process.pid}/status").read_text()
        return int(status.partition("VmRSS:")[2].split()[0]) / 1024
