"""What the board enforces by itself, against a host that asks for too much."""

from dataclasses import replace
from itertools import pairwise

import pytest

from firmware.sim.chip import PINS
from firmware.tests.edges import high_ms, motor_on, runs_ms
from launcher.config.settings import CUTOFF_RESET_MS, LONGEST_BRAKED_RUN_MS, LONGEST_RUN_MS
from launcher.machine.backends.serial_protocol import ThrowOutcome

GREEDY = {
    "max_run_ms": 60_000,
    "stall_ms": 60_000,
    "pause_ms": 0,
    "reverse_ms": 0,
    "retries": 255,
    "duty_percent": 100,
    "duty_burst_s": 255,
}


def pauses_ms(runs):
    return [later[0] - earlier[1] for earlier, later in pairwise(runs)]


def test_the_longest_run_the_pause_and_the_retries_are_bounded(make_wire):
    wire = make_wire(**GREEDY)
    wire.throw(1)
    wire.keep_talking(19_000)
    runs = runs_ms(wire.chip)
    assert (len(runs), wire.status.outcome) == (6, ThrowOutcome.NO_CARDS)
    assert all(LONGEST_RUN_MS - 2 < end - start <= LONGEST_RUN_MS for start, end in runs)
    assert all(30 <= pause < 35 for pause in pauses_ms(runs))


def test_a_run_and_its_brake_stay_within_what_the_cutoff_passes(make_wire):
    wire = make_wire(**GREEDY | {"reverse_ms": 50})
    wire.throw(1)
    wire.keep_talking(6000)
    enabled = high_ms(wire.chip, "enable")
    assert -2 < max(end - start for start, end in enabled) - LONGEST_BRAKED_RUN_MS <= 0
    assert min(pauses_ms(enabled)) >= CUTOFF_RESET_MS


def test_the_longest_run_ends_a_pull_back_too(make_wire):
    wire = make_wire(max_run_ms=200, reverse_ms=500, retries=0)
    wire.throw(1)
    wire.keep_talking(800)
    [(start, end)] = runs_ms(wire.chip, "reverse")
    assert 198 < end - start <= 200


def test_the_duty_limit_is_bounded(make_wire):
    wire = make_wire("pins.sensor = false", **GREEDY, card_ms=2900)
    wire.throw(1000)
    wire.keep_talking(75_000)
    runs = runs_ms(wire.chip)
    assert max(pauses_ms(runs[:20])) < 35, "a rested motor has a minute in hand"
    (start, end), (next_start, _) = runs[-2:]
    assert (end - start) / (next_start - start) == pytest.approx(0.75, abs=0.005)


def test_a_new_session_gives_no_fresh_budget(make_wire):
    wire = make_wire(max_run_ms=3000, stall_ms=3000, reverse_ms=0, duty_burst_s=4)
    wire.throw(1)
    wire.keep_talking(2500)
    wire.set_up(session=7)
    wire.orders = replace(wire.orders, session=7, throw_number=0)
    wire.throw(1)
    wire.keep_talking(1400)
    assert (wire.status.outcome, motor_on(wire.chip)) == (ThrowOutcome.THROWING, False)
    wire.keep_talking(300)
    assert motor_on(wire.chip)


def test_new_sessions_in_quick_succession_still_leave_the_pause(make_wire):
    wire = make_wire(reverse_ms=0)
    for session in range(1, 40):
        wire.set_up(session)
        wire.orders = replace(wire.orders, session=session, throw_number=0)
        wire.throw(1)
    runs = runs_ms(wire.chip)
    assert len(runs) > 5
    assert min(pauses_ms(runs)) >= 30


@pytest.mark.parametrize("config", ["", "pins.lid = false"])
def test_a_lid_that_was_ever_closed_counts_whatever_the_host_says(make_wire, config):
    wire = make_wire(config)
    wire.set_lid(is_open=True)
    wire.keep_quiet(20)
    wire.order(servo_us=1500)
    wire.throw(1)
    wire.keep_talking(100)
    assert (wire.status.outcome, wire.status.lid_open) == (ThrowOutcome.LID_OPEN, True)
    assert (wire.chip.changes, wire.chip.servo_us) == ([], 0)


def test_a_lid_switch_that_was_never_wired_reads_as_open(make_wire):
    wire = make_wire(lid_closed=False)
    wire.throw(1)
    assert (wire.status.outcome, wire.chip.changes) == (ThrowOutcome.LID_OPEN, [])


@pytest.mark.parametrize(("asked_us", "given_us"), [(1, 400), (65_535, 2600)])
def test_the_servos_pulse_is_bounded(wire, asked_us, given_us):
    wire.order(servo_us=asked_us)
    wire.keep_quiet(20)
    assert wire.chip.servo_us == given_us


def test_a_sensor_that_never_rests_cannot_keep_the_wait_for_the_toy_going(make_wire):
    wire = make_wire('machine.wiring = "button"', toy_ms=200)
    wire.throw(1)
    for flap in range(38):
        wire.chip.ground(PINS["sensor"], flap % 2 == 0)
        wire.keep_talking(40)
        if flap == 10:
            assert wire.status.outcome is ThrowOutcome.THROWING
    assert wire.status.outcome is not ThrowOutcome.THROWING
