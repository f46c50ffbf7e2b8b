"""The whole camera process beside a daemon, in real time: its cost, and how soon trouble is told.

`python -m benchmarks.camera_process` prints these rows, and what it does to the button's latency.
"""

import os
import re
import signal
import statistics
import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack, closing
from pathlib import Path

from benchmarks import latency
from tests.support.camera import EXTREME, card
from tests.support.daemon import DaemonProcess, wait_until
from tests.support.live_camera import CameraProcess, StreamedPile, store_deck

TIMES = 3
PRESSES = 100
PLAYS = ("red 1", "red 2", "blue 2", "blue 7", "green 7", "green 3", "yellow 3", "yellow 9")


def _cpu_s(pid: int) -> float:
    fields = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
    return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")


def costs(folder: Path) -> Iterator[tuple[str, float, float, str]]:
    """Each measure with its limit and unit."""
    store_deck(folder, EXTREME)
    with ExitStack() as parts:
        daemon = parts.enter_context(closing(DaemonProcess(folder))).start()
        pile = parts.enter_context(closing(StreamedPile()))
        camera = parts.enter_context(closing(CameraProcess(daemon, pile.address))).has_a_picture()
        daemon.run("new extreme Ana Ben", "deal")
        pid = camera.becomes("watching").process.pid

        started_s, used_s = time.monotonic(), _cpu_s(pid)
        for name in PLAYS:
            pile.do("lay", card(name))
            time.sleep(2)
        percent = 100 * (_cpu_s(pid) - used_s) / (time.monotonic() - started_s)
        wait_until(lambda: daemon.state["top"] == PLAYS[-1])
        peak_kib = re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{pid}/status").read_text())[1]
        yield "Camera process: CPU in a game", percent, 10, "% of a core"
        yield "Camera process: peak memory", int(peak_kib) / 1024, 100, "MiB"

        troubles = {
            "unplugged": lambda on: setattr(pile, "is_plugged_in", not on),
            "dark": lambda on: pile.begin("lamp", 0 if on else 1),
            "covered": lambda on: on and pile.begin("cover", 4),
            "stopped": lambda on: os.kill(pid, signal.SIGSTOP if on else signal.SIGCONT),
        }
        for health, cause in troubles.items():
            delays_s = []
            for _ in range(TIMES):
                cause(True)
                started_s = time.monotonic()
                camera.becomes(health)
                delays_s.append(time.monotonic() - started_s)
                cause(False)
                camera.becomes("watching")
            yield f"Camera process: until it is reported {health}, longest", max(delays_s), 3, "s"


def button_ms(folder: Path, *, watched: bool) -> float:
    """The median from a debounced edge to the motor, with or without a camera on the pile."""
    store_deck(folder, EXTREME)
    samples: latency.Samples = {}
    with latency.probed(folder, samples) as daemon, ExitStack() as parts:
        if watched:
            pile = parts.enter_context(closing(StreamedPile()))
            camera = parts.enter_context(closing(CameraProcess(daemon, pile.address)))
            camera.has_a_picture().becomes("watching")
        latency.press(daemon, PRESSES)
    return 1000 * statistics.median(samples["debounced"])


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        for watched in (False, True):
            took_ms = button_ms(Path(tempfile.mkdtemp(dir=scratch)), watched=watched)
            print(
                f"Button to motor, {'with' if watched else 'without'} the camera: {took_ms:.3g} ms"
            )
        for measure, ours, limit, unit in costs(Path(scratch)):
            print(f"{measure}: {ours:.3g} {unit} (limit {limit})")
