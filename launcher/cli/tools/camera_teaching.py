"""`launcher camera teach` with no folder: teaching a deck from the live camera."""

import os
import select
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress

from launcher.camera.setup_requests import SetupRequests
from launcher.camera.sources import open_source
from launcher.camera.vision import Vision
from launcher.cli import render
from launcher.cli.options import Options
from launcher.client.daemon import Daemon, Json
from launcher.errors import LauncherError, NoDaemonError, UsageError
from launcher.table.camera_health import BLIND, in_words
from rules.rulebook import Rulebook

_SendRequest = Callable[[Json], Json]
_Camera = tuple[_SendRequest, Iterator[Json]]
_POLL_S = 0.25


def teach_live(options: Options, book: Rulebook, source: str | None) -> None:
    """Print each instruction of the teaching until it ends, and let Enter skip a card."""
    translator, keys, shown = options.translator(), _EnterKey(), None
    with suppress(NoDaemonError):  # The table's language may have been changed on the page.
        language = Daemon(options.home, options.asked_language).state()["language"]
        translator = translator._replace(language=language)
    with _camera(options, source, translator.language) as (send, views):
        _checked(send({"do": "start", "game": book.name, "edition": book.edition}))
        render.show("Enter skips a card that is not in the box, or goes on. Ctrl-C ends.", err=True)
        for view in map(_checked, views):
            teaching = view["teaching"]
            if not teaching:
                return
            text = teaching["text"]
            if view["health"] in BLIND:
                text = f"{translator.say(in_words(view['health']))} {view['detail'] or ''}".strip()
            if (text, teaching["last"]) != shown:
                shown = text, teaching["last"]
                render.show_text(text, err=options.json)
            if keys.was_pressed():
                _checked(send({"do": "skip"}))


def _checked(answer: Json) -> Json:
    if not answer["ok"]:
        raise LauncherError(answer["error"]["message"], answer["error"]["code"])
    return answer


@contextmanager
def _camera(options: Options, source: str | None, language: str) -> Iterator[_Camera]:
    """Yield a function that sends teaching requests, and the stream of progress reports.

    A running camera process has the device open, so it is used if there is one.
    """
    daemon = Daemon(options.home, language)
    if not (daemon.is_running() and daemon.get("/api/camera/view")["ok"]):
        vision = Vision(options.home, lambda note: None)
        requests = SetupRequests(vision)
        with closing(open_source(source or options.settings().camera.source)) as frames:

            def own_views() -> Iterator[Json]:
                for frame in frames:
                    vision.see(frame)
                    yield {"ok": True, **requests.progress(language)}

            yield (lambda params: requests.answer("teach", params, language)), own_views()
        return
    if source:
        raise UsageError("A camera process is running: leave --source out, or stop that first")

    def send(params: Json) -> Json:
        return daemon.request("POST", "/api/camera/teach", params)

    def relayed_views() -> Iterator[Json]:
        while True:
            yield daemon.get("/api/camera/view")
            time.sleep(_POLL_S)

    try:
        yield send, relayed_views()
    finally:
        with suppress(NoDaemonError):
            send({"do": "stop"})


class _EnterKey:
    """Presses of Enter on standard input, read without blocking. End of input is not a press."""

    def __init__(self) -> None:
        self._presses = 0

    def was_pressed(self) -> bool:
        with suppress(OSError, ValueError):
            if select.select([sys.stdin], [], [], 0)[0]:
                self._presses += os.read(sys.stdin.fileno(), 4096).count(b"\n")
        pressed = self._presses > 0
        self._presses -= pressed
        return pressed
