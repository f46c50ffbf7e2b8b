"""The cut-off passes whatever the software may ask for, and ends anything much longer."""

import pytest

from checks.repository import STALE, committed, firmware_numbers
from cutoff import report, schematic
from cutoff.simulate import OFF_V, STEP_S
from launcher.config.settings import (
    CUTOFF_RESET_MS,
    LONGEST_BRAKED_RUN_MS,
    LONGEST_RUN_MS,
    MotorSettings,
)

LONGEST_RUN_S = LONGEST_RUN_MS / 1000


@pytest.fixture(scope="module")
def timing() -> report.Timing:
    return report.measure()


def test_the_firmware_has_the_simulated_limits() -> None:
    assert firmware_numbers("bounds.h", "LONGEST_RUN_MS") == [LONGEST_RUN_MS]
    assert firmware_numbers("bounds.h", "SHORTEST_PAUSE_MS")[0] >= report.SHORTEST_GAP_MS
    assert firmware_numbers("bounds.h", "LONGEST_BRAKED_RUN_MS") == [LONGEST_BRAKED_RUN_MS]
    assert firmware_numbers("bounds.h", "CUTOFF_RESET_MS") == [CUTOFF_RESET_MS]


@pytest.mark.parametrize(
    ("key", "value_ms"),
    [("max_run_ms", LONGEST_RUN_MS + 1), ("pause_ms", report.SHORTEST_GAP_MS - 1)],
)
def test_the_settings_refuse_more_than_was_simulated(key: str, value_ms: int) -> None:
    with pytest.raises(ValueError):
        MotorSettings.__dataclass_fields__[key].metadata["kind"].convert(value_ms)


def test_the_longest_runs_pass_back_to_back(timing: report.Timing) -> None:
    assert timing.shortest_run_passed_s > LONGEST_RUN_S - STEP_S / 2


def test_a_run_may_end_a_tenth_late(timing: report.Timing) -> None:
    assert timing.earliest_cut_s >= 1.1 * LONGEST_RUN_S
    assert timing.earliest_cut_after_brake_s >= 1.1 * LONGEST_BRAKED_RUN_MS / 1000


def test_a_stuck_signal_is_cut_within_twice_the_longest_run(timing: report.Timing) -> None:
    assert timing.latest_cut_s <= 2 * LONGEST_RUN_S < report.STUCK_S


def test_the_motor_is_off_between_runs(timing: report.Timing) -> None:
    assert timing.idle_v < OFF_V


def test_the_motor_is_off_while_the_controller_boots(timing: report.Timing) -> None:
    assert timing.booting_v < OFF_V


def test_the_timing_table_is_current(timing: report.Timing) -> None:
    assert committed("cutoff/timing.md") == report.render(timing), f"timing.md {STALE}"


def test_the_schematic_is_current() -> None:
    assert committed("pictures/cutoff.svg") == schematic.render(), f"cutoff.svg {STALE}"
