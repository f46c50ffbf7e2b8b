"""Real processes get real signals, and the finger's pulses are watched from outside them."""

import os
import signal
import threading
import time
from contextlib import suppress
from pathlib import Path
from types import SimpleNamespace

import pytest

from launcher.admin.calibrate import STEP_US
from launcher.errors import NoDaemonError
from tests.support.daemon import launcher, wait_until
from tests.support.pi import IN_ITS_OWN_GROUP, only
from tests.support.setup import SetupClient

pytestmark = pytest.mark.slow

PIN, CHANNEL, UP_US, DOWN_US = 13, 1, 1400, 1800
SLOW_FINGER = f"""
machine.wiring = "finger"
motor.press_ms = 500
motor.toy_ms = 500
finger = {{ up_us = {UP_US}, down_us = {DOWN_US}, travel_ms = 500 }}
"""


@pytest.fixture(params=["pigpio", "lgpio"])
def outside(request, pi):
    """The finger's pin. `pulse_us` reads it, and `leave_down` sets it as a dead process would."""
    if request.param == "lgpio":
        duty = pi.build().pwm_chip / f"pwm{CHANNEL}/duty_cycle"
        return SimpleNamespace(
            config=SLOW_FINGER + request.getfixturevalue("no_pigpiod"),
            pulse_us=lambda: int(duty.read_text() or -1000) // 1000,
            leave_down=lambda: duty.write_text(f"{DOWN_US}000"),
        )
    pigpiod = request.getfixturevalue("pigpiod")
    return SimpleNamespace(
        config=f"{SLOW_FINGER}machine.pigpio_port = {pigpiod.port}\n",
        pulse_us=lambda: pigpiod.pulses_us.get(PIN, 0),
        leave_down=lambda: pigpiod.pulses_us.update({PIN: DOWN_US}),
    )


@pytest.fixture
def pressing(outside, make_daemon):
    """A daemon whose finger has just gone down."""
    daemon = make_daemon(outside.config, mock=False, program=IN_ITS_OWN_GROUP)

    def fire():
        with suppress(NoDaemonError):
            daemon.send("fire")

    threading.Thread(target=fire, daemon=True).start()
    wait_until(lambda: outside.pulse_us() == DOWN_US)
    return daemon


def guard_of(daemon):
    pid = daemon.process.pid
    return int(Path(f"/proc/{pid}/task/{pid}/children").read_text())


@pytest.mark.parametrize("number", [signal.SIGKILL, signal.SIGSTOP, signal.SIGTERM])
def test_it_lifts_when_the_daemon_is_killed_frozen_or_ended(outside, pressing, number):
    began_s = time.monotonic()
    os.killpg(pressing.process.pid, number)
    wait_until(lambda: outside.pulse_us() == UP_US)
    print(f"It was told to lift after {(time.monotonic() - began_s) * 1000:.0f} ms")

    if number != signal.SIGSTOP:
        pressing.process.wait()
    wait_until(lambda: outside.pulse_us() == UP_US)  # The pulses must go on, or it would not lift.


@only("lgpio")
def test_the_daemon_lifts_it_if_its_guard_is_killed(outside, pressing, pi):
    (pi.pwm_chip / "device").unlink()  # Otherwise reopening the pins would lift it too, but later.
    os.kill(guard_of(pressing), signal.SIGKILL)
    wait_until(lambda: outside.pulse_us() == UP_US)


@pytest.mark.parametrize("number", [signal.SIGKILL, signal.SIGSTOP])
def test_a_trial_from_the_page_has_the_lease_and_lifts_to_its_own_up(outside, make_daemon, number):
    daemon = make_daemon(outside.config, mock=False, program=IN_ITS_OWN_GROUP)
    setup = SetupClient(daemon)
    setup.start("finger")
    setup.answer("y", "", "y", "n", "y")  # It rested on the button, so up has moved by one step.
    setup.answer("")
    wait_until(lambda: outside.pulse_us() == UP_US)  # This is now one step down.

    os.killpg(daemon.process.pid, number)

    wait_until(lambda: outside.pulse_us() == UP_US - STEP_US)


def test_start_up_lifts_a_finger_that_was_left_down(outside, make_daemon):
    outside.leave_down()
    make_daemon(outside.config, mock=False)
    assert outside.pulse_us() == UP_US


def test_motor_off_lifts_a_finger_that_was_left_down(outside, home, pi):
    (home / "config.toml").write_text(outside.config)
    outside.leave_down()

    assert "finger on GPIO 13 is up" in launcher("motor-off").stdout
    assert outside.pulse_us() == UP_US
    # A claim would take it from the PWM driver.
    assert not (pi.root / f"lines/{PIN}.claim").exists()


@only("pigpio")
def test_clearing_a_dead_daemons_script_does_not_end_the_pulses(outside, pressing, pigpiod):
    pressing.end(signal.SIGKILL)

    assert launcher("motor-off").returncode == 0
    assert (outside.pulse_us(), pigpiod.scripts) == (UP_US, {})


@only("lgpio")
def test_calibrating_asks_the_owner_and_leaves_it_up(outside, home):
    config = outside.config.replace("press_ms = 500", "press_ms = 20")
    (home / "config.toml").write_text(config.replace("travel_ms = 500", "travel_ms = 50"))

    assert "leave out --yes" in launcher("calibrate", "--yes").stderr
    done = launcher("calibrate", input="y\n\nn\ny\n\n\nn\ny\ny\n")

    assert "Please answer y or n" in done.stdout
    assert f"down_us = {UP_US - 120}" in (home / "config.toml").read_text()
    assert outside.pulse_us() == UP_US
