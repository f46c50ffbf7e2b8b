"""Debouncing an input pin."""

import asyncio
from collections.abc import Callable
from typing import Any

from gpiozero import Factory, InputDevice


class DebouncedInput:
    """An input pin whose level counts only once it has been steady for a while.

    It filters on the pin library's own timestamps, so a busy loop loses no short pulse. gpiozero's
    `bounce_time` is not used, because it can miss a card and lose the last edge.
    """

    def __init__(
        self,
        loop: asyncio.AbstractEventLoop,
        factory: Factory,
        pin: int,
        *,
        steady_ms: Callable[[bool], int],
        on_change: Callable[[bool], None],
        active_high: bool = False,
        on_raw_edge: Callable[[], None] | None = None,
    ) -> None:
        """`steady_ms(active)` says how long the pin must stay at that level for it to count.

        `on_change` is called on the loop. `on_raw_edge` is called in the pin library's thread as
        soon as the pin becomes active, before any debouncing.
        """
        self._loop, self._factory = loop, factory
        self._steady_ms, self._active_high = steady_ms, active_high
        self._on_change, self._on_raw_edge = on_change, on_raw_edge
        self._timer: asyncio.TimerHandle | None = None
        self._edge_ticks: Any = None
        self._device = InputDevice(pin, pull_up=True, pin_factory=factory)
        self._device.pin.edges = "both"
        self._device.pin.when_changed = self._on_edge
        self.active = self._latest = self.active_now

    @property
    def active_now(self) -> bool:
        """Whether the pin is active at this instant, without debouncing."""
        return bool(self._device.pin.state) == self._active_high

    def close(self) -> None:
        if self._timer:
            self._timer.cancel()
        self._device.close()

    @property
    def _steady_s(self) -> float:
        return self._steady_ms(self._latest) / 1000

    def _on_edge(self, ticks: Any, level: int) -> None:
        active = bool(level) == self._active_high
        if active and self._on_raw_edge:
            self._on_raw_edge()
        self._loop.call_soon_threadsafe(self._record_edge, active, ticks, self._loop.time())

    def _record_edge(self, active: bool, ticks: Any, seen_s: float) -> None:
        if self._device.closed:
            return
        if self._timer:
            self._timer.cancel()
            if self._factory.ticks_diff(ticks, self._edge_ticks) >= self._steady_s:
                self._accept()
        self._latest, self._edge_ticks = active, ticks
        self._timer = self._loop.call_at(seen_s + self._steady_s, self._on_steady)

    def _on_steady(self) -> None:
        # If the pin has changed again, that edge is still on its way here and will decide.
        if self.active_now == self._latest:
            self._timer = None
            self._accept()

    def _accept(self) -> None:
        if self._latest != self.active:
            self.active = self._latest
            self._on_change(self.active)
