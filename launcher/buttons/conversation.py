"""One visit to the spoken menu: its questions, and the commands that they lead to."""

import asyncio
import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from launcher.commands.parsing import parse_words
from launcher.limits import MAX_QUESTION_WAIT_S
from launcher.machine.rig import Fault
from launcher.table.events import Answered, PutBack, Thrown
from launcher.table.question_types import YES, ChanceToCancel, Question, Which, YesNo
from launcher.table.questions import QuestionOptions
from launcher.table.requests import CommandRequest, Snapshot
from launcher.table.table import Table
from rules.refusal import Refusal
from rules.wording import Message, Translator

WAIT_S = 15.0
LEAST_TIME_TO_CANCEL_S = 4.0
SAYING_A_CHARACTER_S, REACHING_A_BUTTON_S = 0.08, 1.5
# Somebody who presses through all the options this often cannot hear them, and wants a hit.
MOST_LAPS = 2


@dataclass(frozen=True)
class AccidentalHit:
    """The table before and after a press that was made only as the start of a hold."""

    before: Snapshot
    after: Snapshot

    @property
    def needs_undo(self) -> bool:
        return self.before.game is not None and not self.before.held


class Ended(Exception):
    """The conversation is over, and nothing more is to be done."""


class Cancelled(Ended):
    """Somebody said no to a question."""


class Conversation:
    """One visit to the menu, which is about the table as it is in `seen`.

    It ends if anybody else changes the table, or sends `stop`. It also ends unless the voice is on
    and somebody can hear it, because every command must be announced before it runs.
    """

    def __init__(
        self, table: Table, button: int, *, alone: bool, hit: AccidentalHit | None
    ) -> None:
        """If `alone`, other buttons stay plain presses until the first question is answered."""
        self._table, self._button, self._only_this_button = table, button, alone
        self._expected = hit.after if hit else table.snapshot()
        self._must_undo_hit = bool(hit and hit.needs_undo)
        self.seen = hit.before if hit and hit.needs_undo else self._expected
        self._is_pausing = self._is_ended = False

    @property
    def page_address(self) -> str:
        return self._table.host_status.page_address()

    def end(self) -> None:
        self._is_ended = True
        self._table.questions.close_if_outdated(self._table.snapshot)

    def takes(self, button: int) -> bool:
        """Whether this button belongs to the menu now, so that it is no plain press."""
        if self._is_pausing:
            return self._may_go_on(self._table.snapshot())
        return not self._only_this_button or button == self._button

    async def pause(self, seconds: float) -> None:
        """Wait between two questions. A press meanwhile throws nothing."""
        self._is_pausing = True
        await asyncio.sleep(seconds)
        self._is_pausing = False

    async def ask(self, question: Question, seconds: float = WAIT_S) -> object:
        """Return the answer's value, or raise `Ended` if there is none."""
        answered = await self._ask_table(question, seconds, self._may_go_on)
        if answered.why == "lapsed":
            self.say(Message("menu.lapsed"))
        if answered.why != "answered":
            raise Cancelled if answered.why == "cancelled" else Ended
        self._only_this_button = False
        return answered.answer

    def say(self, words: Message) -> None:
        self._table.questions.announce(words)

    async def do(self, what: Message, *lines: Sequence[str], lid_shut: bool = False) -> None:
        """Say `what`, give a chance to cancel, and run the lines. Every menu command comes here."""
        if lid_shut:
            await self._wait_for_shut_lid()
        if self._must_undo_hit and lines and (last := self._expected.last):
            # The cards to put back are named now, because the next move would cut off the undo.
            for event in (numbered.event for numbered in last.events):
                if isinstance(event, Thrown) and event.player and event.cards:
                    put_back = PutBack(event.player, event.cards, event.guessed).message()
                    what = Message("menu.put-back-first", put_back=put_back, what=what)
        chance = ChanceToCancel(what)
        text = Translator(self.seen.settings.table.language).say(chance.in_full())
        needed_s = SAYING_A_CHARACTER_S * len(text) + REACHING_A_BUTTON_S
        await self.ask(chance, max(LEAST_TIME_TO_CANCEL_S, needed_s))
        if self._must_undo_hit:
            self._must_undo_hit, lines = False, (["undo"], *lines)
        for words in lines:
            await self._run(words)

    async def undo_accidental_hit(self) -> None:
        if self._must_undo_hit:
            await self.do(Message("menu.take-back"))

    async def _wait_for_shut_lid(self) -> None:
        def waiting(now: Snapshot) -> bool:
            return self._may_go_on(now) and now.fault is Fault.LID_OPEN

        if waiting(self._table.snapshot()):
            question = ChanceToCancel(Message("menu.close-lid"))
            answered = await self._ask_table(question, MAX_QUESTION_WAIT_S, waiting)
            if answered.why == "answered":  # A chance to cancel is answered by timing out.
                self.say(Message("menu.lapsed"))
            if answered.why != "outdated":
                raise Ended

    async def _ask_table(
        self, question: Question, seconds: float, applies: Callable[[Snapshot], bool]
    ) -> Answered:
        now = self._table.snapshot()
        if now.question or not applies(now):
            raise Ended
        only_button = self._button if self._only_this_button else None
        most = MOST_LAPS * len(question.options) if isinstance(question, Which) else math.inf
        terms = QuestionOptions(seconds, applies, only_button=only_button, most_presses=most)
        return await self._table.questions.ask(question, terms)

    async def _run(self, words: Sequence[str]) -> None:
        # The request names no button, so the buzzer warns of any move. The player has let go.
        request = CommandRequest(
            *parse_words(list(words)), applies=self._may_go_on, exact_names=True
        )
        result = await self._table.run(request)
        if result.refused and result.refused.code == "confirm":
            if await self.ask(YesNo(result.refused.message)) != YES.value:
                raise Cancelled
            await self._run([*words, "--yes"])
            return
        if result.refused:
            error = Refusal(result.refused.code, result.refused.message)
            self._table.refuse(replace(request, button=self._button), error)
            raise Ended
        self.seen = self._expected = result.state

    def _may_go_on(self, now: Snapshot) -> bool:
        then = self._expected
        same = (now.marks.entry, now.game, now.held) == (then.marks.entry, then.game, then.held)
        voice = now.settings.voice
        is_told = voice.level != "off" and voice.volume > 0 and now.host.has_audience
        is_halted = self._is_ended or now.fault is Fault.STOPPED or now.host.switching_off
        return same and is_told and not is_halted
