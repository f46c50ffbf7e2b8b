"""Finding the entry points of installed packages.

importlib.metadata would do it, but costs more time and memory than the daemon has to spare.
"""

import os
import sys
from collections.abc import Iterator
from contextlib import suppress

from rules.installed_package import Package

GROUP = "launcher.games"


def find_packages() -> list[Package]:
    """By name. Of two versions of one distribution, the first on the path counts, as in Python."""
    folders: dict[str, str] = {}
    for place in sys.path:
        with suppress(OSError):
            for name in os.listdir(place or "."):
                if name.endswith((".dist-info", ".egg-info")):
                    distribution = name.rpartition(".")[0].partition("-")[0].replace("_", "-")
                    folders.setdefault(distribution.lower(), os.path.join(place, name))
    return [
        Package(distribution, target)
        for distribution, folder in sorted(folders.items())
        if os.access(path := f"{folder}/entry_points.txt", os.F_OK)  # most have none
        for target in _targets(path)
    ]


def _targets(path: str) -> Iterator[str]:
    with suppress(OSError), open(path, "rb", buffering=0) as file:
        text, section = file.read().decode(errors="replace"), ""
        for line in map(str.strip, text.splitlines() if GROUP in text else ()):
            if line.startswith("["):
                section = line.strip("[] ")
            elif section == GROUP and "=" in line and not line.startswith(("#", ";")):
                yield line.partition("=")[2].partition("[")[0].strip()
