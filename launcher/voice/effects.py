"""The effects, each synthesised from a few notes."""

import math
from array import array
from typing import NamedTuple

from launcher.voice.sound import LOUDEST, RATE_HZ, Sound, mixed, silence

_LOUDNESS = 0.25  # a voice must be understood over them
_ATTACK_S = 0.004


class _Note(NamedTuple):
    hertz: float
    start_s: float
    length_s: float
    glide: float = 1  # its pitch at the end, as a share of that at the start


_TUNES = {
    "hit": [_Note(520, 0, 0.22, glide=0.25), _Note(780, 0, 0.08, glide=0.5)],
    "blank": [_Note(700, 0.08, 0.1), _Note(880, 0.17, 0.22, glide=1.4)],
    "call": [_Note(988, 0, 0.12), _Note(1319, 0.07, 0.25)],
    "win": [
        *(_Note(hertz, 0.11 * n, 0.2) for n, hertz in enumerate((392, 523, 659, 784))),
        *(_Note(hertz, 0.48, 0.7) for hertz in (659, 1047)),
    ],
    "tick": [_Note(1600, 0, 0.04)],
}
EFFECT_NAMES = tuple(_TUNES)


def make_effects() -> dict[str, Sound]:
    return {name: mixed(list(map(_played, notes)), 100) for name, notes in _TUNES.items()}


def _played(note: _Note) -> Sound:
    def sample(time_s: float) -> int:
        gone = time_s / note.length_s
        phase = math.tau * note.hertz * time_s * (1 + (note.glide - 1) * gone / 2)
        envelope = min(1, time_s / _ATTACK_S) * (1 - gone) ** 2
        # The overtone carries a low note on a small speaker.
        return int(LOUDEST * _LOUDNESS * envelope * (math.sin(phase) + math.sin(3 * phase) / 4))

    times_s = (n / RATE_HZ for n in range(int(note.length_s * RATE_HZ)))
    return silence(note.start_s) + array("h", map(sample, times_s))
