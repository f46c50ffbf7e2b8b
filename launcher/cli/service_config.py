"""The settings of a service that is installed, but not running."""

import os
from pathlib import Path

from launcher.cli.options import Options
from launcher.errors import UsageError
from launcher.machine.backends.board import system_root
from launcher.paths import SERVICE_CONFIG, Home


def service_file(path: str) -> Path:
    return system_root() / path.lstrip("/")


def _is_other_home_meant(options: Options) -> bool:
    return options.mock_pins or bool(os.environ.get("LAUNCHER_HOME")) or options.home.is_simulated


def prefer_service_config(options: Options) -> None:
    """An owner whose service is stopped still means its build, not their own defaults."""
    path = service_file(SERVICE_CONFIG)
    if options.config is None and not _is_other_home_meant(options) and os.access(path, os.R_OK):
        options.config = str(path)


def stored_home(options: Options) -> Home:
    """Whose settings and games are meant: the installed service's, even while it is stopped."""
    from launcher.install.units import DAEMON

    if options.private:
        raise UsageError("A private simulator stores nothing: leave out --mock")
    is_installed = service_file(DAEMON.path).exists()
    home = Home.of_service() if is_installed and not _is_other_home_meant(options) else options.home
    if options.config is not None:
        home.config = options.config
    return home
