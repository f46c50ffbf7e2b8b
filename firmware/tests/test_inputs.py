"""Telling a press or a card from noise."""

from firmware.sim.chip import CYCLES_PER_MS, PINS
from firmware.tests.edges import motor_on
from launcher.machine.backends.serial_protocol import ThrowOutcome


def pulse(wire, name, low_ms):
    wire.chip.ground(PINS[name], True)
    wire.chip.run(round(low_ms * CYCLES_PER_MS))
    wire.chip.ground(PINS[name], False)
    wire.keep_talking(40)


def test_each_bouncing_button_gives_one_press_with_its_own_number(make_bench):
    bench = make_bench("sim.bounce_chance = 1\nsim.seed = 1")
    for button in range(11):
        bench.finish(bench.sim.press(button))
        bench.wait(0.02)
    assert bench.buttons == [(button, down) for button in range(11) for down in (True, False)]


def test_a_seat_that_is_not_fitted_is_not_reported(make_bench):
    bench = make_bench("pins.seats = [5]")
    bench.chip.ground(10, True)
    bench.finish(bench.sim.press(1))
    bench.wait(0.02)
    assert bench.buttons == [(1, True), (1, False)]


def test_a_button_held_from_the_start_counts_only_when_pressed_afresh(make_bench):
    bench = make_bench(connect=False)
    bench.chip.ground(PINS["button"], True)
    bench.connect()
    bench.wait(0.3)
    bench.chip.ground(PINS["button"], False)
    bench.wait(0.02)
    assert bench.buttons == []
    bench.finish(bench.sim.press(0))
    assert bench.buttons == [(0, True)]


def test_a_press_made_while_the_host_is_frozen_is_not_saved_up(wire):
    wire.keep_talking(40)
    wire.keep_quiet(250)
    wire.chip.ground(PINS["button"], True)
    wire.keep_quiet(50)
    wire.keep_talking(100)
    assert not any(getattr(said, "buttons", 0) for said in wire.heard)


def test_a_button_must_be_steady_for_the_debounce_time(wire):
    wire.keep_talking(40)
    pulse(wire, "button", 4.9)
    assert not any(getattr(said, "buttons", 0) for said in wire.heard)
    pulse(wire, "button", 6.1)
    assert any(getattr(said, "buttons", 0) for said in wire.heard)


def test_a_glitch_on_the_sensor_is_no_card_and_a_short_break_is(wire):
    wire.throw(100)
    for _ in range(5):
        pulse(wire, "sensor", 1.9)
    assert wire.status.counted == 0
    for _ in range(5):
        pulse(wire, "sensor", 3.1)
    assert wire.status.counted == 5


def test_a_card_that_the_pull_back_draws_in_is_not_counted(make_wire):
    wire = make_wire(reverse_ms=200, retries=0)
    wire.throw(1)
    wire.chip.ground(PINS["sensor"], True)
    wire.keep_talking(640)
    assert wire.chip.is_high("reverse")
    wire.chip.ground(PINS["sensor"], False)
    wire.keep_talking(400)
    assert (wire.status.counted, wire.status.beam_broken) == (0, False)


def test_a_card_that_creeps_in_while_the_motor_rests_counts_and_ends_the_throw(make_wire):
    wire = make_wire(max_run_ms=3000, stall_ms=1500, duty_burst_s=4, duty_percent=5)
    wire.throw(1)
    wire.keep_talking(2000)
    assert (wire.status.outcome, motor_on(wire.chip)) == (ThrowOutcome.THROWING, False)
    wire.chip.ground(PINS["sensor"], True)
    wire.keep_talking(80)
    assert (wire.status.outcome, wire.status.counted) == (ThrowOutcome.CARD_IN_SLOT, 1)
