"""Where speech and effects go: to the speaker, or into a folder."""

import asyncio
import logging
import re
from array import array
from collections import OrderedDict
from collections.abc import AsyncIterator, Callable, Iterable, Mapping
from contextlib import suppress
from pathlib import Path

from launcher.files import replace_file
from launcher.voice.effects import make_effects
from launcher.voice.sound import RATE_HZ, Sound, as_wav, mixed, silence
from launcher.voice.speaker import Speaker
from launcher.voice.synthesisers import Synthesiser, VoiceError
from rules.wording import ENGLISH

CACHE_BYTES = 24 << 20
LONGEST_PHRASE_S = 30
_AFTER_A_SENTENCE = silence(0.2)
_BESIDE_A_NAME = silence(0.05)
_BETWEEN_SENTENCES = re.compile(r"(?<=[.!?])\s+")


class PhraseCache:
    """A synthesiser with a cache of bounded size.

    A phrase is a sentence, or the part of one beside one of the `recorded_names`. A long line can
    therefore start as soon as its first phrase is ready.
    """

    def __init__(self, synthesiser: Synthesiser, cache_bytes: int = CACHE_BYTES) -> None:
        self._synthesiser, self._most_bytes = synthesiser, cache_bytes
        self.language = ENGLISH
        self.recorded_names: Mapping[str, Sound] = {}
        self._cache: OrderedDict[tuple[str, str], Sound] = OrderedDict()
        self.cached_bytes = 0

    async def sounds_of(self, text: str) -> AsyncIterator[Sound]:
        for sentence in _BETWEEN_SENTENCES.split(text):
            phrases = self._split(sentence)
            for left, phrase in zip(reversed(range(len(phrases))), phrases, strict=True):
                sound = self.recorded_names.get(phrase) or await self._spoken(phrase)
                yield sound + (_BESIDE_A_NAME if left else _AFTER_A_SENTENCE)

    async def prepare(self, texts: Iterable[str]) -> None:
        """Synthesise these texts in advance, but stop before the first would leave the cache."""
        prepared: dict[str, int] = {}
        with suppress(VoiceError):  # The error is reported when a line is said.
            for sentence in (each for text in texts for each in _BETWEEN_SENTENCES.split(text)):
                for phrase in self._split(sentence):
                    if sum(prepared.values()) > self._most_bytes * 0.8:
                        return
                    if phrase not in self.recorded_names:
                        prepared[phrase] = 2 * len(await self._spoken(phrase))

    def _split(self, sentence: str) -> list[str]:
        names = "|".join(map(re.escape, sorted(self.recorded_names, key=len, reverse=True)))
        parts = re.split(rf"(?<!\w)({names})(?!\w)", sentence) if names else [sentence]
        # A lone "!" would be read out as "exclamation".
        parts = [
            p if p in self.recorded_names else p.lstrip(" ,.:;!?").rstrip(" ¡¿") for p in parts
        ]
        return list(filter(None, parts))

    async def _spoken(self, phrase: str) -> Sound:
        key = self.language, phrase
        if key not in self._cache:
            sound = await asyncio.to_thread(self._synthesiser.speak, phrase, self.language)
            if key not in self._cache:
                self._cache[key] = sound[: LONGEST_PHRASE_S * RATE_HZ]
                self.cached_bytes += 2 * len(self._cache[key])
        self._cache.move_to_end(key)
        sound = self._cache[key]
        while self.cached_bytes > self._most_bytes:
            self.cached_bytes -= 2 * len(self._cache.popitem(last=False)[1])
        return sound


log = logging.getLogger(__name__)


class SoundOutput:
    """The base of both outputs. `report` is given each error of the synthesiser, or None."""

    def __init__(self, phrases: PhraseCache, report: Callable[[VoiceError | None], None]) -> None:
        self.phrases, self._report = phrases, report
        self._usual_effects = make_effects()
        self.own_effects: dict[str, Sound] = {}

    async def say(self, text: str) -> None:
        raise NotImplementedError

    def play_effect(self, name: str) -> None:
        if sound := self.own_effects.get(name) or self._usual_effects.get(name):
            self._play_effect(name, sound)

    def get_ready(self, volume_percent: int) -> None:
        """Prepare to play at this volume."""
        raise NotImplementedError

    def _play_effect(self, name: str, sound: Sound) -> None:
        raise NotImplementedError


class SpeakerOutput(SoundOutput):
    """The output that plays through the speaker."""

    def __init__(
        self, phrases: PhraseCache, report: Callable[[VoiceError | None], None], speaker: Speaker
    ) -> None:
        super().__init__(phrases, report)
        self._speaker = speaker
        self._effects_playing: dict[str, asyncio.Future[None]] = {}

    async def say(self, text: str) -> None:
        playing = None
        try:
            # Each phrase is synthesised while the one before it plays.
            async for sound in self.phrases.sounds_of(text):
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


class FolderOutput(SoundOutput):
    """The output that writes `N.wav`, `N.txt` and `effects/N-NAME.wav`. It overwrites nothing."""

    def __init__(
        self, phrases: PhraseCache, report: Callable[[VoiceError | None], None], folder: Path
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
