"""pigpio's real client, against the stand-in for pigpiod."""

import asyncio
import socket
from contextlib import closing

import pigpio
import pytest

from launcher.app import App
from launcher.errors import ConfigError, HardwareError
from launcher.machine.backends import pigpio_socket
from launcher.machine.backends.pigpio_script import ScriptedLine
from tests.support.daemon import QUICK, wait_until
from tests.support.pi import BUTTON, ENABLE, FORWARD, LID, SENSOR, SERVO
from tests.support.pigpiod import SLOTS
from tests.support.table import settings_from


@pytest.fixture
def client(pigpiod):
    client = pigpio.pi("127.0.0.1", pigpiod.port)
    yield client
    client._notify.go = False  # Otherwise its reader could raise when the socket closes.
    client._notify.sl.s.shutdown(socket.SHUT_RD)
    client._notify.join()
    client.stop()


@pytest.fixture
def open_app(pigpiod):
    def open_app(config=""):
        settings = settings_from(f"{QUICK}machine.pigpio_port = {pigpiod.port}\n{config}")
        return App(settings, mock=False)

    return open_app


def run(app, line):
    return app.loop.run_until_complete(app.run_line(line))


def until(app, condition):
    wait_until(lambda: app.loop.run_until_complete(asyncio.sleep(0.01)) or condition())


def test_cards_are_counted_from_pigpiods_edges(pigpiod, open_app):
    with open_app("motor.stall_ms = 2000") as app:
        throw = app.loop.create_task(app.run_line("fire --cards 2"))
        until(app, lambda: pigpiod.level(FORWARD))
        for level in (0, 1, 0, 1):
            pigpiod.drive(SENSOR, level)
            app.loop.run_until_complete(asyncio.sleep(0.02))
        result = app.loop.run_until_complete(throw)

    assert result["did"] == [{"do": "throw", "player": None, "cards": 2}]
    assert (result["state"]["fault"], pigpiod.scripts) == (None, {})


def test_the_stand_in_boots_with_pins_pulled_down_and_reports_only_those_asked_for(pigpiod, client):
    heard = []
    client.callback(BUTTON, pigpio.EITHER_EDGE, lambda *edge: None)
    client._notify.callbacks.append(
        pigpio._callback_ADT(SENSOR, pigpio.EITHER_EDGE, lambda *edge: heard.append(edge[:2]))
    )
    assert client.read(SENSOR) == 0
    for pull in (pigpio.PUD_UP, pigpio.PUD_DOWN, pigpio.PUD_UP):
        client.set_pull_up_down(SENSOR, pull)

    client.set_pull_up_down(BUTTON, pigpio.PUD_UP)

    assert wait_until(lambda: heard) == [(SENSOR, 1)]


def test_the_first_press_after_a_boot_counts(pigpiod, open_app):
    with open_app() as app:
        pigpiod.drive(BUTTON, 0)
        until(app, lambda: pigpiod.level(FORWARD))

        assert run(app, "status")["state"]["busy"]


def test_the_first_break_of_the_beam_after_a_boot_counts(pigpiod, open_app):
    with open_app() as app:
        pigpiod.drive(SENSOR, 0)
        until(app, lambda: app.rig.obstacle)

        assert app.rig.obstacle == "card-in-slot"


def test_the_first_closing_of_a_lid_that_was_open_at_boot_counts(pigpiod, open_app):
    pigpiod.drive(LID, 1)
    with open_app() as app:
        assert app.rig.obstacle == "lid-open"
        pigpiod.drive(LID, 0)
        until(app, lambda: app.rig.obstacle is None)


def test_a_pigpiod_with_no_handle_left_for_edges_is_reported(pigpiod, open_app):
    pigpiod._handles = iter([0, -24])  # The first handle goes to pigpio's client.

    with pytest.raises(HardwareError, match="pigpiod"):
        open_app()


def test_the_servo_gets_its_pulse_and_then_none(pigpiod, open_app):
    with open_app() as app:
        run(app, "aim --angle 189")
        assert pigpiod.pulses_us[SERVO] == 1500
    assert pigpiod.pulses_us[SERVO] == 0


def test_pulses_that_pigpio_cannot_make_are_refused(open_app):
    with pytest.raises(ConfigError, match="500 to 2500"):
        open_app("turntable.max_pulse_us = 2600")


def test_killed_processes_never_fill_the_script_slots(pigpiod, client):
    theirs = client.store_script(b"mils 1")

    for _ in range(SLOTS + 1):
        ScriptedLine(client, ENABLE, pytest.fail)  # It is never closed.

    assert len(pigpiod.scripts) == 2
    assert pigpiod.scripts[theirs].parameters == [0] * 10


def test_slots_full_of_other_scripts_are_reported(client, open_app):
    for _ in range(SLOTS):
        client.store_script(b"mils 1")

    with pytest.raises(HardwareError, match=r"no more room.*restart pigpiod"):
        open_app()


def test_a_line_raised_without_a_lease_is_pulled_down(pigpiod, client):
    line = ScriptedLine(client, ENABLE, pytest.fail)
    wait_until(lambda: pigpiod.scripts[0].parameters[1] < 0)

    line.on()
    wait_until(lambda: not pigpiod.level(ENABLE))
    line.renew()

    assert [level for *_, level in pigpiod.changes] == [1, 0]


def test_a_script_that_somebody_stops_is_noticed_and_replaced(pigpiod, client, open_app):
    with open_app() as app:
        client.stop_script(0)

        assert run(app, "fire")["state"]["fault"] == "disconnected"
        until(app, lambda: app.rig.obstacle is None)

    assert not any(pin == ENABLE for _, pin, _ in pigpiod.changes)


def test_a_command_cut_short_by_ctrl_c_does_not_confuse_the_next(pigpiod, client, mocker):
    with closing(pigpio_socket.CommandSocket(client.sl.s, pytest.fail)) as client.sl.s:
        reading = mocker.patch.object(pigpio_socket, "read_exactly", side_effect=KeyboardInterrupt)
        with pytest.raises(KeyboardInterrupt):
            client.write(ENABLE, 1)
        mocker.stop(reading)

        assert client.read(ENABLE) == 1
