"""Measure everything and print one Markdown table. `python -m benchmarks PEERS_PYTHON`."""

import json
import math
import os
import platform
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from benchmarks import camera, camera_process, footprint, latency, pace, voice

PRESSES = 500
CUTS = 100
SOUNDS = 20
PEERS = Path(__file__).with_name("peers")


def row(measure: str, ours: float, beside: str, theirs: float, unit: str, target: str = "") -> str:
    """`target` bounds the ratio, as in "<= 1.5"."""
    ratio = ours / theirs
    if target:
        holds = ratio <= float(target[3:]) if target[0] == "<" else ratio >= float(target[3:])
        target += ": holds" if holds else ": MISSED"
    ours_text, theirs_text = (f"{v:,.0f}" if v >= 100 else f"{v:.3g}" for v in (ours, theirs))
    return f"| {measure} | {ours_text} {unit} | {beside} {theirs_text} | {ratio:.2f} | {target} |"


def percentile_ms(seconds: list[float], percent: int) -> float:
    return 1000 * sorted(seconds)[math.ceil(len(seconds) * percent / 100) - 1]


def output_of(*command: object) -> bytes:
    return subprocess.run(list(map(str, command)), capture_output=True, check=True).stdout


def voice_rows(home: Path) -> Iterator[str]:
    for name, seconds in voice.event_to_sound_s(home, SOUNDS).items():
        for label, percent in (("p50", 50), ("slowest", 100)):
            took_ms = percentile_ms(seconds, percent)
            yield row(f"Event to {name}, {label}", took_ms, "limit", voice.LIMIT_MS, "ms", "<= 1")


def rows(peers_python: str, scratch: Path) -> Iterator[str]:
    def folder() -> Path:
        return Path(tempfile.mkdtemp(dir=scratch))

    output_of(peers_python, PEERS / "mpf_switch_to_coil.py", scratch, PRESSES)
    mpf_s, mpf_mib = json.loads((scratch / "result.json").read_text())

    def beside_mpf(measure: str, seconds: list[float], p50: str, p99: str) -> Iterator[str]:
        for percent, target in ((50, p50), (99, p99)):
            ours, theirs = percentile_ms(seconds, percent), percentile_ms(mpf_s, percent)
            yield row(f"{measure}, p{percent}", ours, "MPF", theirs, "ms", target)

    alone = latency.button_to_motor(folder(), PRESSES)
    yield from beside_mpf("Debounced edge to motor", alone["debounced"], "<= 1.5", "<= 1.5")
    added_s = [raw - rest for raw, rest in zip(alone["raw"], alone["debounced"], strict=True)]
    yield row("What the debounce adds, p99", percentile_ms(added_s, 99), "limit", 10, "ms", "<= 1")
    yield from beside_mpf("A bare gpiozero callback", latency.bare_gpiozero_callback(200), "", "")
    crowd = latency.button_to_motor_in_a_crowd(folder(), PRESSES)
    yield from beside_mpf("Edge to motor, 10 pages and 10 pollers", crowd["debounced"], "", "<= 10")
    cuts = latency.cut_to_motor_off(folder(), CUTS)
    yield from beside_mpf("Lid's edge to motor off", cuts["lid"], "<= 1.5", "<= 1.5")
    yield from beside_mpf("`stop` arriving to motor off", cuts["stop"], "<= 1.5", "<= 1.5")

    yield from voice_rows(folder())

    ours_s, bare_s = footprint.status_and_import_click_s(folder())
    yield row("`launcher status`", 1000 * ours_s, "`import click`", 1000 * bare_s, "ms", "<= 2")
    mib, cpu_percent = footprint.memory_mib_and_idle_cpu_percent(folder())
    yield row("Daemon memory", mib, "MPF", mpf_mib, "MiB")
    yield row("Daemon memory", mib, "limit", 45, "MiB", "<= 1")
    yield row("Idle CPU", cpu_percent, "limit", 1, "% of a core", "<= 1")
    few, many = (footprint.start_status_undo_s(folder(), games) for games in (100, 1000))
    for name, few_s, many_s in zip(("Start-up", "`status`", "`undo`"), few, many, strict=True):
        yield row(f"{name} with 1,000 past games", 1000 * many_s, "with 100:", 1000 * few_s, "ms")

    reports: list[bytes] = []
    simulate = [footprint.COMMAND, "simulate", "--games", 1000, "--seed", 1, "--json"]
    took_s = footprint.timed_s(lambda: reports.append(output_of(*simulate)))
    rate = json.loads(reports[0])["decisions"] / took_s
    through_run, bare_step = json.loads(output_of(peers_python, PEERS / "rlcard_uno.py"))
    yield row("`simulate`", rate, "RLCard `env.run`", through_run, "decisions/s", ">= 2")
    yield row("`simulate`", rate, "RLCard `step`", bare_step, "decisions/s")

    for name, (took_s, least_s) in {
        "Dealing 4 hands of 7": pace.deal_s(),
        "The longest Extreme Hit": pace.longest_extreme_hit_s(),
    }.items():
        yield row(name, took_s, "the least", least_s, "simulated s", "<= 1.25")

    for measure, ours, limit, unit in (*camera.costs(folder()), *camera_process.costs(folder())):
        yield row(measure, ours, "limit", limit, unit, "<= 1")


def main() -> None:
    cpu = Path("/proc/cpuinfo").read_text().partition("model name")[2].split("\n")[0].strip("\t: ")
    print(
        f"{cpu or platform.machine()}, {os.cpu_count()} cores, Python {platform.python_version()}"
    )
    print("\n| Measure | Launcher | Beside | Ratio | Target |\n|---|---|---|---|---|")
    with (
        tempfile.TemporaryDirectory() as scratch,
        tempfile.TemporaryDirectory(dir="/dev/shm") as in_ram,
    ):
        os.environ["RUNTIME_DIRECTORY"] = in_ram  # a killed daemon leaves its RAM log there
        os.environ["LAUNCHER_HOME"] = scratch  # never the user's own settings
        for line in rows(sys.argv[1], Path(scratch)):
            print(line, flush=True)


if __name__ == "__main__":
    main()
