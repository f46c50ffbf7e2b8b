"""Turning text into sound, with espeak-ng or Piper."""

import json
import logging
import os
import re
import shutil
import subprocess
import threading
import unicodedata
from array import array
from collections.abc import Callable
from functools import lru_cache
from importlib.util import find_spec
from itertools import groupby
from pathlib import Path
from typing import Protocol

from anyascii import anyascii

from launcher.errors import LauncherError
from launcher.voice.lines import speakable
from launcher.voice.sound import Sound, read_wav, resampled, trimmed
from rules.wording import Message, Translator, find_language

log = logging.getLogger(__name__)
# A speech recogniser understood the English menu best at this speed and gap between words.
WORDS_A_MINUTE, WORD_GAP_MS = 160, 10
ESPEAK_TIMEOUT_S = 10
_END_OF_LATIN = "\u0250"  # espeak-ng reads the accented letters before this one.
_SKIN_TONES_AND_VARIANTS = re.compile("[\U0001f3fb-\U0001f3ff\ufe00-\ufe0f\u20e3]")
_FLAG_OR_SYMBOL = re.compile("[\U0001f1e6-\U0001f1ff]{2}|.")
_SCRIPTS_WITH_UNWRITTEN_VOWELS = ("ARABIC", "HEBREW", "THAI")
_BETWEEN_CONSONANTS = re.compile(r"(?<=[^aeiou])(?=[^aeiouy])(?!(?<=[cdgkpstz])h)")
_WAW_AS_A_VOWEL = re.compile("(?<=.)[\u0648\u05d5]")
_ALEF_AND_AIN = str.maketrans(dict.fromkeys("\u0627\u0623\u0622\u0639\u05d0\u05e2", "a"))


def romanised(text: str, can_say: Callable[[str], bool]) -> str:
    """The text in Latin letters, with the English name of each symbol that the voice cannot say.

    espeak-ng spells out a script that is not its voice's ("Chinese letter, Chinese letter"), and is
    silent for a symbol that it does not know.
    """
    text = _SKIN_TONES_AND_VARIANTS.sub("", unicodedata.normalize("NFKC", text))
    pieces = []
    for kind, characters in groupby(text, _kind):
        piece = "".join(characters)
        if kind == "letters":
            piece = _in_latin_letters(piece)
        elif kind == "symbols":
            names = (s if can_say(s) else _english_name(s) for s in _FLAG_OR_SYMBOL.findall(piece))
            piece = f" {' '.join(names)} "  # espeak-ng cuts short a name that touches other text.
        pieces.append(piece)
    return "".join(pieces)


def _kind(character: str) -> str:
    category = unicodedata.category(character)
    if character < _END_OF_LATIN:
        return "plain"
    if category[0] in "LMN":
        return "letters"
    return "symbols" if category in ("So", "Cn") else "plain"  # Cn is an emoji newer than Python.


def _in_latin_letters(word: str) -> str:
    latin = anyascii(_WAW_AS_A_VOWEL.sub("u", word).translate(_ALEF_AND_AIN))
    latin = re.sub("(?<=[a-z])(?=[A-Z])", " ", latin)  # Chinese and Korean come as "LiMing".
    letters = re.sub("[^a-z0-9 ]", "", latin.lower())
    if unicodedata.name(word[0], "").startswith(_SCRIPTS_WITH_UNWRITTEN_VOWELS):
        # With no vowels, "mhmd" would be spelled out. "Mahamad" is near enough to answer to.
        return letters if letters.isdigit() else _BETWEEN_CONSONANTS.sub("a", letters)
    return letters


def _english_name(symbol: str) -> str:
    code = anyascii(symbol)
    if emoji := re.fullmatch(r":(\w+):", code):
        return emoji[1].replace("_", " ")
    return unicodedata.name(symbol, "").lower() if len(symbol) == 1 else code


class VoiceError(LauncherError):
    """Why there is no sound. Its message is the cause, a colon, and the fix."""

    code = "no-voice"


class Synthesiser(Protocol):
    """Something that turns text into speech."""

    def speak(self, text: str, language: str) -> Sound:
        """Return the speech, or raise `VoiceError`. Two threads may call this at once."""


class Espeak:
    """espeak-ng, run once for each phrase. It is slow to start, so a spare is kept running."""

    def __init__(self) -> None:
        if not shutil.which("espeak-ng"):
            raise VoiceError("espeak-ng is not installed: run `sudo apt-get install espeak-ng`")
        self._spare: dict[str, subprocess.Popen[bytes]] = {}  # Each exits when this process does.
        self._starting = threading.Lock()

    def speak(self, text: str, language: str) -> Sound:
        # The text goes on standard input, where nothing in it can be taken for an option.
        words = f"{_pronounceable(text, language)}\n".encode()
        try:
            with self._take_process(language) as process:
                try:
                    wav, errors = process.communicate(words, ESPEAK_TIMEOUT_S)
                finally:
                    process.kill()
            if process.returncode:
                raise ValueError(errors.decode(errors="replace").strip())
            return trimmed(read_wav(wav)) if wav else array("h")
        except (OSError, ValueError, subprocess.TimeoutExpired) as error:
            raise VoiceError(f"espeak-ng failed ({error}): install it again") from None

    def _take_process(self, language: str) -> subprocess.Popen[bytes]:
        with self._starting:
            process = self._spare.pop(language, None) or _start_espeak(language)
            self._spare[language] = _start_espeak(language)
        return process


def _start_espeak(language: str) -> subprocess.Popen[bytes]:
    voice, pipe = Translator(language).say(Message("speech.espeak-voice")), subprocess.PIPE
    pace = (f"-s{WORDS_A_MINUTE}", f"-g{WORD_GAP_MS // 10}")
    command = ["espeak-ng", "--stdout", "--stdin", "-b1", *pace, f"-v{voice}"]
    return subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=pipe)


class Piper:
    """A Piper model, which speaks one language. `otherwise` speaks the others."""

    def __init__(self, model: Path, otherwise: Synthesiser) -> None:
        self._language, self._otherwise = piper_language(model), otherwise
        self._one_at_a_time = threading.Lock()
        os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # onnxruntime reads this when it is imported.
        try:
            from piper import PiperVoice

            self._voice = PiperVoice.load(model)
        except Exception as error:  # noqa: BLE001  # onnxruntime's errors have no common base
            log.debug("Piper: %s", error)
            raise VoiceError(f"Piper cannot load {model}: download it again") from None

    def speak(self, text: str, language: str) -> Sound:
        if language != self._language:
            return self._otherwise.speak(text, language)
        with self._one_at_a_time:
            chunks = list(self._voice.synthesize(_pronounceable(text, language)))
        sound = array("h", b"".join(chunk.audio_int16_bytes for chunk in chunks))
        return trimmed(resampled(sound, self._voice.config.sample_rate))


def piper_language(model: Path) -> str | None:
    """The language that the model speaks. Raises `VoiceError` if it cannot be used."""
    if not find_spec("piper"):
        raise VoiceError(
            "Piper is not installed: run `sudo launcher install`, or see docs/install.md"
        )
    try:
        model.open("rb").close()
        return find_language([json.loads(Path(f"{model}.json").read_bytes())["espeak"]["voice"]])
    except OSError as error:
        fix = "put the model and its .onnx.json where voice.piper says"
        raise VoiceError(f"Cannot read {error.filename} ({error.strerror}): {fix}") from None
    except (ValueError, LookupError, TypeError, AttributeError):
        raise VoiceError(f"{model}.json is not a Piper voice's: download it again") from None


def _pronounceable(text: str, language: str) -> str:
    """The text, with each `written=spoken` pair of `speech.respell` applied, and romanised."""
    for pair in Translator(language).say(Message("speech.respell")).split(","):
        written, _, spoken = pair.strip().partition("=")
        text = text.replace(written, spoken)
    return speakable(romanised(text, lambda symbol: _espeak_can_say(symbol, language)))


@lru_cache(maxsize=256)
def _espeak_can_say(symbol: str, language: str) -> bool:
    """Whether espeak-ng has a name for a symbol, which depends on its version and language."""
    voice = Translator(language).say(Message("speech.espeak-voice"))
    command = ["espeak-ng", "-q", "-x", "--stdin", "-b1", f"-v{voice}"]
    words = f"{speakable(symbol)}\n".encode()
    try:
        done = subprocess.run(
            command, input=words, capture_output=True, timeout=ESPEAK_TIMEOUT_S, check=False
        )
    except (OSError, subprocess.TimeoutExpired):
        return False
    return bool(done.stdout.strip())
