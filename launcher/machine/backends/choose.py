"""Choosing a backend from the settings and the computer, and opening a rig on it."""

from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING

from launcher.config.settings import Settings
from launcher.errors import HardwareError
from launcher.machine.backends.board import find_board
from launcher.machine.backends.pigpio_socket import HOST, pigpiod_answers

if TYPE_CHECKING:  # `motor-off` imports this module, and must start quickly.
    import asyncio

    from launcher.machine.rig import Rig

_OR_LGPIO = 'set machine.backend = "auto"'


@dataclass(frozen=True)
class BackendChoice:
    """A backend's name, and the reason for it, worded to follow the name and a comma."""

    backend: str
    why: str


def choose_backend(settings: Settings) -> BackendChoice:
    """Choose among the real backends. It never falls back to mock pins."""
    wanted, port = settings.machine.backend, settings.machine.pigpio_port

    def chosen(backend: str, why: str = "") -> BackendChoice:
        return BackendChoice(backend, "as machine.backend asks" if backend == wanted else why)

    if wanted == "serial":
        return chosen("serial")
    board = find_board()
    if board and board.has_rp1:
        if wanted == "pigpio":
            raise HardwareError(f"pigpio cannot drive a {board.model}: {_OR_LGPIO}")
        return chosen("lgpio", "as pigpio cannot drive a Pi 5")
    if wanted != "lgpio" and pigpiod_answers(port):
        return chosen("pigpio", f"as it answers at {HOST}:{port}")
    silent = f"pigpiod does not answer at {HOST}:{port}"
    if wanted == "pigpio":
        raise HardwareError(f"{silent}: run `sudo systemctl start pigpiod`, or {_OR_LGPIO}")
    if board is None:
        raise HardwareError(
            "No GPIO pins were found, as this is no Raspberry Pi: to use simulated ones, add --mock"
        )
    return chosen("lgpio", f"as {silent}")


def open_rig(loop: "asyncio.AbstractEventLoop", settings: Settings) -> "Rig":
    """Open the hardware. Call it before the loop runs, on its thread, with the hardware lock."""
    # These imports are local because `motor-off` must not wait for them, and because each
    # backend's library exists only on some platforms.
    from launcher.machine.backends.supervised import SupervisedRig

    choice = choose_backend(settings)
    if choice.backend == "serial":
        from launcher.machine.backends.serial_rig import SerialRig

        return SerialRig(loop, settings)
    if choice.backend == "pigpio":
        from launcher.machine.backends.pigpio_rig import open_pigpio_rig

        return SupervisedRig(loop, partial(open_pigpio_rig, loop, settings, choice.why))
    from launcher.machine.backends.lgpio_rig import open_lgpio_rig

    return SupervisedRig(loop, partial(open_lgpio_rig, loop, settings, choice.why))
