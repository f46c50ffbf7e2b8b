"""Checks of the voice, the camera and packages of games.

Play does not need these, so a problem is only a warning. No check makes a sound or opens the
camera.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from launcher.admin.doctor import Finding, failure
from launcher.camera import CameraError, require_extra
from launcher.client.daemon import Daemon
from launcher.commands.parsing import declarations
from launcher.config.settings import VoiceSettings
from launcher.errors import LauncherError
from launcher.paths import SERVICE_STATE, Home
from launcher.table.camera_health import BLIND, in_words
from launcher.views.shapes import SoundJson
from launcher.voice.effects import find_path, load_own_sounds
from launcher.voice.synthesisers import Espeak, VoiceError, piper_language
from rules.games import GAMES
from rules.wording import Message

if TYPE_CHECKING:
    from launcher.voice.status import VoiceStatus

Advice = Sequence[dict[str, str]]  # Each piece of the camera's advice has a `code` and a `text`.
_CAMERA_PROBLEMS = {
    "dark": ("its picture is dark", "light the table, and uncover the lens"),
    "covered": ("it is covered", "uncover the lens, and point it at the pile"),
    "bad-stream": ("its stream cannot be used", "check camera.source in the settings"),
    "asleep": ("its phone sends nothing", "wake it, keep the page in front, and plug it in"),
    "unclear": ("it cannot read the cards", "see the advice under Menu > Camera"),
    "untaught": ("it does not know this game's cards", "teach them under Menu > Camera"),
    "bad-deck": ("its lessons cannot be opened", "teach the cards again under Menu > Camera"),
}
_NO_PICTURE = ("it sends no picture", "check that it is on and connected, and check camera.source")
_RESTART = "restart the daemon"


def check_voice(
    home: Home, settings: VoiceSettings, config_folder: Path, sound: SoundJson | None
) -> Iterator[Finding]:
    """Check the voice. `sound` is the daemon's sound state, if a daemon is running."""
    from launcher.voice.status import read_status  # It cannot be imported on Windows.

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
            fix, message = "run `launcher sound --volume 80`", Message("check.voice.muted")
            yield Finding("voice", "warn", "Its volume is 0", fix, (message,))
        else:
            yield _voice_process(home, status, has_daemon=sound is not None)
    except VoiceError as error:
        yield failure("voice", error, "warn")
    yield _speaker(settings, live)
    own = load_own_sounds(find_path(config_folder, settings.sounds))
    if own.skipped:
        fix = "save each as an uncompressed WAV file, or remove it"
        yield Finding("own sounds", "warn", f"skipped {'; '.join(own.skipped)}", fix)
    elif used := [*own.effects, *own.names]:
        yield Finding("own sounds", "ok", ", ".join(used))


def _voice_process(home: Home, status: "VoiceStatus | None", *, has_daemon: bool) -> Finding:
    if status and status.running:
        return Finding("voice", "ok", "it is running")
    if not has_daemon:
        return Finding("voice", "skip", "there is no daemon to speak for")
    detail = "it was killed" if status else "it is not running"
    return Finding("voice", "warn", detail, _how_to_start(home, "voice"))


def _how_to_start(home: Home, client: str) -> str:
    if home.state != SERVICE_STATE:
        return f"run `launcher {client}`"
    return f"see `journalctl -u launcher-{client}`, and `sudo systemctl restart launcher-{client}`"


def _speaker(settings: VoiceSettings, live: "VoiceStatus | None") -> Finding:
    from launcher.voice.speaker import devices_to_try  # It cannot be imported on Windows.

    if live and live.device:
        return Finding("speaker", "ok", f"playing through {live.device}")
    try:
        if live and "speaker" in live.troubles:
            raise VoiceError(live.troubles["speaker"])
        devices = devices_to_try(settings.device)
    except VoiceError as error:
        return failure("speaker", error, "warn")
    return Finding("speaker", "skip", f"the voice will try {', '.join(devices)}")


def check_camera(home: Home, *, is_installed: bool) -> Iterator[Finding]:
    """Check the camera. `is_installed` means that it has a service, and so should run."""
    daemon = Daemon(home)
    if not daemon.is_running():
        yield Finding("camera", "skip", "there is no daemon to watch for")
        return
    view, known = daemon.get("/api/camera/view"), daemon.state().get("camera")
    health = known["health"] if known else "off"
    if health == "asleep":  # Only the daemon knows this one.
        yield _camera_problem(health, None)
    elif not view["ok"]:
        if is_installed or health != "off":
            yield _camera_not_running(home)
        else:
            yield Finding("camera", "skip", "none is running")
    elif health == "off":
        detail = "no phone is the camera: open Menu > Camera on one"
        yield Finding("camera", "skip", detail, None, (Message("check.camera.no-phone"),))
    elif view["health"] in (*BLIND, *_CAMERA_PROBLEMS):
        yield _camera_problem(view["health"], view["detail"], view["advice"])
    else:
        yield _view(view["advice"])


def _camera_problem(health: str, detail: str | None, advice: Advice = ()) -> Finding:
    what, fix = _CAMERA_PROBLEMS.get(health, _NO_PICTURE)
    advice = advice if health == "unclear" else ()
    return Finding(
        "camera",
        "warn",
        f"{what} ({detail})" if detail else what,
        " ".join(one["text"] for one in advice) or fix,
        (in_words(health), *_as_messages(advice)),
    )


def _view(advice: Advice) -> Finding:
    """Judge the view by the Camera screen's advice."""
    if any(one["code"] == "no-card" for one in advice):
        detail = "it sends pictures: to check its focus, lay one card in its view"
        return Finding("camera", "skip", detail, None, _as_messages(advice))
    if advice:
        fix = " ".join(one["text"] for one in advice)
        return Finding("camera", "warn", "its view is poor", fix, _as_messages(advice))
    return Finding("camera", "ok", "it has a good view")


def _as_messages(advice: Advice) -> tuple[Message, ...]:
    return tuple(Message(f"camera.advice.{one['code']}") for one in advice)


def _camera_not_running(home: Home) -> Finding:
    try:
        require_extra()
    except CameraError as error:
        return failure("camera", error, "warn")
    return Finding("camera", "warn", "its process is not running", _how_to_start(home, "camera"))


def check_packages(daemon: Daemon | None) -> Iterator[Finding]:
    """Check each package. A running daemon is asked, as one may have failed during a game."""
    declarations()  # This sets aside any package whose move has the name of a built-in command.
    here = known = [package.to_data() for package in GAMES.load()]
    with suppress(LauncherError):
        known = daemon.get("/api/rules").get("packages", []) if daemon else here
    newer = [one for one in here if one["target"] not in {other["target"] for other in known}]
    for package in (*known, *newer):
        name, games = package["name"], ", ".join(package["games"])
        if problem := package["problem"]:
            fix = f"mend it or uninstall it, and {_RESTART}"
            if record := package.get("hang_record"):
                fix = f"mend it, delete {record}, and {_RESTART}"
            message = Message("check.package.set-aside", name=name)
            yield Finding("package", "warn", f"{name} is set aside: {problem}", fix, (message,))
        elif package in newer:
            yield Finding("package", "warn", f"{name} is newer than the daemon: {games}", _RESTART)
        else:
            message = Message("check.package.ok", name=name)
            yield Finding("package", "ok", f"{name}: {games}", None, (message,))
