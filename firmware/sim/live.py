"""A board on a thread of its own, for a host in another process."""

import asyncio
import threading
import time
from collections.abc import Coroutine
from pathlib import Path
from typing import Any, TypeVar

from firmware.sim.board import Board
from firmware.sim.chip import CYCLES_PER_MS
from firmware.sim.loop import LockstepLoop
from launcher.config.settings import Settings

T = TypeVar("T")
PACE_S = 0.004
HOST_LATE_MS = 100  # This is more than the host's heartbeat, and less than the firmware allows.


class LiveBoard:
    """A board whose clock runs no faster than real time, and slower on a busy computer.

    While `waits_for_host` is set, the clock also stops for a host that is late, so that a busy
    computer is not mistaken for a dead one. Change `board` only through `run`.
    """

    def __init__(self, settings: Settings, port: Path, *, waits_for_host: bool) -> None:
        self._loop = LockstepLoop()
        self.board = Board(self._loop, settings, port)
        self.waits_for_host = waits_for_host
        self._due_s = time.monotonic()
        self._loop.call_soon(self._keep_pace)
        self._thread = threading.Thread(target=self._loop.run_forever, name="board", daemon=True)
        self._thread.start()

    def run(self, work: Coroutine[Any, Any, T]) -> T:
        """Run a coroutine on the board's thread and clock, and wait for its result."""
        return asyncio.run_coroutine_threadsafe(work, self._loop).result()

    def close(self) -> None:
        self.waits_for_host = False
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()
        self.board.close()
        self._loop.close()

    def _keep_pace(self) -> None:
        self._loop.call_later(PACE_S, self._keep_pace)
        while (
            self.waits_for_host and self._host_is_late() and not self.board.cable.await_host(PACE_S)
        ):
            pass
        now_s = time.monotonic()
        self._due_s = max(self._due_s + PACE_S, now_s)  # Lost time is not made up.
        time.sleep(self._due_s - now_s)

    def _host_is_late(self) -> bool:
        heard = self.board.heard_at_cycle
        if heard is None or not self.board.cable.host_has_it_open:
            return False
        return self.board.chip.cycle - heard > HOST_LATE_MS * CYCLES_PER_MS
