"""One visit to the menu: its questions, and the commands that they lead to."""

import asyncio
import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from launcher.commands.parsing import parse_words
from launcher.limits import MAX_QUESTION_WAIT_S
from launcher.machine.rig import Fault
from launcher.table.events import Answered, PutBack, Thrown
from launcher.table.question_types import YES, ChanceToCancel, Question, Which, YesNo
from launcher.table.questions import Terms
from launcher.table.requests import CommandRequest, Snapshot
from launcher.table.table import Table
from rules.refusal import Refusal
from rules.wording import Message, Translator

WAIT_S = 15.0
LEAST_CHANCE_S = 4.0
SAYING_A_CHARACTER_S, REACHING_S = 0.08, 1.5
MOST_LAPS = 2  # of the options: whoever goes on pressing cannot hear them, and wants a hit


class Ended(Exception):
    """The conversation is over, and nothing more is to be done."""


class Cancelled(Ended):
    """Somebody said no to a question."""


class Conversation:
    """It is about the table as `seen`, and ends if anybody else changes that, or says `stop`.

    It needs the voice on, and an audience: a chance to cancel that reaches nobody is none.
    """

    def __init__(
        self,
        commands: Table,
        button: int,
        *,
        alone: bool,
        hit: tuple[Snapshot, Snapshot] | None,
    ) -> None:
        """If `alone`, other buttons stay plain presses until the first question is answered.

        `hit` is the table before and after a press that was made only to reach the menu.
        """
        self._commands, self._button, self._alone = commands, button, alone
        self.seen = self._expected = hit[1] if hit else commands.snapshot()
        self._owes_undo = bool(hit and hit[0].game and not hit[0].held)
        if hit and self._owes_undo:
            self.seen = hit[0]
        self._is_pausing = self._is_ended = False

    @property
    def page_address(self) -> str:
        return self._commands.host_status.page_address()

    def end(self) -> None:
        self._is_ended = True
        self._commands.questions.close_if_outdated(self._commands.snapshot)

    def takes(self, button: int) -> bool:
        if self._is_pausing:
            return self._may_go_on(self._commands.snapshot())
        return not self._alone or button == self._button

    async def pause(self, seconds: float) -> None:
        """Between two questions, when a press is still no hit."""
        self._is_pausing = True
        await asyncio.sleep(seconds)
        self._is_pausing = False

    async def ask(self, question: Question, seconds: float = WAIT_S) -> object:
        """The answer's value. With none, the conversation ends."""
        answered = await self._put(question, seconds, self._may_go_on)
        if answered.why == "lapsed":
            self.say(Message("menu.lapsed"))
        if answered.why != "answered":
            raise Cancelled if answered.why == "cancelled" else Ended
        self._alone = False
        return answered.answer

    def say(self, words: Message) -> None:
        self._commands.questions.announce(words)

    async def do(self, what: Message, *lines: Sequence[str], lid_shut: bool = False) -> None:
        """Say `what`, give a chance to cancel, and run the commands. Nothing else runs one."""
        if lid_shut:
            await self._until_the_lid_is_shut()
        if self._owes_undo and lines:  # the voice would drop the undo's words for the next move's
            for put_back in _to_put_back(self._expected):
                what = Message("menu.put-back-first", put_back=put_back.message(), what=what)
        chance = ChanceToCancel(what)
        text = Translator(self.seen.settings.table.language).say(chance.in_full())
        await self.ask(chance, max(LEAST_CHANCE_S, SAYING_A_CHARACTER_S * len(text) + REACHING_S))
        if self._owes_undo:
            self._owes_undo, lines = False, (["undo"], *lines)
        for words in lines:
            await self._run(words)

    async def take_back_the_hit(self) -> None:
        if self._owes_undo:
            await self.do(Message("menu.take-back"))

    async def _until_the_lid_is_shut(self) -> None:
        def waiting(now: Snapshot) -> bool:
            return self._may_go_on(now) and now.fault is Fault.LID_OPEN

        if waiting(self._commands.snapshot()):
            question = ChanceToCancel(Message("menu.close-lid"))
            answered = await self._put(question, MAX_QUESTION_WAIT_S, waiting)
            if answered.why == "answered":  # its time ran out
                self.say(Message("menu.lapsed"))
            if answered.why != "outdated":
                raise Ended

    async def _put(
        self, question: Question, seconds: float, applies: Callable[[Snapshot], bool]
    ) -> Answered:
        now = self._commands.snapshot()
        if now.question or not applies(now):
            raise Ended
        only_button = self._button if self._alone else None
        most = MOST_LAPS * len(question.options) if isinstance(question, Which) else math.inf
        terms = Terms(seconds, applies, only_button=only_button, most_presses=most)
        return await self._commands.questions.ask(question, terms)

    async def _run(self, words: Sequence[str]) -> None:
        # Not as a button's: the hand has left it by now, so the buzzer warns of any move.
        request = CommandRequest(
            *parse_words(list(words)), applies=self._may_go_on, exact_names=True
        )
        result = await self._commands.run(request)
        if result.refused and result.refused.code == "confirm":
            if await self.ask(YesNo(result.refused.message)) != YES.value:
                raise Cancelled
            await self._run([*words, "--yes"])
            return
        if result.refused:
            error = Refusal(result.refused.code, result.refused.message)
            self._commands.refuse(replace(request, button=self._button), error)
            raise Ended
        self.seen = self._expected = result.state

    def _may_go_on(self, now: Snapshot) -> bool:
        then = self._expected
        same = (now.marks.entry, now.game, now.held) == (then.marks.entry, then.game, then.held)
        voice = now.settings.voice
        is_told = voice.level != "off" and voice.volume > 0 and now.host.has_audience
        is_halted = self._is_ended or now.fault is Fault.STOPPED or now.host.switching_off
        return same and is_told and not is_halted


def _to_put_back(after_a_hit: Snapshot) -> Iterator[PutBack]:
    for event in (one.event for one in after_a_hit.last.events) if after_a_hit.last else ():
        if isinstance(event, Thrown) and event.player and event.cards:
            yield PutBack(event.player, event.cards, event.guessed)
