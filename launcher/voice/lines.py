"""A line: something to say or play, and all that its player must know of when."""

import unicodedata
from typing import Literal, NamedTuple

Topic = Literal["call", "reminder", "question", "announcement", "refusal", "fault"]
_MARKUP = frozenset("[]<>")  # [[phonemes]] and <SSML>


class VoiceLine(NamedTuple):
    """Its `effect` sounds at once. Its `text` is due after `delay_s`, and stale `keeps_s` later.

    Waiting lines of the topics that it `drops` are never said, and one that is being said is
    stopped if this `cuts` its topic. An `urgent` line goes ahead of all that are not.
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
    """A line that only ends others."""
    return VoiceLine("call", drops=topics, cuts=topics)


def speakable(text: str) -> str:
    """The text with nothing left in it that a synthesiser would obey."""
    kept = (" " if c in _MARKUP or unicodedata.category(c)[0] == "C" else c for c in text)
    return " ".join("".join(kept).split())
