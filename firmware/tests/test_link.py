"""Opening, losing and regaining the board."""

from dataclasses import replace
from types import SimpleNamespace

import pytest
from serial.tools import list_ports

from firmware.tests.edges import motor_on, runs_ms
from launcher.errors import HardwareError
from launcher.machine.backends import serial_protocol
from launcher.machine.rig import Fault


def lose(data):
    return b""


def in_mid_throw(bench):
    throwing = bench.begin(10)
    bench.until(lambda: bench.counted == 2)
    return throwing


def check_that_it_comes_back_and_replays_nothing(bench):
    bench.until(lambda: bench.rig.obstacle is None)
    bench.wait(1)
    assert bench.obstacles == [Fault.DISCONNECTED, None]
    assert len(runs_ms(bench.chip)) == 1 and not motor_on(bench.chip)
    counted = bench.counted
    assert bench.throw(1) is None
    assert bench.counted == counted + 1


def test_it_waits_out_a_slow_bootloader_and_writes_nothing_to_it(make_bench):
    bench, written_at_s = make_bench(connect=False), []
    bench.board.bootloader_ms = 3000
    bench.cable.to_board = lambda data: written_at_s.append(bench.loop.time()) or data
    bench.connect()
    assert written_at_s[0] > 3
    assert (bench.rig.obstacle, bench.chip.changes) == (None, [])


def test_another_version_is_named(make_bench, monkeypatch):
    monkeypatch.setattr(serial_protocol, "VERSION", 3)
    with pytest.raises(HardwareError, match=r"version 2 of the protocol.*version 3.*flash PORT="):
        make_bench()


@pytest.mark.parametrize("failure", ["reset", "hang"])
def test_a_reset_in_mid_throw_is_a_fault_and_never_a_second_throw(bench, failure):
    throwing = in_mid_throw(bench)
    bench.board.reset() if failure == "reset" else bench.chip.hang(interrupts=True)
    assert bench.finish(throwing) == Fault.INTERRUPTED
    assert bench.counted == bench.sim.thrown == 2
    check_that_it_comes_back_and_replays_nothing(bench)


def test_a_reset_before_the_board_has_taken_the_throw_throws_nothing(bench):
    bench.chip.reset()
    assert bench.throw(3) == Fault.INTERRUPTED
    bench.until(lambda: bench.rig.obstacle is None)
    bench.wait(1)
    assert bench.chip.changes == []


def test_unplugging_in_mid_throw(bench, caplog):
    bench.rig.set_servo(1500)
    throwing = in_mid_throw(bench)
    bench.cable.unplug()
    assert bench.finish(throwing) == Fault.INTERRUPTED
    bench.wait(3)
    assert bench.throw(1) == bench.rig.obstacle == Fault.DISCONNECTED
    with pytest.raises(HardwareError, match="disconnected"):
        bench.rig.set_servo(1000)
    assert len(caplog.messages) == 2, "each trouble is logged once"
    bench.cable.plug_in()
    check_that_it_comes_back_and_replays_nothing(bench)
    assert bench.chip.servo_us == 0


@pytest.mark.parametrize("way", ["to_board", "to_host"])
def test_a_line_that_fails_one_way(bench, way):
    throwing = bench.begin(100)
    bench.until(lambda: bench.counted == 2)
    setattr(bench.cable, way, lose)
    assert bench.finish(throwing) == Fault.INTERRUPTED
    bench.wait(0.01)
    assert not motor_on(bench.chip)
    setattr(bench.cable, way, bytes)
    check_that_it_comes_back_and_replays_nothing(bench)


def test_a_gap_that_stops_the_motor_loses_no_count(bench):
    throwing = in_mid_throw(bench)
    bench.cable.to_board = lose
    bench.wait(0.5)
    bench.cable.to_board = bytes
    assert bench.finish(throwing) == Fault.INTERRUPTED
    assert 2 < bench.counted == bench.sim.thrown < 10
    assert bench.obstacles == []


def test_a_board_found_by_its_usb_id_is_found_again_under_another_name(make_bench, monkeypatch):
    bench = make_bench(connect=False)

    def cable_alone():
        return [SimpleNamespace(device=str(bench.cable.path), vid=0x1A86, pid=0x7523)]

    monkeypatch.setattr(list_ports, "comports", cable_alone)
    machine = replace(bench.settings.machine, serial_port="")
    bench.connect(replace(bench.settings, machine=machine))
    assert bench.rig.description.endswith("found by its USB id")
    bench.throw(1)
    bench.cable.unplug()
    bench.wait(1)
    bench.cable.path = bench.cable.path.with_name("another")
    bench.cable.plug_in()
    check_that_it_comes_back_and_replays_nothing(bench)


def test_a_status_that_comes_late_is_not_a_press(bench):
    said = []
    bench.cable.to_host = lambda data: said.append(data) or data
    bench.finish(bench.sim.press(0))
    bench.wait(0.05)
    bench.cable.write(b"".join(said))
    bench.wait(0.05)
    assert bench.buttons == [(0, True), (0, False)]
