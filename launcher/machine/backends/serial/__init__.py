"""An Arduino on USB runs the motor. docs/protocol.md describes what passes between."""

from launcher.machine.backends.serial.rig import open_serial_rig

__all__ = ["open_serial_rig"]
