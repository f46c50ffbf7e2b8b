"""Opening the real hardware that the settings ask for."""

from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from launcher.config.settings import Settings
from launcher.errors import HardwareError
from launcher.machine.backends.board import find_board
from launcher.machine.backends.pigpio_socket import HOST, pigpiod_answers

if TYPE_CHECKING:  # `motor-off` imports this module, and must be quick
    import asyncio

    from launcher.machine.rig import Rig

_OR_LGPIO = 'set machine.backend = "auto"'


class BackendChoice(NamedTuple):
    """`why` follows the backend's name and a comma."""

    backend: str
    why: str


def choose_backend(settings: Settings) -> BackendChoice:
    """Never mock pins: those are only ever asked for."""
    wanted, port = settings.machine.backend, settings.machine.pigpio_port
    asked = BackendChoice(wanted, "as machine.backend asks")
    if wanted == "serial":
        return asked
    board = find_board()
    if board and board.has_rp1:
        if wanted == "pigpio":
            raise HardwareError(f"pigpio cannot drive a {board.model}: {_OR_LGPIO}")
        return (
            asked if wanted == "lgpio" else BackendChoice("lgpio", "as pigpio cannot drive a Pi 5")
        )
    if wanted != "lgpio" and pigpiod_answers(port):
        return (
            asked
            if wanted == "pigpio"
            else BackendChoice("pigpio", f"as it answers at {HOST}:{port}")
        )
    silent = f"pigpiod does not answer at {HOST}:{port}"
    if wanted == "pigpio":
        raise HardwareError(f"{silent}: run `sudo systemctl start pigpiod`, or {_OR_LGPIO}")
    if board is None:
        raise HardwareError(
            "No GPIO pins were found, as this is no Raspberry Pi: to use simulated ones, add --mock"
        )
    return asked if wanted == "lgpio" else BackendChoice("lgpio", f"as {silent}")


def open_rig(loop: "asyncio.AbstractEventLoop", settings: Settings) -> "Rig":
    """Called on the loop's thread before the loop runs, with the hardware lock held."""
    from launcher.machine.backends.supervised import SupervisedRig

    backend, why = choose_backend(settings)
    if backend == "serial":
        from launcher.machine.backends.serial_rig import open_serial_rig

        return open_serial_rig(loop, settings)
    if backend == "pigpio":
        from launcher.machine.backends.pigpio_rig import open_pigpio_rig

        return SupervisedRig(loop, partial(open_pigpio_rig, loop, settings, why))
    from launcher.machine.backends.lgpio_rig import open_lgpio_rig

    return SupervisedRig(loop, partial(open_lgpio_rig, loop, settings, why))
