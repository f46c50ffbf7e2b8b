"""Where speech and effects go: aloud, or into a folder."""

import asyncio
import logging
from array import array
from collections.abc import Callable
from pathlib import Path

from launcher.files import replace_file
from launcher.voice.effects import make_effects
from launcher.voice.phrases import Phrases
from launcher.voice.sound import Sound, mixed
from launcher.voice.speaker import Speaker
from launcher.voice.synthesisers import VoiceError
from launcher.voice.wav import as_wav

log = logging.getLogger(__name__)


class SoundOutput:
    """What both outputs are made of. `report` is told when the synthesiser fails, or works."""

    def __init__(self, phrases: Phrases, report: Callable[[VoiceError | None], None]) -> None:
        self.phrases, self._report = phrases, report
        self._usual_effects = make_effects()
        self.own_effects: dict[str, Sound] = {}

    async def say(self, text: str) -> None:
        raise NotImplementedError

    def play_effect(self, name: str) -> None:
        if sound := self.own_effects.get(name) or self._usual_effects.get(name):
            self._play_effect(name, sound)

    def get_ready(self, volume_percent: int) -> None:
        """The table is in use, and this is its volume."""
        raise NotImplementedError

    def _play_effect(self, name: str, sound: Sound) -> None:
        raise NotImplementedError


class Aloud(SoundOutput):
    """To the speaker."""

    def __init__(
        self, phrases: Phrases, report: Callable[[VoiceError | None], None], speaker: Speaker
    ) -> None:
        super().__init__(phrases, report)
        self._speaker = speaker
        self._effects_playing: dict[str, asyncio.Future[None]] = {}

    async def say(self, text: str) -> None:
        playing = None
        try:
            async for sound in self.phrases.sounds_of(text):  # made while the one before plays
                if playing:
                    await playing
                playing = self._speaker.play(sound)
            if playing:
                await playing
            self._report(None)
        except VoiceError as error:
            self._report(error)
        finally:
            if playing:
                playing.cancel()

    def get_ready(self, volume_percent: int) -> None:
        self._speaker.volume_percent = volume_percent
        self._speaker.wake()

    def _play_effect(self, name: str, sound: Sound) -> None:
        if earlier := self._effects_playing.get(name):
            earlier.cancel()
        self._effects_playing[name] = self._speaker.play(sound)


class Recording(SoundOutput):
    """To `N.wav` and `N.txt`, and `effects/N-NAME.wav`, numbered on from what is there."""

    def __init__(
        self, phrases: Phrases, report: Callable[[VoiceError | None], None], folder: Path
    ) -> None:
        super().__init__(phrases, report)
        self._folder, self._volume_percent = folder, 100
        folder.mkdir(parents=True, exist_ok=True)
        self._utterances = _highest_number(folder)
        self._effects = _highest_number(folder / "effects")
        self._in_order = asyncio.Lock()
        self._writing: set[asyncio.Task[None]] = set()

    async def say(self, text: str) -> None:
        self._writing.add(task := asyncio.create_task(self._record(text)))
        task.add_done_callback(self._writing.discard)

    def get_ready(self, volume_percent: int) -> None:
        self._volume_percent = volume_percent

    def _play_effect(self, name: str, sound: Sound) -> None:
        self._effects += 1
        self._write(f"effects/{self._effects}-{name}.wav", self._as_wav(sound))

    async def _record(self, text: str) -> None:
        async with self._in_order:
            whole = array("h")
            try:
                async for sound in self.phrases.sounds_of(text):
                    whole += sound
            except VoiceError as error:
                self._report(error)
                return
            self._utterances += 1
            self._write(f"{self._utterances}.wav", self._as_wav(whole))
            self._write(f"{self._utterances}.txt", f"{text}\n".encode())

    def _as_wav(self, sound: Sound) -> bytes:
        return as_wav(mixed([sound], self._volume_percent))

    def _write(self, name: str, data: bytes) -> None:
        try:
            replace_file(self._folder / name, data)
        except OSError as error:
            log.error("Cannot write %s: %s", self._folder / name, error.strerror)


def _highest_number(folder: Path) -> int:
    starts = (path.stem.partition("-")[0] for path in folder.glob("*.*"))
    return max((int(start) for start in starts if start.isdecimal()), default=0)
