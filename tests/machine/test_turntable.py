from itertools import pairwise
from random import Random

import pytest

from launcher.demo.bot_players import NAMES


@pytest.mark.parametrize("players", range(2, 11))
@pytest.mark.parametrize("config", ["", "turntable.reversed = true"])
def test_the_default_build_deals_to_every_seat(make_table, players, config):
    table = make_table(config)
    assert table.run(f"new extreme {' '.join(NAMES[:players])}")["say"] == []
    table.run("deal")
    assert table.landed == dict.fromkeys(NAMES[:players], 7)


def test_the_simulator_shows_a_wrong_angle_as_cards_at_the_wrong_seat(table, mocker):
    mocker.patch.object(table.app.table.machine.turntable, "_pulse_us", return_value=1450)
    table.run("new casual Ana Ben Cy Dee", "hit Ben")
    assert table.landed == {"Cy": 2}


def test_the_simulator_shows_a_throw_in_mid_turn(table, mocker):
    mocker.patch.object(table.app.table.machine.turntable, "until_still", mocker.AsyncMock())
    table.run("new casual Ana Ben Cy Dee", "hit Dee")
    assert table.landed == {"Ana": 2}


def test_moves_are_ramped_even_when_the_target_changes_on_the_way(table):
    turntable, chance = table.app.table.machine.turntable, Random(1)
    table.run("aim 1")
    changes = table.record("servo")
    for _ in range(200):
        turntable.rotate_to(target_deg := chance.uniform(20, 350))
        table.wait(0.02 * chance.randint(1, 60) + 0.001)
    table.finish(table.loop.create_task(turntable.until_still()))

    angles = [(ms, (duty * 20_000 - 500) / 2000 * 378) for ms, _, duty in changes if duty]
    speeds = [0]
    for (before_ms, before_deg), (after_ms, after_deg) in pairwise(angles):
        speeds += [0] * (after_ms - before_ms > 30) + [(after_deg - before_deg) / 0.02]
    assert max(map(abs, speeds)) == pytest.approx(210)
    # The ramp changes the speed by 28° a second in each step.
    assert max(abs(after - before) for before, after in pairwise(speeds)) <= 2 * 28.01
    assert table.sim.platter.angle_deg == pytest.approx(target_deg)


def test_pulses_end_at_rest(table):
    table.run("aim --angle 189")
    assert table.pin("servo").state * 20_000 == pytest.approx(1500)
    table.wait(1)
    assert table.pin("servo").state == 0


def test_after_a_start_it_begins_from_the_stored_angle_and_allows_the_whole_travel(
    make_table, home
):
    before = make_table(journal=home / "journal.sqlite")
    before.run("new casual Ana Ben", "aim --angle 189")
    before.close()
    table = make_table(journal=home / "journal.sqlite")
    table.sim.platter.place(0)  # Somebody moved it while it was off.
    changes = table.record("servo", "forward")

    table.run("sim press Ben")

    assert changes[0][2] * 20_000 == pytest.approx(1500, abs=5)
    assert next(time_ms for time_ms, name, _ in changes if name == "forward") >= 1800
    assert table.landed == {"Ben": 2}


def test_seats_set_by_angle_and_one_out_of_reach(make_table):
    table = make_table("[turntable]\ngear_ratio = 0.5\nseat_angles_deg = [10, 70, 130, 200]")
    assert "out of reach: Dee" in table.run("new casual Ana Ben Cy Dee")["say"][0]
    assert "out of reach" in table.refuse("aim Dee")
    table.run("hit Ben")
    assert table.sim.platter.angle_deg == pytest.approx(70)


@pytest.mark.parametrize(
    ("gear_ratio", "from_deg", "angle_deg", "position_deg"),
    [
        (1.4, 0, 10, 10),
        (1.4, 300, 10, 370),
        (0.5, 0, 135, 135),
        (0.5, 0, 200, 135),
        (0.5, 99, 300, 0),
    ],
)
def test_it_goes_the_short_way_and_never_past_an_end(
    make_table, gear_ratio, from_deg, angle_deg, position_deg
):
    table = make_table(f"turntable.gear_ratio = {gear_ratio}")
    machine = table.app.table.machine
    table.finish(machine.aim(from_deg))
    changes = table.record("servo")
    table.finish(machine.aim(angle_deg))
    assert table.sim.platter.angle_deg == pytest.approx(position_deg)
    assert machine.turntable.reaches(angle_deg) == (position_deg % 360 == angle_deg)
    duties = [duty for _, _, duty in changes]
    assert duties in (sorted(duties), sorted(duties, reverse=True)), "it overshot"


def test_it_does_not_wait_where_it_already_is_but_does_after_a_halt(table):
    machine = table.app.table.machine

    def aim_s(angle_deg):
        began_s = table.loop.time()
        table.finish(machine.aim(angle_deg))
        return table.loop.time() - began_s

    aim_s(90)
    assert aim_s(90) == 0
    assert aim_s(180) < 0.7
    machine.aim_soon(90, warn=False)
    table.wait(0.1)
    machine.turntable.halt()
    assert aim_s(180) == pytest.approx(1.8)  # That is the time for the servo's whole travel.


def test_a_reversed_servo_goes_to_the_same_angle(make_table):
    table = make_table("turntable.reversed = true")
    table.run("aim --angle 90")
    assert table.sim.platter.angle_deg == pytest.approx(90)
