"""The routes between the page and the camera's process.

A request waits here while the camera is asked, and its answer is passed on unread. So a picture is
made only for somebody who is looking, and the daemon keeps none.
"""

import asyncio
import json
from collections.abc import Callable
from contextlib import suppress
from itertools import count
from typing import Any

from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from launcher.server import request_parsing
from launcher.server.access import error_response
from launcher.server.request_parsing import BadRequestError
from launcher.table.camera_health import HEALTHS
from launcher.views.state import View
from rules.wording import Message

HOLD_S = 0.4  # a report is answered after this, or as soon as there is something to ask
SILENCE_S = 2.0  # with no report for this long, the process is dead or frozen
PATIENCE_S = 5.0
MAX_WAITING = 16
MAX_REQUEST_BYTES = 1024
MAX_ANSWER_BYTES = 2 * 2**20


class CameraRelay:
    """It lives on the server's loop. `on_health` is given each change."""

    def __init__(self, view: View, on_health: Callable[[str], object]) -> None:
        self._view, self._on_health = view, on_health
        self._camera: str | None = None  # the name of the process that is reporting
        self._health: str | None = None
        self._silence: asyncio.TimerHandle | None = None
        self._numbers = count(1)
        self._waiting: dict[int, asyncio.Future[Response | None]] = {}
        self._unsent: dict[int, dict[str, Any]] = {}
        self._news = asyncio.Event()

    def routes(self, *, for_owner: bool) -> list[Route]:
        routes = [
            Route("/api/camera/view", self._relay),
            Route("/api/camera/deck", self._relay),
            Route("/api/camera/teach", self._relay, methods=["POST"]),
        ]
        cameras_own = [
            Route("/api/camera/report", self._report, methods=["POST"]),
            Route("/api/camera/answer", self._answer, methods=["POST"]),
        ]
        return routes + cameras_own if for_owner else routes

    async def _relay(self, request: Request) -> Response:
        wording = request_parsing.wording_for(request, self._view)
        params: dict[str, Any] = dict(request.query_params)
        if request.method == "POST":
            params = await request_parsing.read_object(request, MAX_REQUEST_BYTES)
        elif len(request.scope["query_string"]) > MAX_REQUEST_BYTES:
            raise BadRequestError(f"A query has at most {MAX_REQUEST_BYTES} bytes")
        if len(self._waiting) >= MAX_WAITING:
            return error_response(503, "busy", wording.say(Message("error.busy.camera")))
        what = request.scope["path"].rpartition("/")[2]
        asked = {"what": what, "language": wording.language, "params": params}
        answer = await self._ask(asked) if self._camera else None
        return answer or error_response(503, "no-camera", wording.say(Message("error.no-camera")))

    async def _ask(self, asked: dict[str, Any]) -> Response | None:
        number = next(self._numbers)
        answer: asyncio.Future[Response | None] = asyncio.Future()
        self._waiting[number] = answer
        self._unsent[number] = {"id": number, **asked}
        self._news.set()
        try:
            return await asyncio.wait_for(answer, PATIENCE_S)
        except TimeoutError:
            return None
        finally:
            del self._waiting[number]
            self._unsent.pop(number, None)

    async def _report(self, request: Request) -> Response:
        report = await request_parsing.read_object(request, MAX_REQUEST_BYTES)
        name, health = report.get("name"), report.get("health")
        if not (name and isinstance(name, str)) or health not in HEALTHS:
            raise BadRequestError(f"A report has a name, and a health: {', '.join(HEALTHS)}")
        if self._camera not in (None, name):  # two would play every card twice
            return error_response(409, "running", "Another camera process is running")
        if health == "off":
            self._lose(health)
            return JSONResponse({"ok": True, "requests": []})
        self._hear_from(name, health)
        if not self._unsent:
            self._news.clear()
            with suppress(TimeoutError):
                await asyncio.wait_for(self._news.wait(), HOLD_S)
        requests, self._unsent = list(self._unsent.values()), {}
        # Not JSONResponse, which fails on the half characters that JSON lets a phone send.
        reply = json.dumps({"ok": True, "requests": requests})
        return Response(reply, media_type="application/json")

    async def _answer(self, request: Request) -> Response:
        number = request_parsing.whole_number(request.query_params.get("id", ""), "id")
        status = 409 if request_parsing.is_on(request, "refused") else 200
        body = await request_parsing.read_body(request, MAX_ANSWER_BYTES)
        if (waiting := self._waiting.get(number)) and not waiting.done():
            waiting.set_result(Response(body, status, media_type="application/json"))
        return JSONResponse({"ok": True})

    def _hear_from(self, name: str, health: str) -> None:
        self._set(name, health)
        self._silence = asyncio.get_running_loop().call_later(SILENCE_S, self._lose, "stopped")

    def _lose(self, health: str) -> None:
        self._set(None, health)
        for waiting in self._waiting.values():
            if not waiting.done():
                waiting.set_result(None)

    def _set(self, name: str | None, health: str) -> None:
        if self._silence:
            self._silence.cancel()
        self._camera = name
        if health != self._health:
            self._health = health
            self._on_health(health)
