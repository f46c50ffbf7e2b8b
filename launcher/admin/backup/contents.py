"""What a backup may hold, and how much. Every later release must read each format.

Format 1 is a zip file of:

    launcher-backup.json   the format, the time, the names of the rest, and optional flags
    journal.rows           see `games`
    config.toml            with no password
    decks/GAME.json
    unusable/...           a settings file or a deck that was damaged. A restore skips it.
"""

import base64
import json
import re
from pathlib import Path
from zipfile import ZipInfo

from launcher.admin.backup import BackupError, settings
from launcher.limits import DECK_FORMAT, MAX_DECK_BYTES
from launcher.paths import SERVICE_CONFIG, SERVICE_STATE, Home

FORMAT = 1
MANIFEST, JOURNAL, CONFIG = "launcher-backup.json", "journal.rows", "config.toml"
DECKS, UNUSABLE = "decks/", "unusable/"
MOST_FILE_BYTES = 200_000_000
MOST_UNPACKED_BYTES = 1_000_000_000
MOST_MEMBERS = 100
LIMITS = "200 MB, 1 GB unpacked, and 100 files"
_DECK = re.compile(rf"{DECKS}\w[\w.-]{{0,99}}\.json", re.ASCII)


def is_too_big(members: list[ZipInfo]) -> bool:
    return (
        len(members) > MOST_MEMBERS
        or sum(member.compress_size for member in members) > MOST_FILE_BYTES
        or sum(member.file_size for member in members) > MOST_UNPACKED_BYTES
    )


def is_file_name(name: str) -> bool:
    """Whether that member of the zip is the settings or a deck, which are restored as files."""
    return name == CONFIG or _DECK.fullmatch(name) is not None


def path_of(name: str, home: Home) -> Path:
    return Path(home.config) if name == CONFIG else Path(home.decks, name.removeprefix(DECKS))


def shared_folder(home: Home) -> Path:
    """A folder that the owner may write and the daemon may read."""
    return Path(SERVICE_CONFIG).parent if home.state == SERVICE_STATE else Path(home.state)


def handover_path(home: Home) -> Path:
    """The path at which a restore leaves the backup for the daemon to read."""
    return shared_folder(home) / ".restoring.zip"


def taught_decks(home: Home) -> list[str]:
    """The decks' member names. An unreadable folder raises, and does not count as empty."""
    folder = Path(home.decks)
    paths = folder.iterdir() if folder.exists() else ()
    # Another user writes here, so a link might lead to a private file.
    names = [DECKS + path.name for path in paths if path.is_file() and not path.is_symlink()]
    return sorted(filter(is_file_name, names))


def check_file(name: str, data: bytes) -> None:
    """Raise a `LauncherError` unless this release can use the settings or the deck."""
    if name == CONFIG:
        settings.settings_in(data)
    else:
        _check_deck(name, data)


def has_content(name: str, data: bytes) -> bool:
    """Whether a usable file sets or teaches anything."""
    if name == CONFIG:
        return settings.sets_any_key(data)
    deck = json.loads(data)
    return bool(deck["lessons"] or deck.get("left_out"))


def _check_deck(name: str, data: bytes) -> None:
    """Check a deck as far as that is possible without the camera's libraries."""
    try:
        deck = json.loads(data) if len(data) <= MAX_DECK_BYTES else {}
        if deck["format"] > DECK_FORMAT:
            raise BackupError(f"{name} was taught by a later release")
        lists = deck["lessons"], deck.get("left_out", [])
        if type(deck["last_id"]) is not int or not all(type(one) is list for one in lists):
            raise ValueError
        for lesson in deck["lessons"]:
            jpeg = base64.b64decode(lesson["jpeg"], validate=True)
            is_whole = jpeg.startswith(b"\xff\xd8") and jpeg.endswith(b"\xff\xd9")
            is_named = isinstance(lesson["face"], str) and isinstance(lesson["color"], str | None)
            if not (is_whole and is_named) or lesson["id"] > deck["last_id"]:
                raise ValueError
    except (ValueError, KeyError, TypeError, RecursionError):
        raise BackupError(f"{name} is not a taught deck") from None
