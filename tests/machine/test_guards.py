"""The safety checks in `Machine` and `GpioRig`, each tested alone."""

import threading
from contextlib import closing

import pytest

from launcher.errors import HardwareError
from launcher.machine.outputs import PinLine
from launcher.machine.rig import Fault


@pytest.fixture
def machine(table):
    return table.app.table.machine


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
def test_a_servo_that_fails_is_halted_and_nothing_is_thrown(table, machine, mocker, error):
    set_servo = mocker.patch.object(machine.rig, "set_servo", side_effect=error)
    assert table.finish(machine.aim(180)) is Fault.DISCONNECTED
    assert [call.args[0] is None for call in set_servo.mock_calls] == [False, True]
    assert table.finish(machine.throw(1, pytest.fail)) is Fault.DISCONNECTED


def test_a_stop_halts_the_turntable_by_itself(table, machine):
    machine.aim_soon(180, warn=False)
    table.wait(0.1)
    machine.stop()
    table.wait(0.001)
    assert (machine.turntable.moving, table.pin("servo").state) == (False, 0)


@pytest.mark.parametrize("warn", [False, True])
@pytest.mark.parametrize("stop_first", [False, True])
def test_a_stopped_machine_does_not_aim_in_the_background(table, machine, warn, stop_first):
    if stop_first:
        table.run("stop")
    machine.aim_soon(180, warn=warn)
    if not stop_first:
        table.run("stop")
    changes = table.record("servo")
    machine.stopped = False
    table.wait(1)
    assert (changes, table.pin("servo").state) == ([], 0)


def test_a_card_in_the_slot_halts_the_turntable(table, machine):
    machine.aim_soon(180, warn=False)
    table.pin("sensor").drive(False)
    table.wait(0.01)
    assert (machine.fault, machine.turntable.moving) == (Fault.CARD_IN_SLOT, False)


def test_a_chirp_ends(table, machine):
    changes = table.record("buzzer")
    machine.chirp()
    table.wait(1)
    assert changes == [(0, "buzzer", 1), (40, "buzzer", 0)]


def test_an_edge_from_another_thread_is_reported(table, machine, mocker):
    listener = mocker.Mock()
    machine.rig.listen(listener)
    thread = threading.Thread(target=table.pin("button").drive, args=[False])
    thread.start()
    thread.join()
    table.wait(0.1)
    listener.button_changed.assert_called_once_with(0, True)


def test_a_stuck_card_is_the_fault_even_if_the_lid_was_opened_too(table, machine):
    table.run("sim stick")
    table.loop.call_later(0.12, table.pin("lid").drive, True)
    assert table.finish(machine.rig.throw(1, lambda: None)) is Fault.CARD_IN_SLOT


def test_closing_ends_an_aim_and_one_that_is_about_to_begin(table, machine):
    machine.aim_soon(90, warn=False)
    machine.aim_soon(180, warn=True)
    machine.close()
    changes = table.record("servo")
    table.wait(1)
    assert (changes, table.pin("servo").state) == ([], 0)


def test_a_buzzer_that_fails_is_logged_and_stops_nothing(table, machine, mocker, caplog):
    mocker.patch.object(machine.rig, "set_buzzer", side_effect=OSError("no line"))
    assert table.run("fire --cards 1")["did"][0]["cards"] == 1
    assert "The buzzer failed: no line" in caplog.messages


def test_a_rig_that_fails_in_a_throw_is_disconnected(table, machine, mocker, caplog):
    mocker.patch.object(machine.rig, "throw", side_effect=OSError("no line"))
    assert table.finish(machine.throw(1, pytest.fail)) is Fault.DISCONNECTED
    assert "The throw failed: no line" in caplog.messages


def test_a_line_that_was_left_high_begins_low(table):
    pin = table.sim.factory.pin(9)
    pin.function, pin.state = "output", 1
    with closing(PinLine(9, table.sim.factory)):
        assert not pin.state


def test_the_servo_gets_fifty_pulses_a_second(table):
    assert table.pin("servo").frequency == 50
