"""The routes that relay requests from the page to the camera's process.

The camera polls `/api/camera/report`, and gets the waiting requests in the response. It posts each
answer to `/api/camera/answer`, which passes it on unread. So a picture is made only when somebody
is looking, and the daemon keeps none.
"""

import asyncio
from contextlib import suppress
from itertools import count
from typing import Any

from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from launcher.app import App
from launcher.server.http_helpers import (
    BadRequestError,
    error_response,
    json_response,
    query_flag,
    read_body,
    read_object,
    translator_for,
    whole_number,
)
from launcher.table.camera_health import HEALTHS
from rules.wording import Message

POLL_S = 0.4  # A report is answered after this long, or as soon as a request is waiting.
SILENCE_S = 2.0  # With no report for this long, the process is dead or frozen.
ANSWER_TIMEOUT_S = 5.0
MAX_WAITING = 16
MAX_REQUEST_BYTES = 1024
MAX_ANSWER_BYTES = 2 * 2**20


class CameraRelay:
    """The camera's routes. It also tells the table when the camera's health changes."""

    def __init__(self, app: App) -> None:
        self._app = app
        self._camera: str | None = None  # This is the name of the process that is reporting.
        self._health: str | None = None
        self._silence_timer: asyncio.TimerHandle | None = None
        self._numbers = count(1)
        self._waiting: dict[int, asyncio.Future[Response | None]] = {}
        self._unsent: dict[int, dict[str, Any]] = {}
        self._new_request = asyncio.Event()
        self._question_id: int | None = None  # Only the table's loop uses this.
        app.loop.call_soon_threadsafe(app.table.bus.on_change.append, self._note_question)

    def routes(self) -> list[Route]:
        return [
            Route("/api/camera/view", self._relay),
            Route("/api/camera/deck", self._relay),
            Route("/api/camera/teach", self._relay, methods=["POST"]),
        ]

    def owner_routes(self) -> list[Route]:
        return [
            Route("/api/camera/report", self._report, methods=["POST"]),
            Route("/api/camera/answer", self._answer, methods=["POST"]),
        ]

    async def _relay(self, request: Request) -> Response:
        translator = translator_for(request, self._app.view)
        params: dict[str, Any] = dict(request.query_params)
        if request.method == "POST":
            params = await read_object(request, MAX_REQUEST_BYTES)
        elif len(request.scope["query_string"]) > MAX_REQUEST_BYTES:
            raise BadRequestError(f"A query has at most {MAX_REQUEST_BYTES} bytes")
        if len(self._waiting) >= MAX_WAITING:
            return error_response(503, "busy", translator.say(Message("error.busy.camera")))
        what = request.scope["path"].rpartition("/")[2]
        relayed = {"what": what, "language": translator.language, "params": params}
        if self._camera and (answer := await self._ask_camera(relayed)):
            return answer
        return error_response(503, "no-camera", translator.say(Message("error.no-camera")))

    async def _ask_camera(self, relayed: dict[str, Any]) -> Response | None:
        number = next(self._numbers)
        self._waiting[number] = asyncio.Future()
        self._unsent[number] = {"id": number, **relayed}
        self._new_request.set()
        try:
            return await asyncio.wait_for(self._waiting[number], ANSWER_TIMEOUT_S)
        except TimeoutError:
            return None
        finally:
            del self._waiting[number]
            self._unsent.pop(number, None)

    async def _report(self, request: Request) -> Response:
        report = await read_object(request, MAX_REQUEST_BYTES)
        name, health = report.get("name"), report.get("health")
        if not (name and isinstance(name, str)) or health not in HEALTHS:
            raise BadRequestError(f"A report has a name, and a health: {', '.join(HEALTHS)}")
        if self._camera not in (None, name):  # Two cameras would play every card twice.
            return error_response(409, "running", "Another camera process is running")
        if health == "off":
            self._set_camera(None, health)
            return json_response({"ok": True, "requests": []})
        self._set_camera(name, health)
        if not self._unsent:
            self._new_request.clear()
            with suppress(TimeoutError):
                await asyncio.wait_for(self._new_request.wait(), POLL_S)
        requests, self._unsent = list(self._unsent.values()), {}
        return json_response({"ok": True, "requests": requests})

    async def _answer(self, request: Request) -> Response:
        number = whole_number(request.query_params.get("id", ""), "id")
        status = 409 if query_flag(request, "refused") else 200
        body = await read_body(request, MAX_ANSWER_BYTES)
        if (waiting := self._waiting.get(number)) and not waiting.done():
            waiting.set_result(Response(body, status, media_type="application/json"))
        return json_response({"ok": True})

    def _set_camera(self, name: str | None, health: str) -> None:
        """Record which process is reporting. With none, the waiting requests fail at once."""
        self._camera = name
        if self._silence_timer:
            self._silence_timer.cancel()
        if health != self._health:
            self._health = health
            self._app.loop.call_soon_threadsafe(self._tell_table, health)
        if name:
            loop = asyncio.get_running_loop()
            self._silence_timer = loop.call_later(SILENCE_S, self._set_camera, None, "stopped")
        else:
            for waiting in self._waiting.values():
                if not waiting.done():
                    waiting.set_result(None)

    def _note_question(self) -> None:
        """Remember which question is the camera's, since its words change as it is answered."""
        asked = self._app.table.questions.open
        words = asked and asked.question.message
        if asked and isinstance(words, Message) and words.id.startswith("camera."):
            self._question_id = asked.id

    def _tell_table(self, health: str) -> None:
        """Pass on the health. A process that has ended leaves no question to swallow an answer."""
        table = self._app.table
        asked = table.questions.open
        if health in ("stopped", "off") and asked and asked.id == self._question_id:
            table.questions.cancel()
        table.camera.report(health)
