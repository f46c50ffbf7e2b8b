"""Hearing the voice in a test: its real choice and timing of lines, on virtual time, with no sound.

voice = Listener(table)  # a TableUnderTest
table.run("new casual Ana Ben", "hit Ben --times 2")
assert "2 hits for Ben." in voice.heard()
"""

import asyncio
import json
from dataclasses import dataclass

from launcher.client.messages import StreamMessage
from launcher.views.events import event_json
from launcher.views.state import with_house_rules
from launcher.voice.commentator import Commentator
from launcher.voice.lines import Announcer

CHARACTER_S = 0.077  # This is espeak-ng's pace in English, the slowest of the four languages.


@dataclass
class Utterance:
    text: str
    began_s: float
    finished: bool = False


class Listener:
    """`said` has the text of every line that was begun, and `effects` the name of each played."""

    def __init__(self, table, language="table"):
        self._table, self._app = table, table.app
        self._translator = table.app.view.translator(language, shell=False)
        self.commentator, self._announcer = Commentator(), Announcer(table.loop, self)
        self.utterances, self.effects, self._already_heard = [], [], 0
        table.app.table.bus.listeners.append(self._on_events)
        self._on_events([], True)

    @property
    def said(self):
        return [utterance.text for utterance in self.utterances]

    def heard(self):
        """Let it finish speaking, and return what it has begun to say since this was last asked."""
        self._table.wait(0.01)
        while self._announcer.is_speaking:
            self._table.wait(0.05)
        new, self._already_heard = self.said[self._already_heard :], len(self.utterances)
        return new

    def hear(self, *events):
        """Events as JSON, as if the table had sent them. Each needs `type` and `text`."""
        for event in events:
            self._send("event", event)

    async def say(self, text):
        self.utterances.append(utterance := Utterance(text, self._table.loop.time()))
        await asyncio.sleep(CHARACTER_S * len(text))
        utterance.finished = True

    def play_effect(self, name):
        self.effects.append(name)

    def _on_events(self, events, changed):
        translator = with_house_rules(self._translator, self._app.table.game)
        self.hear(*(event_json(numbered, translator) for numbered in events))
        if changed:
            snapshot = self._app.table.snapshot()
            self._send("state", self._app.view.state(snapshot, self._translator))

    def _send(self, name, data):
        self._announcer.add(
            self.commentator.hear(StreamMessage(name, json.loads(json.dumps(data))))
        )
