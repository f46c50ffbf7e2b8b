"""The phone that is the camera. Each frame is checked and passed on at once, and none is kept."""

import asyncio
import math
import re
import time
from collections.abc import AsyncIterator, Awaitable, Callable

from starlette.requests import Request
from starlette.responses import Response, StreamingResponse
from starlette.routing import Route

from launcher.errors import LauncherError
from launcher.server.access import RateLimit, too_fast_response
from launcher.server.http_helpers import BadRequestError, json_response, query_flag, read_body
from rules.wording import Message

MAX_FRAME_BYTES = 256 * 1024
MIN_SIDE_PX, MAX_SIDE_PX = 120, 1280
FRAMES_A_SECOND = 15  # The page sends 10.
MAX_UPLOADS = 4
ASLEEP_S = 1.5
FORGOTTEN_S = 300  # After this much silence, any other camera is used again.
_MAX_HEADER_SEGMENTS = 64
_SIZE_MARKERS = (b"\xff\xc0", b"\xff\xc1", b"\xff\xc2")


class PhoneCamera:
    """The routes for a phone's frames. `name` is the phone that is the camera, or None.

    `require_reader` raises an error if no process can read the frames. `changed_s` is when a phone
    last began to send, woke up or stopped.
    """

    def __init__(self, require_reader: Callable[[], Awaitable[None]]) -> None:
        self._require_reader = require_reader
        self._name: str | None = None
        self._heard_s = self.changed_s = -math.inf
        self._rate = RateLimit(FRAMES_A_SECOND, burst=FRAMES_A_SECOND)
        self._uploads = 0
        self._next_frame: asyncio.Future[bytes] | None = None

    @property
    def name(self) -> str | None:
        return self._name if time.monotonic() - self._heard_s < FORGOTTEN_S else None

    @property
    def is_asleep(self) -> bool:
        return self.name is not None and time.monotonic() - self._heard_s > ASLEEP_S

    def routes(self) -> list[Route]:
        return [
            Route("/api/camera/frame", self._receive, methods=["POST"]),
            Route("/api/camera/phone", self._release, methods=["DELETE"]),
        ]

    def owner_route(self) -> Route:
        return Route("/api/camera/frames", self._stream)

    def use(self, name: str | None) -> None:
        """Change the phone. The stream ends, so that two phones' frames are never mixed."""
        self._name, self.changed_s = name, time.monotonic()
        self._pass_on(b"")

    async def _receive(self, request: Request) -> Response:
        name, takes_over = _phone_name(request), query_flag(request, "take")
        self._require_turn(name, takes_over)
        if self._uploads >= MAX_UPLOADS or not self._rate.allows("", time.monotonic()):
            return too_fast_response()
        self._uploads += 1
        try:
            jpeg = await read_body(request, MAX_FRAME_BYTES, "A frame")
            check_frame(jpeg)
            await self._require_reader()
        finally:
            self._uploads -= 1
        self._require_turn(name, takes_over)  # Another phone may have taken over meanwhile.
        if name != self.name:
            self.use(name)
        elif self.is_asleep:
            self.changed_s = time.monotonic()
        self._heard_s = time.monotonic()
        self._pass_on(jpeg)
        return json_response({"ok": True})

    def _require_turn(self, name: str, takes_over: bool) -> None:
        if not takes_over and self.name not in (None, name):
            raise LauncherError(Message("error.camera-taken"), "camera-taken")

    async def _release(self, request: Request) -> Response:
        if _phone_name(request) == self.name:
            self.use(None)
        return json_response({"ok": True})

    def _pass_on(self, jpeg: bytes) -> None:
        waiting, self._next_frame = self._next_frame, None
        if waiting:
            waiting.set_result(jpeg)

    async def _stream(self, request: Request) -> Response:
        return StreamingResponse(self._frames(self.name), media_type="video/x-motion-jpeg")

    async def _frames(self, name: str | None) -> AsyncIterator[bytes]:
        """One phone's frames. Those that arrive while the reader is busy are dropped."""
        while name and name == self.name:
            self._next_frame = self._next_frame or asyncio.Future()
            yield await asyncio.shield(self._next_frame)


def _phone_name(request: Request) -> str:
    name = request.query_params.get("phone", "")
    if not re.fullmatch(r"[\w-]{1,64}", name, re.ASCII):
        raise BadRequestError("`phone` must be a name of up to 64 letters, digits and dashes")
    return name


def check_frame(jpeg: bytes) -> None:
    """Refuse what is not a whole JPEG of a usable size. Only its header is read here."""
    if not jpeg.startswith(b"\xff\xd8\xff"):
        raise BadRequestError("A frame must be a JPEG picture", 415)
    size = _size_of(jpeg)
    if size is None or not jpeg.endswith(b"\xff\xd9"):
        raise BadRequestError("The frame is damaged or cut short")
    if not MIN_SIDE_PX <= min(size) <= max(size) <= MAX_SIDE_PX:
        raise BadRequestError(
            f"The frame is {size[0]} x {size[1]} pixels: "
            f"each side must be from {MIN_SIDE_PX} to {MAX_SIDE_PX}"
        )


def _size_of(jpeg: bytes) -> tuple[int, int] | None:
    """The width and height. Each segment of the header has a marker, and then its length."""
    at = 2
    for _ in range(_MAX_HEADER_SEGMENTS):
        if jpeg[at : at + 2] in _SIZE_MARKERS:
            return int.from_bytes(jpeg[at + 7 : at + 9]), int.from_bytes(jpeg[at + 5 : at + 7])
        at += 2 + int.from_bytes(jpeg[at + 2 : at + 4])
    return None
