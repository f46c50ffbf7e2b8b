"""How soon the camera reads a card, and what its real process costs in a refereed game."""

import os
import re
import statistics
import time
from collections.abc import Iterator
from contextlib import ExitStack, closing
from pathlib import Path
from random import Random

from launcher.camera.reader import Reader
from launcher.camera.sightings import Laid
from launcher.camera.simulated.pile import SimulatedPile, taught_deck
from launcher.camera.watcher import Watcher
from rules.games import find_rulebook
from tests.support.daemon import DaemonProcess
from tests.support.live_camera import CameraProcess, StreamedPile

EXTREME = find_rulebook("extreme")
PAUSE_S = 2  # This is the time between cards in a brisk game.
REST_S = 20


def costs(home: Path) -> Iterator[tuple[str, float, float, str]]:
    """Each measure with its limit and unit."""
    yield "Camera: hand gone to verdict, median", _frames_late(), 1, "frames"
    with ExitStack() as parts:
        daemon = parts.enter_context(closing(DaemonProcess(home).start()))
        pile = parts.enter_context(closing(StreamedPile()))
        camera = parts.enter_context(closing(CameraProcess(daemon, pile.address)))
        daemon.run("new extreme Ana Ben Cy Dee")
        camera.becomes("watching").has_a_picture()
        pid = camera.process.pid
        cards = [
            card for card in dict.fromkeys(EXTREME.deck) if card.color == "red" and card.is_number
        ]
        usage = _cpu_percent(pid)
        next(usage)
        for card in cards * 2:
            pile.do("lay", card)
            time.sleep(PAUSE_S - 1)  # Laying a card includes this much rest.
            assert daemon.state["top"] == str(card)
        yield "Camera: CPU during a game", next(usage), 5, "% of a core"
        time.sleep(REST_S)
        yield "Camera: CPU at rest", next(usage), 2, "% of a core"
        peak_kib = re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{pid}/status").read_text())[1]
        yield "Camera: peak memory", int(peak_kib) / 1024, 120, "MiB"


def _cpu_percent(pid: int) -> Iterator[float]:
    """The share of a core that a process has used since the last value was taken."""
    used_s = now_s = 0.0
    while True:
        user, system = Path(f"/proc/{pid}/stat").read_text().split()[13:15]
        before = used_s, now_s
        used_s, now_s = (int(user) + int(system)) / os.sysconf("SC_CLK_TCK"), time.monotonic()
        yield 100 * (used_s - before[0]) / (now_s - before[1])


def _frames_late() -> float:
    watcher, pile, late = Watcher(Reader(taught_deck(EXTREME), EXTREME)), SimulatedPile(1), []
    for card in Random(1).sample(EXTREME.deck, 60):
        pile.lay(card)
        (number,) = [frame.number for frame in pile if isinstance(watcher.see(frame), Laid)]
        late.append(number - pile.hand_left)
    return statistics.median(late)
