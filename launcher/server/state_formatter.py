"""A thread for work that runs a game package's code, which may be slow or never end."""

import json
import threading
from collections.abc import Callable
from concurrent.futures import Future
from copy import copy
from dataclasses import replace
from functools import partial
from queue import SimpleQueue
from typing import Any, TypeVar

from launcher.table.requests import CommandResult, Snapshot
from launcher.threads import result_of
from launcher.views.state import NO_GAME, View, outcome
from rules.games import GAMES, rulebook_of
from rules.wording import Translator

T = TypeVar("T")


class Worker:
    """Does one job at a time. Unlike an executor's, its thread never keeps the process alive."""

    def __init__(self, name: str) -> None:
        self._jobs: SimpleQueue[tuple[Callable[[], Any], Future[Any]]] = SimpleQueue()
        self._thread = threading.Thread(target=self._run, name=name, daemon=True)

    def submit(self, job: Callable[[], T]) -> Future[T]:
        if self._thread.ident is None:
            self._thread.start()
        future: Future[T] = Future()
        self._jobs.put((job, future))
        return future

    def _run(self) -> None:
        while True:
            settle(*self._jobs.get())


def settle(job: Callable[[], T], future: Future[T]) -> None:
    """Do the job now, and give the future its result or its error."""
    try:
        future.set_result(job())
    except Exception as error:  # noqa: BLE001
        future.set_exception(error)


# JOINED: States and results as the text that is sent.


to_json = json.JSONEncoder(check_circular=False).encode
_ABOUT_THE_GAME = (*NO_GAME, "seq", "marks", "title", "prompt", "questions")


class StateFormatter:
    """The latest state is worded once for each kind of reader: streams, answers and pollers alike.

    It is for the server's loop alone. That loop must always be free for `stop`, so the state of a
    package's game, whose offers and prompt run the package's code, is worded by `worker`.
    """

    def __init__(self, view: View) -> None:
        self._view = view
        self.worker = Worker("packages")
        self.latest: Snapshot | None = None
        self._warnings: object = None
        self._states: dict[Translator, Future[str]] = {}
        self._last_worded: dict[str, object] = {}

    def begin_state(self, now: Snapshot, wording: Translator) -> Future[str]:
        latest, warnings = self.latest, GAMES.warnings
        # Games are compared by identity, since comparing a package's `own` would run its code.
        is_same_game = latest and latest.game is now.game and latest.lineup is now.lineup
        if not (is_same_game and latest == now and warnings == self._warnings):
            self.latest, self._warnings, self._states = now, warnings, {}
        if wording not in self._states:
            word = partial(self._word, now, wording)
            if _is_of_a_package(now):
                self._states[wording] = self.worker.submit(word)
            else:
                self._states[wording] = Future()
                settle(word, self._states[wording])
        return self._states[wording]

    async def state(self, now: Snapshot, wording: Translator) -> str:
        return await result_of(self.begin_state(now, wording))

    async def result(self, result: CommandResult, wording: Translator) -> str:
        return _joined(result, wording, await self.state(result.state, wording))

    def result_at_once(self, result: CommandResult, wording: Translator) -> str:
        """Runs no package's code: a package's game is shown as it was last worded."""
        now, game = result.state, {}
        if _is_of_a_package(now):
            now, last = replace(now, game=None), self._last_worded
            game = {key: last[key] for key in _ABOUT_THE_GAME if key in last}
        state = copy(self._view).state(now, wording)  # The view keeps the offers that it has.
        return _joined(result, wording, to_json({**state, **game}))

    def _word(self, now: Snapshot, wording: Translator) -> str:
        state = self._view.state(now, wording)
        self._last_worded = dict(state)
        return to_json(state)


def _is_of_a_package(now: Snapshot) -> bool:
    return bool(now.game and rulebook_of(now.game).package)


def _joined(result: CommandResult, wording: Translator, state: str) -> str:
    rest = to_json(outcome(result, wording)).removesuffix("}")
    return f'{rest}, "state": {state}}}'
