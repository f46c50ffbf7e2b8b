"""Formatting states for the web server, whose loop must never run a game package's code.

That code may be slow or never return, and the loop must always be free to take `stop`.
"""

import threading
from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import replace
from queue import SimpleQueue
from typing import Any, TypeVar

from launcher.table.requests import Snapshot
from launcher.threads import result_of
from launcher.views.state import NO_GAME, View
from rules.games import runs_package_code
from rules.wording import Translator

T = TypeVar("T")
_GAME_FIELDS = (*NO_GAME, "seq", "marks", "title", "prompt", "questions")


class StateFormatter:
    """Turns snapshots into JSON. A package's game is formatted in a worker thread."""

    def __init__(self, view: View) -> None:
        self._view = view
        self.latest: Snapshot | None = None
        self._latest_json: dict[str, Any] = {}
        self._jobs: SimpleQueue[tuple[Callable[[], Any], Future[Any]]] = SimpleQueue()
        # An executor would not do, because its threads keep the process alive.
        self._worker = threading.Thread(target=self._work, name="packages", daemon=True)

    async def state(self, now: Snapshot, translator: Translator) -> dict[str, Any]:
        def format_state() -> dict[str, Any]:
            return dict(self._view.state(now, translator))

        self.latest = now
        state = await self.in_worker(format_state) if _is_package_game(now) else format_state()
        self._latest_json = state
        return state

    def state_without_waiting(self, now: Snapshot, translator: Translator) -> dict[str, Any]:
        """Run no package's code. A package's game is shown as it was last formatted."""
        if not _is_package_game(now):
            return dict(self._view.state(now, translator))
        game = {key: value for key, value in self._latest_json.items() if key in _GAME_FIELDS}
        return {**self._view.state(replace(now, game=None), translator), **game}

    async def in_worker(self, job: Callable[[], T]) -> T:
        """Run a job that may call a package's code. Jobs run one at a time."""
        if self._worker.ident is None:
            self._worker.start()
        future: Future[T] = Future()
        self._jobs.put((job, future))
        return await result_of(future)

    def _work(self) -> None:
        while True:
            run_into_future(*self._jobs.get())


def run_into_future(job: Callable[[], T], future: Future[T]) -> None:
    """Run the job now, and give the future its result or its error."""
    try:
        future.set_result(job())
    except Exception as error:  # noqa: BLE001
        future.set_exception(error)


def _is_package_game(now: Snapshot) -> bool:
    return bool(now.game and runs_package_code(now.game))
