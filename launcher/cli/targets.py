"""Where a command goes: to the daemon, to a private simulator, or straight to the pins."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Protocol

from launcher.cli.options import Options
from launcher.views.shapes import ResultJson


class Target(Protocol):
    """Something that runs commands."""

    def send(self, line: str, seq: int | None = None) -> ResultJson:
        """Run one command line, and return its result object."""


@contextmanager
def open_target(options: Options, *, may_drive_pins: bool = False) -> Iterator[Target]:
    if options.config is not None:
        options.settings()  # Report a bad file, even though a daemon uses its own.
    daemon = options.daemon()
    if not options.private and (not may_drive_pins or daemon.handles_commands()):
        yield daemon
        return
    # This imports the whole application, which a command for a daemon must not wait for.
    from launcher.cli.local import direct_target, private_target

    with (private_target if options.mock_pins else direct_target)(options) as target:
        yield target
