"""Event loops on real time and on virtual time. The loop's time is the program's only clock."""

import asyncio
import selectors
import time
from collections.abc import Callable
from contextlib import suppress

from launcher.platforms import system


class _RealTimeLoop(asyncio.SelectorEventLoop):
    """A loop with a precise clock. On Windows, asyncio's own ticks only 64 times a second."""

    time = staticmethod(time.perf_counter)

    def __init__(self) -> None:
        # epoll rounds every wait up to a millisecond; select keeps microseconds.
        super().__init__(selectors.SelectSelector())
        self._clock_resolution = time.get_clock_info("perf_counter").resolution


def real_time_loop() -> asyncio.AbstractEventLoop:
    system.use_precise_timers()
    return _RealTimeLoop()


class _SkippingSelector(selectors.SelectSelector):
    """A selector that moves the clock to the next timer instead of waiting for it.

    Unlike epoll, select also waits for bytes that are on their way through a pty.
    """

    now_s = 0.0
    may_skip: Callable[[], object] | None = None

    def select(self, timeout: float | None = None) -> list[tuple[selectors.SelectorKey, int]]:
        if self.may_skip and not self.may_skip():
            began_s = time.perf_counter()
            ready = super().select(timeout)
            waited_s = time.perf_counter() - began_s
            self.now_s += waited_s if timeout is None else min(waited_s, timeout)
            return ready
        ready = super().select(None if timeout is None else 0)
        if timeout and not ready:
            self.now_s += timeout
        return ready


class VirtualTimeLoop(asyncio.SelectorEventLoop):
    """A loop that never waits for a timer, for tests and the simulator."""

    def __init__(self) -> None:
        self._skipping_selector = _SkippingSelector()
        super().__init__(self._skipping_selector)
        # The default resolution of a nanosecond is lost to rounding once the time is large.
        self._clock_resolution = 1e-6

    def time(self) -> float:
        return self._skipping_selector.now_s

    def skip_only_while(self, condition: Callable[[], object]) -> None:
        """Skip waits only while `condition` is true, and otherwise follow real time."""
        self._skipping_selector.may_skip = condition


async def wait_for(event: asyncio.Event, deadline_s: float) -> bool:
    """Wait until `event` is set or the loop's time is `deadline_s`, and say if it was set."""
    with suppress(TimeoutError):
        async with asyncio.timeout_at(deadline_s):
            await event.wait()
    return event.is_set()


def cancel_tasks(loop: asyncio.AbstractEventLoop) -> None:
    tasks = asyncio.all_tasks(loop)
    for task in tasks:
        task.cancel()
    if tasks:
        loop.run_until_complete(asyncio.wait(tasks))
