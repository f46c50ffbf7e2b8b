"""The routes that relay requests from the page to the camera's process.

The camera polls `/api/camera/report`, and gets the waiting requests in the response. It posts each
answer to `/api/camera/answer`, which passes it on unread. So a picture is made only when somebody
is looking, and the daemon keeps none. A photograph of a hand is held only until it has been read.
"""

import asyncio
import math
import time
from contextlib import suppress
from itertools import count
from typing import Any

from starlette.requests import Request
from starlette.responses import Response, StreamingResponse
from starlette.routing import Route

from launcher.app import App
from launcher.errors import LauncherError
from launcher.server.camera_process import CameraProcess
from launcher.server.http_helpers import (
    BadRequestError,
    body_chunks,
    error_response,
    in_chunks,
    json_response,
    query_flag,
    read_body,
    read_object,
    translator_for,
    whole_number,
)
from launcher.server.phone_camera import PhoneCamera
from launcher.table.camera_health import HEALTHS
from rules.wording import Message

POLL_S = 0.4  # A report is answered after this long, or as soon as a request is waiting.
SILENCE_S = 2.0  # With no report for this long, the process is dead or frozen.
ANSWER_TIMEOUT_S = 5.0
HAND_TIMEOUT_S = 30.0  # The process may have to start first.
SETTLING_S = 4.0  # After a change of camera, a gap in the pictures this long is no fault.
MAX_WAITING = 16
MAX_PHOTOS = 2
MAX_PHOTO_BYTES = 512 * 1024  # The page shrinks a photograph to fit.
MAX_REQUEST_BYTES = 1024
MAX_ANSWER_BYTES = 2 * 2**20


class _UnavailableError(LauncherError):
    """The camera's process cannot take a request now."""

    code, status = "no-camera", 503


def _query_of(request: Request) -> dict[str, Any]:
    if len(request.scope["query_string"]) > MAX_REQUEST_BYTES:
        raise BadRequestError(f"A query has at most {MAX_REQUEST_BYTES} bytes")
    return dict(request.query_params)


class CameraRelay:
    """The camera's routes. It also tells the table when the camera's health changes."""

    def __init__(self, app: App, process: CameraProcess) -> None:
        self._app, self._process = app, process
        self._phone = PhoneCamera(self._require_process)
        self._connected_s = -math.inf
        self._photos: dict[int, bytearray] = {}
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
            Route("/api/camera/hand", self._read_hand, methods=["POST"]),
            Route("/api/camera/phone", self._phone_status),
            *self._phone.routes(),
        ]

    def owner_routes(self) -> list[Route]:
        return [
            Route("/api/camera/report", self._report, methods=["POST"]),
            Route("/api/camera/answer", self._answer, methods=["POST"]),
            Route("/api/camera/photo", self._photo),
            self._phone.owner_route(),
        ]

    def close(self) -> None:
        self._phone.use(None)
        self._process.stop()
        self._fail_waiting()

    async def _require_process(self) -> None:
        if not self._camera:
            await self._process.start()

    async def _phone_status(self, request: Request) -> Response:
        if not self._camera:
            await self._process.require_startable()
        return json_response({"ok": True, "in_use": self._phone.name is not None})

    async def _relay(self, request: Request) -> Response:
        if request.method == "POST":
            params = await read_object(request, MAX_REQUEST_BYTES)
        else:
            params = _query_of(request)
        if len(self._waiting) >= MAX_WAITING:
            raise _UnavailableError(Message("error.busy.camera"), "busy")
        if not self._camera:
            raise _UnavailableError(Message("error.no-camera"))
        return await self._ask_camera(next(self._numbers), request, params, ANSWER_TIMEOUT_S)

    async def _read_hand(self, request: Request) -> Response:
        """The camera fetches the photograph as it came, since encoding it would delay the loops."""
        params, number = _query_of(request), next(self._numbers)
        if len(self._photos) >= MAX_PHOTOS:
            raise _UnavailableError(Message("error.busy.camera"), "busy")
        self._photos[number] = photo = bytearray()
        try:
            async for chunk in body_chunks(request, MAX_PHOTO_BYTES, "A photograph"):
                photo += chunk
            await self._require_process()
            return await self._ask_camera(number, request, params, HAND_TIMEOUT_S)
        finally:
            del self._photos[number]

    async def _photo(self, request: Request) -> Response:
        number = whole_number(request.query_params.get("id", ""), "id")
        photo = self._photos.get(number, b"")  # It is sent in pieces, so it is never copied whole.
        return StreamingResponse(in_chunks(photo), media_type="application/octet-stream")

    async def _ask_camera(
        self, number: int, request: Request, params: dict[str, Any], timeout_s: float
    ) -> Response:
        language = translator_for(request, self._app.view).language
        what = request.scope["path"].rpartition("/")[2]
        self._waiting[number] = asyncio.Future()
        self._unsent[number] = {"id": number, "what": what, "language": language, "params": params}
        self._new_request.set()
        try:
            with suppress(TimeoutError):
                if answer := await asyncio.wait_for(self._waiting[number], timeout_s):
                    return answer
            raise _UnavailableError(Message("error.no-camera"))
        finally:
            del self._waiting[number]
            self._unsent.pop(number, None)

    async def _report(self, request: Request) -> Response:
        report = await read_object(request, MAX_REQUEST_BYTES)
        name, health = report.get("name"), report.get("health")
        if not (name and isinstance(name, str)) or health not in HEALTHS:
            raise BadRequestError(f"A report has a name, and a health: {', '.join(HEALTHS)}")
        if self._camera not in (None, name):  # Two cameras would play every card twice.
            self._process.stop()  # The daemon's own child gives way to any other process.
            return error_response(409, "running", "Another camera process is running")
        if not self._camera:
            self._connected_s = time.monotonic()
        shown = self._health_to_show(health, needs_phone=report.get("needs_phone") is True)
        self._set_camera(None if health == "off" else name, shown)
        if self._camera and not self._unsent:
            self._new_request.clear()
            with suppress(TimeoutError):
                await asyncio.wait_for(self._new_request.wait(), POLL_S)
        requests, self._unsent = list(self._unsent.values()), {}
        return json_response({"ok": True, "requests": requests, "phone": self._phone.name})

    def _health_to_show(self, reported: str, *, needs_phone: bool) -> str | None:
        """The process sees only that pictures are missing. The daemon knows if a phone is why."""
        phone = self._phone
        if needs_phone and not phone.name:  # A table that only photographs hands has no camera.
            return self._health and "off"
        if reported not in ("unplugged", "stalled"):
            return reported
        if phone.is_asleep:
            return "asleep"
        changed_s = max(phone.changed_s, self._connected_s) if phone.name else phone.changed_s
        return self._health if time.monotonic() - changed_s < SETTLING_S else reported

    async def _answer(self, request: Request) -> Response:
        number = whole_number(request.query_params.get("id", ""), "id")
        status = 409 if query_flag(request, "refused") else 200
        body = await read_body(request, MAX_ANSWER_BYTES)
        if (waiting := self._waiting.get(number)) and not waiting.done():
            waiting.set_result(Response(body, status, media_type="application/json"))
        return json_response({"ok": True})

    def _set_camera(self, name: str | None, health: str | None) -> None:
        """Record which process is reporting. With none, the waiting requests fail at once."""
        self._camera = name
        if self._silence_timer:
            self._silence_timer.cancel()
        if health and health != self._health:
            self._health = health
            self._app.loop.call_soon_threadsafe(self._tell_table, health)
        if name:
            loop = asyncio.get_running_loop()
            self._silence_timer = loop.call_later(
                SILENCE_S, self._set_camera, None, health and "stopped"
            )
        else:
            self._fail_waiting()

    def _fail_waiting(self) -> None:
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
