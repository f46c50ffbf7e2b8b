"""Linux and macOS."""

import sys

assert sys.platform != "win32"

import fcntl
import os
import socket
import stat
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING, Any

from launcher.errors import LauncherError, NoDaemonError

if TYPE_CHECKING:
    from asyncio import AbstractEventLoop
    from pathlib import Path

    from launcher.paths import Home

if sys.platform == "darwin":
    _SIOCGIFADDR, _TCP_KEEPIDLE = 0xC0206921, socket.TCP_KEEPALIVE
else:
    _SIOCGIFADDR, _TCP_KEEPIDLE = 0x8915, socket.TCP_KEEPIDLE

_NICENESS = 10  # far behind play, yet not starved by a camera

TERMINATION_SIGNALS = ("SIGTERM", "SIGHUP")
"""The names of those that ask a process to end, besides Ctrl-C's."""

DETACH_FROM_CTRL_C: dict[str, Any] = {"start_new_session": True}
"""For `Popen`: a child that the terminal's Ctrl-C does not reach."""


def user_folders() -> tuple[str, str]:
    """Where this user's programs keep their state, and their settings."""
    return (
        os.environ.get("XDG_STATE_HOME") or os.path.expanduser("~/.local/state"),
        os.environ.get("XDG_CONFIG_HOME") or os.path.expanduser("~/.config"),
    )


def fallback_socket(home_name: str) -> str:
    """A place of this user's own for a home's socket."""
    folder = os.environ.get("XDG_RUNTIME_DIR") or "/tmp"
    return f"{folder}/launcher-{os.getuid()}-{home_name}/socket"


def is_service_listening(path: str) -> bool:
    with socket.socket(socket.AF_UNIX) as probe:
        probe.setblocking(False)
        try:
            probe.connect(path)
        except OSError as error:
            return isinstance(error, PermissionError | BlockingIOError)
        return True


@contextmanager
def listen_for_owner(home: "Home") -> Iterator[tuple[socket.socket, str | None]]:
    """A socket that other users cannot use, and the key that must be shown on it, if any.

    Call it with the home's lock held: any socket that is there is then a stale one.
    """
    with socket.socket(socket.AF_UNIX) as listener:
        path = _bind_first(listener, home)
        try:
            os.chmod(path, 0o660)
            listener.listen()
            yield listener, None
        finally:
            with suppress(OSError):
                os.unlink(path)
                if path == home.fallback_socket:
                    os.rmdir(os.path.dirname(path))


def _bind_first(listener: socket.socket, home: "Home") -> str:
    cause = ""
    for path in home.sockets:
        folder = os.path.dirname(path)
        try:
            with suppress(FileExistsError):
                os.mkdir(folder, 0o700)
            if path == home.fallback_socket and os.lstat(folder).st_uid != os.getuid():
                raise PermissionError(0, "it belongs to another user")
            with suppress(FileNotFoundError):
                os.unlink(path)
            listener.bind(path)
        except OSError as error:
            cause = f"{path}: {error.strerror}"
        else:
            return path
    raise LauncherError(f"Cannot make the daemon's socket at {cause}", "config")


def connect_as_owner(home: "Home", timeout_s: float) -> tuple[socket.socket, str | None] | None:
    """The other end of `listen_for_owner`, or None. Raises `TimeoutError` if it is crowded."""
    for path in home.sockets:
        connection = socket.socket(socket.AF_UNIX)
        try:
            if path != home.fallback_socket or os.stat(path).st_uid == os.getuid():
                _connect_within(connection, path, timeout_s)
                return connection, None
        except BlockingIOError:
            connection.close()
            raise TimeoutError from None
        except PermissionError:
            connection.close()
            raise NoDaemonError(
                f"You may not use {path}: join its group with "
                "`sudo adduser $USER launcher`, then log in again"
            ) from None
        except OSError:
            pass
        connection.close()
    return None


def _connect_within(connection: socket.socket, path: str, timeout_s: float) -> None:
    """A full backlog holds a plain connect() for ever, and fails a timed one at once."""
    connection.settimeout(timeout_s)
    deadline_s = time.monotonic() + timeout_s
    while True:
        try:
            return connection.connect(path)
        except BlockingIOError:
            if time.monotonic() > deadline_s:
                raise
            time.sleep(0.001)


def keep_alive(connection: socket.socket, idle_s: int) -> None:
    """Have a TCP connection fail if its other end vanishes, as when Wi-Fi drops."""
    connection.setsockopt(socket.SOL_SOCKET, socket.SO_KEEPALIVE, 1)
    connection.setsockopt(socket.IPPROTO_TCP, _TCP_KEEPIDLE, idle_s)
    connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_KEEPINTVL, 1)


def local_addresses() -> Iterator[str]:
    """This computer's IPv4 addresses, with the likeliest for a phone to reach first."""
    names = sorted((name for _, name in socket.if_nameindex()), key=lambda n: n[0] not in "we")
    with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as asker:
        for name in names:
            with suppress(OSError):
                reply = fcntl.ioctl(asker, _SIOCGIFADDR, name.encode().ljust(256, b"\0"))
                if not (address := socket.inet_ntoa(reply[20:24])).startswith("127."):
                    yield address


def max_open_files() -> int:
    import resource

    return resource.getrlimit(resource.RLIMIT_NOFILE)[0]


@contextmanager
def lock_folder(folder: "Path", *, wait: bool = False) -> Iterator[None]:
    """Raises `BlockingIOError` if it is taken. It goes with its process, so is never stale."""
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX | (0 if wait else fcntl.LOCK_NB))
        yield
    finally:
        os.close(descriptor)


def sync(path: "Path") -> None:
    """Take a file, or the names in a folder, to the disk."""
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


def replace(draft: "Path", target: "Path") -> None:
    """Rename over a file that another program may be reading."""
    draft.replace(target)


def copy_owner(source: "Path", target: "Path") -> None:
    status = source.stat()
    os.chown(target, status.st_uid, status.st_gid)


def is_world_readable(path: "Path") -> bool:
    return bool(path.stat().st_mode & stat.S_IROTH)


def on_termination_signal(loop: "AbstractEventLoop", callback: Callable[[], object]) -> None:
    """Have the loop call back on Ctrl-C, and on `TERMINATION_SIGNALS`."""
    import signal

    for name in ("SIGINT", *TERMINATION_SIGNALS):
        loop.add_signal_handler(signal.Signals[name], callback)


def lower_priority(pid: int) -> None:
    """Let the game go before this child, where the computer may be a small one."""
    with suppress(OSError):
        os.setpriority(os.PRIO_PROCESS, pid, _NICENESS)


def use_precise_timers() -> None:
    """Let a wait of a millisecond take about that long, as it does here anyway."""
