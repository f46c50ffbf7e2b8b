"""Finding and opening the port, and what the owner is told when that fails."""

import errno
import os
import select
import tty
from contextlib import closing
from types import SimpleNamespace

import pytest
from serial import serialposix
from serial.tools import list_ports

from launcher.clock import VirtualTimeLoop, real_time_loop
from launcher.errors import HardwareError
from launcher.machine.backends import serial_session
from launcher.machine.backends.serial_protocol import frame
from launcher.machine.backends.serial_rig import SerialRig
from launcher.machine.backends.serial_session import find_port, open_port
from tests.support.table import settings_from

UNO, CH340, GPS, BUILT_IN = (0x2341, 0x0043), (0x1A86, 0x7523), (0x1546, 0x01A7), (None, None)


@pytest.fixture(autouse=True)
def plug_in(monkeypatch, tmp_path):
    """The only USB ports are those that a test makes up."""
    plugged = []
    monkeypatch.setattr(list_ports, "comports", lambda: plugged)
    monkeypatch.setattr(serial_session, "STABLE_NAMES", tmp_path / "by-id")

    def plug(name, usb_id, stable_name=None):
        device = tmp_path.resolve() / name
        plugged.append(SimpleNamespace(device=str(device), vid=usb_id[0], pid=usb_id[1]))
        if stable_name:
            device.touch()
            serial_session.STABLE_NAMES.mkdir(exist_ok=True)
            (serial_session.STABLE_NAMES / stable_name).symlink_to(device)
        return device

    return plug


@pytest.fixture
def pty():
    far_end, near_end = os.openpty()
    tty.setraw(near_end)
    path = os.ttyname(near_end)
    yield SimpleNamespace(
        far_end=far_end, path=path, settings=settings_from(f'machine.serial_port = "{path}"')
    )
    os.close(far_end)
    os.close(near_end)


def test_the_only_likely_port_is_taken(plug_in):
    plug_in("ttyAMA0", BUILT_IN)
    plug_in("ttyACM0", GPS)
    uno = plug_in("ttyACM1", UNO)
    assert find_port("") == uno


def test_a_port_is_known_by_its_stable_name_whether_found_or_given(plug_in):
    plug_in("ttyACM0", GPS, "usb-gps")
    nano = plug_in("ttyUSB0", CH340, "usb-nano")
    assert find_port("") == find_port(str(nano)) == serial_session.STABLE_NAMES / "usb-nano"


def test_no_board(plug_in):
    plug_in("ttyACM0", GPS)
    with pytest.raises(HardwareError, match="No Arduino was found on USB"):
        find_port("")


def test_of_two_likely_ports_neither_is_guessed(plug_in):
    plug_in("ttyACM0", UNO)
    nano = plug_in("ttyUSB0", CH340)
    with pytest.raises(HardwareError, match=r"ttyACM0, .*ttyUSB0.*machine.serial_port"):
        find_port("")
    assert find_port(str(nano)) == nano


def test_a_given_port_that_is_not_there(tmp_path):
    with pytest.raises(HardwareError, match="There is no Arduino at"):
        open_port(tmp_path / "ttyUSB0")


def test_a_file_that_is_no_port_is_left_as_it_was(tmp_path):
    (path := tmp_path / "notes").write_text("mine")
    with pytest.raises(HardwareError, match="cannot be used as a serial port"):
        open_port(path)
    assert path.read_text() == "mine"


def test_a_busy_port(pty):
    with open_port(pty.path), pytest.raises(HardwareError, match="in use by another program"):
        open_port(pty.path)


def test_a_missing_permission(pty, mocker):
    # Root may open anything, so the refusal has to be made up.
    refusal = OSError(errno.EACCES, "Permission denied")
    mocker.patch.object(serialposix, "os").open.side_effect = refusal
    with pytest.raises(HardwareError, match=r"may not open .* dialout"):
        open_port(pty.path)


def test_another_device_is_not_written_to_and_its_port_is_closed(pty):
    with closing(VirtualTimeLoop()) as loop:
        loop.call_later(1, os.write, pty.far_end, b"start\necho: Marlin\n" + frame(b"\x01Printer"))
        with pytest.raises(HardwareError, match="says that it runs Launcher's firmware"):
            SerialRig(loop, pty.settings)
    assert select.select([pty.far_end], [], [], 0)[0] == []
    open_port(pty.path).close()


def test_another_version_is_named_and_not_written_to(pty):
    with closing(real_time_loop()) as loop:
        loop.call_soon(os.write, pty.far_end, frame(b"\x01Launcher\x09"))
        with pytest.raises(HardwareError, match="speaks version 9 of the protocol"):
            SerialRig(loop, pty.settings)
    assert select.select([pty.far_end], [], [], 0)[0] == []
