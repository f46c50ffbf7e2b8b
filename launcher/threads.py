"""Handing work to a loop from another thread, and waiting on a loop for another thread."""

import asyncio
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from typing import TypeVar

T = TypeVar("T")


def call_unless_closed(loop: asyncio.AbstractEventLoop, work: Callable[[], object]) -> None:
    """`call_soon_threadsafe`, for a thread that may outlive the loop."""
    with suppress(RuntimeError):
        loop.call_soon_threadsafe(work)


async def result_of(work: Future[T]) -> T:
    """Unlike with `asyncio.wrap_future`, the work goes on if whoever waits is cancelled."""
    if not work.done():
        loop, done = asyncio.get_running_loop(), asyncio.Event()
        work.add_done_callback(lambda _: call_unless_closed(loop, done.set))
        await done.wait()
    return work.result()
