"""Ending on a signal the way Ctrl-C does."""

import signal
import sys
from collections.abc import Callable, Coroutine
from contextlib import suppress

from launcher.platforms import system


def unwind_on_signals() -> None:
    """A signal that asks this process to end then runs every `finally` and `with` on the way."""
    for name in system.TERMINATION_SIGNALS:
        signal.signal(signal.Signals[name], lambda number, frame: sys.exit(128 + number))


def run_until_a_signal(work: Callable[[], Coroutine[None, None, None]]) -> None:
    """Ctrl-C, or a signal that asks this process to end, cancels `work`. That is no error."""
    import asyncio

    async def main() -> None:
        task = asyncio.create_task(work())
        system.on_termination_signal(asyncio.get_running_loop(), task.cancel)
        with suppress(asyncio.CancelledError):
            await task

    asyncio.run(main())
