"""Deciding what each touch of a button is: a plain press, an answer, or a hold for the menu.

A plain press throws as the button goes down, before anybody can know that it will be held. So only
a hold that could throw nothing opens the menu: one with the lid open, or one whose press was
refused. With no lid switch, a longer hold also opens the menu after its press has thrown. While a
phone is asking to join, holding on for longer still begins a knock (see `knock.py`).
"""

import asyncio
from collections.abc import Callable, Coroutine
from dataclasses import dataclass
from typing import Any, TypeVar

from launcher.buttons.conversation import AccidentalHit, Conversation
from launcher.buttons.knock import OPENING_HOLD_S, Knock
from launcher.buttons.menu import run_menu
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


@dataclass(eq=False, repr=False)
class _Touch:
    """A button that is down. Either `on_release` runs or the `hold` timer fires, never both."""

    since_s: float
    on_release: Callable[[], object] | None = None
    hold: asyncio.TimerHandle | None = None


class Buttons:
    """The handler of the big button, which is number 0, and of the seats' buttons."""

    def __init__(
        self,
        loop: asyncio.AbstractEventLoop,
        table: Table,
        pairing: Pairing,
        lid_is_open: Callable[[], bool],
    ) -> None:
        self._loop, self._table, self._lid_is_open = loop, table, lid_is_open
        self._pairing = pairing
        # This is the latest plain press, whose result `sim press` reports.
        self.latest: asyncio.Task[CommandResult] | None = None
        self._down: dict[int, _Touch] = {}
        self._conversation: Conversation | None = None
        self._knock: Knock | None = None
        self._tasks: set[asyncio.Task[Any]] = set()  # The loop holds tasks only weakly.

    @property
    def is_knocking(self) -> bool:
        return self._knock is not None and not self._knock.is_over

    def changed(self, button: int, down: bool, rested: bool) -> None:
        """Handle a button going down or up. `rested` says that the rearm time has passed."""
        if (touch := self._down.pop(button, None)) and touch.hold:
            touch.hold.cancel()
        if down:
            self._went_down(button, rested=rested)
        elif touch and touch.on_release:
            touch.on_release()

    def _went_down(self, button: int, *, rested: bool) -> None:
        touch = self._down[button] = _Touch(self._loop.time())
        questions, conversation = self._table.questions, self._conversation
        if self._knock and self._give_to_knock(self._knock, button, touch):
            return
        if questions.owns_button(button) or (conversation and conversation.takes(button)):
            if (asked := questions.on_button_down()) is not None:
                touch.on_release = lambda: questions.on_release_or_hold(asked, button, held=False)
                self._on_hold(
                    touch, HOLD_S, lambda: questions.on_release_or_hold(asked, button, held=True)
                )
        elif self._lid_is_open():
            # The press waits for the release, so that "close the lid" is not said to somebody who
            # is holding the button for the menu.
            if rested:
                touch.on_release = lambda: self._press(button, None, lambda _: self._lid_is_open())
            self._on_hold(touch, HOLD_S, lambda: self._open_menu(button, touch))
        elif rested:
            self._press(button, touch)

    def _press(
        self, button: int, touch: _Touch | None, applies: Callable[[Snapshot], bool] | None = None
    ) -> None:
        """Send `press`. Given a `touch`, keeping it held may then open the menu."""
        self.latest = self._start(self._run_press(button, touch, applies))

    async def _run_press(
        self, button: int, touch: _Touch | None, applies: Callable[[Snapshot], bool] | None
    ) -> CommandResult:
        table = self._table
        game = table.game
        owner = owner_of_button(game, button)
        by = (owner or str(button)) if button else None
        line = join_words(["press", "--by", by]) if by else "press"
        request = CommandRequest(MakeMove(Press, {"by": by}), line, applies=applies, button=button)
        before = table.snapshot() if table.settings.pins.lid is None else None
        if button and game and owner is None:
            result = table.refuse(request, refusal("unknown-player.button", button=button))
        else:
            result = await table.run(request)
        if touch is None or self._down.get(button) is not touch:
            return result
        if result.refused and not result.state.busy:
            self._on_hold(touch, HOLD_S, lambda: self._open_menu(button, touch))
        elif before and not result.refused:
            hit = AccidentalHit(before, result.state)
            self._on_hold(touch, HOLD_AFTER_A_HIT_S, lambda: self._open_menu(button, touch, hit))
        return result

    def _on_hold(self, touch: _Touch, seconds: float, act: Callable[[], None]) -> None:
        def held() -> None:
            touch.on_release = None
            act()

        touch.hold = self._loop.call_at(touch.since_s + seconds, held)

    def _open_menu(self, button: int, touch: _Touch, hit: AccidentalHit | None = None) -> None:
        now = self._table.snapshot()
        if not (self._conversation or now.question or now.busy):
            alone = not self._lid_is_open()
            self._conversation = Conversation(self._table, button, alone=alone, hit=hit)
            self._start(self._run_menu(self._conversation))
            if button == BIG_BUTTON:
                self._on_hold(touch, OPENING_HOLD_S, lambda: self._begin_knock(touch, hit))

    def _begin_knock(self, touch: _Touch, hit: AccidentalHit | None) -> None:
        is_asked_for = len(self._down) == 1 and self._pairing.waiting_since(touch.since_s)
        if not (is_asked_for and self._lid_allows_a_knock()):
            return
        if self._conversation:  # The same hold has already opened the menu.
            self._conversation.end()
        if not self._table.questions.open:
            self._knock = Knock(
                self._loop, self._pairing, touch.since_s, lambda: self._on_admitted(hit)
            )
            touch.on_release = self._knock.came_up
            self._table.questions.announce(Message("door.knock"))

    def _lid_allows_a_knock(self) -> bool:
        return self._table.settings.pins.lid is None or self._lid_is_open()

    def _give_to_knock(self, knock: Knock, button: int, touch: _Touch) -> bool:
        """Use the touch for the knock, or return False if play has ended the knock."""
        is_play = button != BIG_BUTTON or self._table.questions.open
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

    def _on_admitted(self, hit: AccidentalHit | None) -> None:
        """With no lid switch the knock began with a hit, which is now undone."""
        self._table.questions.announce(Message("door.admitted"))
        if hit and hit.needs_undo:
            entry = hit.after.marks.entry
            undo = CommandRequest(Undo(), "undo", applies=lambda now: now.marks.entry == entry)
            self._start(self._table.run(undo))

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
