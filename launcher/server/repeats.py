"""Recognising a `stop` that a phone has sent more than once."""

from collections import deque

from starlette.requests import Request

_KEYS_REMEMBERED = 256


class Repeats:
    """The latest `Idempotency-Key` headers. A request without one is never a repeat."""

    def __init__(self) -> None:
        self._heard: deque[int] = deque(maxlen=_KEYS_REMEMBERED)

    def is_repeat(self, request: Request) -> bool:
        key = request.headers.get("idempotency-key")
        if not key:
            return False
        if hash(key) in self._heard:
            return True
        self._heard.append(hash(key))
        return False
