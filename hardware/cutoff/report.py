"""Prints timing.md: how the cut-off treats the software's hardest runs, and a stuck signal."""

from dataclasses import dataclass

from cutoff import simulate
from launcher.config.settings import CUTOFF_RESET_MS, LONGEST_BRAKED_RUN_MS, LONGEST_RUN_MS

SHORTEST_GAP_MS = 30
STUCK_S = 8.0
LOAD_OHM = 2200  # R7, at the motor driver


@dataclass(frozen=True)
class Timing:
    """Each is the worst over all corners."""

    shortest_run_passed_s: float
    earliest_cut_s: float
    earliest_cut_after_brake_s: float
    latest_cut_s: float
    idle_v: float
    booting_v: float


def measure() -> Timing:
    run_s = LONGEST_RUN_MS / 1000
    lengths_s = [STUCK_S, run_s, run_s, STUCK_S]
    pulses = simulate.pulses(lengths_s, SHORTEST_GAP_MS / 1000, load_ohm=LOAD_OHM)
    braked = simulate.pulses([STUCK_S] * 2, CUTOFF_RESET_MS / 1000, load_ohm=LOAD_OHM)
    runs, stuck = pulses[1:3], pulses[::3]
    return Timing(
        shortest_run_passed_s=min(run.on_for_s.min() for run in runs),
        earliest_cut_s=min(pulse.on_for_s.min() for pulse in stuck),
        earliest_cut_after_brake_s=braked[1].on_for_s.min(),
        latest_cut_s=max(pulse.off_after_s.max() for pulse in stuck + braked),
        idle_v=max(pulse.idle_v.max() for pulse in pulses),
        booting_v=simulate.highest_while_booting_v(load_ohm=LOAD_OHM),
    )


def render(timing: Timing) -> str:
    return f"""\
# The cut-off's timing

Written by `make -C hardware` from an ngspice run of [cutoff.cir](cutoff.cir), with an idealised
comparator, at all {len(simulate.CORNERS)} corners of the tolerances in [simulate.py](simulate.py).
The signal sticks for {STUCK_S:g} s, makes two runs of {LONGEST_RUN_MS} ms and sticks again, with \
{SHORTEST_GAP_MS} ms between each.
A brake leaves only {CUTOFF_RESET_MS} ms between two runs, so a run and its brake together end \
within {LONGEST_BRAKED_RUN_MS} ms.

| Worst corner | Result |
|---|---|
| Part of a run that gets through | {timing.shortest_run_passed_s:.2f} s |
| Earliest cut of a stuck signal | {timing.earliest_cut_s:.1f} s |
| The same, {CUTOFF_RESET_MS} ms after the last | {timing.earliest_cut_after_brake_s:.1f} s |
| Latest cut of a stuck signal | {timing.latest_cut_s:.1f} s |
| Output between runs | {timing.idle_v:.2f} V |
| Output while a booting Pi pulls the pin up | {timing.booting_v:.2f} V |
"""


if __name__ == "__main__":
    print(render(measure()), end="")
