"""Opening the daemon's two sockets, and naming the page's."""

import socket
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

from launcher.errors import LauncherError
from launcher.paths import Home
from launcher.platforms import system

DEFAULT_PORT = 8080


class OwnerSocket(NamedTuple):
    """The way in for this computer's own clients. With no `key`, file permissions guard it."""

    listener: socket.socket
    key: str | None


@contextmanager
def owner_socket(home: Home) -> Iterator[OwnerSocket]:
    """Call it with the home's lock held."""
    with system.listen_for_owner(home) as (listener, key):
        yield OwnerSocket(listener, key)


def tcp_socket(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        return socket.create_server((host, port), family=family)
    except (OSError, TypeError) as error:  # TypeError: a name that cannot be encoded
        cause = (getattr(error, "strerror", None) or "no such address").partition(" (")[0]
        raise LauncherError(
            f"Cannot serve the page at {host}:{port} ({cause}): choose another with --listen",
            "config",
        ) from None


def page_address(host: str, port: int) -> str:
    """Worked out each time it is asked for: Wi-Fi may come up after the daemon does."""
    if host in ("0.0.0.0", "::"):
        host = next(
            system.local_addresses(), f"{socket.gethostname().removesuffix('.local')}.local"
        )
    return f"http://[{host}]:{port}/" if ":" in host else f"http://{host}:{port}/"
