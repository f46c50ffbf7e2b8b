"""Everything that differs between Linux, macOS and Windows.

`system` is the module for this computer. `posix` and `windows` define the same names, which are
documented in `posix`. Every command and the installer import this package, so its top-level
imports are few, and all from the standard library.
"""

import signal
import sys

from launcher.errors import HardwareError

if sys.platform == "win32":
    from launcher.platforms import windows as system
else:
    from launcher.platforms import posix as system

__all__ = ["IS_LINUX", "require_linux", "system", "unwind_on_signals"]

IS_LINUX = sys.platform == "linux"


def require_linux(what: str, instead: str = "") -> None:
    if not IS_LINUX:
        advice = f": {instead}" if instead else ""
        raise HardwareError(f"{what} needs Linux, as on a Raspberry Pi{advice}")


def unwind_on_signals() -> None:
    """Turn termination signals into `SystemExit`, so that `finally` and `with` blocks run."""
    for name in system.TERMINATION_SIGNALS:
        signal.signal(signal.Signals[name], lambda number, frame: sys.exit(128 + number))
