"""Asking the players one question at a time, until it is answered, cancelled or outdated."""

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
TOO_LATE_S = 0.6  # A press this soon after a question closes is a late answer, and throws nothing.
_TIME_TO_HOLD_S = HOLD_S + 0.1


@dataclass(frozen=True)
class QuestionOptions:
    """The options with which a question is asked."""

    seconds: float  # It lapses after this long with no press.
    applies: Callable[[Snapshot], bool]  # It is outdated once this is false.
    read_back: bool = False  # An answer on the buttons is said aloud, and can be cancelled.
    most_presses: float = math.inf  # After this many presses, it lapses.


@dataclass(eq=False, repr=False)
class _PendingQuestion:
    """The open question and its progress."""

    id: int
    options: QuestionOptions
    as_asked: Question
    question: Question  # This is its state after the presses so far.
    latest_s: float  # No press keeps it open beyond this time.
    closed: asyncio.Future[Answered]
    due_s: float = math.inf
    presses: int = 0


class Questions:
    """Manages the open question. While one is open, presses answer it and throw nothing."""

    def __init__(
        self, loop: asyncio.AbstractEventLoop, bus: EventBus, *, has_buttons: bool
    ) -> None:
        self._loop, self._bus = loop, bus
        self._has_buttons = has_buttons
        self._pending: _PendingQuestion | None = None
        self._timer: asyncio.TimerHandle | None = None
        self.too_late_until_s = -math.inf

    @property
    def open(self) -> OpenQuestion | None:
        if (pending := self._pending) is None:
            return None
        return OpenQuestion(pending.id, pending.question, self._in_full(pending.question))

    def ask(self, question: Question, options: QuestionOptions) -> asyncio.Future[Answered]:
        if self._pending:
            raise refusal("busy.question")
        latest_s, closed = self._loop.time() + MAX_QUESTION_OPEN_S, self._loop.create_future()
        self._pending = _PendingQuestion(
            self._bus.next_event, options, question, question, latest_s, closed
        )
        self._show(self._pending, question, self._in_full(question), options.seconds)
        return closed

    def announce(self, words: Message | None, effect: str | None = None) -> None:
        self._bus.emit(Announced(words, effect), dialogue=True)

    def answer(self, text: str) -> None:
        """Take an answer that was typed or tapped. It is not read back."""
        if pending := self._pending:
            # While one answer is being read back, another may still be given.
            question = pending.as_asked if self._is_reading_back(pending) else pending.question
            self._advance(pending, question.typed(text), read_back=False)

    def cancel(self) -> None:
        self._close(None, "cancelled")

    def close_if_outdated(self, take_snapshot: Callable[[], Snapshot]) -> None:
        if self._pending and not self._pending.options.applies(take_snapshot()):
            self._close(None, "outdated")

    @property
    def takes_presses(self) -> bool:
        """Whether a press belongs to a question that is open or has just closed."""
        return self._pending is not None or self._loop.time() < self.too_late_until_s

    def on_button_down(self) -> OpenQuestion | None:
        """Handle a button going down. Return any question that awaits its release, as it is now."""
        pending = self._pending
        if pending is None or not isinstance(pending.question, ChanceToCancel):
            return self.open
        if isinstance(pending.question, HoldToCancel):
            # The deadline is extended once, so that a hold that began in time can finish.
            now_s = self._loop.time()
            if now_s < pending.due_s < now_s + _TIME_TO_HOLD_S:
                self._end_at(pending, now_s + _TIME_TO_HOLD_S)
            return self.open
        if self._is_reading_back(pending):
            self._show(
                pending, pending.as_asked, pending.as_asked.in_full(), pending.options.seconds
            )
        else:
            self._cancel_aloud()
        return None

    def on_release_or_hold(self, asked: OpenQuestion, button: int, *, held: bool) -> None:
        """Handle a button that was released, or that has been down long enough to be `held`.

        A hold answers what was on offer when it began, even if somebody has pressed meanwhile.
        """
        pending = self._pending
        if pending is None or pending.id != asked.id or self._is_reading_back(pending):
            return
        if not isinstance(pending.question, HoldToCancel):
            outcome = asked.question.held(button) if held else pending.question.pressed(button)
            pending.presses += 1
            if isinstance(outcome, Question) and pending.presses >= pending.options.most_presses:
                self._close(None, "lapsed")
            else:
                self._advance(pending, outcome, read_back=pending.options.read_back)
        elif held:
            self._cancel_aloud()

    def _in_full(self, question: Question) -> Message:
        return question.in_full() if self._has_buttons else question.for_phones()

    def _cancel_aloud(self) -> None:
        self.announce(Message("ask.cancelled"))
        self.cancel()

    def _is_reading_back(self, pending: _PendingQuestion) -> bool:
        return pending.question.kind != pending.as_asked.kind

    def _advance(
        self, pending: _PendingQuestion, outcome: Question | Answer, *, read_back: bool
    ) -> None:
        if isinstance(outcome, Question):
            self._show(pending, outcome, outcome.in_brief(), pending.options.seconds)
        elif read_back:
            chance = ChanceToCancel(Message("ask.read-back", answer=outcome.label), outcome)
            self._show(pending, chance, chance.in_full(), READ_BACK_S)
        else:
            self._close(outcome, "answered")

    def _show(
        self, pending: _PendingQuestion, question: Question, words: Message, seconds: float
    ) -> None:
        pending.question, pending.due_s = question, self._loop.time() + seconds
        self._end_at(pending, pending.due_s)
        self._bus.emit(Asked(pending.id, question.kind, question.offered, words), dialogue=True)
        self._bus.changed(is_move=False)

    def _end_at(self, pending: _PendingQuestion, due_s: float) -> None:
        question = pending.question
        if self._timer:
            self._timer.cancel()
        # If the overall time limit shortens a chance to cancel, the action must not go ahead.
        if isinstance(question, ChanceToCancel) and due_s <= pending.latest_s:
            self._timer = self._loop.call_at(due_s, self._close, question.answer, "answered")
        else:
            due_s = min(due_s, pending.latest_s)
            self._timer = self._loop.call_at(due_s, self._close, None, "lapsed")

    def _close(self, answer: Answer | None, why: WhyClosed) -> None:
        pending, self._pending = self._pending, None
        if pending is None:
            return
        if self._timer:
            self._timer.cancel()
        self.too_late_until_s = self._loop.time() + TOO_LATE_S
        answered = Answered(pending.id, answer.value if answer else None, why)
        self._bus.emit(answered, dialogue=True)
        if not pending.closed.done():  # The task that awaited it may have been cancelled.
            pending.closed.set_result(answered)
        self._bus.changed(is_move=False)
