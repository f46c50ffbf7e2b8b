"""What a request asks for: a command, its conditions, and how to word the answer."""

import json
from collections.abc import Mapping
from typing import Any, NamedTuple

from starlette.requests import ClientDisconnect, Request

from launcher.errors import UsageError
from launcher.views.state import View
from rules.wording import Translator

MAX_BODY_BYTES = 32 * 1024
_EXAMPLE = 'Send JSON such as {"line": "play red 5", "seq": 4}'


class BadRequestError(UsageError):
    """A request that cannot be read, and the HTTP status that says so."""

    def __init__(self, message: str, status: int = 400) -> None:
        super().__init__(message)
        self.status = status


class CommandBody(NamedTuple):
    """The body of `POST /api/command`."""

    line: str
    seq: int | None
    expect: Mapping[str, object] | None
    language: str | None
    plain: bool


async def read_body(request: Request, most_bytes: int) -> bytes:
    body = bytearray()
    try:
        async for chunk in request.stream():
            body += chunk
            if len(body) > most_bytes:
                raise BadRequestError(f"A body has at most {most_bytes} bytes", 413)
    except ClientDisconnect:
        raise BadRequestError("The body was cut short") from None
    return bytes(body)


async def read_object(
    request: Request, most_bytes: int, otherwise: str = "Send a JSON object"
) -> dict[str, Any]:
    try:
        data = json.loads(await read_body(request, most_bytes))
    except (ValueError, RecursionError):
        data = None
    if not isinstance(data, dict):
        raise BadRequestError(otherwise)
    return data


async def read_command(request: Request) -> CommandBody:
    data = await read_object(request, MAX_BODY_BYTES, _EXAMPLE)
    if not isinstance(data.get("line"), str):
        raise BadRequestError(_EXAMPLE)
    for key, kind in (("seq", int), ("expect", dict), ("lang", str), ("plain", bool)):
        if data.get(key) is not None and type(data[key]) is not kind:
            raise BadRequestError(f"{key} cannot be {json.dumps(data[key])[:40]}. {_EXAMPLE}")
    language, plain = data.get("lang"), bool(data.get("plain"))
    if request.scope["query_string"]:  # seldom, and a `stop` waits for this
        language = language or request.query_params.get("lang")
        plain = plain or is_on(request, "plain")
    return CommandBody(data["line"], data.get("seq"), data.get("expect"), language, plain)


def wording_for(request: Request, view: View) -> Translator:
    return view.wording(request.query_params.get("lang"), shell=not is_on(request, "plain"))


def is_on(request: Request, name: str) -> bool:
    return request.query_params.get(name, "0").lower() not in ("0", "false")


def whole_number(text: str, name: str) -> int:
    if not (text.isascii() and text.isdecimal() and len(text) < 19):
        raise BadRequestError(f"{name} must be a whole number")
    return int(text)


def matches_expected(expected: object, actual: object) -> bool:
    """Objects match by the keys that are expected, and a missing key matches null."""
    if isinstance(expected, dict) and isinstance(actual, dict):
        return all(matches_expected(value, actual.get(key)) for key, value in expected.items())
    return expected == actual
