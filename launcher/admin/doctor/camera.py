"""Checks of the camera. Play does not need it, so none of them fails; and none opens it."""

from collections.abc import Iterator

from launcher.admin.doctor.finding import Finding, failure
from launcher.camera import CameraError, require_extra
from launcher.client.daemon import Daemon
from launcher.paths import SERVICE_STATE, Home
from launcher.table.camera_health import BLIND
from rules.games import GAMES

_BLINDNESS = {
    "dark": ("its picture is dark", "light the mat, and uncover the lens"),
    "covered": ("it is covered", "uncover the lens, and point it at the mat"),
}
_NO_PICTURE = ("it sends no picture", "check its cable, and camera.source in the settings")


def check_camera(home: Home, *, is_installed: bool) -> Iterator[Finding]:
    """`is_installed` says that it has a service, and so ought to be running."""
    daemon = Daemon(home)
    if not daemon.is_running():
        yield Finding("camera", "skip", "there is no daemon to watch for")
        return
    view, known = daemon.get("/api/camera/view"), daemon.state().get("camera")
    if not view["ok"]:
        was_running = known is not None and known["health"] != "off"
        yield _absence(home) if is_installed or was_running else _NONE
    elif view["health"] in BLIND:
        what, fix = _BLINDNESS.get(view["health"], _NO_PICTURE)
        yield Finding(
            "camera", "warn", f"{what} ({view['detail']})" if view["detail"] else what, fix
        )
    else:
        yield Finding("camera", "ok", "it sees the mat")
        yield from _decks(daemon)


_NONE = Finding("camera", "skip", "none is running")


def _absence(home: Home) -> Finding:
    try:
        require_extra()
    except CameraError as error:
        return failure("camera", error)._replace(status="warn")
    fix = "run `launcher camera`"
    if home.state == SERVICE_STATE:
        fix = "see `journalctl -u launcher-camera`, and `sudo systemctl restart launcher-camera`"
    return Finding("camera", "warn", "its process is not running", fix)


def _decks(daemon: Daemon) -> Iterator[Finding]:
    taught = []
    for name, editions in GAMES.items():
        book = editions["standard"]
        if book.refereed and book.deck:
            deck = daemon.get(f"/api/camera/deck?game={name}")
            if not deck["ok"]:
                yield failure("decks", CameraError(deck["error"]["message"]))._replace(
                    status="warn"
                )
                return
            taught += [] if deck["missing"] else [name]
    if taught:
        yield Finding("decks", "ok", f"taught: {', '.join(taught)}")
    else:
        yield Finding("decks", "warn", "none is fully taught", "open Camera in the page's menu")
