"""Mock pins that the simulator can watch and drive, on the loop's time."""

import asyncio
from collections.abc import Callable
from typing import Any

from gpiozero.pins.mock import MockFactory, MockPWMPin
from gpiozero.pins.pi import PiPin

HISTORY_CHANGES = 1000  # gpiozero would keep every change, so memory would grow all evening.


class WiredPin(MockPWMPin):  # type: ignore[misc]
    """A mock pin that is wired to a simulated part. `watcher` is called after each change."""

    watcher: Callable[[], object] | None = None
    _driven = False

    def drive(self, high: bool) -> None:
        self._driven = True
        (self.drive_high if high else self.drive_low)()

    def _set_pull(self, value: str) -> None:
        if self._driven:  # A pull resistor cannot override a closed switch.
            self._pull = value
        else:
            super()._set_pull(value)

    def _change_state(self, value: float) -> bool:
        changed: bool = super()._change_state(value)
        if len(self.states) > 2 * HISTORY_CHANGES:
            del self.states[:-HISTORY_CHANGES]
        if changed and self.watcher:
            self.watcher()
        return changed

    def _call_when_changed(self) -> None:
        PiPin._call_when_changed(self, self.factory.ticks(), self._state)


class WiredFactory(MockFactory):  # type: ignore[misc]
    """A factory of `WiredPin`s, whose timestamps come from the loop's clock."""

    def __init__(self, loop: asyncio.AbstractEventLoop) -> None:
        super().__init__(pin_class=WiredPin)
        self._loop = loop

    def ticks(self) -> Any:
        return self._loop.time()
