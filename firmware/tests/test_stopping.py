"""How long the motor takes to stop, in the chip's own cycles."""

import pytest

from firmware.sim.chip import CYCLES_PER_MS
from firmware.tests.edges import check_stop, cycles_to_stop, motor_on, runs_ms
from launcher.machine.backends.serial_protocol import ThrowOutcome

PHASES = 16  # each cause is tried at this many points of the firmware's millisecond


def slowest_stop(make_wire, cause, outcome):
    """`cause` may return the cycle to measure from."""
    slowest = 0
    for phase in range(PHASES):
        wire = make_wire()
        wire.throw(5)
        wire.chip.run(phase * CYCLES_PER_MS // PHASES)
        assert motor_on(wire.chip)
        now_cycle = wire.chip.cycle
        since_cycle = cause(wire) or now_cycle
        wire.keep_quiet(300)
        slowest = max(slowest, cycles_to_stop(wire.chip, since_cycle))
        wire.keep_talking(100)
        assert len(runs_ms(wire.chip)) == 1 and not motor_on(wire.chip), "it started again"
        assert wire.status.outcome is outcome if outcome else wire.status.session == 0
    return slowest


def test_the_lid_opens(make_wire):
    cycles = slowest_stop(make_wire, lambda wire: wire.set_lid(is_open=True), ThrowOutcome.LID_OPEN)
    check_stop("lid", cycles, within_ms=2)


def test_the_host_says_stop(make_wire):
    def say_stop(wire):
        wire.order(cards=0)

    check_stop("stop", slowest_stop(make_wire, say_stop, ThrowOutcome.STOPPED), within_ms=4)


def test_the_host_goes_quiet(make_wire):
    def last_words(wire):
        wire.order()
        return wire.spoke_at_cycle

    check_stop("quiet", slowest_stop(make_wire, last_words, ThrowOutcome.HOST_QUIET), within_ms=205)


@pytest.mark.parametrize("interrupts", [True, False])
def test_the_main_loop_hangs(make_wire, interrupts):
    cycles = slowest_stop(make_wire, lambda wire: wire.chip.hang(interrupts=interrupts), None)
    check_stop(f"hang, interrupts {'on' if interrupts else 'off'}", cycles, within_ms=17)


def test_the_roller_jams(wire):
    wire.throw(1)
    wire.keep_talking(2200)
    runs = runs_ms(wire.chip)
    assert (len(runs), wire.status.outcome) == (3, ThrowOutcome.NO_CARDS)
    assert not motor_on(wire.chip)
    longest_ms = max(end - start for start, end in runs)
    check_stop("jam, each run", round(longest_ms * CYCLES_PER_MS), within_ms=501)
    first_cycle = wire.chip.changes[0].cycle
    check_stop("jam, in all", cycles_to_stop(wire.chip, first_cycle), within_ms=1900)


def test_the_lid_and_a_quiet_host_stop_the_pull_back_too(make_wire):
    for is_open, within_ms in ((True, 2), (False, 205)):
        wire = make_wire(reverse_ms=500)
        wire.throw(1)
        wire.keep_talking(560)
        assert wire.chip.is_high("reverse")
        wire.set_lid(is_open=is_open)
        wire.keep_quiet(within_ms)
        assert not motor_on(wire.chip)


def test_a_quiet_host_ends_the_servos_pulses_and_the_buzzer(wire):
    wire.order(servo_us=1500, buzzer=True)
    wire.keep_quiet(150)
    assert (wire.chip.servo_us, wire.chip.is_high("buzzer")) == (1500, True)
    wire.keep_quiet(60)
    assert (wire.chip.servo_us, wire.chip.is_high("buzzer")) == (0, False)


def test_no_output_changes_during_resets(wire):
    for _ in range(3):
        wire.chip.reset()
        wire.keep_quiet(50)
        wire.set_up()
        wire.chip.hang(interrupts=True)
        wire.keep_quiet(50)
    assert (wire.chip.changes, wire.chip.servo_us) == ([], 0)
