"""Starting a process quickly."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def exempt_from_gc() -> Iterator[None]:
    """For imports and set-up, which make next to no garbage: the collector never looks at them.

    Looking would slow the start and the exit, and a full collection would stall a press.
    """
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        if was_enabled:
            gc.enable()
