"""Whatever settings are accepted, the cards that are counted are the cards that landed."""

import re
from random import Random

import pytest

from launcher.errors import ConfigError
from tests.support.random_settings import draw_section
from tests.support.table import settings_from


def accepted_section(chance, section):
    """Sections are drawn one by one, because few draws of all of them together are accepted."""
    while True:
        config = draw_section(chance, section)
        try:
            settings_from(config)
            return config
        except ConfigError as refusal:
            assert f"{re.search(r'config.toml: ([a-z_.]+)', str(refusal))[1]} = " in config


def accepted_table(make_table, chance, wiring):
    sections = ("motor", "inputs", "turntable", "sim")
    config = "".join(accepted_section(chance, section) for section in sections)
    return make_table(f'{config}machine.wiring = "{wiring}"', odds=chance.randint(1, 12))


@pytest.mark.parametrize("wiring", ["h-bridge", "mosfet", "button"])
@pytest.mark.parametrize("seed", range(40))
def test_every_card_is_counted_for_the_seat_where_it_landed(make_table, wiring, seed):
    chance = Random(f"{wiring} {seed}")
    table = accepted_table(make_table, chance, wiring)
    table.run("new casual Ana Ben Cy")
    turntable = table.app.table.machine.turntable
    reached = [name for name, seat in table.sim._seats.items() if turntable.reaches(seat.angle_deg)]
    for player in chance.choices(reached, k=4) if reached else []:
        throwing = table.begin(chance.choice([f"hit {player}", f"sim press {player}"]))
        if chance.random() < 0.3:
            table.wait(chance.uniform(0, 4))
            table.run("stop")
        table.finish(throwing)
        table.wait(15)
        assert table.fault in (None, "stopped", "no-cards")
        if table.fault:
            table.run("resume")
        assert {name: cards - 7 for name, cards in table.hands.items() if cards > 7} == table.landed


@pytest.mark.parametrize(
    ("config", "cards"),
    [
        ("motor.card_ms = 400\nmotor.stall_ms = 800\nsim.extra_chance = 1", 3),
        ("motor.card_ms = 1000\nmotor.stall_ms = 2000\nsim.extra_chance = 1\n"
         'machine.wiring = "mosfet"', 2),
        ("motor.card_ms = 30\ninputs.sensor_steady_ms = 10", 2),
        ('machine.wiring = "button"\ninputs.sensor_steady_ms = 10\nsim.extra_chance = 1', 3),
        ('machine.wiring = "button"\n[motor]\ncard_ms = 1000\nstall_ms = 1500\ntoy_ms = 200', 2),
    ],
)  # fmt: skip
def test_slow_quick_and_close_cards_are_counted(make_table, config, cards):
    table = make_table(config)
    table.run("new casual Ana Ben", "hit Ben", "wait 5")
    assert (table.hands["Ben"] - 7, table.sim.thrown, table.fault) == (cards, cards, None)


def test_a_card_that_follows_closely_after_a_stop_is_counted(make_table):
    table = make_table("pins.buzzer = false\ninputs.sensor_steady_ms = 8\nsim.extra_chance = 1")
    firing = table.begin("fire --cards 5")
    table.wait(0.1005)
    table.run("stop")
    assert table.finish(firing)["did"][0]["cards"] == table.sim.thrown == 2


def test_a_long_filter_still_holds_while_the_motor_feeds(make_table):
    table = make_table("pins.buzzer = false\ninputs.sensor_steady_ms = 8")
    for at_s, clear in ((0.02, False), (0.027, True), (0.085, True), (0.09, False)):
        table.loop.call_later(at_s, table.pin("sensor").drive, clear)
    assert table.run("fire --cards 2")["did"][0]["cards"] == table.sim.thrown == 2


def test_the_pull_back_waits_for_a_card_that_has_only_just_broken_the_beam(make_table):
    table = make_table("pins.buzzer = false\ninputs.sensor_steady_ms = 8")
    for at_s, clear in ((0.145, False), (0.17, True)):  # the pause ends at 0.148
        table.loop.call_later(at_s, table.pin("sensor").drive, clear)
    assert table.run("fire --cards 1")["did"][0]["cards"] == 2
