"""The pins are reopened whenever a guard is lost, and their edges must still be reported."""

import subprocess
import sys

from tests.support.pi import LID

REOPEN_AND_LIFT_THE_LID = f"""
import gc, os, threading
from gpiozero import InputDevice
from launcher.machine.backends.board import find_board
from launcher.paths import system_path
from launcher.machine.backends.lgpio_rig import lgpio_factory

class Lid:
    def __init__(self):
        self.moved, self.factory = threading.Event(), lgpio_factory(find_board(), 0)
        self.device = InputDevice({LID}, pull_up=True, pin_factory=self.factory)
        self.device.pin.when_changed = self.note

    def note(self, ticks, level):
        self.moved.set()

lid = Lid()
lid.device.close()
lid.factory.close()
lid = Lid()
gc.collect()
os.remove(system_path("/lines/{LID}.grounded"))
assert lid.moved.wait(10)
"""


def test_a_reopened_input_is_still_heard(pi):
    pi.build()

    subprocess.run([sys.executable, "-c", REOPEN_AND_LIFT_THE_LID], check=True)
