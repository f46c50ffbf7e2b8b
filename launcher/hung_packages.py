"""The records of game packages that hung a daemon. No command loads such a package again."""

import re
from collections.abc import Callable
from pathlib import Path

from launcher.paths import Home
from rules.installed_package import Package, Supervisor

# A package's code is only called from these modules. A very deep stack is cut off with dots.
_INSIDE_A_PACKAGE = re.compile(rb"packages[/\\](guard|loading)\.py|^  \.\.\.\s*$", re.MULTILINE)


def record_path(home: Home, package: Package) -> Path:
    """The file to which the watchdog writes every thread's stack if this package hangs."""
    return Path(home.state, "hung-packages", f"{package.name}.txt")


class HungPackages(Supervisor):
    """Reads the records of hangs. `home` is called only if a package is installed."""

    def __init__(self, home: Callable[[], Home]) -> None:
        self._home = home

    def hang_record(self, package: Package) -> str | None:
        """The record's path, if it shows a package running. A computer's sleep can leave others."""
        path = record_path(self._home(), package)
        try:
            return str(path) if _INSIDE_A_PACKAGE.search(path.read_bytes()) else None
        except OSError:
            return None
