"""Passing work and results between an event loop and other threads."""

import asyncio
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from typing import TypeVar

T = TypeVar("T")


def call_unless_closed(loop: asyncio.AbstractEventLoop, work: Callable[[], object]) -> None:
    """Call `work` on the loop from another thread. If the loop has closed, do nothing."""
    with suppress(RuntimeError):
        loop.call_soon_threadsafe(work)


async def result_of(work: Future[T]) -> T:
    """Await another thread's result. Unlike `asyncio.wrap_future`, this never cancels the work."""
    if not work.done():
        loop, done = asyncio.get_running_loop(), asyncio.Event()
        work.add_done_callback(lambda _: call_unless_closed(loop, done.set))
        await done.wait()
    return work.result()
