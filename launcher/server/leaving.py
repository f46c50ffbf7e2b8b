"""Noticing that a client has gone. Starlette's own way loads a megabyte of anyio to do it."""

import asyncio
from collections.abc import Callable
from contextlib import suppress

from starlette.requests import Request
from starlette.responses import StreamingResponse
from starlette.types import Receive, Scope, Send

from launcher.server.event_stream import EventStream


async def has_gone(request: Request) -> bool:
    with suppress(TimeoutError):
        async with asyncio.timeout(0):
            return bool((await request.receive())["type"] == "http.disconnect")
    return False


class EventResponse(StreamingResponse):
    """A stream of events, until it ends or its reader goes."""

    def __init__(self, stream: EventStream, on_end: Callable[[EventStream], None]) -> None:
        super().__init__(stream.read(), media_type="text/event-stream")
        self._stream, self._on_end = stream, on_end

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        sides = self.stream_response(send), self.listen_for_disconnect(receive)
        tasks = [asyncio.create_task(side) for side in sides]
        try:
            ended, _ = await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
            for task in ended:
                task.result()
        finally:
            for task in tasks:
                task.cancel()
            self._on_end(self._stream)
