"""Measure what users notice, and print it as Markdown: `python -m benchmarks PEERS_PYTHON`."""

import json
import os
import platform
import statistics
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from benchmarks import camera, daemon, latency, pace, past_games, voice

ROUNDS = 5  # The computer's speed drifts, so Launcher and each peer take turns.
PRESSES = 80
CUTS = 15
SOUNDS = 20
PEERS = Path(__file__).with_name("peers")


def figure(value: float) -> str:
    return f"{value:,.0f}" if value >= 100 else f"{value:.3g}"


def row(measure: str, ours: float, unit: str, beside: str, theirs: float, target: str) -> str:
    """One row of the first table. `target` is a limit on the ratio, such as "<= 1.5"."""
    ratio, limit = ours / theirs, float(target[3:])
    holds = ratio <= limit if target.startswith("<") else ratio >= limit
    cells = [measure, f"{figure(ours)} {unit}", f"{beside} {figure(theirs)}", f"{ratio:.2f}"]
    return f"| {' | '.join(cells)} | {target}: {'holds' if holds else 'MISSED'} |"


def median_ms(seconds: list[float]) -> float:
    return 1000 * statistics.median(seconds)


def new_folder(scratch: Path) -> Path:
    return Path(tempfile.mkdtemp(dir=scratch))


def simulate_rate(home: Path) -> float:
    """The decisions a second of a whole `launcher simulate` process."""
    started_s = time.perf_counter()
    report = daemon.run_in(home, daemon.COMMAND, "simulate", "--games", 1000, "--seed", 1, "--json")
    return json.loads(report)["decisions"] / (time.perf_counter() - started_s)


def rows_beside_peers(peers_python: str, scratch: Path) -> Iterator[str]:
    yield "| Measure | Launcher | Beside | Ratio | Target |\n|---|---|---|---|---|"
    times_s = defaultdict[str, list[float]](list)
    for _ in range(ROUNDS):
        daemon.run_in(scratch, peers_python, PEERS / "mpf_switch_to_coil.py", scratch, PRESSES)
        times_s["MPF"] += json.loads((scratch / "result.json").read_text())
        times_s["Button to motor"] += latency.button_to_motor(new_folder(scratch), PRESSES)
        times_s["The same, while a phone sends frames"] += latency.button_to_motor(
            new_folder(scratch), PRESSES, with_frames=True
        )
        cuts = latency.cut_to_motor_off(new_folder(scratch), CUTS)
        times_s["Lid to motor off"] += cuts["lid"]
        times_s["`stop` to motor off"] += cuts["stop"]
    mpf_ms = median_ms(times_s.pop("MPF"))
    for measure, seconds in times_s.items():
        yield row(measure, median_ms(seconds), "ms", "MPF", mpf_ms, "<= 1.5")

    move_s, bare_s = daemon.move_and_import_click_s(new_folder(scratch))
    yield row("A move from the shell", 1000 * move_s, "ms", "`import click`", 1000 * bare_s, "<= 2")
    yield row("Daemon memory", daemon.memory_mib(new_folder(scratch)), "MiB", "limit", 50, "<= 1")

    rlcard = [peers_python, PEERS / "rlcard_uno.py"]
    rates = [
        (simulate_rate(scratch), float(daemon.run_in(scratch, *rlcard))) for _ in range(ROUNDS)
    ]
    ours, theirs = map(statistics.median, zip(*rates, strict=True))
    yield row("`simulate`", ours, "decisions/s", "RLCard", theirs, ">= 1")

    for measure, (took_s, least_s) in {
        "Dealing 4 hands of 7": pace.deal_s(),
        "The longest Extreme Hit": pace.longest_extreme_hit_s(),
    }.items():
        yield row(measure, took_s, "simulated s", "the least", least_s, "<= 1.25")

    speech_ms = median_ms(voice.event_to_speech_s(new_folder(scratch), SOUNDS))
    yield row("Event to speech", speech_ms, "ms", "limit", 150, "<= 1")
    for measure, ours, limit, unit in camera.costs(new_folder(scratch)):
        yield row(measure, ours, unit, "limit", limit, "<= 1")


def rows_with_past_games(scratch: Path) -> Iterator[str]:
    yield "| Feature | 100 past games | 1,000 past games | Ratio |\n|---|---|---|---|"
    few, many = (dict(past_games.timings_s(new_folder(scratch), games)) for games in (100, 1000))
    for feature, few_s in few.items():
        times = (f"{figure(1000 * seconds)} ms" for seconds in (few_s, many[feature]))
        yield f"| {feature} | {' | '.join(times)} | {many[feature] / few_s:.1f} |"


def main() -> None:
    cpu = Path("/proc/cpuinfo").read_text().partition("model name")[2].split("\n")[0].strip("\t: ")
    print(
        f"{cpu or platform.machine()}, {os.cpu_count()} cores, Python {platform.python_version()}"
    )
    with (
        tempfile.TemporaryDirectory() as scratch,
        tempfile.TemporaryDirectory(dir="/dev/shm") as in_ram,
    ):
        os.environ["RUNTIME_DIRECTORY"] = in_ram  # A killed daemon leaves its RAM log there.
        os.environ["LAUNCHER_HOME"] = scratch  # The user's own settings must not be read.
        folder = Path(scratch)
        for table in (
            rows_beside_peers(sys.argv[1], folder),
            pace.rows(),
            rows_with_past_games(folder),
        ):
            print()
            for line in table:
                print(line, flush=True)


if __name__ == "__main__":
    main()
