"""Deciding whether each use of a button is a plain press, answers a question or opens the menu.

A plain press throws as the button goes down, before anybody can know that it will be held. So a
hold opens the menu only with the lid open or between a refereed game's rounds. At those times, a
press waits for the button's release.
"""

import asyncio
import math
from collections.abc import Callable, Coroutine
from dataclasses import dataclass, replace
from typing import Any, TypeVar

from launcher.buttons.conversation import Conversation, MenuScope, can_be_heard
from launcher.buttons.menu import run_menu
from launcher.buttons.presses import ButtonPress, Presses
from launcher.commands.types import PushButton, TakeSeat
from launcher.limits import MENU_BUTTON
from launcher.machine.rig import Fault
from launcher.pairing import Pairing
from launcher.table.question_types import BIG_BUTTON, HOLD_S, WhoElse
from launcher.table.requests import CommandRequest, CommandResult
from launcher.table.seats import answers_question, find_button, owner_of_button
from launcher.table.table import Table
from rules.common_moves import Call
from rules.offers import is_between_rounds
from rules.parsing.names import find_player
from rules.refusal import refusal

T = TypeVar("T")


@dataclass(eq=False, repr=False)
class _ButtonDown:
    """A button that is down. Either `on_release` runs or the `hold` timer fires, never both."""

    on_release: Callable[[], object] | None = None
    hold: asyncio.TimerHandle | None = None


class Buttons:
    """The handler of every wired button, and of the commands by which a phone acts as one."""

    def __init__(self, loop: asyncio.AbstractEventLoop, table: Table, pairing: Pairing) -> None:
        self._loop, self._table, self._pairing = loop, table, pairing
        self._presses = Presses(loop, table)
        # This is the latest plain press, whose result `sim press` reports.
        self.latest: asyncio.Task[CommandResult] | None = None
        self._down: dict[int, _ButtonDown] = {}
        self._last_pushed_s: dict[int, float] = {}
        self._conversation: Conversation | None = None
        self._tasks: set[asyncio.Task[Any]] = set()  # The loop holds tasks only weakly.
        table.add_immediate(PushButton, self._push_button)
        table.add_immediate(TakeSeat, self._take_seat)

    @property
    def is_menu_open(self) -> bool:
        return self._conversation is not None and self._conversation.is_open

    def changed(self, button: int, down: bool, idle_s: float) -> None:
        """Handle a wired button going down or up, after it was left alone for `idle_s`."""
        if (touch := self._down.pop(button, None)) and touch.hold:
            touch.hold.cancel()
        if down:
            self._table.wired_seats.note_press(button)
            self._down[button] = _ButtonDown()
            self._on_button_down(ButtonPress(button, idle_s), self._down[button])
        elif touch and touch.on_release:
            touch.on_release()

    def _on_button_down(self, press: ButtonPress, touch: _ButtonDown) -> None:
        button = press.button
        if self._is_for_dialogue(button):
            if answer := self._begin_answer(button):
                touch.on_release = lambda: answer(False)
                self._on_hold(touch, lambda: answer(True))
        elif button == MENU_BUTTON:
            self._open_menu(button, MenuScope.EVERYTHING)
        elif scope := self._scope_of_hold():
            self._press_or_open_menu(press, touch, scope)
        elif self._presses.is_separate(press):
            self._press(press)

    def _press_or_open_menu(self, press: ButtonPress, touch: _ButtonDown, scope: MenuScope) -> None:
        """Wait to see whether this is a press or a hold. Only an UNO call is made at once."""

        def released() -> None:
            # If the lid has shut or a round has begun meanwhile, the press must not throw.
            if not self.is_menu_open:
                self._press(replace(press, applies=lambda _: self._scope_of_hold() is scope))

        def held() -> None:
            if self._scope_of_hold() is scope:
                self._open_menu(press.button, scope)

        if isinstance(self._presses.move_for(press.button), Call):
            self._press(press)
        elif self._presses.is_separate(press):
            touch.on_release = released
        self._on_hold(touch, held)

    def _press(self, press: ButtonPress) -> None:
        self.latest = self._start(self._presses.run(press))

    async def _push_button(self, push: PushButton, request: CommandRequest) -> CommandResult:
        """Handle a phone's press, which is a short one and so never opens the menu."""
        table, now_s = self._table, self._loop.time()
        table.require_current(request, in_mid_throw=table.busy)
        button = find_button(table.game, table.settings, push.seat)
        if player := owner_of_button(table.game, button):
            table.phone_seats.keep(player)
        idle_s = now_s - self._last_pushed_s.get(button, -math.inf)
        self._last_pushed_s[button] = now_s
        if self._is_for_dialogue(button):
            if not self._may_answer(button):
                raise refusal("menu-open" if self.is_menu_open else "stale.question")
            with table.bus.recording() as events:
                if answer := self._begin_answer(button):
                    answer(False)
            return CommandResult(table.snapshot(), tuple(events))
        press = ButtonPress(button, idle_s, is_wired=False, applies=request.applies)
        if not self._presses.is_separate(press):
            raise refusal("too-soon")
        return await self._presses.run(press)

    async def _take_seat(self, take: TakeSeat, request: CommandRequest) -> CommandResult:
        table = self._table
        if table.game is None:
            raise refusal("no-game")
        with table.record_immediate(request):
            player = find_player(table.game.players, take.seat)
            if take.off:
                table.phone_seats.give_up(player)
            else:
                table.phone_seats.take(player)
        return CommandResult(table.snapshot())

    def _is_for_dialogue(self, button: int) -> bool:
        """Whether the menu or a question takes this press, so that it makes no move."""
        table = self._table
        if self.is_menu_open:
            return True
        if not table.questions.takes_presses:
            return False
        game, player = table.game, owner_of_button(table.game, button)
        return not (game and player) or answers_question(game, player, table.questions.open)

    def _may_answer(self, button: int) -> bool:
        """In the menu, a button that did not open it can only name its own player."""
        asked, conversation = self._table.questions.open, self._conversation
        if asked is None:
            return False
        if conversation is None or not conversation.is_open or conversation.button == button:
            return True
        return any(option.button == button for option in asked.question.options)

    def _begin_answer(self, button: int) -> Callable[[bool], None] | None:
        """Tell the open question that a button went down.

        Return a callback, to be called with True if the button is held and False if it is released.
        """
        questions = self._table.questions
        asked = questions.open
        if not (asked and self._may_answer(button)):
            return None
        if (touched := questions.on_button_down()) is None:
            return None
        # Holding the button that opened the menu ends a list of players. The question accepts only
        # the big button for that, so the hold is reported as the big button's.
        is_opener = self._conversation is not None and self._conversation.button == button
        ends_list = is_opener and isinstance(asked.question, WhoElse)
        return lambda held: questions.on_release_or_hold(
            touched, BIG_BUTTON if held and ends_list else button, held=held
        )

    def _scope_of_hold(self) -> MenuScope | None:
        """The menu that holding a button would open now, if any."""
        table = self._table
        if table.machine.fault is Fault.LID_OPEN:
            return MenuScope.EVERYTHING
        if table.game and is_between_rounds(table.game) and not table.queue.jobs:
            return MenuScope.NEXT_ROUND
        return None

    def _on_hold(self, touch: _ButtonDown, act: Callable[[], object]) -> None:
        def held() -> None:
            touch.on_release = None
            act()

        touch.hold = self._loop.call_later(HOLD_S, held)

    def _open_menu(self, button: int, scope: MenuScope) -> None:
        now = self._table.snapshot()
        if self._conversation or now.question or now.busy:
            return
        if not can_be_heard(now):
            if scope is not MenuScope.EVERYTHING or not self._pairing.waiting_codes():
                return
            scope = MenuScope.JOINING
        self._conversation = Conversation(self._table, self._pairing, button, scope)
        self._start(self._run_menu(self._conversation))

    async def _run_menu(self, conversation: Conversation) -> None:
        try:
            await run_menu(conversation)
        finally:
            self._conversation = None

    def _start(self, work: Coroutine[Any, Any, T]) -> asyncio.Task[T]:
        task = self._loop.create_task(work)
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)
        return task
