"""`launcher camera teach` with no folder: the set-up screen's teaching, in a terminal."""

import os
import select
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from typing import Any

from launcher.camera.setup_requests import SetupRequests
from launcher.camera.sources import open_source
from launcher.camera.vision import Vision
from launcher.cli import render
from launcher.cli.options import Options
from launcher.client.daemon import Daemon
from launcher.errors import LauncherError, NoDaemonError, UsageError
from launcher.table.camera_health import BLIND, in_words
from launcher.text import printable
from rules.rulebook import Rulebook

Json = dict[str, Any]
_Order = Callable[[Json], Json]
_Camera = tuple[_Order, Iterator[Json]]  # how to give it an order, and each view from it
_LOOK_EVERY_S = 0.25


def teach_live(options: Options, book: Rulebook, source: str | None) -> None:
    """Through the running camera process, which has the device; with none, from the source."""
    wording, keys, said = options.wording(), _EnterKey(), None
    with suppress(NoDaemonError):  # the table's language may have been changed on the page
        language = Daemon(options.home, options.asked_language).state()["language"]
        wording = wording._replace(language=language)
    with _camera(options, source, wording.language) as (order, views):
        _checked(order({"do": "start", "game": book.name, "edition": book.edition}))
        render.show("Enter skips a card that is not in the box, or goes on. Ctrl-C ends.", err=True)
        for view in map(_checked, views):
            teaching = view["teaching"]
            if not teaching:
                return
            text = teaching["text"]
            if view["health"] in BLIND:
                text = f"{wording.say(in_words(view['health']))} {view['detail'] or ''}".strip()
            if (text, teaching["last"]) != said:
                said = text, teaching["last"]
                render.show(printable(text), err=options.json)
            if keys.was_pressed():
                _checked(order({"do": "skip"}))


def _checked(answer: Json) -> Json:
    if not answer["ok"]:
        raise LauncherError(answer["error"]["message"], answer["error"]["code"])
    return answer


@contextmanager
def _camera(options: Options, source: str | None, language: str) -> Iterator[_Camera]:
    daemon = Daemon(options.home, language)
    if not (daemon.is_running() and daemon.get("/api/camera/view")["ok"]):
        sight = Vision(options.home, lambda note: None)
        requests = SetupRequests(sight)
        with closing(open_source(source or options.settings().camera.source)) as frames:

            def own_views() -> Iterator[Json]:
                for frame in frames:
                    sight.see(frame)
                    yield {"ok": True, **requests.progress(language)}

            yield (lambda params: requests.answer("teach", params, language)), own_views()
        return
    if source:
        raise UsageError("A camera process is running: leave --source out, or stop that first")

    def order(params: Json) -> Json:
        return daemon.request("POST", "/api/camera/teach", params)

    def relayed_views() -> Iterator[Json]:
        while True:
            yield daemon.get("/api/camera/view")
            time.sleep(_LOOK_EVERY_S)

    try:
        yield order, relayed_views()
    finally:
        with suppress(NoDaemonError):
            order({"do": "stop"})


class _EnterKey:
    """It never waits, and an input that has ended is never pressed."""

    def __init__(self) -> None:
        self._presses = 0

    def was_pressed(self) -> bool:
        with suppress(OSError, ValueError):
            if select.select([sys.stdin], [], [], 0)[0]:
                self._presses += os.read(sys.stdin.fileno(), 4096).count(b"\n")
        pressed = self._presses > 0
        self._presses -= pressed
        return pressed
