"""The real host and the real firmware in one process, taking turns on virtual time."""

import asyncio
from unittest.mock import Mock

from firmware.sim.board import Board
from firmware.sim.loop import LockstepLoop
from launcher.clock import cancel_tasks
from launcher.machine.backends.serial_rig import SerialRig
from tests.support.table import settings_from


class Bench:
    """A host and a board. `counted` is the cards reported, and `sim.thrown` those that left."""

    def __init__(self, port, config="", *, connect=True):
        self.settings = settings_from(f'machine.serial_port = "{port}"\n{config}')
        self.loop = LockstepLoop()
        self.board = Board(self.loop, self.settings, port)
        self.chip, self.cable, self.sim = self.board.chip, self.board.cable, self.board.sim
        self.rig = None
        self.counted = 0
        self.buttons, self.obstacles = [], []
        if connect:
            self.connect()

    def connect(self, settings=None):
        self.rig = SerialRig(self.loop, settings or self.settings)
        self.rig.listen(
            Mock(
                button_changed=lambda *edge: self.buttons.append(edge),
                obstacle_changed=lambda: self.obstacles.append(self.rig.obstacle),
            )
        )
        self.wait(0.01)

    def begin(self, cards):
        """Start a throw without waiting for it; `finish` gives its fault."""
        self.rig.arm()
        return self.loop.create_task(self.rig.throw(cards, self._count))

    def finish(self, work):
        return self.loop.run_until_complete(asyncio.wait_for(work, 300))

    def throw(self, cards):
        return self.finish(self.begin(cards))

    def wait(self, seconds):
        self.finish(asyncio.sleep(seconds))

    def until(self, condition):
        async def poll():
            while not condition():
                await asyncio.sleep(0.001)

        self.finish(asyncio.wait_for(poll(), 20))

    def close(self):
        cancel_tasks(self.loop)
        if self.rig:
            self.rig.close()
        self.board.close()
        self.loop.close()

    def _count(self):
        self.counted += 1
