"""The watchdog: it notices a hung thread, records which package hung it, and restarts."""

import asyncio
import faulthandler
import logging
import math
import os
import socket
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass

from launcher.hung_packages import HungPackages, record_path
from launcher.paths import Home
from launcher.threads import call_unless_closed
from rules.installed_package import Package, Supervisor

CALL_LIMIT_S = 5.0  # One call into a package may take this long.
STARTING_CALL_LIMIT_S = 20.0  # An import from a slow card gets longer.
LOOP_LIMIT_S = 8.0  # A loop may be silent for this long, which is less than systemd allows.
CLOSING_S = 4.0  # A table whose loop still runs gets this long to save and close.
_CHECKS_IN_A_LIMIT = 5
_STANDARD_ERROR = 2
log = logging.getLogger(__name__)


def notify_systemd(message: str) -> None:
    if address := os.environ.get("NOTIFY_SOCKET"):
        with suppress(OSError), socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as systemd:
            systemd.setblocking(False)
            systemd.sendto(message.encode(), f"\0{address[1:]}" if address[0] == "@" else address)


def _systemd_timeout_s() -> float:
    """How long systemd waits for a ping. It is infinite if systemd has no watchdog for us."""
    timeout_us = os.environ.get("WATCHDOG_USEC", "")
    return int(timeout_us) / 1e6 if timeout_us.isdecimal() and int(timeout_us) else math.inf


@dataclass(eq=False)
class _PackageCall:
    """A call into a package that has not returned."""

    package: Package
    age_s: float = 0.0


class Watchdog(HungPackages):
    """A thread that checks the daemon's loops and every call into a package.

    It pings systemd only while all loops answer. Time is counted in checks, not by a clock, so
    that a computer that has slept does not seem to have hung.

    A C call that keeps the interpreter's lock stops this thread too. So while a package runs,
    `faulthandler` has a timer set, which needs no lock to write the record and end the process.
    """

    def __init__(self, home: Home) -> None:
        super().__init__(lambda: home)
        self._limit_s = min(CALL_LIMIT_S, _systemd_timeout_s() / 2)
        self._check_s = self._limit_s / _CHECKS_IN_A_LIMIT
        self._lock = threading.Lock()
        self._calls: list[_PackageCall] = []  # The oldest is first.
        self._records: dict[str, int] = {}  # Each package has an open file descriptor.
        self._timed_package: Package | None = None
        self._loops: list[asyncio.AbstractEventLoop] = []
        self._answered: dict[asyncio.AbstractEventLoop, threading.Event] = {}
        self._call_limit_s = STARTING_CALL_LIMIT_S
        self._should_restart = not os.environ.get("NOTIFY_SOCKET")  # systemd does that itself.
        self._on_hang: Callable[[], bool] = lambda: False
        self._closing = threading.Event()
        self._thread = threading.Thread(target=self._run, name="watchdog", daemon=True)
        Package.supervisor = self
        self._thread.start()

    @contextmanager
    def watching(
        self, loops: list[asyncio.AbstractEventLoop], on_hang: Callable[[], bool]
    ) -> Iterator[None]:
        """Watch these loops. `on_hang` stops the motor, and returns whether the app is closing."""
        self._on_hang, self._loops, self._call_limit_s = on_hang, loops, self._limit_s
        try:
            yield
        finally:
            self._loops, self._should_restart = [], False

    def is_answering(self, loop: asyncio.AbstractEventLoop) -> bool:
        return loop not in self._answered or self._answered[loop].is_set()

    def close(self) -> None:
        """After a hang this never returns, since the process is replaced or ended."""
        self._closing.set()
        self._thread.join()
        Package.supervisor = Supervisor()
        with self._lock:
            self._set_timer(None)
            while self._records:
                os.close(self._records.popitem()[1])

    @contextmanager
    def running(self, package: Package) -> Iterator[None]:
        call = _PackageCall(package)
        with self._lock:
            self._calls.append(call)
            if self._timed_package is not package and not self._closing.is_set():
                self._set_timer(package)
        try:
            yield
        finally:
            with self._lock:
                self._calls.remove(call)

    def _run(self) -> None:
        silent_s = 0.0
        while not self._closing.wait(self._check_s):
            oldest = self._age_calls()
            all_answer = all(map(self.is_answering, self._loops))
            silent_s = 0 if all_answer else silent_s + self._check_s
            if silent_s >= LOOP_LIMIT_S or (oldest and oldest.age_s > self._call_limit_s):
                self._restart(oldest.package if oldest else None)
            elif all_answer and self._loops:
                notify_systemd("WATCHDOG=1")
                self._answered = {loop: _ping(loop) for loop in self._loops}

    def _age_calls(self) -> _PackageCall | None:
        """Age the calls and return the oldest. This thread is running, so the timer restarts."""
        with self._lock:
            for call in self._calls:
                call.age_s += self._check_s
            oldest = self._calls[0] if self._calls else None
            self._set_timer(oldest.package if oldest else None)
            return oldest

    def _set_timer(self, package: Package | None) -> None:
        if package:
            after_s = self._call_limit_s + 2 * self._check_s
            faulthandler.dump_traceback_later(after_s, exit=True, file=self._record_file(package))
        elif self._timed_package:
            faulthandler.cancel_dump_traceback_later()
        self._timed_package = package

    def _record_file(self, package: Package) -> int:
        """The file for a package's hang. It is opened on import, and normally stays empty."""
        if package.name not in self._records:
            path = record_path(self._home(), package)
            try:
                path.parent.mkdir(exist_ok=True)
                descriptor = os.open(path, os.O_WRONLY | os.O_CREAT | os.O_TRUNC, 0o666)
            except OSError:
                descriptor = os.dup(_STANDARD_ERROR)
            self._records[package.name] = descriptor
        return self._records[package.name]

    def _restart(self, culprit: Package | None) -> None:
        """Replace or end the whole process, because Python cannot end one thread."""
        should_restart = self._should_restart
        try:
            with self._lock:
                record = self._record_file(culprit) if culprit else _STANDARD_ERROR
            faulthandler.dump_traceback(record)
            what = f"The package {culprit.name}" if culprit else "A thread"
            log.error("%s has hung, so the daemon must start again", what)
            is_closing = self._on_hang()
            # The shorter wait lets the log be written.
            self._closing.wait(CLOSING_S if is_closing else 0.1)
            if should_restart:
                with suppress(OSError):
                    os.execv(sys.executable, [sys.executable, *sys.orig_argv[1:]])
        finally:
            os._exit(1)


def _ping(loop: asyncio.AbstractEventLoop) -> threading.Event:
    """Return an event that the loop sets as soon as it is free."""
    answered = threading.Event()
    call_unless_closed(loop, answered.set)
    return answered
