import threading

import pytest

from launcher.config.settings import Settings
from launcher.errors import HardwareError
from launcher.machine.backends import kernel_pwm
from launcher.machine.backends.board import find_board
from launcher.machine.backends.kernel_pwm import KernelServo, find_channel
from tests.support.daemon import wait_until


@pytest.mark.parametrize(
    ("model", "pin", "folder"),
    [
        ("Zero 2 W", 18, "pwmchip0/pwm0"),
        ("4 Model B", 13, "pwmchip0/pwm1"),
        ("5 Model B", 18, "pwmchip1/pwm2"),
        ("5 Model B", 12, "pwmchip1/pwm0"),
    ],
)
def test_each_board_has_its_own_chip_and_channel(pi, model, pin, folder):
    pi.build(model)

    assert find_channel(find_board(), pin, Settings()).folder == pi.root / "sys/class/pwm" / folder


def test_a_pin_with_no_pwm_is_refused(pi):
    pi.build()

    with pytest.raises(HardwareError, match="12, 13, 18 or 19"):
        find_channel(find_board(), 9, Settings())


def test_the_channel_is_exported_awaited_and_silent_until_asked(pi, monkeypatch):
    monkeypatch.setattr(kernel_pwm, "UDEV_S", 30)
    pi.build("5 Model B", exported=False)

    def kernel_and_udev():
        channel = int(wait_until((pi.pwm_chip / "export").read_text))
        pi.export("draft")
        (pi.pwm_chip / "pwmdraft").rename(pi.pwm_chip / f"pwm{channel}")

    threading.Thread(target=kernel_and_udev).start()
    servo = KernelServo(find_channel(find_board(), 18, Settings()))

    assert pi.pwm(2) == {"period": "20000000", "duty_cycle": "0", "enable": "1"}
    servo.set_pulse(1234.5)
    assert pi.pwm(2)["duty_cycle"] == "1234500"
    servo.close()
    assert pi.pwm(2)["duty_cycle"] == "0"


def test_pulses_left_by_a_killed_process_are_ended(pi):
    pi.build().write(pi.pwm_chip / "pwm0/duty_cycle", "1500000")

    KernelServo(find_channel(find_board(), 18, Settings()))

    assert pi.pwm(0)["duty_cycle"] == "0"


def test_a_channel_that_udev_never_opens_up_names_the_rules(pi, monkeypatch):
    monkeypatch.setattr(kernel_pwm, "UDEV_S", 0)
    pi.build(exported=False)

    with pytest.raises(HardwareError, match="udev rules"):
        KernelServo(find_channel(find_board(), 18, Settings()))
