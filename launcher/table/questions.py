"""Putting one question at a time to the table, until it is answered, cancelled or out of date."""

import asyncio
import math
from collections.abc import Callable
from dataclasses import dataclass

from launcher.limits import MAX_QUESTION_OPEN_S
from launcher.table.event_bus import EventBus
from launcher.table.events import Announced, Answered, Asked, WhyClosed
from launcher.table.question_types import (
    HOLD_S,
    Answer,
    ChanceToCancel,
    HoldToCancel,
    OpenQuestion,
    Question,
)
from launcher.table.requests import Snapshot
from rules.refusal import refusal
from rules.wording import Message

READ_BACK_S = 3.0
TOO_LATE_S = 0.6  # a press this soon after a question was meant for it, so it throws nothing
_TIME_TO_HOLD_S = HOLD_S + 0.1


@dataclass(frozen=True)
class Terms:
    """How a question is put."""

    seconds: float  # that it waits for a press
    applies: Callable[[Snapshot], bool]
    read_back: bool = False  # an answer on the buttons gets a chance to cancel
    only_button: int | None = None  # the others go on being plain presses
    most_presses: float = math.inf  # after which nobody seems to be listening, and it lapses


@dataclass(eq=False, repr=False)
class _Asking:
    id: int
    terms: Terms
    as_put: Question
    question: Question
    latest_s: float
    closed: asyncio.Future[Answered]
    due_s: float = math.inf
    presses: int = 0


class Questions:
    """The owner of the open question. While there is one, the buttons answer it."""

    def __init__(
        self,
        loop: asyncio.AbstractEventLoop,
        bus: EventBus,
        *,
        has_buttons: bool,
    ) -> None:
        self._loop, self._bus = loop, bus
        self._has_buttons = has_buttons
        self._asking: _Asking | None = None
        self._timer: asyncio.TimerHandle | None = None
        self._only_button: int | None = None
        self.too_late_until_s = -math.inf

    @property
    def open(self) -> OpenQuestion | None:
        if (asking := self._asking) is None:
            return None
        return OpenQuestion(asking.id, asking.question, self._in_full(asking.question))

    def ask(self, question: Question, terms: Terms) -> asyncio.Future[Answered]:
        if self._asking:
            raise refusal("busy.question")
        latest_s, closed = self._loop.time() + MAX_QUESTION_OPEN_S, self._loop.create_future()
        self._asking = _Asking(self._bus.next_event, terms, question, question, latest_s, closed)
        self._only_button = terms.only_button
        self._put(self._asking, question, self._in_full(question), terms.seconds)
        return closed

    def announce(self, words: Message | None, effect: str | None = None) -> None:
        self._bus.emit(Announced(words, effect), dialogue=True)

    def answer(self, text: str) -> None:
        """An answer that was typed or tapped, which needs no reading back."""
        if asking := self._asking:
            # While one answer is being read back, another may still be given.
            question = asking.as_put if self._is_reading_back(asking) else asking.question
            self._go_on(asking, question.typed(text), read_back=False)

    def cancel(self) -> None:
        self._close(None, "cancelled")

    def close_if_outdated(self, look: Callable[[], Snapshot]) -> None:
        if self._asking and not self._asking.terms.applies(look()):
            self._close(None, "outdated")

    def takes(self, button: int) -> bool:
        """Whether a press of this button is meant for a question, open or only just closed."""
        is_asking = self._asking is not None or self._loop.time() < self.too_late_until_s
        return is_asking and self._only_button in (None, button)

    def touched(self) -> int | None:
        """A button has gone down. Gives the question that its press or hold will go to, if any."""
        asking = self._asking
        if asking is None or not isinstance(asking.question, ChanceToCancel):
            return asking.id if asking else None
        if isinstance(asking.question, HoldToCancel):
            # A hold that begins in time counts, but pressing on and on puts nothing off.
            now_s = self._loop.time()
            if now_s < asking.due_s < now_s + _TIME_TO_HOLD_S:
                self._end_at(asking, now_s + _TIME_TO_HOLD_S)
            return asking.id
        if self._is_reading_back(asking):
            self._put(asking, asking.as_put, asking.as_put.in_full(), asking.terms.seconds)
        else:
            self._cancel_aloud()
        return None

    def worked(self, question_id: int, button: int, *, held: bool) -> None:
        """The button was let go, or has been held."""
        asking = self._asking
        if asking is None or asking.id != question_id or self._is_reading_back(asking):
            return
        if not isinstance(asking.question, HoldToCancel):
            outcome = asking.question.held(button) if held else asking.question.pressed(button)
            asking.presses += 1
            if isinstance(outcome, Question) and asking.presses >= asking.terms.most_presses:
                self._close(None, "lapsed")
            else:
                self._go_on(asking, outcome, read_back=asking.terms.read_back)
        elif held:
            self._cancel_aloud()

    def _in_full(self, question: Question) -> Message:
        return question.in_full() if self._has_buttons else question.for_phones()

    def _cancel_aloud(self) -> None:
        self.announce(Message("ask.cancelled"))
        self.cancel()

    def _is_reading_back(self, asking: _Asking) -> bool:
        return asking.question.kind != asking.as_put.kind

    def _go_on(self, asking: _Asking, outcome: Question | Answer, *, read_back: bool) -> None:
        if isinstance(outcome, Question):
            self._put(asking, outcome, outcome.in_brief(), asking.terms.seconds)
        elif read_back:
            chance = ChanceToCancel(Message("ask.read-back", answer=outcome.label), outcome)
            self._put(asking, chance, chance.in_full(), READ_BACK_S)
        else:
            self._close(outcome, "answered")

    def _put(self, asking: _Asking, question: Question, words: Message, seconds: float) -> None:
        asking.question, asking.due_s = question, self._loop.time() + seconds
        self._end_at(asking, asking.due_s)
        self._bus.emit(Asked(asking.id, question.kind, question.offered, words), dialogue=True)
        self._bus.changed(is_move=False)

    def _end_at(self, asking: _Asking, due_s: float) -> None:
        question = asking.question
        if self._timer:
            self._timer.cancel()
        # A chance to cancel that was cut short is no chance.
        if isinstance(question, ChanceToCancel) and due_s <= asking.latest_s:
            self._timer = self._loop.call_at(due_s, self._close, question.answer, "answered")
        else:
            due_s = min(due_s, asking.latest_s)
            self._timer = self._loop.call_at(due_s, self._close, None, "lapsed")

    def _close(self, answer: Answer | None, why: WhyClosed) -> None:
        asking, self._asking = self._asking, None
        if asking is None:
            return
        if self._timer:
            self._timer.cancel()
        self.too_late_until_s = self._loop.time() + TOO_LATE_S
        answered = Answered(asking.id, answer.value if answer else None, why)
        self._bus.emit(answered, dialogue=True)
        if not asking.closed.done():  # whoever waited for it may have been cancelled
            asking.closed.set_result(answered)
        self._bus.changed(is_move=False)
