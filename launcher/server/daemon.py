"""The daemon: it takes the locks, serves the table, and exits with the motor off."""

import asyncio
import gc
import logging
import os
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from functools import partial
from logging.handlers import QueueHandler, QueueListener
from pathlib import Path
from queue import SimpleQueue

from launcher.app import App
from launcher.appliance.root_tasks import RootTasks, ask_to_switch_off, can_switch_off
from launcher.config.settings import Settings
from launcher.journal.store import size_bytes
from launcher.locks import home_lock
from launcher.paths import Home
from launcher.platforms import system
from launcher.server.access import Token
from launcher.server.admin_routes import AdminRoutes
from launcher.server.health_monitor import HealthMonitor
from launcher.server.last_settings import record_settings, remove_secrets_from_settings
from launcher.server.restore_routes import Restorer
from launcher.server.setup_routes import SetupRoutes, open_app
from launcher.server.sockets import PageSocket
from launcher.server.watchdog import Watchdog, notify_systemd
from launcher.server.web import WebServer
from launcher.threads import call_unless_closed
from rules.wording import catalogue

# The machine's thread waits at most this long for another thread's GIL. The default is 5 ms.
SWITCH_INTERVAL_S = 0.0002
JOURNAL_CHECK_DELAY_S = 1  # Phones that reconnect after a restart are served first.
_OPENING_S_PER_MB = 20  # This is enough for a slow SD card.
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
    """Run the daemon. Return False after a signal, or True if it must start again.

    `on_ready` is given the page's address and its token, if the page can be served at once.
    """
    with ExitStack() as parts:
        parts.enter_context(logging_in_background())
        parts.enter_context(home_lock(home))
        # The watchdog must start before any package is imported.
        watchdog = parts.enter_context(closing(Watchdog(home)))
        remove_secrets_from_settings(Path(home.last_settings))
        restorer = parts.enter_context(closing(Restorer(home)))
        _ask_for_time_to_open(Path(home.journal))
        app = parts.enter_context(open_app(settings, home, mock=mock))
        loop, table = app.loop, app.table
        catalogue.read_all()  # After this, no message has to wait for a failing disk.
        if not mock:
            record_settings(app.settings, Path(home.last_settings))
        unsaved_stop = Path(home.state, "unsaved-stop")
        _apply_unsaved_stop(app, unsaved_stop)

        def end() -> None:
            restorer.wants_restart = False
            loop.stop()

        def restart() -> None:
            restorer.wants_restart = True
            call_unless_closed(loop, loop.stop)

        system.on_termination_signal(loop, end)
        page = parts.enter_context(closing(PageSocket(listen or settings.page.listen, mock=mock)))
        if listen:  # Whoever has just typed an address wants to hear at once that it is unusable.
            page.working_address()
        owner = parts.enter_context(home.listen())
        token = Token(Path(home.token))
        switch_off = partial(ask_to_switch_off, home) if can_switch_off(home) else None
        app.host.connect(page.address, switch_off)
        health = parts.enter_context(closing(HealthMonitor(app, home)))
        admin = AdminRoutes(app, home, config, health, token, page.working_address)
        setup = SetupRoutes(app, settings, home, RootTasks.of(home), restart, mock=mock)
        routes = [*admin.routes(), *setup.routes()]
        web = WebServer(app, token, owner, page, routes, [restorer.route(app)], home)
        parts.callback(web.close)
        parts.callback(admin.close)
        parts.callback(setup.close)
        health.start(web.api.is_watched)
        parts.callback(app.interrupt)  # This runs first, so that waiting clients get an answer.

        log.info("Using %s", app.rig.description)
        if page.listener:
            on_ready(page.address(), token.value)
        sys.setswitchinterval(SWITCH_INTERVAL_S)
        # A full collection would scan every object made so far, and delay the response to a button.
        gc.freeze()
        notify_systemd("READY=1")
        on_hang = partial(_close_after_hang, app, watchdog, unsaved_stop)
        parts.enter_context(watchdog.watching([loop, web.loop], on_hang))
        loop.call_later(JOURNAL_CHECK_DELAY_S, table.journal.check)
        if until_input_ends:
            threading.Thread(target=_stop_at_end_of_input, args=(loop,), daemon=True).start()
        loop.run_forever()
        notify_systemd("STOPPING=1")
    return restorer.wants_restart


@contextmanager
def logging_in_background() -> Iterator[None]:
    """Write the log in another thread, since it may be a file on a slow disk, or a full pipe."""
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


def _close_after_hang(app: App, watchdog: Watchdog, unsaved_stop: Path) -> bool:
    """Cut the motor, and return whether the table can close. If not, a file keeps any `stop`."""
    app.rig.cut()
    if watchdog.is_answering(app.loop):
        call_unless_closed(app.loop, app.loop.stop)
        return True
    if app.table.machine.stopped:
        with suppress(OSError):
            unsaved_stop.touch()
    return False


def _apply_unsaved_stop(app: App, unsaved_stop: Path) -> None:
    if unsaved_stop.exists():
        app.table.machine.stop()
        with suppress(OSError):
            unsaved_stop.unlink()


def _stop_at_end_of_input(loop: asyncio.AbstractEventLoop) -> None:
    """Let a parent end its daemon on any system, and even by being killed."""
    while os.read(sys.stdin.fileno(), 1024):
        pass
    call_unless_closed(loop, loop.stop)


def _ask_for_time_to_open(journal: Path) -> None:
    """Extend systemd's timeout, since a large journal may be slow to copy or recover."""
    if megabytes := size_bytes(journal) // 1_000_000:
        notify_systemd(f"EXTEND_TIMEOUT_USEC={_OPENING_S_PER_MB * megabytes * 1_000_000}")
