"""`SupervisedRig` on mock pins and virtual time. A jump of the clock stands for a freeze."""

import asyncio
from contextlib import closing
from types import SimpleNamespace

import pytest

from launcher.clock import VirtualTimeLoop
from launcher.machine.backends.lease import FROZEN_S, RECOVERY_S
from launcher.machine.backends.supervised import LeasedRig, SupervisedRig
from launcher.machine.gpio_rig import GpioRig
from launcher.machine.rig import Fault
from launcher.machine.sim.simulator import Simulator
from tests.support.table import settings_from


@pytest.fixture
def bench(mocker):
    settings, listener = settings_from(), mocker.Mock()
    with closing(VirtualTimeLoop()) as loop:
        sim = Simulator(loop, settings)
        leased = LeasedRig(GpioRig(loop, settings, sim.factory, "mock pins"), lambda: None)

        def wait(seconds):
            loop.run_until_complete(asyncio.sleep(seconds))

        def freeze(seconds):
            loop._skipping_selector.now_s += seconds

        with closing(SupervisedRig(loop, lambda on_lost: leased)) as rig:
            rig.listen(listener)
            yield SimpleNamespace(**locals())


# The first is during the brake, and the second after it.
@pytest.mark.parametrize("paused_ms", [10, 35])
def test_a_freeze_in_the_pause_between_two_runs_ends_the_throw(bench, paused_ms):
    bench.sim.shooter.jammed = True
    throw = bench.loop.create_task(bench.rig.throw(1, lambda: None))
    bench.wait((bench.settings.motor.stall_ms + paused_ms) / 1000)
    enable = bench.sim.factory.pin(bench.settings.pins.enable)
    before = list(enable.states)

    bench.freeze(1)

    assert bench.loop.run_until_complete(throw) is Fault.INTERRUPTED
    assert not any(change.state for change in enable.states[len(before) :])
    assert not enable.state


def test_what_piled_up_in_a_long_freeze_is_refused_and_then_all_is_well(bench):
    bench.wait(1)

    bench.freeze(FROZEN_S + 1)

    assert bench.loop.run_until_complete(bench.rig.throw(1, lambda: None)) is Fault.DISCONNECTED
    bench.wait(2 * RECOVERY_S)
    assert (bench.rig.obstacle, bench.sim.thrown) == (None, 0)
    assert bench.listener.obstacle_changed.call_count == 2


@pytest.mark.parametrize(("running_s", "silent_s"), [(0, 60), (1, FROZEN_S / 2)])
def test_a_slow_start_or_a_busy_moment_does_not_count_as_a_freeze(bench, running_s, silent_s):
    if running_s:
        bench.wait(running_s)

    bench.freeze(silent_s)

    assert bench.loop.run_until_complete(bench.rig.throw(1, lambda: None)) is None
    assert bench.sim.thrown == 1
