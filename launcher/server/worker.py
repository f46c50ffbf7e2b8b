"""A thread for work that runs a game package's code, which may be slow or never end."""

import threading
from collections.abc import Callable
from concurrent.futures import Future
from queue import SimpleQueue
from typing import Any, TypeVar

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
