"""Virtual time for a loop that reads a pty."""

import asyncio
from collections.abc import Callable
from concurrent.futures import Executor, ThreadPoolExecutor
from typing import TypeVar, TypeVarTuple

from launcher.clock import VirtualTimeLoop

T = TypeVar("T")
Arguments = TypeVarTuple("Arguments")


class LockstepLoop(VirtualTimeLoop):
    """A loop on which a board and a host take turns, so the computer's load changes nothing."""

    def run_in_executor(
        self, executor: Executor | None, func: Callable[[*Arguments], T], *args: *Arguments
    ) -> asyncio.Future[T]:
        """Time stands still until the thread has finished."""
        with ThreadPoolExecutor(1) as thread:
            return asyncio.wrap_future(thread.submit(func, *args), loop=self)
