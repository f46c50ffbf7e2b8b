"""The daemon, the machine and their clients. For a program of your own, start with `connect`.

The names in `__all__` are public, as are the command line and the HTTP API.
"""

TYPE_CHECKING = False  # Importing this from `typing` would slow the guard process's start.

if TYPE_CHECKING:
    from launcher.client.client import Client, Event, RefusedError, Result, State, Step, connect
    from launcher.errors import LauncherError, NoAnswerError, NoDaemonError
else:

    def __getattr__(name):
        """Import a public name on first use, so that the shell starts quickly."""
        if name not in __all__:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        from launcher import errors
        from launcher.client import client

        return getattr(client, name, None) or getattr(errors, name)

    def __dir__():
        return sorted({*globals(), *__all__})


__all__ = [
    "Client",
    "Event",
    "LauncherError",
    "NoAnswerError",
    "NoDaemonError",
    "RefusedError",
    "Result",
    "State",
    "Step",
    "connect",
]
