"""The daemon's two listening sockets, and the page's address."""

import logging
import socket
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from launcher.config.value_types import split_address
from launcher.errors import LauncherError
from launcher.limits import DEFAULT_PORT
from launcher.paths import Home
from launcher.platforms import system

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class OwnerSocket:
    """The socket for this computer's own clients. With no `key`, file permissions guard it."""

    listener: socket.socket
    key: str | None


@contextmanager
def owner_socket(home: Home) -> Iterator[OwnerSocket]:
    """Listen on the owner's socket. The caller must hold the home's lock."""
    with home.listen() as (listener, key):
        yield OwnerSocket(listener, key)


def page_socket(listen: str, *, mock: bool) -> socket.socket:
    """Listen at `listen`. If that is empty, use the default port, or any if it is taken."""
    if listen:
        return tcp_socket(*split_address(listen))
    host = "127.0.0.1" if mock else "0.0.0.0"
    try:
        return tcp_socket(host, DEFAULT_PORT)
    except LauncherError:
        log.warning("Port %d is taken, so the page is on another", DEFAULT_PORT)
        return tcp_socket(host, 0)


def tcp_socket(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        return socket.create_server((host, port), family=family)
    except (OSError, TypeError) as error:  # A name that cannot be encoded raises TypeError.
        cause = (getattr(error, "strerror", None) or "no such address").partition(" (")[0]
        raise LauncherError(
            f"Cannot serve the page at {host}:{port} ({cause}): choose another with --listen",
            "config",
        ) from None


def page_address(host: str, port: int) -> str:
    """The page's URL. Do not keep it, because Wi-Fi may connect after the daemon starts."""
    if host in ("0.0.0.0", "::"):
        local_name = f"{socket.gethostname().removesuffix('.local')}.local"
        host = next(system.local_addresses(), local_name)
    return f"http://[{host}]:{port}/" if ":" in host else f"http://{host}:{port}/"
