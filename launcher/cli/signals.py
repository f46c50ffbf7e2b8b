"""Ending cleanly on a termination signal, as on Ctrl-C."""

import asyncio
import signal
import sys
from collections.abc import Callable, Coroutine
from contextlib import suppress

from launcher.platforms import system


def unwind_on_signals() -> None:
    """Turn termination signals into `SystemExit`, so that `finally` and `with` blocks run."""
    for name in system.TERMINATION_SIGNALS:
        signal.signal(signal.Signals[name], lambda number, frame: sys.exit(128 + number))


def run_until_a_signal(work: Callable[[], Coroutine[None, None, None]]) -> None:
    """Run `work` until it ends, or until Ctrl-C or a termination signal cancels it."""

    async def main() -> None:
        task = asyncio.create_task(work())
        system.on_termination_signal(asyncio.get_running_loop(), task.cancel)
        with suppress(asyncio.CancelledError):
            await task

    asyncio.run(main())
