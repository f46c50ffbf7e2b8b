"""The voice's lines on an event stream, so that a page can speak without choosing them."""

import json
from collections.abc import AsyncIterator

from launcher.client.messages import MessageReader
from launcher.server.event_stream import EventStream
from launcher.voice.commentator import Commentator
from launcher.voice.lines import speakable


class StreamWithLines(EventStream):
    """It listens to itself as `launcher voice` would, and adds messages named `lines`."""

    async def read(self) -> AsyncIterator[bytes]:
        messages, caller = MessageReader(), Commentator()
        async for frames in super().read():
            yield frames
            if self._wants_events and self._wants_states:
                lines = [
                    line._replace(text=line.text and speakable(line.text))._asdict()
                    for message in messages.read(frames)
                    for line in caller.hear(message)
                ]
                if lines:
                    yield f"event: lines\ndata: {json.dumps(lines)}\n\n".encode()
