"""Keeping the garbage collector away from the objects that a process creates at its start."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def exempt_from_gc() -> Iterator[None]:
    """Exempt everything that exists when the block ends from garbage collection.

    Imports and set-up leave almost no garbage. Scanning their objects in a full collection would
    delay the response to a button.
    """
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        if was_enabled:
            gc.enable()
