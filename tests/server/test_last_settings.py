"""What the daemon leaves for `motor-off` names the right pins, and holds no secret."""

import pytest

from launcher.config.printer import as_toml
from launcher.config.reader import load_settings, parse_settings
from launcher.machine.backends.kernel_pwm import pwm_pins
from launcher.server.last_settings import record_settings

CAMERA = 'camera.source = "http://ana:hunter2@192.168.1.9/video"\n'
BUILDS = [
    "",
    'machine.wiring = "none"',
    'machine.backend = "pigpio"\nmachine.pigpio_port = 9\npins.servo = false',
    'machine.wiring = "mosfet"\npins.forward = 27\npins.sensor = 23',
    "pins.enable = 17\npins.button = 22\npins.lid = 25\npins.buzzer = 5",
    'machine.wiring = "finger"\npins.finger = 19\nfinger.up_us = 1700\nfinger.down_us = 1400',
]


def what_motor_off_uses(settings):
    machine, pins = settings.machine, settings.pins
    return (
        (machine.backend, machine.wiring, machine.pigpio_port, settings.finger.up_us),
        (settings.deadman_pin, settings.motor_pins, pwm_pins(settings), pins.servo, pins.buzzer),
    )


@pytest.mark.parametrize("build", BUILDS)
def test_it_reads_back_to_the_same_pins(tmp_path, build):
    settings, path = parse_settings(CAMERA + build, "test"), tmp_path / "last-settings.toml"
    record_settings(settings, path)
    assert what_motor_off_uses(load_settings(path)) == what_motor_off_uses(settings)
    assert "hunter2" not in path.read_text()


def test_any_daemon_replaces_the_file_of_an_earlier_release(home, make_daemon):
    path = home / "last-settings.toml"
    path.write_text(as_toml(parse_settings(f"{CAMERA}pins.enable = 4", "test")))
    make_daemon()
    assert load_settings(path).pins.enable == 4
    assert "hunter2" not in path.read_text()
