"""The page's listening socket and its address."""

import logging
import socket
import threading
from collections.abc import Callable

from launcher.config.value_types import split_address
from launcher.errors import LauncherError
from launcher.limits import DEFAULT_PORT
from launcher.platforms import system

RETRY_S = 1.0
_DEFAULT_PORTS = 20
log = logging.getLogger(__name__)


class PageSocket:
    """The page's listening socket. Its address may be taken, or may not exist until Wi-Fi is up.

    If `listen` is empty, the first free port from the default is used, so that the page has the
    same address after each boot.
    """

    def __init__(self, listen: str, *, mock: bool) -> None:
        default_host = "127.0.0.1" if mock else "0.0.0.0"
        self._host, self._port = split_address(listen) if listen else (default_host, DEFAULT_PORT)
        self._ports = range(self._port, self._port + (1 if listen else _DEFAULT_PORTS))
        self._closed = threading.Event()
        self._retrying: threading.Thread | None = None
        self._problem = ""
        self.listener: socket.socket | None = None
        self._try_to_listen()

    def address(self) -> str:
        """The page's URL, or the one that it will have."""
        return page_address(self._host, self._port)

    def working_address(self) -> str:
        """The page's URL. It raises while nothing listens, since another program may be there."""
        if self.listener is None:
            raise LauncherError(self._problem, "config")
        return self.address()

    def when_listening(self, serve: Callable[[socket.socket], object]) -> None:
        """Call `serve` at once, or else from another thread once the address can be used."""
        if self.listener:
            serve(self.listener)
            return
        log.warning("%s. The buttons work meanwhile, and it is tried again.", self._problem)
        self._retrying = threading.Thread(target=self._retry, args=[serve], name="port")
        self._retrying.start()

    def stop_trying(self) -> None:
        self._closed.set()
        if self._retrying:
            self._retrying.join()

    def close(self) -> None:
        self.stop_trying()
        if self.listener:
            self.listener.close()

    def _retry(self, serve: Callable[[socket.socket], object]) -> None:
        while not self._closed.wait(RETRY_S):
            if listener := self._try_to_listen():
                log.info("The table is at %s", self.address())
                serve(listener)
                return

    def _try_to_listen(self) -> socket.socket | None:
        for port in self._ports:
            try:
                listener = tcp_socket(self._host, port)
            except LauncherError as error:
                self._problem = str(error)
                continue
            if port != self._ports[0]:
                log.warning("Port %d is taken, so the page is on %d", self._ports[0], port)
            self._host, self._port = listener.getsockname()[:2]
            self.listener = listener
            break
        return self.listener


def tcp_socket(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        return socket.create_server((host, port), family=family)
    except (OSError, TypeError) as error:  # A name that cannot be encoded raises TypeError.
        cause = (getattr(error, "strerror", None) or "no such address").partition(" (")[0]
        raise LauncherError(
            f"Cannot serve the page at {host}:{port} ({cause}): "
            "choose another address with page.listen or --listen",
            "config",
        ) from None


def page_address(host: str, port: int) -> str:
    """The page's URL. Do not keep it, because Wi-Fi may connect after the daemon starts."""
    if host in ("0.0.0.0", "::"):
        local_name = f"{socket.gethostname().removesuffix('.local')}.local"
        host = next(system.local_addresses(), local_name)
    return f"http://[{host}]:{port}/" if ":" in host else f"http://{host}:{port}/"
