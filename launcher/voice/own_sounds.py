"""An owner's sound files: `EFFECT.wav` in a folder, and `names/PLAYER.wav`."""

import os
import unicodedata
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from launcher.voice.effects import EFFECT_NAMES
from launcher.voice.sound import Sound, trimmed
from launcher.voice.wav import read_wav

LONGEST_S = 10
LARGEST_MIB = 16
NAMES_FOLDER = "names"


@dataclass
class OwnSounds:
    """What was found. `skipped` names each file that cannot be used, and why."""

    effects: dict[str, Sound] = field(default_factory=dict)
    names: dict[str, Sound] = field(default_factory=dict)
    skipped: list[str] = field(default_factory=list)


def find_path(config_folder: Path, setting: str) -> Path:
    return config_folder / os.path.expanduser(setting)  # noqa: PTH111  # Path's raises for ~nobody


def load_own_sounds(folder: Path, players: Collection[str] | None = None) -> OwnSounds:
    """The effects, and the names of `players`, or of everybody.

    Files are listed and then compared with the names, so no name is ever part of a path.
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
