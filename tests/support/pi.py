"""A folder that looks like a Raspberry Pi's /sys and /dev, and fixtures for it and pigpiod."""

import socket
import sys
from contextlib import closing
from pathlib import Path

import pytest

from tests.support.pigpiod import Pigpiod

FORWARD, REVERSE, ENABLE, SERVO, LID, SENSOR, BUTTON = 23, 24, 25, 18, 22, 27, 17
# This runs `launcher` in a process group of its own, so that a test can signal the whole group.
IN_ITS_OWN_GROUP = [
    sys.executable,
    "-c",
    "import os; os.setsid(); import launcher.__main__",
]
# Each model has a revision code, its GPIO chips' labels, and the devices behind its PWM chips.
MODELS = {
    "Zero 2 W": (0x902120, ["pinctrl-bcm2835"], ["3f20c000.pwm"]),
    "4 Model B": (0xC03111, ["pinctrl-bcm2711", "raspberrypi-exp-gpio"], ["fe20c000.pwm"]),
    "5 Model B": (
        0xC04170,
        ["gpio-brcmstb@107d508500", "gpio-brcmstb@107d517c00", "pinctrl-rp1"],
        ["1f0009c000.pwm", "1f00098000.pwm"],  # The fan's PWM chip comes first.
    ),
}


class FolderPi:
    """A Pi in a folder. `changes` and `level` show what was written through the fake lgpio."""

    def __init__(self, root):
        self.root = root

    def build(self, model="4 Model B", *, overlay=True, exported=True):
        revision, labels, pwm_devices = MODELS[model]
        tree = "sys/firmware/devicetree/base"
        self.write(f"{tree}/model", f"Raspberry Pi {model} Rev 1.0\0")
        self.write(f"{tree}/system/linux,revision", "").write_bytes(revision.to_bytes(4, "big"))
        for number, label in enumerate(labels):
            self.write(f"dev/gpiochip{number}", label)
        for number, device in enumerate(pwm_devices if overlay else []):
            self.pwm_chip = self.write(f"sys/class/pwm/pwmchip{number}/export", "").parent
            target = self.write(f"sys/devices/platform/{device}/uevent", "").parent
            (self.pwm_chip / "device").symlink_to(target)
            for channel in range(4 if exported else 0):
                self.export(channel)
        self.write("lines/writes", "")
        self.write(f"lines/{LID}.grounded", "")
        return self

    def write(self, path, text):
        file = self.root / path
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(text)
        return file

    def drive(self, pin, level):
        grounded = self.root / f"lines/{pin}.grounded"
        grounded.unlink(missing_ok=True) if level else grounded.touch()

    def export(self, channel):
        for name in ("period", "duty_cycle", "enable"):
            self.write(self.pwm_chip / f"pwm{channel}" / name, "0")

    def pwm(self, channel):
        return {file.name: file.read_text() for file in (self.pwm_chip / f"pwm{channel}").iterdir()}

    @property
    def changes(self):
        levels, changes = {}, []
        for line in (self.root / "lines/writes").read_text().split("\n")[:-1]:
            time_s, pin, level = line.split()
            if levels.get(pin, "0") != level:
                changes.append((float(time_s), int(pin), int(level)))
            levels[pin] = level
        return changes

    def level(self, pin):
        return next((level for _, which, level in reversed(self.changes) if which == pin), 0)

    def owner(self, pin):
        return int((self.root / f"lines/{pin}.claim").read_text())


@pytest.fixture
def pi(tmp_path, monkeypatch):
    """A computer that is not a Pi, until `build` is called."""
    monkeypatch.setenv("LAUNCHER_SYSTEM_ROOT", str(tmp_path / "pi"))
    monkeypatch.setenv("PYTHONPATH", str(Path(__file__).with_name("stand_ins")))
    return FolderPi(tmp_path / "pi")


@pytest.fixture
def pigpiod(pi):
    with closing(Pigpiod()) as stand_in:
        stand_in.drive(LID, 0)
        yield stand_in


@pytest.fixture
def no_pigpiod():
    """A line of config that points at a port which this test holds, and where nothing listens."""
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        yield f"machine.pigpio_port = {held.getsockname()[1]}\n"


def only(backend):
    """Run a test with one backend only, where its `outside` fixture would try both."""
    return pytest.mark.parametrize("outside", [backend], indirect=True)
