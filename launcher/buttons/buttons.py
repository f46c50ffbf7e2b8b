"""Telling what each touch of a button is: a plain press, an answer, or a hold for the menu.

A plain press throws as the button goes down, before anybody can know that it will be held. So the
menu opens only from a hold that could throw nothing: with the lid open, or after a press that was
refused. With no lid switch that would leave no way in, so there a longer hold opens it after a hit.
While a phone asks to join, the same hold kept up for longer still begins a knock.
"""

import asyncio
from collections.abc import Callable, Coroutine
from dataclasses import dataclass
from typing import Any, TypeVar

from launcher.buttons.conversation import Conversation
from launcher.buttons.knock import OPENING_HOLD_S, Knock
from launcher.commands.quoting import join_words
from launcher.commands.types import MakeMove, Undo
from launcher.pairing import Pairing
from launcher.table.question_types import BIG_BUTTON, HOLD_S
from launcher.table.requests import CommandRequest, CommandResult, Snapshot
from launcher.table.seats import owner_of_button
from launcher.table.table import Table
from rules.common_moves import Press
from rules.refusal import refusal
from rules.wording import Message

HOLD_AFTER_A_HIT_S = 3.0
T = TypeVar("T")
_Hit = tuple[Snapshot, Snapshot]  # the table before and after a press


@dataclass(eq=False, repr=False)
class _Touch:
    """A button that is down. Only one of `on_release` and its hold takes place."""

    since_s: float
    on_release: Callable[[], object] | None = None
    hold: asyncio.TimerHandle | None = None


class Buttons:
    """The big button, which is 0, and the seats'. With no game, a seat's button is its number."""

    def __init__(
        self,
        loop: asyncio.AbstractEventLoop,
        commands: Table,
        pairing: Pairing,
        lid_is_open: Callable[[], bool],
    ) -> None:
        self._loop, self._commands, self._lid_is_open = loop, commands, lid_is_open
        self._pairing = pairing
        self.latest: asyncio.Task[CommandResult] | None = None  # the latest plain press
        self._down: dict[int, _Touch] = {}
        self._conversation: Conversation | None = None
        self._knock: Knock | None = None
        self._running: set[asyncio.Task[Any]] = set()  # the loop holds tasks only weakly

    @property
    def is_knocking(self) -> bool:
        return self._knock is not None and not self._knock.is_over

    def changed(self, button: int, down: bool, rested: bool) -> None:
        if (touch := self._down.pop(button, None)) and touch.hold:
            touch.hold.cancel()
        if down:
            self._went_down(button, rested=rested)
        elif touch and touch.on_release:
            touch.on_release()

    def _went_down(self, button: int, *, rested: bool) -> None:
        touch = self._down[button] = _Touch(self._loop.time())
        questions, conversation = self._commands.questions, self._conversation
        if self._knock and self._knock_takes(self._knock, button, touch):
            return
        if questions.takes(button) or (conversation and conversation.takes(button)):
            if (asked := questions.touched()) is not None:
                touch.on_release = lambda: questions.worked(asked, button, held=False)
                self._on_hold(touch, HOLD_S, lambda: questions.worked(asked, button, held=True))
        elif self._lid_is_open():
            if rested:  # "close the lid" waits, so that it is not said to whoever wants the menu
                touch.on_release = lambda: self._press(button, None, lambda _: self._lid_is_open())
            self._on_hold(touch, HOLD_S, lambda: self._open_menu(button, touch))
        elif rested:
            self._press(button, touch)

    def _press(
        self, button: int, touch: _Touch | None, applies: Callable[[Snapshot], bool] | None = None
    ) -> None:
        self.latest = self._start(self._run_press(button, touch, applies))

    async def _run_press(
        self, button: int, touch: _Touch | None, applies: Callable[[Snapshot], bool] | None
    ) -> CommandResult:
        commands = self._commands
        game = commands.game
        owner = owner_of_button(game, button)
        by = (owner or str(button)) if button else None
        line = join_words(["press", "--by", by]) if by else "press"
        request = CommandRequest(MakeMove(Press, {"by": by}), line, applies=applies, button=button)
        before = commands.snapshot() if commands.settings.pins.lid is None else None
        if button and game and owner is None:
            result = commands.refuse(request, refusal("unknown-player.button", button=button))
        else:
            result = await commands.run(request)
        if touch is None or self._down.get(button) is not touch:
            return result
        if result.refused and not result.state.busy:
            self._on_hold(touch, HOLD_S, lambda: self._open_menu(button, touch))
        elif before and not result.refused:
            hit = before, result.state
            self._on_hold(touch, HOLD_AFTER_A_HIT_S, lambda: self._open_menu(button, touch, hit))
        return result

    def _on_hold(self, touch: _Touch, seconds: float, act: Callable[[], None]) -> None:
        def held() -> None:
            touch.on_release = None
            act()

        touch.hold = self._loop.call_at(touch.since_s + seconds, held)

    def _open_menu(self, button: int, touch: _Touch, hit: _Hit | None = None) -> None:
        now = self._commands.snapshot()
        if not (self._conversation or now.question or now.busy):
            alone = not self._lid_is_open()
            self._conversation = Conversation(self._commands, button, alone=alone, hit=hit)
            self._start(self._talk(self._conversation))
            if button == BIG_BUTTON:
                self._on_hold(touch, OPENING_HOLD_S, lambda: self._begin_knock(touch, hit))

    def _begin_knock(self, touch: _Touch, hit: _Hit | None) -> None:
        door, is_alone = self._pairing, len(self._down) == 1
        if not (is_alone and self._lid_allows_a_knock() and door.waiting_since(touch.since_s)):
            return
        if self._conversation:  # which this same hold has opened
            self._conversation.end()
        if not self._commands.questions.open:
            self._knock = Knock(self._loop, door, touch.since_s, lambda: self._welcome(hit))
            touch.on_release = self._knock.came_up
            self._commands.questions.announce(Message("door.knock"))

    def _lid_allows_a_knock(self) -> bool:
        return self._commands.settings.pins.lid is None or self._lid_is_open()

    def _knock_takes(self, knock: Knock, button: int, touch: _Touch) -> bool:
        """Play comes first: another button, a question or a shut lid ends the knock."""
        is_play = button != BIG_BUTTON or self._commands.questions.open
        if knock.is_over or is_play or not self._lid_allows_a_knock():
            knock.end()
            self._knock = None
            return False

        def held() -> None:
            knock.held()
            touch.on_release = knock.came_up

        def pressed() -> None:
            if knock.has_begun:
                knock.pressed()
                knock.came_up()
            else:
                knock.end()
                self._press(button, None)

        knock.went_down()
        touch.on_release = pressed
        self._on_hold(touch, HOLD_S, held)
        return True

    def _welcome(self, hit: _Hit | None) -> None:
        """With no lid switch the knock began with a hit, which is taken back."""
        self._commands.questions.announce(Message("door.admitted"))
        if hit and hit[0].game and not hit[0].held:
            entry = hit[1].marks.entry
            undo = CommandRequest(Undo(), "undo", applies=lambda now: now.marks.entry == entry)
            self._start(self._commands.run(undo))

    async def _talk(self, conversation: Conversation) -> None:
        from launcher.buttons.menu import run_menu

        try:
            await run_menu(conversation)
        finally:
            self._conversation = None

    def _start(self, work: Coroutine[Any, Any, T]) -> asyncio.Task[T]:
        task = self._loop.create_task(work)
        self._running.add(task)
        task.add_done_callback(self._running.discard)
        return task
