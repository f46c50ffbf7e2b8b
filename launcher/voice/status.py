"""A file in which the running voice reports its health. Its lock shows that the voice is alive."""

import fcntl
import json
import logging
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO

from launcher.paths import Home
from launcher.text import printable
from launcher.voice.synthesisers import VoiceError
from rules.wording import Message

_LOCK_TRIES, _LOCK_PAUSE_S = 5, 0.02  # A reader holds the lock for a moment.
log = logging.getLogger(__name__)


@dataclass(frozen=True)
class VoiceStatus:
    """What the file says. `troubles` has a message for each part that does not work."""

    running: bool
    device: str | None
    troubles: dict[str, str]

    @property
    def problem(self) -> Message | None:
        """Why the voice cannot be heard, in words for players. Without Piper it still speaks."""
        if not self.running:
            return Message("sound.problem.not-running")
        failed = [part for part in ("speaker", "synthesiser") if part in self.troubles]
        return Message(f"sound.problem.{failed[0]}") if failed else None


def read_status(home: Home) -> VoiceStatus | None:
    """The status of a voice that is running or was killed, or else None."""
    try:
        with Path(home.voice_status).open("rb") as file:
            running, text = not _lock(file, fcntl.LOCK_SH), file.read()
    except OSError:
        return None
    try:
        return VoiceStatus(running, **json.loads(text))
    except (ValueError, TypeError):  # The file is being written.
        return VoiceStatus(running, None, {})


class StatusFile:
    """The voice's end of the file. It also logs each new trouble, even with no file."""

    def __init__(self, path: Path | None) -> None:
        self._path, self._file = path, None
        self._device: str | None = None
        self._troubles: dict[str, str] = {}
        if path:
            with suppress(OSError):
                path.parent.mkdir(parents=True, exist_ok=True)
                self._file = path.open("ab", buffering=0)
        if self._file and not _lock(self._file, fcntl.LOCK_EX, _LOCK_TRIES):
            self._file.close()
            raise VoiceError("A voice is already speaking for this table: end that one first")
        self._save()

    def report(self, part: str, trouble: VoiceError | None) -> None:
        if trouble and self._troubles.get(part) != str(trouble):
            self._troubles[part] = str(trouble)
            log.warning("%s", printable(str(trouble)))
            self._save()
        elif not trouble and part in self._troubles:
            del self._troubles[part]
            self._save()

    def report_speaker(self, outcome: str | VoiceError) -> None:
        self._device = outcome if isinstance(outcome, str) else None
        self.report("speaker", None if isinstance(outcome, str) else outcome)
        if self._device:
            log.info("Playing through %s", self._device)
            self._save()

    def close(self) -> None:
        if self._path and self._file:
            with self._file, suppress(OSError):
                self._path.unlink()

    def _save(self) -> None:
        if self._file:
            data = json.dumps({"device": self._device, "troubles": self._troubles})
            with suppress(OSError):
                self._file.truncate(0)
                self._file.write(data.encode())


def _lock(file: BinaryIO, kind: int, tries: int = 1) -> bool:
    for attempt in range(tries):
        time.sleep(_LOCK_PAUSE_S if attempt else 0)
        with suppress(BlockingIOError):
            fcntl.flock(file, kind | fcntl.LOCK_NB)
            return True
    return False
