"""The menu, worked through the Arduino's pins. Host and firmware take turns on virtual time."""

import pytest

from launcher.app import App
from tests.support.family import Family


@pytest.fixture
def bench(make_bench):
    return make_bench('machine.backend = "serial"\nsim.bounce_chance = 1', connect=False)


@pytest.fixture
def family(bench, mocker):
    mocker.patch("launcher.app.VirtualTimeLoop", return_value=bench.loop)
    mocker.patch.object(bench.loop, "close")  # the bench does that, afterwards
    with App(bench.settings, mock=False, virtual_time=True) as app:
        yield Family(app, bench.sim)
    mocker.stopall()


def test_a_line_up_and_a_deal(family):
    family.menu()
    family.hold()
    family.press(1)
    family.press(2)
    family.hold()
    assert family.wait_until_idle() == "Starting a game for 2 players. Press to cancel."
    family.choose("Deal the cards?")
    assert family.sim.thrown == 0
    family.lid("close")
    family.wait_until_idle()
    assert (family.state["hands"], family.sim.thrown) == ({"Player 1": 7, "Player 2": 7}, 14)


def test_a_press_that_loses_its_cable_is_no_hold(family, bench):
    family.menu()
    bench.loop.call_later(0.05, bench.cable.unplug)
    family.press(down_s=0.2, then_s=1.5)
    assert family.state["question"]["kind"] == "which"  # still the menu
