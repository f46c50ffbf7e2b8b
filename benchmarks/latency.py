"""The time from an input's edge, or from a request, to the motor's pin in a real daemon."""

import json
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager, nullcontext
from pathlib import Path

from launcher.camera.pictures import encode_jpeg
from launcher.camera.simulated.pile import SimulatedPile
from tests.support.daemon import DaemonProcess, wait_until

# Throws are short, so that many presses fit in a run. This is off the measured path.
_CONFIG = """
machine.warning_ms = 0
motor = { card_ms = 30, pause_ms = 30, reverse_ms = 0, duty_percent = 75, duty_burst_s = 60 }
inputs.rearm_ms = 0
turntable = { follow = false, speed_deg_s = 1000 }
"""
Samples = dict[str, list[float]]


@contextmanager
def probed(home: Path, samples: Samples) -> Iterator[DaemonProcess]:
    program = [sys.executable, "-m", "benchmarks.probed_daemon"]
    with closing(DaemonProcess(home, _CONFIG, odds=1, program=program).start()) as daemon:
        daemon.run("new extreme Ana Ben Cy Dee", "start red 5", "sim tray 10000", "aim Ana")
        yield daemon
        daemon.process.terminate()
        samples.update(json.loads(daemon.process.communicate()[0]))


def button_to_motor(home: Path, presses: int, with_frames: bool = False) -> list[float]:
    samples: Samples = {}
    with probed(home, samples) as daemon, _phone_camera(daemon) if with_frames else nullcontext():
        for _ in range(presses):
            daemon.run("sim press", "undo")  # The undo keeps the turn, and so the aim, with Ana.
            time.sleep(0.05)
    return samples["button"]


@contextmanager
def _phone_camera(daemon: DaemonProcess) -> Iterator[None]:
    """Post frames of a bare table, as a phone does. The daemon starts the camera's process."""
    jpeg, done = encode_jpeg(next(iter(SimulatedPile())).picture), threading.Event()

    def send() -> None:
        while not done.wait(0.1):
            daemon.http("POST", "/api/camera/frame?phone=bench", jpeg)

    sender = threading.Thread(target=send)
    sender.start()
    try:
        wait_until(lambda: (daemon.state["camera"] or {}).get("health") == "watching")
        yield
    finally:
        done.set()
        sender.join()


def cut_to_motor_off(home: Path, times: int) -> Samples:
    samples: Samples = {}
    with probed(home, samples) as daemon:
        for cut in ["sim lid open", "stop"] * times:
            firing = threading.Thread(target=daemon.send, args=("fire --cards 30",))
            firing.start()
            wait_until(lambda: daemon.state["sim"]["motor"])
            time.sleep(0.05)
            daemon.run(cut)
            firing.join()
            daemon.run("sim lid close", "resume")
    return samples
