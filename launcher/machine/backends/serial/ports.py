"""Finding the board's port and opening it. Both can block, and neither writes to it."""

import errno
import termios
from contextlib import suppress
from pathlib import Path

from serial import Serial
from serial.tools import list_ports

from launcher.errors import HardwareError
from launcher.machine.backends.serial.messages import BAUD

STABLE_NAMES = Path("/dev/serial/by-id")
USB_IDS = {
    (0x2341, 0x0001),  # Uno
    (0x2341, 0x0043),
    (0x2341, 0x0243),
    (0x2A03, 0x0043),
    (0x0403, 0x6001),  # FT232R: the Nano, and much else
    (0x1A86, 0x7523),  # CH340: most clones, and much else
}


def find_port(given: str) -> Path:
    """The given port or the only likely one, by a name that outlasts replugging if it has one."""
    if given:
        return _stable_name(Path(given))
    likely = [port for port in list_ports.comports() if (port.vid, port.pid) in USB_IDS]
    paths = sorted(_stable_name(Path(port.device)) for port in likely)
    if not paths:
        raise HardwareError(
            "No Arduino was found on USB. Plug it in, or name its port in machine.serial_port"
        )
    if len(paths) > 1:  # opening resets a board, and the other may be in the middle of a job
        raise HardwareError(
            f"More than one port could be the Arduino: {', '.join(map(str, paths))}. "
            "Name the right one in machine.serial_port"
        )
    return paths[0]


def open_port(path: Path) -> Serial:
    try:
        port = Serial(str(path), BAUD, timeout=0, exclusive=True)
    except (OSError, termios.error) as error:
        raise HardwareError(_why_not(path, error)) from None
    with suppress(ValueError, NotImplementedError):  # most drivers have no such mode
        port.set_low_latency_mode(True)  # or an FT232R holds a press back for up to 16 ms
    return port


def _stable_name(path: Path) -> Path:
    if path.is_symlink():  # somebody chose this name
        return path
    return next((name for name in STABLE_NAMES.glob("*") if name.resolve() == path), path)


def _why_not(path: Path, error: Exception) -> str:
    match getattr(error, "errno", None):
        case errno.ENOENT | errno.ENODEV | errno.ENXIO:
            return f"There is no Arduino at {path}. Plug it in, or correct machine.serial_port"
        case errno.EACCES | errno.EPERM:
            return (
                f"This user may not open {path}. "
                "Run `sudo usermod -aG dialout $USER`, and log in again"
            )
        case errno.EBUSY | errno.EAGAIN:
            return (
                f"{path} is in use by another program, such as a Launcher daemon or a serial "
                "monitor. End that one first"
            )
    return f"{path} cannot be used as a serial port ({error}). Check machine.serial_port"
