"""The kernel's under-voltage alarm. The daemon imports this without the other checks."""

from contextlib import suppress

from launcher.machine.backends.board import system_root


def has_under_voltage() -> bool | None:
    """Whether there was under-voltage in the driver's latest two seconds. None with no driver."""
    for monitor in (system_root() / "sys/class/hwmon").glob("hwmon*"):
        with suppress(OSError, ValueError):
            if (monitor / "name").read_text().strip() == "rpi_volt":
                return bool(int((monitor / "in0_lcrit_alarm").read_text()))
    return None
