"""A Launcher inside the command's own process."""

import os
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import replace
from pathlib import Path

from launcher.app import App
from launcher.cli.options import Options
from launcher.errors import LauncherError
from launcher.journal.journal import Journal
from launcher.locks import home_lock
from launcher.paths import SERVICE_CONFIG, Home, system_path
from launcher.platforms import unwind_on_signals
from launcher.views.shapes import ResultJson


class LocalTarget:
    """A target that runs each command on the app's loop, in this thread or in the loop's own."""

    def __init__(self, app: App, language: str | None = None) -> None:
        self.app, self._language = app, language

    def send(self, line: str, seq: int | None = None) -> ResultJson:
        return self.app.run_and_wait(self.app.run_line(line, seq, self._language))


@contextmanager
def private_target(options: Options) -> Iterator[LocalTarget]:
    with App(options.settings(), mock=True, virtual_time=True) as app:
        yield LocalTarget(app, options.asked_language)


@contextmanager
def direct_target(options: Options) -> Iterator[LocalTarget]:
    """Drive the real pins with no daemon. Only the turntable's angle is read and stored."""
    unwind_on_signals()  # The motor is then switched off however this process is asked to end.
    options.prefer_service_config()
    angle_deg = _last_angle_deg(options)
    with App(options.settings(), mock=False, last_angle_deg=angle_deg) as app:
        try:
            yield LocalTarget(app, options.asked_language)
        finally:
            app.interrupt()
            if app.table.machine.heading_deg != angle_deg:
                _store_angle(options, app.table.machine.heading_deg)


def _last_angle_deg(options: Options) -> float:
    """The turntable's angle, from this user's journal or the service's, whichever is newer."""
    paths = [Path(options.home.real.journal)]
    if options.config == str(system_path(SERVICE_CONFIG)):
        paths.append(system_path(Home.of_service().journal))
    readable = (path for path in paths if os.access(path, os.R_OK))
    latest = max(readable, key=lambda path: path.stat().st_mtime, default=None)
    with closing(Journal(latest, read_only=True)) as journal:
        return journal.machine_state.angle_deg


def _store_angle(options: Options, angle_deg: float) -> None:
    home = options.home.real
    with suppress(LauncherError), home_lock(home), closing(Journal(Path(home.journal))) as journal:
        journal.save(replace(journal.machine_state, angle_deg=angle_deg))
