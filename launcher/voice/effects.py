"""Sound effects: the built-in tunes, and an owner's `EFFECT.wav` and `names/PLAYER.wav` files."""

import math
import os
import unicodedata
from array import array
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from launcher.voice.sound import LOUDEST, RATE_HZ, Sound, mixed, read_wav, silence, trimmed

_LOUDNESS = 0.25  # Speech must be understood over the effects.
_ATTACK_S = 0.004
LONGEST_S = 10
LARGEST_MIB = 16
NAMES_FOLDER = "names"


@dataclass(frozen=True)
class _Note:
    hertz: float
    start_s: float
    length_s: float
    glide: float = 1  # This is the pitch at the end, as a multiple of that at the start.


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
    return {name: mixed(list(map(_synthesised, notes)), 100) for name, notes in _TUNES.items()}


def _synthesised(note: _Note) -> Sound:
    def sample(time_s: float) -> int:
        progress = time_s / note.length_s
        phase = math.tau * note.hertz * time_s * (1 + (note.glide - 1) * progress / 2)
        envelope = min(1, time_s / _ATTACK_S) * (1 - progress) ** 2
        # The overtone carries a low note on a small speaker.
        return int(LOUDEST * _LOUDNESS * envelope * (math.sin(phase) + math.sin(3 * phase) / 4))

    times_s = (n / RATE_HZ for n in range(int(note.length_s * RATE_HZ)))
    return silence(note.start_s) + array("h", map(sample, times_s))


@dataclass
class OwnSounds:
    """The owner's sounds. `skipped` names each file that cannot be used, and says why."""

    effects: dict[str, Sound] = field(default_factory=dict)
    names: dict[str, Sound] = field(default_factory=dict)
    skipped: list[str] = field(default_factory=list)


def find_path(config_folder: Path, setting: str) -> Path:
    # `Path.expanduser` would raise for a user who does not exist.
    return config_folder / os.path.expanduser(setting)  # noqa: PTH111


def load_own_sounds(folder: Path, players: Collection[str] | None = None) -> OwnSounds:
    """Load the effects, and the names of `players` or by default of everybody.

    Files are listed and then compared with the names, so a player's name is never part of a path.
    """
    own = OwnSounds()
    skip = own.skipped.append
    by_key = {_key(player): player for player in players or ()}
    for path in _listed(folder, skip):
        if _key(path.name) == NAMES_FOLDER:
            for file in _listed(path, skip):
                player = file.stem if players is None else by_key.get(_key(file.stem))
                if player and (sound := _read(file, skip)):
                    own.names[player] = sound
        elif _key(path.stem) in EFFECT_NAMES:
            if sound := _read(path, skip):
                own.effects[_key(path.stem)] = sound
        elif path.suffix.lower() == ".wav":
            effects = ", ".join(EFFECT_NAMES)
            skip(f"{path}: the effects are {effects}, and a name belongs in {NAMES_FOLDER}/")
    return own


def _key(name: str) -> str:
    return unicodedata.normalize("NFKC", name).casefold().strip()


def _listed(folder: Path, skip: Callable[[str], None]) -> Iterator[Path]:
    try:
        yield from (path for path in sorted(folder.iterdir()) if not path.name.startswith("."))
    except FileNotFoundError:
        pass
    except OSError as error:
        skip(f"{folder}: {error.strerror}")


def _read(path: Path, skip: Callable[[str], None]) -> "Sound | None":
    try:
        if not path.is_file():
            raise ValueError("it is not a file")
        if path.stat().st_size > LARGEST_MIB << 20:
            raise ValueError(f"it is larger than {LARGEST_MIB} MiB")
        if sound := trimmed(read_wav(path.read_bytes(), LONGEST_S)):
            return sound
        raise ValueError("it is silent")
    except (OSError, ValueError) as error:
        skip(f"{path}: {getattr(error, 'strerror', None) or error}")
    return None
