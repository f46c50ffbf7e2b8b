"""`pytest -m real_pins`, on a Pi with the service stopped and the Launcher unplugged.

Fit three jumper wires, each through 1 kΩ if you have it:

    GPIO 9  (pin 21) to GPIO 10 (pin 19)    the motor's line, and where it is watched
    GPIO 18 (pin 12) to GPIO 19 (pin 35)    the servo's pulses, and where they are timed
    GPIO 11 (pin 23) to GPIO 17 (pin 11)    a finger, and the big button

It tries lgpio. Set LAUNCHER_TEST_PIGPIO_PORT to pigpiod's port to try pigpio instead.
"""

import os
import signal
import statistics
import subprocess
import time
from contextlib import closing
from itertools import pairwise

import pytest
from gpiozero import DigitalOutputDevice, InputDevice

from launcher.machine.backends.board import find_board
from launcher.machine.backends.lgpio_chip import find_chip
from launcher.machine.backends.lgpio_rig import lgpio_factory
from tests.support.daemon import LAUNCHER, QUICK, wait_until
from tests.support.pi import no_pigpiod  # noqa: F401

pytestmark = pytest.mark.real_pins

MOTOR_WATCH, SERVO_WATCH, FINGER = 10, 19, 11
PIGPIO_PORT = os.environ.get("LAUNCHER_TEST_PIGPIO_PORT")
BUILD = f"""{QUICK}
machine.wiring = "mosfet"
motor.max_run_ms = 3000
pins = {{ forward = 9, sensor = false, lid = false, buzzer = false, seats = [] }}
"""


class Watch:
    """`edges` holds (ticks, level), from the pin library's own timestamps."""

    def __init__(self, factory, pin):
        self.edges = []
        self.device = InputDevice(pin, pull_up=False, pin_factory=factory)
        self.device.pin.edges = "both"
        self.device.pin.when_changed = self._note

    def highs_s(self):
        seconds = self.device.pin_factory.ticks_diff
        return [seconds(fell, rose) for (rose, high), (fell, _) in pairwise(self.edges[:]) if high]

    def _note(self, ticks, level):
        self.edges.append((ticks, level))


@pytest.fixture
def factory(monkeypatch):
    if find_board() is None:
        pytest.skip("this is no Raspberry Pi")
    monkeypatch.delenv("LAUNCHER_LOCK_FOLDER")  # real pins take the real lock
    if PIGPIO_PORT:
        from gpiozero.pins.pigpio import PiGPIOFactory

        factory = PiGPIOFactory("127.0.0.1", int(PIGPIO_PORT))
    else:
        factory = lgpio_factory(find_board(), find_chip())
    with closing(factory):
        yield factory


@pytest.fixture
def motor(factory):
    watch = Watch(factory, MOTOR_WATCH)
    with watch.device:
        yield watch


@pytest.fixture
def finger(factory):
    with DigitalOutputDevice(FINGER, active_high=False, pin_factory=factory) as device:
        yield device


@pytest.fixture
def daemon(request, motor, finger, make_daemon):
    if PIGPIO_PORT:
        backend = f'machine.backend = "pigpio"\nmachine.pigpio_port = {PIGPIO_PORT}'
    else:
        backend = request.getfixturevalue("no_pigpiod") + 'machine.backend = "lgpio"'
    daemon = make_daemon(BUILD + backend, mock=False)
    yield daemon
    daemon.close()
    subprocess.run([*LAUNCHER, "motor-off"], check=False)


def test_nothing_moves_at_start_up_and_a_throw_is_one_run(daemon, motor):
    assert motor.edges == []

    daemon.run("fire --cards 5")

    assert wait_until(motor.highs_s) == [pytest.approx(0.5, abs=0.1)]


def test_a_press_of_the_button_is_one_hit(daemon, motor, finger):
    finger.on()
    wait_until(motor.highs_s)
    finger.off()
    time.sleep(0.5)

    assert len(motor.highs_s()) == 1


def test_the_servos_pulses_have_their_width_and_end_at_rest(daemon, factory):
    daemon.run("aim --angle 189")
    servo = Watch(factory, SERVO_WATCH)
    with servo.device:
        wait_until(lambda: len(servo.highs_s()) >= 5)
        assert statistics.median(servo.highs_s()) == pytest.approx(1500e-6, abs=50e-6)
        time.sleep(1)
        servo.edges.clear()
        time.sleep(0.2)

        assert servo.edges == []


@pytest.mark.parametrize("number", [signal.SIGKILL, signal.SIGSTOP, signal.SIGTERM])
def test_the_motor_stops_within_a_second_of_a_signal(daemon, motor, number):
    with subprocess.Popen([*LAUNCHER, "fire", "--cards", "100"]) as firing:
        try:
            wait_until(lambda: motor.device.is_active)
            began_s = time.monotonic()
            daemon.process.send_signal(number)
            wait_until(lambda: not motor.device.is_active)

            assert time.monotonic() - began_s < 1
        finally:
            firing.kill()
