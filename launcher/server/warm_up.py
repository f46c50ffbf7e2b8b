"""The imports that a start leaves out, made soon after it, so that no press or `stop` waits."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module

# These are imported where they are needed, which is on a loop that a `stop` goes through.
MODULES = (
    "launcher.buttons.menu",
    "launcher.journal.history",
    "launcher.journal.history",
    "launcher.server.lines",
    "launcher.server.page_files",
)


@contextmanager
def warming_up(after_s: float) -> Iterator[None]:
    timer = threading.Timer(after_s, _warm_up)
    timer.daemon = True  # a disk that has stalled must not keep the daemon from ending
    timer.start()
    try:
        yield
    finally:
        timer.cancel()


def _warm_up() -> None:
    for name in MODULES:
        import_module(name)
