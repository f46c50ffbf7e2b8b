"""`launcher motor-off`: the order of its steps, and what it must not import."""

import fcntl
import subprocess
import sys

import pytest

from launcher.config.settings import Settings
from tests.support.pi import ENABLE, FORWARD, REVERSE, SERVO

BUZZER = Settings().pins.buzzer
HEAVY = {"asyncio", "gpiozero", "sqlite3", "launcher.machine.machine", "launcher.table"}


@pytest.fixture
def motor_off(home):
    """Run it, and return how it ended and what it imported."""

    def motor_off(config):
        (home / "config.toml").write_text(config)
        command = [sys.executable, "-X", "importtime", "-m", "launcher", "motor-off"]
        done = subprocess.run(command, capture_output=True, text=True)
        imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
        assert "launcher.machine.backends.motor_off" in imported
        return done, imported

    return motor_off


def calls(pi):
    return (pi.root / "lines/calls").read_text().splitlines()


def test_on_lgpio_all_pins_fall_on_one_handle_before_any_chip_is_closed(pi, no_pigpiod, motor_off):
    pi.build("5 Model B")  # The header is its third chip.
    pi.write(pi.pwm_chip / "pwm2/duty_cycle", "1500000")

    done, imported = motor_off(no_pigpiod)

    lowered = [f"output 2 {pin} 0" for pin in (ENABLE, FORWARD, REVERSE, BUZZER)]
    assert calls(pi) == [*lowered, "close 2", "close 1", "close 0"]
    assert (done.returncode, imported & HEAVY, pi.pwm(2)["duty_cycle"]) == (0, set(), "0")


def test_on_lgpio_a_busy_pin_is_named_and_holds_up_nothing_else(pi, no_pigpiod, motor_off):
    pi.build().write(pi.pwm_chip / "pwm0/duty_cycle", "1500000")
    with pi.write(f"lines/{ENABLE}.claim", "").open() as claim:
        fcntl.flock(claim, fcntl.LOCK_EX)
        done, _ = motor_off(no_pigpiod)

    assert (done.returncode, f"Cannot have GPIO {ENABLE}" in done.stderr) == (3, True)
    assert calls(pi)[:2] == [f"output 0 {FORWARD} 0", f"output 0 {REVERSE} 0"]
    assert pi.pwm(0)["duty_cycle"] == "0"


def test_on_pigpio_the_writes_come_before_any_other_command(pigpiod, motor_off):
    done, imported = motor_off(f"machine.pigpio_port = {pigpiod.port}")

    writes = [("write", pin, 0) for pin in (ENABLE, FORWARD, REVERSE, SERVO, BUZZER)]
    # The first command checks that pigpiod is there.
    assert list(pigpiod.heard)[:6] == [("revision", 0, 0), *writes]
    assert (done.returncode, imported & HEAVY) == (0, set())


def test_on_pigpio_a_refused_pin_is_named_and_holds_up_no_other(pigpiod, motor_off):
    pigpiod.forbidden.add(ENABLE)
    pigpiod.levels[FORWARD] = 1

    done, _ = motor_off(f"machine.pigpio_port = {pigpiod.port}")

    assert (done.returncode, f"(GPIO {ENABLE})" in done.stderr) == (3, True)
    assert pigpiod.level(FORWARD) == 0
