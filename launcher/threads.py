"""Waiting on a loop for what another thread is doing."""

import asyncio
from concurrent.futures import Future
from contextlib import suppress
from typing import TypeVar

T = TypeVar("T")


async def result_of(work: Future[T]) -> T:
    """Unlike with `asyncio.wrap_future`, the work goes on if whoever waits is cancelled."""
    if not work.done():
        loop, done = asyncio.get_running_loop(), asyncio.Event()

        def tell(work: object) -> None:
            with suppress(RuntimeError):  # the loop has closed
                loop.call_soon_threadsafe(done.set)

        work.add_done_callback(tell)
        await done.wait()
    return work.result()
