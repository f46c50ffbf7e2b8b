import asyncio
from contextlib import closing

from launcher.clock import VirtualTimeLoop
from launcher.machine.gpio_rig import GpioRig
from launcher.machine.sim.simulator import Simulator
from tests.support.table import settings_from


def drive_button(table, *levels_for_s):
    """Drive the button's pin through each (level, seconds). A low level is a press."""
    for level, seconds in levels_for_s:
        table.pin("button").drive(level)
        table.wait(seconds)
    table.wait(5)


def test_a_bouncing_button_gives_one_hit(table):
    chatter = [(0, 0.001), (1, 0.001)] * 4
    drive_button(table, *chatter, (0, 0.1), *chatter)
    assert table.sim.thrown == 2


def test_motor_noise_is_not_a_press(table):
    drive_button(table, *[(0, 0.002), (1, 0.02)] * 20)
    assert table.sim.thrown == 0


def test_a_mashed_button_takes_one_turn_even_when_nothing_comes_out(make_table):
    table = make_table(odds=0)
    table.run("new extreme Ana Ben Cy", "start red 5")
    drive_button(table, *[(0, 0.08), (1, 0.12)] * 20)
    assert table.turn == "Ben"


def test_a_stuck_button_gives_one_hit(table):
    drive_button(table, (0, 60), (1, 0))
    assert table.sim.thrown == 2


def test_presses_during_a_throw_are_dropped(table):
    table.begin("fire --cards 30")
    table.wait(0.5)
    assert table.send("press")["error"]["code"] == "busy"
    drive_button(table, (0, 0.1), (1, 1), (0, 0.1), (1, 0))
    assert table.sim.thrown == 30


def test_a_button_held_from_before_the_start_is_not_a_press(mocker):
    with closing(VirtualTimeLoop()) as loop:
        settings, listener = settings_from(), mocker.Mock()
        sim = Simulator(loop, settings)
        sim.factory.pin(settings.pins.button).drive(False)
        with closing(GpioRig(loop, settings, sim.factory, "mock")) as rig:
            rig.listen(listener)
            loop.run_until_complete(asyncio.sleep(1))
            sim.factory.pin(settings.pins.button).drive(True)
            loop.run_until_complete(asyncio.sleep(1))

    assert listener.mock_calls == [mocker.call.button_changed(0, False)]


def test_with_no_game_a_seats_button_turns_there_and_hits(table):
    table.run("sim press 3")
    assert (round(table.sim.platter.angle_deg), table.sim.thrown) == (180, 2)


def test_presses_during_an_aim_are_not_saved_up(table):
    table.run("new extreme Ana Ben Cy Dee", "start red 5")
    table.begin("aim Dee")
    drive_button(table, (1, 0.1), (0, 0.1), (1, 0.5), (0, 0.1), (1, 0))
    assert (table.turn, table.sim.thrown) == ("Ana", 0)
