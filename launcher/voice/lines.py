"""The lines that the commentator chooses, and the queue that says them one at a time."""

import asyncio
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, Protocol

# A "call" says what has happened in the game. An "opener" is said as a hit begins.
Topic = Literal["call", "opener", "reminder", "question", "announcement", "refusal", "fault"]
_MARKUP = frozenset("[]<>")  # These enclose [[phonemes]] and <SSML>.


@dataclass(frozen=True)
class VoiceLine:
    """A text to say or an effect to play, with the rules for when.

    The `effect` sounds at once. The `text` is due after `delay_s`, and is dropped if it has not
    begun `keeps_s` after that. This line discards waiting lines whose topic is in `drops`, and
    interrupts a line whose topic is in `cuts`. An `urgent` line goes ahead of the others.
    """

    topic: Topic
    text: str | None = None
    effect: str | None = None
    urgent: bool = False
    drops: tuple[Topic, ...] = ()
    cuts: tuple[Topic, ...] = ()
    delay_s: float = 0
    keeps_s: float = 4


def stop_topics(*topics: Topic) -> VoiceLine:
    """A silent line that discards and interrupts the lines of these topics."""
    return VoiceLine("call", drops=topics, cuts=topics)


def speakable(text: str) -> str:
    """The text without control characters or markup, which a synthesiser would obey."""
    kept = (" " if c in _MARKUP or unicodedata.category(c)[0] == "C" else c for c in text)
    return " ".join("".join(kept).split())


class Output(Protocol):
    """Something that says lines: a speaker, or a folder of recordings."""

    async def say(self, text: str) -> None:
        """Return when it has been said. Cancelling stops it."""

    def play_effect(self, name: str) -> None:
        """Start it now, over whatever is being said."""


@dataclass(frozen=True)
class _QueuedLine:
    line: VoiceLine
    due_s: float


class Announcer:
    """The queue of lines. The TV view's `speech.js` does the same in a browser."""

    def __init__(self, loop: asyncio.AbstractEventLoop, output: Output) -> None:
        self._loop, self._output = loop, output
        self._waiting: list[_QueuedLine] = []
        self._saying: tuple[VoiceLine, asyncio.Task[None]] | None = None
        self._timer: asyncio.Handle | None = None

    @property
    def is_speaking(self) -> bool:
        return self._saying is not None

    def add(self, lines: Sequence[VoiceLine]) -> None:
        for line in lines:
            if line.effect:
                self._output.play_effect(line.effect)
            if self._saying and line.topic == "refusal" and self._saying[0] == line:
                continue  # Otherwise repeated presses would restart the same refusal for ever.
            self._waiting = [each for each in self._waiting if each.line.topic not in line.drops]
            if self._saying and self._saying[0].topic in line.cuts:
                self._saying[1].cancel()
                self._saying = None
            if line.text:
                self._waiting.append(_QueuedLine(line, self._loop.time() + line.delay_s))
        if lines:
            self._schedule(0)  # This waits for the loop, since an urgent line may follow at once.

    def _schedule(self, seconds: float) -> None:
        if self._timer:
            self._timer.cancel()
        self._timer = self._loop.call_later(seconds, self._say_next)

    def _say_next(self) -> None:
        now_s = self._loop.time()
        self._waiting = [each for each in self._waiting if now_s < each.due_s + each.line.keeps_s]
        if self._saying or not self._waiting:
            return
        first = min(self._waiting, key=lambda each: (not each.line.urgent, each.due_s))
        if first.due_s > now_s + 0.001:
            self._schedule(first.due_s - now_s)
            return
        self._waiting.remove(first)
        task = self._loop.create_task(self._output.say(first.line.text or ""))
        self._saying = first.line, task
        task.add_done_callback(self._on_said)

    def _on_said(self, task: asyncio.Task[None]) -> None:
        if self._saying and self._saying[1] is task:
            self._saying = None
            if not task.cancelled():
                self._say_next()
                task.result()  # This raises any failure, so that the loop reports it.
