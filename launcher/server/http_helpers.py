"""What the routes share: functions that read a request, and functions that make a response."""

import json
from collections.abc import AsyncIterator, Mapping
from contextlib import AbstractAsyncContextManager
from dataclasses import dataclass
from typing import Any

from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response, StreamingResponse
from starlette.types import Receive, Scope, Send

from launcher.errors import UsageError
from launcher.views.shapes import failure_json
from launcher.views.state import View
from rules.wording import Translator

MAX_BODY_BYTES = 32 * 1024
_CHUNK_BYTES = 64 * 1024
_EXAMPLE = 'Send JSON such as {"line": "play red 5", "seq": 4}'


class BadRequestError(UsageError):
    """A request that cannot be read, with the HTTP status to answer it with."""

    def __init__(self, message: str, status: int = 400) -> None:
        super().__init__(message)
        self.status = status


@dataclass(frozen=True)
class CommandBody:
    """The body of `POST /api/command`."""

    line: str
    seq: int | None
    expect: Mapping[str, object] | None
    language: str | None
    plain: bool


async def read_body(request: Request, max_bytes: int, what: str = "A body") -> bytes:
    body = bytearray()
    async for chunk in body_chunks(request, max_bytes, what):
        body += chunk
    return bytes(body)


async def body_chunks(request: Request, max_bytes: int, what: str) -> AsyncIterator[bytes]:
    size = 0
    try:
        async for chunk in request.stream():
            size += len(chunk)
            if size > max_bytes:
                raise BadRequestError(f"{what} has at most {max_bytes} bytes", 413)
            yield chunk
    except ClientDisconnect:
        raise BadRequestError(f"{what} was cut short") from None


async def read_object(
    request: Request, max_bytes: int, error_text: str = "Send a JSON object"
) -> dict[str, Any]:
    try:
        data = json.loads(await read_body(request, max_bytes))
    except (ValueError, RecursionError):
        data = None
    if not isinstance(data, dict):
        raise BadRequestError(error_text)
    return data


async def read_command(request: Request) -> CommandBody:
    data = await read_object(request, MAX_BODY_BYTES, _EXAMPLE)
    if not isinstance(data.get("line"), str):
        raise BadRequestError(_EXAMPLE)
    for key, kind in (("seq", int), ("expect", dict), ("lang", str), ("plain", bool)):
        if data.get(key) is not None and type(data[key]) is not kind:
            raise BadRequestError(f"{key} cannot be {json.dumps(data[key])[:40]}. {_EXAMPLE}")
    language = data.get("lang") or request.query_params.get("lang")
    plain = data.get("plain") or query_flag(request, "plain")
    return CommandBody(data["line"], data.get("seq"), data.get("expect"), language, plain)


def translator_for(request: Request, view: View) -> Translator:
    return view.translator(request.query_params.get("lang"), shell=not query_flag(request, "plain"))


def query_flag(request: Request, name: str, default: str = "0") -> bool:
    return request.query_params.get(name, default).lower() not in ("0", "false")


def whole_number(text: str, name: str) -> int:
    if not (text.isascii() and text.isdecimal() and len(text) < 19):
        raise BadRequestError(f"{name} must be a whole number")
    return int(text)


def matches_expected(expected: object, actual: object) -> bool:
    """Compare JSON values. Only the expected keys count, and a missing key matches null."""
    if isinstance(expected, dict) and isinstance(actual, dict):
        return all(matches_expected(value, actual.get(key)) for key, value in expected.items())
    return expected == actual


def json_response(data: object, status: int = 200) -> Response:
    """Unlike Starlette's `JSONResponse`, this can send the lone surrogates that JSON allows."""
    return Response(json.dumps(data), status, media_type="application/json")


def error_response(status: int, code: str, message: str) -> Response:
    return json_response(failure_json(code, message), status)


def attachment_header(file_name: str) -> dict[str, str]:
    return {"content-disposition": f'attachment; filename="{file_name}"'}


async def in_chunks(data: bytes | bytearray) -> AsyncIterator[bytes]:
    for start in range(0, len(data), _CHUNK_BYTES):
        yield bytes(data[start : start + _CHUNK_BYTES])


class StreamWithCleanup(StreamingResponse):
    """A streamed response that exits the context `cleanup`, however the stream ends."""

    def __init__(self, content: Any, cleanup: AbstractAsyncContextManager[Any], **more: Any):
        super().__init__(content, **more)
        self._cleanup = cleanup

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async with self._cleanup:
            await super().__call__(scope, receive, send)
