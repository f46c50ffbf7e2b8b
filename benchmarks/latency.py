"""From an edge or a request to the motor's pin, in a real daemon on mock pins."""

import json
import socket
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from gpiozero import Button, DigitalOutputDevice
from gpiozero.pins.mock import MockFactory

from tests.support.daemon import DaemonProcess, wait_until

PAGES = 10
POLLERS = 10
POLL_S = 0.1
# Short throws, so that many presses fit in a run. None of this is on the path that is measured.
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


@contextmanager
def _crowd(daemon: DaemonProcess) -> Iterator[None]:
    done = threading.Event()

    def page() -> None:
        head = (
            f"GET /api/events HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer {daemon.token}"
        )
        with socket.create_connection(("127.0.0.1", daemon.port)) as connection:
            connection.sendall(f"{head}\r\n\r\n".encode())
            assert b"200 OK" in connection.recv(65536)
            while connection.recv(65536) and not done.is_set():
                pass

    def poll() -> None:
        while not done.wait(POLL_S):
            assert daemon.http("GET", "/api/state").status == 200

    threads = [threading.Thread(target=client) for client in [page] * PAGES + [poll] * POLLERS]
    for thread in threads:
        thread.start()
        time.sleep(POLL_S / POLLERS)
    try:
        yield
    finally:
        done.set()
        daemon.run("sim clear")  # one more event, to wake the pages
        for thread in threads:
            thread.join()


def press(daemon: DaemonProcess, presses: int) -> None:
    for _ in range(presses):
        daemon.run("sim press", "undo")  # so that the turn, and the aim, stay with Ana
        time.sleep(0.05)


def button_to_motor(home: Path, presses: int) -> Samples:
    samples: Samples = {}
    with probed(home, samples) as daemon:
        press(daemon, presses)
    return samples


def button_to_motor_in_a_crowd(home: Path, presses: int) -> Samples:
    samples: Samples = {}
    with probed(home, samples) as daemon, _crowd(daemon):
        press(daemon, presses)
    return samples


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


def bare_gpiozero_callback(presses: int) -> list[float]:
    factory, seconds = MockFactory(), []
    with (
        Button(17, pin_factory=factory) as button,
        DigitalOutputDevice(23, pin_factory=factory) as motor,
    ):
        button.when_pressed, button.when_released = motor.on, motor.off
        for _ in range(presses):
            time.sleep(0.05)
            started_s = time.perf_counter()
            button.pin.drive_low()
            seconds.append(time.perf_counter() - started_s)
            button.pin.drive_high()
    return seconds
