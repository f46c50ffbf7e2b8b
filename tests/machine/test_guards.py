"""The guards in `Machine` and `GpioRig`, each alone."""

import pytest

from launcher.errors import HardwareError
from launcher.machine.rig import Fault


@pytest.fixture
def machine(table):
    return table.station.table.machine


def test_a_stop_just_before_arming_is_not_undone(table, machine, mocker):
    arm, changes = machine.rig.arm, table.record("enable")
    mocker.patch.object(machine.rig, "arm", lambda: (machine.stop(), arm()))
    assert table.finish(machine.throw(1, pytest.fail)) is Fault.STOPPED
    assert changes == []


def test_a_lid_that_opened_and_shut_since_the_work_began_ends_it(table, machine):
    machine.begin_work()
    table.finish(table.sim.set_lid(True))
    table.finish(table.sim.set_lid(False))
    changes = table.record("enable", "servo")
    assert table.finish(machine.aim(90)) is Fault.LID_OPEN
    assert table.finish(machine.throw(1, pytest.fail)) is Fault.LID_OPEN
    assert changes == []


def test_a_lid_counts_as_open_before_it_is_steady_and_as_shut_only_after(table, machine):
    table.pin("lid").drive(True)
    assert machine.rig.obstacle is Fault.LID_OPEN
    table.wait(0.1)
    table.pin("lid").drive(False)
    assert machine.rig.obstacle is Fault.LID_OPEN
    table.wait(0.1)
    assert machine.rig.obstacle is None


@pytest.mark.parametrize("error", [HardwareError("gone"), OSError()])
def test_a_servo_that_fails_is_halted_and_nothing_flies(table, machine, mocker, error):
    set_servo = mocker.patch.object(machine.rig, "set_servo", side_effect=error)
    assert table.finish(machine.aim(180)) is Fault.DISCONNECTED
    assert [call.args[0] is None for call in set_servo.mock_calls] == [False, True]
    assert table.finish(machine.throw(1, pytest.fail)) is Fault.DISCONNECTED
