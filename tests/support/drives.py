"""Recording how the simulated motor is driven."""

from itertools import pairwise


def record_drives(table):
    """A list that grows by (milliseconds from now, `Drive`) with each change."""
    rotor, start_s, drives = table.sim.shooter.rotor, table.loop.time(), []
    set_drive = rotor.set_drive

    def record(drive):
        if drive is not rotor.drive:
            drives.append((round((table.loop.time() - start_s) * 1000), drive))
        set_drive(drive)

    rotor.set_drive = record
    return drives


def spans_ms(drives, *wanted):
    return [(start, end) for (start, drive), (end, _) in pairwise(drives) if drive in wanted]
