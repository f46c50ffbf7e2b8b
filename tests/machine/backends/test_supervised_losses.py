"""`SupervisedRig` over mock rigs, on virtual time: renewals, losses and reopening."""

import asyncio
from contextlib import closing
from unittest.mock import Mock, call

import pytest

from launcher.clock import VirtualTimeLoop, cancel_tasks
from launcher.errors import HardwareError
from launcher.machine.backends.lease import (
    FROZEN_S,
    LEASE_S,
    RECOVERY_S,
    RENEW_S,
    Heartbeat,
)
from launcher.machine.backends.supervised import REOPEN_S, LeasedRig, SupervisedRig
from launcher.machine.rig import Fault
from tests.support.manual import read


class Bench:
    """A supervised rig. `opened` lists the rigs under it, and `trouble` makes opening one fail."""

    def __init__(self, loop):
        self.loop, self.opened, self.listener = loop, [], Mock()
        self.trouble, self.tries, self.throw_s = None, 0, 1
        self.rig = SupervisedRig(loop, self._open)
        self.rig.listen(self.listener)

    def _open(self, on_lost):
        self.lose, self.tries = on_lost, self.tries + 1
        if isinstance(self.trouble, Exception):
            raise self.trouble
        inner = Mock(obstacle=None, throw=Mock(side_effect=lambda *_: asyncio.sleep(self.throw_s)))
        self.opened.append(inner)
        if self.trouble:
            on_lost(self.trouble)
        return LeasedRig(inner, inner.renew)

    def wait(self, seconds):
        self.loop.run_until_complete(asyncio.sleep(seconds))

    def freeze(self, seconds):
        self.loop._skipping_selector.now_s += seconds

    def begin_throw(self):
        throw = self.loop.create_task(self.rig.throw(1, print))
        self.wait(0.001)
        return lambda: self.loop.run_until_complete(throw)


@pytest.fixture
def bench():
    with closing(VirtualTimeLoop()) as loop:
        errors = []
        loop.set_exception_handler(lambda _, error: errors.append(error))
        yield Bench(loop)
        cancel_tasks(loop)
        assert errors == []


def test_calls_reach_the_rig_until_it_is_closed_and_then_nothing_is_renewed(bench):
    rig, (inner,) = bench.rig, bench.opened
    for _ in range(2):
        rig.set_servo(1500)
        rig.set_buzzer(True)
        rig.close()
    rig.cut()
    rig.arm()
    bench.wait(1)

    moves = [call.set_servo(1500), call.set_buzzer(True), call.close(), call.cut(), call.arm()]
    assert inner.mock_calls == [call.listen(bench.listener), *moves]
    assert rig.description is inner.description


def test_the_lease_is_renewed_steadily_and_again_just_before_a_throw(bench):
    bench.wait(9.5 * RENEW_S)
    assert bench.opened[0].renew.call_count == 10

    bench.begin_throw()

    assert bench.opened[0].mock_calls[-2:] == [call.renew(), call.throw(1, print)]
    assert bench.opened[0].renew.call_count == 11


@pytest.mark.parametrize(
    ("silent_s", "fault"), [(2 * RENEW_S, None), (LEASE_S - 0.01, Fault.INTERRUPTED)]
)
def test_a_throw_is_cut_before_the_renewal_if_its_lease_may_have_lapsed(
    bench, caplog, silent_s, fault
):
    finish = bench.begin_throw()
    bench.opened[0].reset_mock()

    bench.freeze(silent_s)

    assert finish() is fault
    assert bench.opened[0].mock_calls[0] == (call.cut() if fault else call.renew())
    assert ("stood still" in caplog.text) == bool(fault)
    assert bench.begin_throw()() is None


def test_a_lapse_before_or_after_a_throw_cuts_nothing(bench):
    for _ in range(2):
        bench.wait(RENEW_S / 2)
        bench.freeze(1)
        assert bench.begin_throw()() is None

    assert not bench.opened[0].cut.called


def test_a_loss_cuts_the_motor_and_is_reported_at_once_but_not_from_the_callers_thread(
    bench, caplog
):
    bench.wait(RENEW_S / 2)
    (inner,) = bench.opened
    inner.reset_mock()

    bench.lose("the first cause")
    bench.lose("what followed")
    assert (inner.mock_calls, bench.rig.obstacle) == ([], Fault.DISCONNECTED)

    assert bench.begin_throw()() is Fault.DISCONNECTED
    assert (inner.mock_calls, caplog.messages) == ([call.cut()], ["the first cause"])
    assert bench.listener.obstacle_changed.call_count == 1


def test_a_loss_is_reported_before_the_rig_is_reopened(bench):
    bench.lose("gone")  # The first beat is already due.
    bench.wait(1)

    assert bench.opened[0].mock_calls[1:] == [call.cut(), call.close()]
    assert bench.listener.obstacle_changed.call_count == 2


def test_a_loss_found_by_reading_a_pin_is_the_obstacle_and_no_pin_is_read_again(bench):
    reads = Mock(side_effect=lambda _: bench.lose("gone") or Fault.LID_OPEN)
    bench.opened[0].obstacle = Fault.CARD_IN_SLOT
    assert bench.rig.obstacle is Fault.CARD_IN_SLOT
    type(bench.opened[0]).obstacle = property(reads)

    assert [bench.rig.obstacle, bench.rig.obstacle] == [Fault.DISCONNECTED] * 2
    assert reads.call_count == 1


def test_a_rig_lost_in_mid_throw_is_not_renewed_and_is_replaced_only_afterwards(bench, caplog):
    caplog.set_level("INFO")
    finish, (old,) = bench.begin_throw(), bench.opened
    old.reset_mock()

    bench.lose("gone")

    assert (finish(), bench.opened[0].mock_calls[0]) == (Fault.DISCONNECTED, call.cut())
    bench.wait(3 * RENEW_S)
    bench.rig.set_buzzer(True)
    new = bench.opened[1]
    assert (old.mock_calls, bench.rig.obstacle) == ([call.cut(), call.close()], None)
    assert new.mock_calls[:2] == [call.listen(bench.listener), call.renew()]
    assert new.set_buzzer.called
    assert "again" in caplog.text


@pytest.mark.parametrize("trouble", [HardwareError("no"), OSError("no"), "lost as it opened"])
def test_reopening_is_tried_at_intervals_and_leaves_nothing_open(bench, trouble):
    bench.trouble = trouble
    bench.wait(1)
    bench.lose("gone")

    bench.wait(2.5 * REOPEN_S)

    assert (bench.tries, bench.rig.obstacle) == (1 + 3, Fault.DISCONNECTED)
    assert {inner.close.call_count for inner in bench.opened} == {1}
    bench.trouble = None
    bench.wait(REOPEN_S)
    assert bench.rig.obstacle is None


def test_the_time_without_a_rig_does_not_count_as_a_freeze(bench):
    bench.wait(1)
    bench.lose("gone")
    bench.wait(0.001)
    bench.freeze(FROZEN_S + 1)

    bench.wait(RENEW_S / 2)

    assert (len(bench.opened), bench.rig.obstacle) == (2, None)


def test_a_loss_with_nobody_listening_is_still_cut_and_reopened(bench):
    rig = SupervisedRig(bench.loop, bench._open)
    bench.lose("gone")

    bench.wait(1)

    assert (bench.opened[1].cut.called, len(bench.opened), rig.obstacle) == (True, 3, None)
    assert not bench.opened[2].listen.called


@pytest.mark.parametrize(("silent_s", "frozen"), [(FROZEN_S, False), (FROZEN_S + 0.01, True)])
def test_a_freeze_shows_before_the_next_beat_and_for_a_moment_after_it(silent_s, frozen):
    clock = Mock()
    heartbeat = Heartbeat(clock.time)

    def at(time_s):
        clock.time.return_value = time_s
        return heartbeat

    assert not at(64).recovering
    at(64).beat()
    assert at(64 + silent_s).recovering == frozen
    assert heartbeat.beat() == pytest.approx(silent_s)
    assert at(64 + silent_s + RECOVERY_S - 0.01).recovering == frozen
    assert not at(64 + silent_s + RECOVERY_S).recovering


def test_the_times_are_those_that_the_manual_promises():
    manual = " ".join(read("docs/safety.md").split())

    assert f"freeze of more than {FROZEN_S:g} s" in manual
    assert f"for {RECOVERY_S:g} s refuses" in manual
    assert f"renews it every {RENEW_S:g} s" in manual
    assert f"pulls the line low {LEASE_S:g} to" in manual
