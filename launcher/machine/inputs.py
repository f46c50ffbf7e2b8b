"""An input that counts only once it has been steady."""

import asyncio
import threading
from collections.abc import Callable
from typing import Any

from gpiozero import Factory, InputDevice


class DebouncedInput:
    """A debounced input pin.

    It filters on the pin library's own timestamps, so a busy loop loses no short pulse.
    gpiozero's `bounce_time` is of no use here: it can swallow a card and lose the last edge.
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
        at_once: Callable[[], None] | None = None,
    ) -> None:
        """`steady_ms` says how long the pin must stay active, or inactive, to count.

        `on_change` runs on the loop; `at_once` in the pin's thread, on a raw active edge.
        """
        self._loop, self._factory = loop, factory
        self._loop_thread = threading.get_ident()
        self._steady_ms, self._active_high = steady_ms, active_high
        self._on_change, self._at_once = on_change, at_once
        self._timer: asyncio.TimerHandle | None = None
        self._edge_ticks: Any = None
        self._device = InputDevice(pin, pull_up=True, pin_factory=factory)
        self._device.pin.edges = "both"
        self._device.pin.when_changed = self._on_edge
        self.active = self._latest = self.active_now

    @property
    def active_now(self) -> bool:
        """The level on the pin, unfiltered."""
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
        if active and self._at_once:
            self._at_once()
        if threading.get_ident() == self._loop_thread:
            self._loop.call_soon(self._note, active, ticks, self._loop.time())
        else:
            self._loop.call_soon_threadsafe(self._note, active, ticks, self._loop.time())

    def _note(self, active: bool, ticks: Any, seen_s: float) -> None:
        if self._device.closed:
            return
        if self._timer:
            self._timer.cancel()
            if self._factory.ticks_diff(ticks, self._edge_ticks) >= self._steady_s:
                self._accept()
        self._latest, self._edge_ticks = active, ticks
        self._timer = self._loop.call_at(seen_s + self._steady_s, self._on_quiet)

    def _on_quiet(self) -> None:
        # If the pin disagrees, its next edge is still on the way and will decide.
        if self.active_now == self._latest:
            self._timer = None
            self._accept()

    def _accept(self) -> None:
        if self._latest != self.active:
            self.active = self._latest
            self._on_change(self.active)
