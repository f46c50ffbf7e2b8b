"""Speech that is ready before it is needed."""

import asyncio
import re
from collections import OrderedDict
from collections.abc import AsyncIterator, Iterable, Mapping
from contextlib import suppress

from launcher.voice.sound import RATE_HZ, Sound, silence
from launcher.voice.synthesisers import Synthesiser, VoiceError
from rules.wording import ENGLISH

CACHE_BYTES = 24 << 20
LONGEST_PHRASE_S = 30
_AFTER_A_SENTENCE = silence(0.2)
_BESIDE_A_NAME = silence(0.05)
_BETWEEN_SENTENCES = re.compile(r"(?<=[.!?])\s+")


class Phrases:
    """A synthesiser with a bounded cache. A phrase is a sentence, or its part beside one of the
    `recorded_names`, so a long line starts as soon as its first phrase is ready.
    """

    def __init__(self, synthesiser: Synthesiser, cache_bytes: int = CACHE_BYTES) -> None:
        self._synthesiser, self._room_bytes = synthesiser, cache_bytes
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
        """It stops short of pushing its own first phrases out."""
        prepared: dict[str, int] = {}
        with suppress(VoiceError):  # saying a line will report it
            for sentence in (each for text in texts for each in _BETWEEN_SENTENCES.split(text)):
                for phrase in self._split(sentence):
                    if sum(prepared.values()) > self._room_bytes * 0.8:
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
        while self.cached_bytes > self._room_bytes:
            self.cached_bytes -= 2 * len(self._cache.popitem(last=False)[1])
        return sound
