"""Checks of the voice. Play does not need it, so none of them fails; and none makes a sound."""

from collections.abc import Iterator
from pathlib import Path

from launcher.admin.doctor.finding import Finding, failure
from launcher.config.settings import VoiceSettings
from launcher.paths import SERVICE_STATE, Home
from launcher.views.shapes import SoundJson
from launcher.voice.devices import devices_to_try
from launcher.voice.own_sounds import find_path, load_own_sounds
from launcher.voice.status import VoiceStatus, read_status
from launcher.voice.synthesisers import Espeak, VoiceError, piper_language


def check_voice(
    home: Home, settings: VoiceSettings, config_folder: Path, sound: SoundJson | None
) -> Iterator[Finding]:
    """`sound` is the daemon's, if one is running."""
    level, volume = (
        (sound["level"], sound["volume"]) if sound else (settings.level, settings.volume)
    )
    if level == "off":
        yield Finding("voice", "skip", "its level is off")
        return
    status = read_status(home)
    live = status if status and status.running else None
    try:
        Espeak()
        for part, trouble in (live.troubles if live else {}).items():
            if part != "speaker":
                raise VoiceError(trouble)
        if settings.piper:
            piper_language(find_path(config_folder, settings.piper))
        if not volume:
            raise VoiceError("Its volume is 0: run `launcher sound --volume 80`")
        yield _process(home, status, has_daemon=sound is not None)
    except VoiceError as error:
        yield _warning("voice", error)
    yield _speaker(settings, live)
    own = load_own_sounds(find_path(config_folder, settings.sounds))
    if own.skipped:
        fix = "save each as an uncompressed WAV file, or remove it"
        yield Finding("own sounds", "warn", f"skipped {'; '.join(own.skipped)}", fix)
    elif used := [*own.effects, *own.names]:
        yield Finding("own sounds", "ok", ", ".join(used))


def _process(home: Home, status: VoiceStatus | None, *, has_daemon: bool) -> Finding:
    if status and status.running:
        return Finding("voice", "ok", "it is running")
    if not has_daemon:
        return Finding("voice", "skip", "there is no daemon to speak for")
    fix = "run `launcher voice`"
    if home.state == SERVICE_STATE:
        fix = "see `journalctl -u launcher-voice`, and `sudo systemctl restart launcher-voice`"
    return Finding("voice", "warn", "it was killed" if status else "it is not running", fix)


def _speaker(settings: VoiceSettings, live: VoiceStatus | None) -> Finding:
    if live and live.device:
        return Finding("speaker", "ok", f"playing through {live.device}")
    try:
        if live and "speaker" in live.troubles:
            raise VoiceError(live.troubles["speaker"])
        devices = devices_to_try(settings.device)
    except VoiceError as error:
        return _warning("speaker", error)
    return Finding("speaker", "skip", f"the voice will try {', '.join(devices)}")


def _warning(check: str, error: VoiceError) -> Finding:
    return failure(check, error)._replace(status="warn")
