"""A host that says exactly what a test tells it to, straight into the chip's UART."""

from dataclasses import replace

from firmware.sim.board import BYTES_PER_STEP
from firmware.sim.chip import CYCLES_PER_MS, PINS, Chip
from launcher.machine.backends import serial_protocol
from launcher.machine.backends.serial_protocol import BoardStatus, FrameParser, Orders, frame
from tests.support.table import settings_from

SESSION = 0x1234_5678
BEAT_MS = 40


class Wire:
    """A scripted host. `motor` replaces settings without the checks that a config file gets."""

    def __init__(self, config="", *, lid_closed=True, set_up=True, **motor):
        settings = settings_from(config)
        self.settings = replace(settings, motor=replace(settings.motor, **motor))
        self.chip, self._parser = Chip(), FrameParser()
        self.orders = Orders(SESSION)
        self.heard = []
        self.spoke_at_cycle = 0
        self.set_lid(is_open=not lid_closed)
        self.keep_quiet(50)
        if set_up:
            self.set_up()

    @property
    def status(self):
        return next(said for said in reversed(self.heard) if isinstance(said, BoardStatus))

    def set_lid(self, *, is_open):
        self.chip.ground(PINS["lid"], not is_open)

    def set_up(self, session=SESSION):
        self.send(frame(serial_protocol.pack_setup(session, self.settings)))
        self.keep_quiet(5)

    def send(self, data):
        for start in range(0, len(data), BYTES_PER_STEP):
            self.chip.receive(data[start : start + BYTES_PER_STEP])
            self.spoke_at_cycle = self.chip.cycle
            self.keep_quiet(1)

    def order(self, **changes):
        """Return the frame that was sent."""
        sequence = (self.orders.sequence + 1) % serial_protocol.SEQUENCES
        self.orders = replace(self.orders, **{"sequence": sequence} | changes)
        self.send(sent := frame(serial_protocol.pack_orders(self.orders)))
        return sent

    def throw(self, cards):
        sent = self.order(throw_number=(self.orders.throw_number + 1) % 256, cards=cards)
        self.keep_quiet(5)
        return sent

    def keep_quiet(self, ms):
        self.chip.run(ms * CYCLES_PER_MS)
        self.heard += map(serial_protocol.unpack, self._parser.feed(self.chip.take_sent()))

    def keep_talking(self, ms):
        until_cycle = self.chip.cycle + ms * CYCLES_PER_MS
        while self.chip.cycle < until_cycle:
            self.order()
            self.keep_quiet(BEAT_MS - 2)

    def close(self):
        self.chip.close()
