"""The platform functions for Linux and macOS."""

import sys

assert sys.platform != "win32"

import fcntl
import os
import resource
import signal
import socket
import stat
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

from launcher.errors import LauncherError, NoDaemonError

if TYPE_CHECKING:  # Importing asyncio would slow every command in the shell.
    from asyncio import AbstractEventLoop

if sys.platform == "darwin":
    _TCP_KEEPIDLE = socket.TCP_KEEPALIVE
else:
    _TCP_KEEPIDLE = socket.TCP_KEEPIDLE

_NICENESS = 10  # This is well below the daemon's priority, but the camera cannot starve it.

TERMINATION_SIGNALS = ("SIGTERM", "SIGHUP")
"""The names of the signals that ask a process to end, besides Ctrl-C's."""

DETACH_FROM_CTRL_C: dict[str, Any] = {"start_new_session": True}
"""Arguments for `Popen` that keep the terminal's Ctrl-C from reaching the child."""


def user_folders() -> tuple[str, str]:
    """Where this user's programs keep their state, and their settings."""
    return (
        os.environ.get("XDG_STATE_HOME") or os.path.expanduser("~/.local/state"),
        os.environ.get("XDG_CONFIG_HOME") or os.path.expanduser("~/.config"),
    )


def fallback_socket(home_name: str) -> str:
    """A socket path that belongs to this user, for a home whose folder cannot hold one."""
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
def listen_for_owner(paths: list[str]) -> Iterator[tuple[socket.socket, str | None]]:
    """Listen on a socket that other users cannot use. Yield it, and any key that clients need.

    The first of `paths` that works is used. The last is always the `fallback_socket`, which may be
    in a shared folder, so its owner is checked.
    The caller must hold the home's lock, because an existing socket is removed as stale.
    """
    with socket.socket(socket.AF_UNIX) as listener:
        path = _bind_first(listener, paths)
        try:
            os.chmod(path, 0o660)
            listener.listen()
            yield listener, None
        finally:
            with suppress(OSError):
                os.unlink(path)
                if path == paths[-1]:
                    os.rmdir(os.path.dirname(path))


def _bind_first(listener: socket.socket, paths: list[str]) -> str:
    cause = ""
    for path in paths:
        folder = os.path.dirname(path)
        try:
            with suppress(FileExistsError):
                os.mkdir(folder, 0o700)
            if path == paths[-1] and os.lstat(folder).st_uid != os.getuid():
                raise PermissionError(0, "it belongs to another user")
            with suppress(FileNotFoundError):
                os.unlink(path)
            listener.bind(path)
        except OSError as error:
            cause = f"{path}: {error.strerror}"
        else:
            return path
    raise LauncherError(f"Cannot make the daemon's socket at {cause}", "config")


def connect_as_owner(paths: list[str], timeout_s: float) -> tuple[socket.socket, str | None] | None:
    """Connect to `listen_for_owner`, and return the connection and the key.

    Return None if nothing listens, and raise `TimeoutError` if the daemon's backlog stays full.
    """
    for path in paths:
        connection = socket.socket(socket.AF_UNIX)
        try:
            if path != paths[-1] or os.stat(path).st_uid == os.getuid():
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
    """Retry while the backlog is full, which makes a connect() with a timeout fail at once."""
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
    import ifaddr  # The installer imports this module before any library is installed.

    # The names of Wi-Fi and Ethernet adapters begin with w and e.
    for adapter in sorted(ifaddr.get_adapters(), key=lambda adapter: adapter.name[0] not in "we"):
        for address in adapter.ips:
            if isinstance(address.ip, str) and not address.ip.startswith("127."):
                yield address.ip


def max_open_files() -> int:
    return resource.getrlimit(resource.RLIMIT_NOFILE)[0]


@contextmanager
def lock_folder(folder: Path, *, wait: bool = False) -> Iterator[None]:
    """Lock a folder, or raise `BlockingIOError`. The lock is released if the process dies."""
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX | (0 if wait else fcntl.LOCK_NB))
        yield
    finally:
        os.close(descriptor)


def sync(path: Path) -> None:
    """Flush a file, or a folder's list of names, to the disk."""
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


def replace(source: Path, target: Path) -> None:
    """Rename over a file that another program may be reading."""
    source.replace(target)


def copy_owner(source: Path, target: Path) -> None:
    status = source.stat()
    os.chown(target, status.st_uid, status.st_gid)


def is_world_readable(path: Path) -> bool:
    return bool(path.stat().st_mode & stat.S_IROTH)


def on_termination_signal(loop: "AbstractEventLoop", callback: Callable[[], object]) -> None:
    """Have the loop call back on Ctrl-C, and on `TERMINATION_SIGNALS`."""
    for name in ("SIGINT", *TERMINATION_SIGNALS):
        loop.add_signal_handler(signal.Signals[name], callback)


def lower_priority(pid: int) -> None:
    """Lower a child process's priority, so that it does not slow the game on a small computer."""
    with suppress(OSError):
        os.setpriority(os.PRIO_PROCESS, pid, _NICENESS)


def use_precise_timers() -> None:
    """Make waits accurate to about a millisecond. On these systems they already are."""
