"""What a start leaves undone, done soon after it, so that no press or `stop` waits for it."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module

from rules.value import compile_all

AFTER_S = 1
# Routes import these as they need them, on the loop that a `stop` comes through.
MODULES = (
    "launcher.journal.history",
    "launcher.journal.standings",
    "launcher.server.lines",
    "launcher.server.page_html",
)


@contextmanager
def warming_up() -> Iterator[None]:
    timer = threading.Timer(AFTER_S, _warm_up)
    timer.daemon = True  # a disk that has stalled must not keep the daemon from ending
    timer.start()
    try:
        yield
    finally:
        timer.cancel()


def _warm_up() -> None:
    compile_all()
    for name in MODULES:
        import_module(name)
