"""Following a daemon's event stream with asyncio, across the daemon's restarts."""

import asyncio
from collections.abc import AsyncGenerator
from contextlib import aclosing, closing, suppress

from launcher.client.daemon import RETRY_S, SILENCE_S, Daemon
from launcher.client.messages import DISCONNECTED, MessageReader, StreamMessage
from launcher.errors import NoDaemonError
from launcher.paths import Home
from launcher.views.language import TABLE_LANGUAGE

_CHUNK_BYTES = 1 << 16


async def follow(home: Home, language: str = TABLE_LANGUAGE) -> AsyncGenerator[StreamMessage, None]:
    """Yield every message from now on, for ever. Its text names no shell command.

    Each connection begins with a `state`, and each break gives one `DISCONNECTED`. Events from
    during a break are left out, since they are too late to act on and the state has their result.
    """
    is_disconnected = False
    while True:
        with suppress(OSError, ValueError, NoDaemonError):
            async with aclosing(_one_connection(home, language)) as messages:
                async for message in messages:
                    is_disconnected = False
                    yield message
        if not is_disconnected:
            is_disconnected = True
            yield DISCONNECTED
        await asyncio.sleep(RETRY_S)


async def _one_connection(home: Home, language: str) -> AsyncGenerator[StreamMessage, None]:
    path = f"/api/events?after=now&state=1&plain=1&unattended=1&lang={language}"
    connection = await asyncio.to_thread(Daemon(home).ask, "GET", path, None, RETRY_S)
    reader, writer = await asyncio.open_connection(sock=connection)
    with closing(writer):
        messages = MessageReader()
        while chunk := await asyncio.wait_for(reader.read(_CHUNK_BYTES), SILENCE_S):
            for message in messages.read(chunk):
                yield message
