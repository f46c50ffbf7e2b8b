"""Locks that allow only one daemon in a home, one process on the pins, and one installer."""

import os
from collections.abc import Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, suppress
from pathlib import Path

from launcher.errors import HardwareError, LauncherError
from launcher.paths import Home
from launcher.platforms import system


@contextmanager
def lock_or_raise(folder: Path, if_taken: LauncherError) -> Iterator[None]:
    with ExitStack() as held:
        try:
            held.enter_context(system.lock_folder(folder))
        except BlockingIOError:
            raise if_taken from None
        yield


@contextmanager
def home_lock(home: Home) -> Iterator[None]:
    """Lock a home. The simulator also locks the real one, so the two daemons never run together."""
    with ExitStack() as held:
        for folder in map(Path, dict.fromkeys((home.real.state, home.state))):
            with suppress(OSError):
                folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            if not folder.is_dir() or not os.access(folder, os.R_OK):
                raise LauncherError(f"Cannot use {folder} as a folder: set LAUNCHER_HOME", "config")
            taken = LauncherError(f"A daemon is already running in {folder}", "running")
            held.enter_context(lock_or_raise(folder, taken))
        yield


def hardware_lock() -> AbstractContextManager[None]:
    """Lock the pins against every other home and user, on a folder that any user can lock."""
    shared = "/run/lock" if Path("/run/lock").is_dir() else "/tmp"
    taken = HardwareError("Another launcher process is running and has the pins: stop it first")
    return lock_or_raise(Path(os.environ.get("LAUNCHER_LOCK_FOLDER") or shared), taken)
