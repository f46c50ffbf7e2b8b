"""The platform functions for Windows. Each is documented in `posix`.

Python has no Unix sockets here. The owner's socket is a loopback port instead, and each request
on it must carry a key. Both are in a file under the user's profile, which other users cannot read,
wherever the home itself may be. The daemon holds a lock on that file, so that nothing is sent to
whoever has the port after a daemon was killed.
"""

import sys

assert sys.platform == "win32"

import ctypes
import msvcrt
import os
import secrets
import signal
import socket
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from ctypes import wintypes
from pathlib import Path
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:  # Importing asyncio would slow every command in the shell.
    from asyncio import AbstractEventLoop

TERMINATION_SIGNALS = ("SIGTERM", "SIGBREAK")
DETACH_FROM_CTRL_C: dict[str, Any] = {"creationflags": 0x200}  # CREATE_NEW_PROCESS_GROUP

_LOOPBACK = "127.0.0.1"
_MAX_SELECTED_SOCKETS = 512
_SIGNAL_POLL_S = 0.1
_REPLACE_TRIES, _REPLACE_PAUSE_S = 40, 0.025
_FAIL_AT_ONCE, _EXCLUSIVE = 1, 2
_LOCKED_BYTE = 1 << 20  # This is past the file's end, because others cannot read a locked byte.
_ERROR_LOCK_VIOLATION = 33
_kernel32 = ctypes.WinDLL("kernel32", use_last_error=True)


class _Overlapped(ctypes.Structure):
    _fields_ = (
        ("internal", ctypes.c_void_p * 2),
        ("offset", wintypes.DWORD),
        ("offset_high", wintypes.DWORD),
        ("event", wintypes.HANDLE),
    )


@contextmanager
def _locked(descriptor: int, flags: int) -> Iterator[None]:
    """Lock a file with LockFileEx, because msvcrt's locks cannot be shared or waited for."""
    handle = wintypes.HANDLE(msvcrt.get_osfhandle(descriptor))
    where = ctypes.byref(_Overlapped(offset=_LOCKED_BYTE))
    if not _kernel32.LockFileEx(handle, flags, 0, 1, 0, where):
        error = ctypes.get_last_error()
        raise BlockingIOError() if error == _ERROR_LOCK_VIOLATION else ctypes.WinError(error)
    try:
        yield
    finally:
        _kernel32.UnlockFileEx(handle, 0, 1, 0, where)


def _profile_folder() -> str:
    return os.environ.get("LOCALAPPDATA") or os.path.expanduser(r"~\AppData\Local")


def user_folders() -> tuple[str, str]:
    return _profile_folder(), _profile_folder()


def fallback_socket(home_name: str) -> str:
    return os.path.join(_profile_folder(), "launcher-keys", home_name)


def is_service_listening(path: str) -> bool:
    return False


@contextmanager
def listen_for_owner(paths: list[str]) -> Iterator[tuple[socket.socket, str | None]]:
    key, path = secrets.token_urlsafe(16), paths[-1]
    os.makedirs(os.path.dirname(path), exist_ok=True)
    with socket.socket() as listener:
        listener.setsockopt(socket.SOL_SOCKET, socket.SO_EXCLUSIVEADDRUSE, 1)
        listener.bind((_LOOPBACK, 0))
        listener.listen()
        try:
            with open(path, "wb", buffering=0) as file:
                file.write(f"{listener.getsockname()[1]} {key}".encode())
                with _locked(file.fileno(), _EXCLUSIVE):
                    yield listener, key
        finally:
            with suppress(OSError):
                os.unlink(path)


def connect_as_owner(paths: list[str], timeout_s: float) -> tuple[socket.socket, str | None] | None:
    with (
        suppress(FileNotFoundError, PermissionError, ConnectionError),
        open(paths[-1], encoding="ascii") as file,
    ):
        with suppress(BlockingIOError), _locked(file.fileno(), _FAIL_AT_ONCE):
            return None
        port, key = file.read().split()
        return socket.create_connection((_LOOPBACK, int(port)), timeout_s), key
    return None


def keep_alive(connection: socket.socket, idle_s: int) -> None:
    connection.ioctl(socket.SIO_KEEPALIVE_VALS, (1, idle_s * 1000, 1000))


def local_addresses() -> Iterator[str]:
    with suppress(OSError):
        found = [
            a for a in socket.gethostbyname_ex("")[2] if not a.startswith(("127.", "169.254."))
        ]
        # An address that ends in .1 is nearly always on a virtual machine's network.
        yield from sorted(found, key=lambda address: address.endswith(".1"))


def max_open_files() -> int:
    return _MAX_SELECTED_SOCKETS


@contextmanager
def lock_folder(folder: Path, *, wait: bool = False) -> Iterator[None]:
    flags = _EXCLUSIVE | (0 if wait else _FAIL_AT_ONCE)
    with (folder / ".lock").open("ab") as file, _locked(file.fileno(), flags):
        yield


def sync(path: Path) -> None:
    # Windows cannot open a folder, and flushes only a file that is open for writing.
    if not path.is_dir():
        with path.open("r+b") as file:
            os.fsync(file.fileno())


def replace(source: Path, target: Path) -> None:
    # Retry, because an open file cannot be replaced, and virus scanners open new files briefly.
    for _ in range(_REPLACE_TRIES):
        with suppress(PermissionError):
            source.replace(target)
            return
        time.sleep(_REPLACE_PAUSE_S)
    source.replace(target)


def copy_owner(source: Path, target: Path) -> None:
    """Do nothing, because a new file inherits its folder's permissions."""


def is_world_readable(path: Path) -> bool:
    # On Windows, a file's mode does not say who may read it.
    return False


def on_termination_signal(loop: "AbstractEventLoop", callback: Callable[[], object]) -> None:
    def wake() -> None:  # On Windows, a signal does not interrupt select().
        loop.call_later(_SIGNAL_POLL_S, wake)

    def on_signal(number: int, frame: object) -> None:
        if not loop.is_closed():
            loop.call_soon_threadsafe(callback)

    for name in ("SIGINT", *TERMINATION_SIGNALS):
        signal.signal(signal.Signals[name], on_signal)
    wake()


def lower_priority(pid: int) -> None:
    """Do nothing, because a laptop has cores to spare."""


def use_precise_timers() -> None:
    # By default every wait is rounded up to 15.6 ms, which is longer than a debounce.
    ctypes.WinDLL("winmm").timeBeginPeriod(1)
