"""Importing lgpio without leaving files behind, and explaining its errors.

The guard process imports this module, so it must import very little.
"""

import os
import sys
import tempfile
from contextlib import chdir
from importlib import import_module
from typing import Any

from launcher.errors import HardwareError

_GET_LGPIO = (
    "run `sudo apt-get install python3-lgpio`, and use an environment made with "
    "--system-site-packages, as the installer's is"
)


def import_lgpio() -> Any:
    lgpio = sys.modules.get("lgpio") or _import_in_temporary_folder()
    if not hasattr(lgpio, "gpiochip_open"):
        raise HardwareError(
            f"This lgpio is pip's empty placeholder: run `pip uninstall lgpio`, {_GET_LGPIO}"
        )
    return lgpio


def _import_in_temporary_folder() -> Any:
    # On import, lgpio makes a pipe called .lgd-nfy0 in LG_WD or else in the working folder, and
    # then always opens it in the working folder.
    os.environ.pop("LG_WD", None)
    with tempfile.TemporaryDirectory(prefix="launcher-lgpio-") as folder, chdir(folder):
        try:
            return import_module("lgpio")
        except ImportError as error:
            raise HardwareError(f"lgpio cannot be imported ({error}): {_GET_LGPIO}") from None


def pin_refused(pin: object, error: Any) -> HardwareError:
    return HardwareError(
        f"Cannot have GPIO {pin} ({error.value}): end the program or turn off the "
        "overlay (SPI, I2C, 1-Wire) that uses it, or choose another in [pins]"
    )
