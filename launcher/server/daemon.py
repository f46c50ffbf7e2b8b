"""Writing the log in a thread of its own: it may be a file on a slow disk, or a full pipe."""

import asyncio
import logging
import os
import socket
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from functools import partial
from logging.handlers import QueueHandler, QueueListener
from pathlib import Path
from queue import SimpleQueue

from launcher.app import App
from launcher.appliance.power import ask_to_switch_off, can_switch_off
from launcher.config.settings import Settings
from launcher.config.value_types import split_address
from launcher.errors import LauncherError
from launcher.journal.store import size_bytes
from launcher.locks import home_lock
from launcher.paths import Home
from launcher.platforms import system
from launcher.server import notify
from launcher.server.access import Token
from launcher.server.admin_routes import AdminRoutes
from launcher.server.health_monitor import HealthMonitor
from launcher.server.last_settings import record_settings, remove_other_settings
from launcher.server.restore_routes import Restorer
from launcher.server.sockets import DEFAULT_PORT, owner_socket, page_address, tcp_socket
from launcher.server.warm_up import warming_up
from launcher.server.watchdog import Watchdog
from launcher.server.web import WebServer
from launcher.startup import exempt_from_gc
from launcher.threads import call_unless_closed
from rules.wording import catalogue


@contextmanager
def logging_in_background() -> Iterator[None]:
    root = logging.getLogger()
    records: SimpleQueue[logging.LogRecord] = SimpleQueue()
    handlers, root.handlers = root.handlers, [QueueHandler(records)]
    writer = QueueListener(records, *handlers, respect_handler_level=True)
    writer.start()
    try:
        yield
    finally:
        root.handlers = handlers
        writer.stop()


# JOINED: The daemon's life: take the locks, serve, and leave with the motor off.


# How long the web thread may keep the interpreter from the machine's. The default is 5 ms.
SWITCH_INTERVAL_S = 0.0002
SETTLED_S = 1  # work that can wait leaves so long to the phones that come back after a restart
_OPENING_S_PER_MB = 20  # generous, for a slow card
log = logging.getLogger(__name__)


def serve(
    settings: Settings,
    home: Home,
    *,
    mock: bool,
    listen: str | None,
    on_ready: Callable[[str, str], None],
    config: str | None = None,
    until_input_ends: bool = False,
) -> bool:
    """Run until a signal says to end, or else return True: a restore wants it served afresh.

    `on_ready` is given the page's address and its token.
    """
    with ExitStack() as parts, ExitStack() as starting:
        starting.enter_context(exempt_from_gc())
        parts.enter_context(logging_in_background())
        parts.enter_context(home_lock(home))
        watchdog = parts.enter_context(closing(Watchdog(home)))  # before any package is imported
        remove_other_settings(Path(home.last_settings))
        restorer = parts.enter_context(closing(Restorer(home)))
        _ask_for_time_to_open(Path(home.journal))
        app = parts.enter_context(App(settings, mock=mock, journal_path=Path(home.journal)))
        loop, table = app.loop, app.table
        catalogue.read_all()  # now, so that no warning has to wait for a failing disk
        if not mock:
            record_settings(settings, Path(home.last_settings))
        unsaved_stop = Path(home.state, "unsaved-stop")
        _take_over_stop(app, unsaved_stop)

        def end() -> None:
            restorer.wants_restart = False
            loop.stop()

        system.on_termination_signal(loop, end)
        tcp = parts.enter_context(_page_socket(listen or settings.page.listen, mock))
        owner = parts.enter_context(owner_socket(home))
        token = Token(Path(home.token))
        address = partial(page_address, *tcp.getsockname()[:2])
        switch_off = partial(ask_to_switch_off, home) if can_switch_off(home) else None
        app.host.connect(address, switch_off)
        lookout = parts.enter_context(closing(HealthMonitor(app, home)))
        upkeep = AdminRoutes(app, home, config, lookout, lambda: token.added_to(address()))
        web = WebServer(app, token, owner, tcp, upkeep.routes(), [restorer.route(app)])
        parts.callback(web.close)
        parts.callback(upkeep.close)
        lookout.start(web.is_watched)
        parts.callback(app.interrupt)  # first, so that waiting clients get their answer

        log.info("Using %s", app.rig.description)
        on_ready(address(), token.value)
        sys.setswitchinterval(SWITCH_INTERVAL_S)
        starting.close()
        notify.notify("READY=1")
        on_hang = partial(_close_after_hang, app, watchdog, unsaved_stop)
        parts.enter_context(watchdog.watching([loop, web.loop], on_hang))
        loop.call_later(SETTLED_S, table.journal.check)
        parts.enter_context(warming_up(SETTLED_S))
        if until_input_ends:
            threading.Thread(target=_stop_at_end_of_input, args=(loop,), daemon=True).start()
        loop.run_forever()
        notify.notify("STOPPING=1")
    return restorer.wants_restart


def _close_after_hang(app: App, watchdog: Watchdog, unsaved_stop: Path) -> bool:
    """Say whether the table can still close. If not, a file keeps any `stop` for the next one."""
    app.rig.cut()
    if watchdog.is_answering(app.loop):
        call_unless_closed(app.loop, app.loop.stop)
        return True
    if app.table.machine.stopped:
        with suppress(OSError):
            unsaved_stop.touch()
    return False


def _take_over_stop(app: App, unsaved_stop: Path) -> None:
    if unsaved_stop.exists():
        app.table.machine.stop()
        with suppress(OSError):
            unsaved_stop.unlink()


def _stop_at_end_of_input(loop: asyncio.AbstractEventLoop) -> None:
    """How a parent ends its daemon: it works on every system, and when the parent is killed."""
    while os.read(sys.stdin.fileno(), 1024):
        pass
    call_unless_closed(loop, loop.stop)


def _ask_for_time_to_open(journal: Path) -> None:
    """A journal that must first be copied or recovered takes time in step with its size."""
    if megabytes := size_bytes(journal) // 1_000_000:
        notify.allow_time_to_start(_OPENING_S_PER_MB * megabytes)


def _page_socket(listen: str, mock: bool) -> socket.socket:
    if listen:
        return tcp_socket(*split_address(listen))
    host = "127.0.0.1" if mock else "0.0.0.0"
    try:
        return tcp_socket(host, DEFAULT_PORT)
    except LauncherError:
        log.warning("Port %d is taken, so the page is on another", DEFAULT_PORT)
        return tcp_socket(host, 0)
