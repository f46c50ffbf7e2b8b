"""One session of the spoken menu: its questions, and the commands that they lead to."""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from enum import Enum, auto

from launcher.commands.parsing import parse_words
from launcher.limits import MAX_QUESTION_WAIT_S
from launcher.machine.rig import Fault
from launcher.pairing import Pairing
from launcher.table.events import Answered
from launcher.table.question_types import YES, ChanceToCancel, Question, Which, YesNo
from launcher.table.questions import QuestionOptions
from launcher.table.requests import CommandRequest, Snapshot
from launcher.table.table import Table
from launcher.table.throw_queue import NEED_A_RESUME
from rules.refusal import Refusal
from rules.wording import Message, Translator

WAIT_S = 15.0
LEAST_TIME_TO_CANCEL_S = 4.0
SPEECH_S_PER_CHARACTER, REACTION_TIME_S = 0.08, 1.5
# A question ends after this many passes through its options, because whoever is pressing probably
# cannot hear them, and wants a hit.
MOST_PASSES = 2


class MenuScope(Enum):
    """How much the menu offers, which depends on how it was opened."""

    EVERYTHING = auto()
    NEXT_ROUND = auto()  # It is easily opened by accident, so it only scores and deals.
    JOINING = auto()  # The voice cannot be heard, so it only admits phones, which show its text.


def can_be_heard(now: Snapshot) -> bool:
    voice = now.settings.voice
    return voice.level != "off" and voice.volume > 0 and now.host.has_audience


class Ended(Exception):
    """The conversation is over, and nothing more is to be done."""


class Cancelled(Ended):
    """Somebody said no to a question."""


class Conversation:
    """One session of the menu. Its questions refer to the snapshot `seen`.

    It ends if anybody else changes the table, makes the Launcher move, or sends `stop`. It also
    ends if nobody can hear it any more, because every command is announced before it runs.
    """

    def __init__(self, table: Table, pairing: Pairing, button: int, scope: MenuScope) -> None:
        self._table, self.pairing, self.scope = table, pairing, scope
        self.button = button  # This button opened the menu, and only it says yes or no.
        self.seen = table.snapshot()
        self._is_running_command = False

    @property
    def is_open(self) -> bool:
        """Whether the buttons belong to the menu now, so that they throw nothing."""
        return not self._is_running_command and self._may_continue(self._table.snapshot())

    @property
    def page_address(self) -> str:
        return self._table.host_status.page_address()

    @property
    def needs_resume(self) -> bool:
        """Whether a fault waits for `resume`. An open lid hides that fault in a snapshot."""
        return self._table.queue.halted_by in NEED_A_RESUME

    async def ask(self, question: Question, seconds: float = WAIT_S) -> object:
        """Return the answer's value, or raise `Ended` if there is none."""
        answered = await self._ask_table(question, seconds, self._may_continue)
        if answered.why == "lapsed":
            self.say(Message("menu.lapsed"))
        if answered.why != "answered":
            raise Cancelled if answered.why == "cancelled" else Ended
        return answered.answer

    def say(self, words: Message) -> None:
        self._table.questions.announce(words)

    async def announce_and_run(
        self, what: Message, *lines: Sequence[str], lid_shut: bool = False
    ) -> None:
        """Say `what`, give a chance to cancel, and run the lines. Every menu command comes here."""
        if lid_shut:
            await self._wait_for_shut_lid()
        chance = ChanceToCancel(what)
        text = Translator(self.seen.settings.table.language).say(chance.in_full())
        needed_s = SPEECH_S_PER_CHARACTER * len(text) + REACTION_TIME_S
        await self.ask(chance, max(LEAST_TIME_TO_CANCEL_S, needed_s))
        for words in lines:
            await self._run(words)

    async def _wait_for_shut_lid(self) -> None:
        def waiting(now: Snapshot) -> bool:
            return self._may_continue(now) and now.fault is Fault.LID_OPEN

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
        most = MOST_PASSES * len(question.options) if isinstance(question, Which) else math.inf
        options = QuestionOptions(seconds, applies, most_presses=most)
        return await self._table.questions.ask(question, options)

    async def _run(self, words: Sequence[str]) -> None:
        # The request names no button, so the buzzer warns of any move. The player has let go.
        request = CommandRequest(
            *parse_words(list(words)), applies=self._may_continue, exact_names=True
        )
        self._is_running_command = True
        try:
            result = await self._table.run(request)
        finally:
            self._is_running_command = False
        if result.refused and result.refused.code == "confirm":
            if await self.ask(YesNo(result.refused.message)) != YES.value:
                raise Cancelled
            await self._run([*words, "--yes"])
            return
        if result.refused:
            error = Refusal(result.refused.code, result.refused.message)
            self._table.refuse(replace(request, button=self.button), error)
            raise Ended
        self.seen = result.state

    def _may_continue(self, now: Snapshot) -> bool:
        then = self.seen
        same = (now.marks.entry, now.game, now.held) == (then.marks.entry, then.game, then.held)
        can_be_followed = self.scope is MenuScope.JOINING or can_be_heard(now)
        is_halted = now.fault is Fault.STOPPED or now.host.switching_off
        return same and can_be_followed and not (is_halted or now.busy)
