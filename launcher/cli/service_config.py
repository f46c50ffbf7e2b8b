"""The settings of a service that is installed, but not running."""

import os
from pathlib import Path

from launcher.cli.options import Options
from launcher.machine.backends.board import system_root
from launcher.paths import SERVICE_CONFIG


def service_file(path: str) -> Path:
    return system_root() / path.lstrip("/")


def uses_another_home(options: Options) -> bool:
    """Whether the user has chosen the simulator or a named home instead of the service's."""
    return options.mock_pins or bool(os.environ.get("LAUNCHER_HOME")) or options.home.is_simulated


def prefer_service_config(options: Options) -> None:
    """Use the service's settings even while it is stopped, since they describe the hardware."""
    path = service_file(SERVICE_CONFIG)
    if options.config is None and not uses_another_home(options) and os.access(path, os.R_OK):
        options.config = str(path)
