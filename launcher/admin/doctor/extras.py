"""Checks of the voice, the camera and packages of games.

Play does not need these, so a problem is only a warning. No check makes a sound or opens the
camera.
"""

from collections.abc import Iterator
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
from launcher.table.camera_health import BLIND
from launcher.views.shapes import SoundJson
from launcher.voice.effects import find_path, load_own_sounds
from launcher.voice.synthesisers import Espeak, VoiceError, piper_language
from rules.games import GAMES

if TYPE_CHECKING:
    from launcher.voice.status import VoiceStatus

_PICTURE_PROBLEMS = {
    "dark": ("its picture is dark", "light the mat, and uncover the lens"),
    "covered": ("it is covered", "uncover the lens, and point it at the mat"),
    "bad-stream": ("its stream cannot be used", "check camera.source in the settings"),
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
            raise VoiceError("Its volume is 0: run `launcher sound --volume 80`")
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
    if not view["ok"]:
        was_running = known is not None and known["health"] != "off"
        if is_installed or was_running:
            yield _camera_not_running(home)
        else:
            yield Finding("camera", "skip", "none is running")
    elif view["health"] in BLIND:
        what, fix = _PICTURE_PROBLEMS.get(view["health"], _NO_PICTURE)
        yield Finding(
            "camera", "warn", f"{what} ({view['detail']})" if view["detail"] else what, fix
        )
    else:
        yield _view({advice["code"]: advice["text"] for advice in view["advice"]})
        yield from _decks(daemon)


def _view(advice: dict[str, str]) -> Finding:
    """Judge the view by the Camera screen's advice, which is given as texts by their codes."""
    if "no-card" in advice:
        detail = "it sends pictures: to check its focus, lay one card alone on the mat"
        return Finding("camera", "skip", detail)
    if advice:
        return Finding("camera", "warn", "its view is poor", " ".join(advice.values()))
    return Finding("camera", "ok", "it sees the mat")


def _camera_not_running(home: Home) -> Finding:
    try:
        require_extra()
    except CameraError as error:
        return failure("camera", error, "warn")
    return Finding("camera", "warn", "its process is not running", _how_to_start(home, "camera"))


def _decks(daemon: Daemon) -> Iterator[Finding]:
    taught = []
    for name, editions in GAMES.items():
        book = editions["standard"]
        if book.refereed and book.deck:
            deck = daemon.get(f"/api/camera/deck?game={name}")
            if not deck["ok"]:
                yield failure("decks", CameraError(deck["error"]["message"]), "warn")
                return
            taught += [] if deck["missing"] else [name]
    if taught:
        yield Finding("decks", "ok", f"taught: {', '.join(taught)}")
    else:
        yield Finding("decks", "warn", "none is fully taught", "open Camera in the page's menu")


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
            yield Finding("package", "warn", f"{name} is set aside: {problem}", fix)
        elif package in newer:
            yield Finding("package", "warn", f"{name} is newer than the daemon: {games}", _RESTART)
        else:
            yield Finding("package", "ok", f"{name}: {games}")
