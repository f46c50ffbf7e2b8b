"""The firmware throws as the GPIO rig does: each situation is played to both."""

import asyncio
from contextlib import closing, suppress
from itertools import pairwise
from random import Random

import pytest

from firmware.sim.chip import CYCLES_PER_MS
from firmware.tests.edges import high_ms, motor_on, runs_ms
from launcher.errors import ConfigError
from launcher.machine.rig import Fault
from tests.support.random_settings import draw_section
from tests.support.table import TableUnderTest, settings_from

MOSFET, BUTTON = 'machine.wiring = "mosfet"', 'machine.wiring = "button"'
SLOW, LONG_FILTER = "motor.card_ms = 600\nmotor.stall_ms = 900\n", "inputs.sensor_steady_ms = 10\n"
SITUATIONS = {  # config, the state of the shooter, cards asked for; the fault, cards counted
    "one card": ("", {}, 1, None, 1),
    "more than one run holds": ("", {}, 20, None, 20),
    "no pull back": ("motor.reverse_ms = 0", {}, 2, None, 2),
    "mosfet": (MOSFET, {}, 3, None, 3),
    "a sensor that goes high": ('inputs.sensor_blocked = "high"', {}, 3, None, 3),
    "no sensor": ("pins.sensor = false", {}, 4, None, 4),
    "the tray runs out": ("", {"tray": 2}, 5, Fault.NO_CARDS, 2),
    "a jam": ("motor.retries = 1", {"jammed": True}, 1, Fault.NO_CARDS, 0),
    "a card sticks out": ("", {"will_stick": True}, 2, Fault.CARD_IN_SLOT, 3),
    "an extra card": ("sim.extra_chance = 1", {}, 2, None, 3),
    "a slow extra card": (f"{SLOW}sim.extra_chance = 1", {}, 1, None, 2),
    "quick cards, a long filter": (f"{LONG_FILTER}motor.card_ms = 30", {}, 2, None, 2),
    "a slow toy": (f"{SLOW}motor.toy_ms = 200\n{BUTTON}", {}, 1, None, 2),
    "the toy's extra card": (f"{LONG_FILTER}sim.extra_chance = 1\n{BUTTON}", {}, 1, None, 3),
    "slips": ("sim.slip_chance = 0.3\nsim.seed = 3", {}, 6, None, 6),
    "the toy's button": (BUTTON, {}, 1, None, 2),
    "the toy's button, and a card sticks": (BUTTON, {"will_stick": True}, 1, Fault.CARD_IN_SLOT, 3),
}


def throw_on_gpio(config, shooter, cards):
    with closing(TableUnderTest(config)) as table:
        vars(table.sim.shooter).update(shooter)
        edges = table.record("forward", *(["reverse"] if table.settings.has_h_bridge else []))
        return table.finish(table.app.rig.throw(cards, lambda: None)), edges


@pytest.mark.parametrize("situation", SITUATIONS)
def test_a_throw_goes_as_it_does_on_gpio(make_bench, situation):
    config, shooter, cards, fault, counted = SITUATIONS[situation]
    bench = make_bench(config)
    vars(bench.sim.shooter).update(shooter)
    assert bench.throw(cards) == fault
    assert bench.counted == bench.sim.thrown == counted
    assert not motor_on(bench.chip)

    gpio_fault, gpio_edges = throw_on_gpio(config, shooter, cards)
    edges = [change for change in bench.chip.changes if change.name != "enable"]
    assert gpio_fault == fault
    for pin in ("forward", "reverse"):
        levels = [edge.high for edge in edges if edge.name == pin]
        assert levels == [high for _, name, high in gpio_edges if name == pin]
    gaps_ms = gaps([edge.cycle / CYCLES_PER_MS for edge in edges])
    assert gaps_ms == pytest.approx(gaps([edge[0] for edge in gpio_edges]), abs=4)


def gaps(times):
    return [later - earlier for earlier, later in pairwise(times)]


def test_enable_is_high_for_each_run_of_an_h_bridge_and_its_brake(bench):
    bench.throw(1)
    runs = runs_ms(bench.chip, "forward") + runs_ms(bench.chip, "reverse")
    braked = [pytest.approx((start, end + 30), abs=0.3) for start, end in runs]
    assert high_ms(bench.chip, "enable") == braked
    assert [change.name for change in bench.chip.changes[-3:]] == ["enable", "forward", "reverse"]
    assert bench.sim.shooter.rotor.peak_current < 1.2


@pytest.mark.parametrize("cut_ms", [115, 175, 205])  # the brake, the pull-back and its brake
def test_a_cut_lowers_every_pin_and_the_next_throw_brakes_first(bench, cut_ms):
    throwing = bench.begin(1)
    bench.wait(cut_ms / 1000)
    assert bench.chip.is_high("reverse")
    bench.rig.cut()
    bench.wait(0.005)
    assert not motor_on(bench.chip)
    bench.finish(throwing)
    assert bench.throw(1) is None
    assert bench.sim.shooter.rotor.peak_current < 1.2


def test_the_pull_back_waits_for_a_card_that_has_only_just_broken_the_beam(make_bench):
    bench = make_bench(LONG_FILTER)
    throwing, sensor = bench.begin(1), bench.sim.factory.pin(bench.settings.pins.sensor)
    bench.until(lambda: bench.chip.is_high("reverse"))  # the brake, with which the pause begins
    for wait_s, clear in ((0.036, False), (0.025, True)):
        bench.wait(wait_s)
        sensor.drive(clear)
    assert (bench.finish(throwing), bench.counted) == (None, 2)


def test_the_buzzer_warns_as_a_duty_rest_ends(make_bench):
    bench = make_bench("motor.duty_burst_s = 4\nmotor.max_run_ms = 3000")
    assert bench.throw(30) is None
    _, (start, _) = runs_ms(bench.chip)
    assert high_ms(bench.chip, "buzzer") == [pytest.approx((start - 250, start), abs=3)]


@pytest.mark.parametrize("wiring", ["h-bridge", "mosfet", "button"])
@pytest.mark.parametrize("seed", range(5))
def test_every_card_is_counted_whatever_the_settings(make_bench, wiring, seed):
    chance = Random(f"{wiring} {seed}")
    while True:
        drawn = "".join(draw_section(chance, section) for section in ("motor", "inputs", "sim"))
        config = f'{drawn}machine.wiring = "{wiring}"'
        with suppress(ConfigError):
            settings_from(config)
            break
    bench = make_bench(config)
    assert bench.throw(2) in (None, Fault.NO_CARDS)
    bench.wait(1)
    assert bench.counted == bench.sim.thrown


def test_a_mosfet_uses_the_forward_pin_alone(make_bench):
    bench = make_bench(MOSFET)
    bench.throw(1)
    assert {change.name for change in bench.chip.changes} == {"forward"}


def test_the_motor_starts_within_five_milliseconds(bench):
    bench.wait(0.1)
    asked_ms = bench.chip.cycle / CYCLES_PER_MS
    bench.throw(1)
    assert runs_ms(bench.chip)[0][0] - asked_ms < 5


def test_a_stuck_card_forbids_throwing_until_it_is_taken_and_counts_once(bench):
    bench.sim.shooter.will_stick = True
    bench.throw(1)
    assert bench.throw(1) == bench.rig.obstacle == Fault.CARD_IN_SLOT
    bench.finish(bench.sim.take_card())
    assert bench.obstacles == [Fault.CARD_IN_SLOT, None]
    assert (bench.counted, len(runs_ms(bench.chip))) == (2, 1)


def test_a_card_in_flight_is_no_obstacle(bench):
    bench.throw(3)
    assert bench.obstacles == []


def test_a_cut_holds_until_the_rig_is_armed(bench):
    throwing = bench.begin(10)
    bench.until(lambda: bench.sim.thrown == 2)
    bench.finish(asyncio.to_thread(bench.rig.cut))
    assert bench.finish(throwing) == Fault.STOPPED
    assert bench.finish(bench.rig.throw(1, pytest.fail)) == Fault.STOPPED
    assert bench.counted == bench.sim.thrown == 2
    assert bench.throw(1) is None


def test_an_abandoned_throw_stops_and_its_cards_do_not_count_for_the_next(bench):
    throwing = bench.begin(10)
    bench.until(lambda: bench.sim.thrown == 2)
    throwing.cancel()
    assert bench.throw(3) is None
    assert (bench.counted, bench.sim.thrown) == (1 + 3, 2 + 3)


def test_a_lid_that_opens_for_a_moment_ends_the_throw(bench):
    throwing = bench.begin(10)
    bench.until(lambda: bench.counted == 2)
    bench.finish(bench.sim.set_lid(True))
    bench.finish(bench.sim.set_lid(False))
    assert bench.finish(throwing) == Fault.LID_OPEN
    assert bench.obstacles == [Fault.LID_OPEN, None]
    assert bench.counted == bench.sim.thrown == 2


def test_the_servo_and_the_buzzer_do_as_told_until_the_rig_closes(bench):
    for pulse_us in (500, 1234, None, 2500):
        bench.rig.set_servo(pulse_us)
        bench.wait(0.02)
        assert bench.chip.servo_us == (pulse_us or 0)
    bench.rig.set_buzzer(True)
    bench.wait(0.01)
    assert bench.chip.is_high("buzzer")
    bench.rig.close()
    bench.wait(0.02)
    assert (bench.chip.servo_us, bench.chip.is_high("buzzer")) == (0, False)


def test_parts_that_are_not_fitted_are_left_alone(make_bench):
    bench = make_bench("pins.servo = false\npins.buzzer = false\npins.lid = false")
    bench.rig.set_servo(1500)
    bench.rig.set_buzzer(True)
    assert bench.throw(1) is None
    assert (bench.chip.servo_us, runs_ms(bench.chip, "buzzer")) == (0, [])
    assert not bench.chip.is_high("buzzer")


def test_most_of_the_ram_is_never_touched(bench):
    bench.throw(3)
    print(f"RAM in use, with the stack: {2048 - bench.chip.untouched_ram_bytes} bytes")
    assert 1024 < bench.chip.untouched_ram_bytes < 2048
