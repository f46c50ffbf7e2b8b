"""The lines that the commentator chooses, which the announcer or the TV view then says."""

import unicodedata
from dataclasses import dataclass
from typing import Literal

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
