"""One visit to the menu: its questions, and the commands that they lead to."""

from collections.abc import Callable, Sequence
from typing import Protocol

from launcher.config.settings import Settings
from launcher.grammar.parsing import parse_line
from launcher.grammar.words import join_words
from launcher.limits import MAX_QUESTION_WAIT_S
from launcher.machine.rig import Fault
from launcher.table.events import Answered
from launcher.table.question import ChanceToCancel, Question
from launcher.table.questions import Questions, Terms
from launcher.table.requests import Request, Result, Snapshot
from rules.refusal import Refusal
from rules.state import Game
from rules.wording import Message, Wording

WAIT_S = 15.0
LEAST_CHANCE_S = 4.0
SAYING_A_CHARACTER_S, REACHING_S = 0.07, 1.5


class Commands(Protocol):
    """Where the buttons send their commands and their answers."""

    questions: Questions

    @property
    def game(self) -> Game | None: ...
    @property
    def settings(self) -> Settings: ...
    def snapshot(self) -> Snapshot: ...
    async def run(self, request: Request) -> Result: ...
    def refuse(self, request: Request, error: Refusal) -> Result: ...


class Ended(Exception):
    """The conversation is over, and nothing more is to be done."""


class Cancelled(Ended):
    """Somebody said no to a question."""


class Conversation:
    """It is about the table as `seen`, and ends if anybody else changes that, or says `stop`."""

    def __init__(
        self,
        commands: Commands,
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

    def takes(self, button: int) -> bool:
        return not self._alone or button == self._button

    async def ask(self, question: Question, seconds: float = WAIT_S) -> object:
        """The answer's value. With none, the conversation ends."""
        answered = await self._put(question, seconds, self._is_unchanged)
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
        chance = ChanceToCancel(what)
        text = Wording(self.seen.settings.table.language).say(chance.in_full())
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
            return self._is_unchanged(now) and now.fault is Fault.LID_OPEN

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
        terms = Terms(seconds, applies, only_button=self._button if self._alone else None)
        return await self._commands.questions.ask(question, terms)

    async def _run(self, words: Sequence[str]) -> None:
        # Not as a button's: the hand has left it by now, so the buzzer warns of any move.
        request = Request(*parse_line(join_words(list(words))), applies=self._is_unchanged)
        result = await self._commands.run(request)
        if result.refused:
            self._commands.refuse(request._replace(button=self._button), Refusal(*result.refused))
            raise Ended
        self.seen = self._expected = result.state

    def _is_unchanged(self, now: Snapshot) -> bool:
        then = self._expected
        same = (now.marks.entry, now.game, now.held) == (then.marks.entry, then.game, then.held)
        return same and now.fault is not Fault.STOPPED
