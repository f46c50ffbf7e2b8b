"""What watching a simulated pile costs. Run as a program, it watches a recorded stream."""

import json
import re
import statistics
import subprocess
import sys
import time
from collections.abc import Iterator
from pathlib import Path
from random import Random

from launcher.camera.deck import editing_deck, load_deck
from launcher.camera.pictures import decode_picture, encode_jpeg
from launcher.camera.reader import Reader
from launcher.camera.sightings import Laid
from launcher.camera.sources import FRAMES_PER_S, Frame, jpegs
from launcher.camera.watcher import Watcher
from rules.games import find_rulebook

BOOK = find_rulebook("extreme")
CARDS = 60
PAUSE_S = 2  # This is the time between cards in a brisk game.


def costs(folder: Path) -> Iterator[tuple[str, float, float, str]]:
    """Each measure with its limit and unit. A process of its own watches the recorded stream."""
    played, hands_left = _record(folder)
    command = [sys.executable, "-m", "benchmarks.camera", str(folder)]
    seen = json.loads(subprocess.run(command, capture_output=True, check=True).stdout)
    cards, frames, verdicts_s = zip(*seen["laid"], strict=True)
    assert list(cards) == played
    late = [frame - left for frame, left in zip(frames, hands_left, strict=True)]
    yield "Camera: hand gone to verdict, median", statistics.median(late), 3, "frames"
    yield "Camera: reading a card on the pile, mean", 1000 * statistics.mean(verdicts_s), 50, "ms"
    yield "Camera: CPU while watching a game", seen["cpu_percent"], 10, "% of a core"
    yield "Camera: peak memory", seen["mib"], 100, "MiB"


def _record(folder: Path) -> tuple[list[str], list[int]]:
    from launcher.camera.simulated.pile import SimulatedPile, taught_deck

    with editing_deck(folder / "deck.json") as deck:
        for lesson in taught_deck(BOOK).lessons:
            deck.add(lesson.card, lesson.crop)
    pile, cards, hands_left = SimulatedPile(1), Random(1).sample(BOOK.deck, CARDS), []
    with (folder / "stream").open("wb") as stream:
        for card in cards:
            pile.lay(card)
            pile.wait(PAUSE_S)
            stream.writelines(encode_jpeg(frame.picture) for frame in pile)
            hands_left.append(pile.hand_left)
    return [str(card) for card in cards], hands_left


def _watch(folder: Path) -> dict[str, object]:
    watcher, laid = Watcher(Reader(load_deck(folder / "deck.json"), BOOK)), []
    started_s = time.process_time()
    with (folder / "stream").open("rb") as stream:
        for number, jpeg in enumerate(jpegs(iter(lambda: stream.read(4096), b""))):
            frame = Frame(decode_picture(jpeg, "a frame"), number, number / FRAMES_PER_S)
            before_s = time.process_time()
            if isinstance(sighting := watcher.see(frame), Laid):
                laid.append((str(sighting.reading.card), number, time.process_time() - before_s))
    peak_kib = re.search(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[1]
    cpu_percent = 100 * (time.process_time() - started_s) / frame.time_s
    return {"laid": laid, "cpu_percent": cpu_percent, "mib": int(peak_kib) / 1024}


if __name__ == "__main__":
    print(json.dumps(_watch(Path(sys.argv[1]))))
