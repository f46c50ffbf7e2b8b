"""The script that pigpiod keeps, against a recording client."""

import struct
from unittest.mock import call

import pigpio
import pytest

from launcher.errors import HardwareError
from launcher.machine.backends import pigpio_script
from launcher.machine.backends.lease import LEASE_S, RENEW_S, REPLY_TIMEOUT_S
from launcher.machine.backends.pigpio_script import STEP_MS, ScriptedLine, clear_old_scripts
from tests.support.pigpiod import BAD_SCRIPT_ID, HALTED, INITING, RUNNING, SLOTS

PIN, SLOT, MARK = 25, 7, int.from_bytes(b"UNO!")  # Older releases use this mark too.
STEPS = round(LEASE_S * 1000 / STEP_MS)


@pytest.fixture
def pi(mocker):
    """`scripts` has each slot's state and parameters. A state changes only with time."""
    pi, now_s = mocker.Mock(scripts={}, becomes=HALTED), [100]

    def sleep(seconds):
        now_s[0] += seconds
        assert seconds < RENEW_S and now_s[0] < 100 + 6 * REPLY_TIMEOUT_S
        if now_s[0] > 100 + REPLY_TIMEOUT_S:  # pigpiod is slow, but within its time limit.
            pi.scripts[SLOT][0] = pi.becomes

    def store(text):
        pi.scripts[SLOT] = [INITING, (0,) * 10]
        return SLOT

    def update(slot, values):
        values = struct.unpack(f"{len(values)}i", struct.pack(f"{len(values)}i", *values))
        pi.scripts[slot][1] = (*values, *pi.scripts[slot][1][len(values) :])

    def run(slot):
        assert pi.scripts[slot][0] == HALTED
        pi.becomes = RUNNING

    mocker.patch.object(pigpio_script, "time", mocker.Mock(sleep=sleep, monotonic=lambda: now_s[0]))
    pi.script_status = lambda slot: pi.scripts.get(slot, (BAD_SCRIPT_ID, ()))
    pi.store_script.side_effect, pi.update_script.side_effect = store, update
    pi.run_script.side_effect = run
    return pi


@pytest.fixture
def line(pi):
    line = ScriptedLine(pi, PIN, pi.on_lost)
    pi.reset_mock()
    return line


def test_the_lease_ends_within_a_second_and_outlasts_a_missed_renewal():
    assert 2 * RENEW_S < LEASE_S < 1 - REPLY_TIMEOUT_S
    assert 0 < STEP_MS / 1000 <= RENEW_S


@pytest.mark.parametrize("state", [INITING, HALTED, RUNNING])
def test_only_our_old_scripts_are_deleted_each_after_its_pin_is_low(pi, state):
    pi.scripts = {
        0: (state, (5, 1, MARK, 0, 9)),
        1: (RUNNING, (6, 1, 0)),
        2: (RUNNING, (6, 1, MARK + 1)),
    }
    pi.scripts[SLOTS - 1] = (state, (8, 1, MARK, 0))

    clear_old_scripts(pi)

    ours = [
        call.write(5, 0),
        call.delete_script(0),
        call.write(8, 0),
        call.delete_script(SLOTS - 1),
    ]
    assert pi.mock_calls == ours


def test_the_pin_is_low_first_and_the_script_runs_before_the_line_is_handed_over(pi):
    pi.scripts[0] = (RUNNING, (5, 0, MARK, 0))

    ScriptedLine(pi, PIN, pi.on_lost)

    assert pi.mock_calls[:3] == [call.write(PIN, 0), call.write(5, 0), call.delete_script(0)]
    assert pi.scripts[SLOT] == [RUNNING, (PIN, STEPS, MARK, *[0] * 7)]


@pytest.mark.parametrize(
    ("method", "effect", "words"),
    [("run_script", None, "did not start"), ("store_script", pigpio.error("no room"), "no room")],
)
def test_with_no_script_running_there_is_no_line(pi, method, effect, words):
    getattr(pi, method).side_effect = effect

    with pytest.raises(HardwareError, match=words):
        ScriptedLine(pi, PIN, pi.on_lost)


def test_a_renewal_only_resets_the_scripts_counter(pi, line):
    line.on()
    line.renew()
    line.off()

    renewal = call.update_script(SLOT, [PIN, STEPS])
    assert pi.mock_calls == [call.write(PIN, 1), renewal, call.write(PIN, 0)]


@pytest.mark.parametrize(
    ("state", "mark"),
    [(HALTED, MARK), (pigpio.PI_SCRIPT_FAILED, MARK), (RUNNING, 0), (RUNNING, MARK + 1)],
)
def test_a_script_that_has_ended_or_is_anothers_is_a_loss(pi, line, state, mark):
    pi.scripts[SLOT] = (state, (PIN, 0, mark))

    line.renew()

    assert [name for name, *_ in pi.mock_calls] == ["on_lost"]


def test_closing_deletes_the_script_and_lowers_the_pin_even_with_none(pi, line):
    line.close()
    assert pi.mock_calls[-1] == call.delete_script(SLOT)
    pi.scripts.clear()
    pi.reset_mock()

    line.close()

    assert pi.mock_calls == [call.write(PIN, 0)]
