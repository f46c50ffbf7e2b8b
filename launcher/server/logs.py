"""Writing the log in a thread of its own: it may be a file on a slow disk, or a full pipe."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from logging.handlers import QueueHandler, QueueListener
from queue import SimpleQueue


@contextmanager
def logging_in_background() -> Iterator[None]:
    root = logging.getLogger()
    records: SimpleQueue[logging.LogRecord] = SimpleQueue()
    handlers, root.handlers = root.handlers, [QueueHandler(records)]
    writer = QueueListener(records, *handlers, respect_handler_level=True)
    writer.start()
    try:
        yield
    finally:
        root.handlers = handlers
        writer.stop()
