"""From text to sound: espeak-ng, or Piper."""

import json
import logging
import shutil
import subprocess
import threading
from array import array
from functools import lru_cache
from importlib.util import find_spec
from pathlib import Path
from typing import Protocol

from launcher.errors import LauncherError
from launcher.voice.lines import speakable
from launcher.voice.romanising import romanised
from launcher.voice.sound import Sound, resampled, trimmed
from launcher.voice.wav import read_wav
from rules.wording import Message, Translator, find_language

WORDS_A_MINUTE, WORD_GAP_MS = 160, 10  # docs/voice.md says how these were chosen
PATIENCE_S = 10
log = logging.getLogger(__name__)


class VoiceError(LauncherError):
    """Why there is no sound. Its message is the cause, a colon, and the fix."""

    code = "no-voice"


class Synthesiser(Protocol):
    """Something that speaks."""

    def speak(self, text: str, language: str) -> Sound:
        """It may be called from two threads at once, and raises `VoiceError`."""


class Espeak:
    """espeak-ng, as a process for each phrase. One is kept ready, since it is slow to start."""

    def __init__(self) -> None:
        if not shutil.which("espeak-ng"):
            raise VoiceError("espeak-ng is not installed: run `sudo apt-get install espeak-ng`")
        self._ready: dict[str, subprocess.Popen[bytes]] = {}  # each ends when this process does
        self._starting = threading.Lock()

    def speak(self, text: str, language: str) -> Sound:
        # On standard input, where nothing in it can be an option.
        words = f"{_pronounceable(text, language)}\n".encode()
        try:
            with self._take_process(language) as process:
                try:
                    wav, complaint = process.communicate(words, PATIENCE_S)
                finally:
                    process.kill()
            if process.returncode:
                raise ValueError(complaint.decode(errors="replace").strip())
            return trimmed(read_wav(wav)) if wav else array("h")
        except (OSError, ValueError, subprocess.TimeoutExpired) as error:
            raise VoiceError(f"espeak-ng failed ({error}): install it again") from None

    def _take_process(self, language: str) -> subprocess.Popen[bytes]:
        with self._starting:
            process = self._ready.pop(language, None) or _start_espeak(language)
            self._ready[language] = _start_espeak(language)
        return process


def _start_espeak(language: str) -> subprocess.Popen[bytes]:
    voice, pipe = Translator(language).say(Message("speech.espeak-voice")), subprocess.PIPE
    pace = (f"-s{WORDS_A_MINUTE}", f"-g{WORD_GAP_MS // 10}")
    command = ["espeak-ng", "--stdout", "--stdin", "-b1", *pace, f"-v{voice}"]
    return subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=pipe)


class Piper:
    """A Piper model for its one language, with `otherwise` for the rest."""

    def __init__(self, model: Path, otherwise: Synthesiser) -> None:
        self._language, self._otherwise = piper_language(model), otherwise
        self._one_at_a_time = threading.Lock()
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
    """Which of ours the model speaks. Raises `VoiceError` if it plainly cannot be used."""
    if not find_spec("piper"):
        raise VoiceError(
            "Piper is not installed: run `sudo launcher install`, or see docs/voice.md"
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
    """`speech.respell` lists words that synthesisers get wrong, as `written=spoken`."""
    for pair in Translator(language).say(Message("speech.respell")).split(","):
        written, _, spoken = pair.strip().partition("=")
        text = text.replace(written, spoken)
    return speakable(romanised(text, lambda symbol: _espeak_can_say(symbol, language)))


@lru_cache(maxsize=256)
def _espeak_can_say(symbol: str, language: str) -> bool:
    """Whether it has a name for an emoji, which depends on its version and on the language."""
    voice = Translator(language).say(Message("speech.espeak-voice"))
    command = ["espeak-ng", "-q", "-x", "--stdin", "-b1", f"-v{voice}"]
    words = f"{speakable(symbol)}\n".encode()
    try:
        done = subprocess.run(
            command, input=words, capture_output=True, timeout=PATIENCE_S, check=False
        )
    except (OSError, subprocess.TimeoutExpired):
        return False
    return bool(done.stdout.strip())
