"""Turning a press of the big button or of a seat's button into a move, and running it."""

import asyncio
from collections.abc import Callable
from dataclasses import dataclass, replace

from launcher.buttons.habits import HabitGuard
from launcher.commands.quoting import join_words
from launcher.commands.types import MakeMove
from launcher.table.question_types import BIG_BUTTON
from launcher.table.requests import CommandRequest, CommandResult, Snapshot
from launcher.table.seats import owner_of_button
from launcher.table.table import Table
from rules.common_moves import Call, Catch, Deal, Press
from rules.games import rulebook_of
from rules.offers import ButtonMove, move_for
from rules.refusal import Refusal, refusal

LEAST_DOUBLE_PRESS_GAP_S = 0.06  # A shorter gap is a worn switch bouncing, and not a finger.


@dataclass(frozen=True)
class ButtonPress:
    """One press of a wired button, or of the same button on a phone."""

    button: int
    idle_s: float  # The button had been left alone this long.
    is_wired: bool = True
    applies: Callable[[Snapshot], bool] | None = None  # The press is stale unless this holds.


class Presses:
    """Makes the move that each press stands for."""

    def __init__(self, loop: asyncio.AbstractEventLoop, table: Table) -> None:
        self._table, self._habits = table, HabitGuard(loop, table)
        self._rearm_s = table.settings.inputs.rearm_ms / 1000
        self._last_was_rested: dict[int, bool] = {}
        self._waiting: set[int] = set()  # The presses of these buttons wait for a throw to end.

    def move_for(self, button: int) -> ButtonMove:
        game = self._table.game
        if game is None:
            return Press(str(button) if button else None)
        return move_for(game, owner_of_button(game, button), can_deal=self._table.settings.can_deal)

    def is_separate(self, press: ButtonPress) -> bool:
        """Whether this is a separate press, and not part of mashing. Ask once for each press.

        A call always counts. So does a seat's quick second press where there are no turns, because
        that is how people take a Hit 2.
        """
        button, is_rested = press.button, press.idle_s >= self._rearm_s
        is_second = self._last_was_rested.get(button) and press.idle_s >= LEAST_DOUBLE_PRESS_GAP_S
        self._last_was_rested[button] = is_rested
        if is_rested or (is_second and self._may_wait(button)):
            return True
        return isinstance(self.move_for(button), Call)

    async def run(self, press: ButtonPress) -> CommandResult:
        table, button = self._table, press.button
        try:
            move = await self._move_once_card_is_known(button)
            self._require_meant(move, press)
        except Refusal as error:
            return table.refuse(_request(self.move_for(button), press), error)
        request = _request(move, press)
        if isinstance(move, Call):
            self._habits.note_call_by_button(move.player)
        if table.busy and self._may_wait(button):
            return await self._run_after_throw(request, button)
        if button != BIG_BUTTON or table.busy:
            return await table.run(request)
        self._habits.big_button_took_a_turn = True
        result = await table.run(request)
        if result.refused:
            self._habits.big_button_took_a_turn = False
        return result

    async def _move_once_card_is_known(self, button: int) -> ButtonMove:
        """The button's move. This waits only if the camera sees a card on its way."""
        table, game = self._table, self._table.game
        player = owner_of_button(game, button)
        cannot_wait = table.queue.held or (game and player and player == game.catchable)
        if not cannot_wait and await table.sighted_card.is_call(player) and player:
            return Call(player)
        return self.move_for(button)

    def _require_meant(self, move: ButtonMove, press: ButtonPress) -> None:
        table, player = self._table, owner_of_button(self._table.game, press.button)
        if press.button and table.game and player is None:
            raise refusal("unknown-player.button", button=press.button)
        if isinstance(move, Call) or table.queue.held:  # A press must always release held cards.
            return
        if table.busy and (isinstance(move, Deal) or press.button == BIG_BUTTON):
            raise refusal("busy")
        if isinstance(move, Deal):
            table.queue.require_no_fault()
        if press.button == BIG_BUTTON:
            self._habits.require_no_recent_penalty(None)
            self._habits.require_big_button_rested(press.idle_s)
        elif player:
            self._habits.require_no_recent_penalty(player)
            self._habits.require_no_late_catch(player)
            self._habits.require_no_repeated_call(player)

    def _may_wait(self, button: int) -> bool:
        """Whether this is a seat's button, at a table where nobody keeps track of turns."""
        game = self._table.game
        return button != BIG_BUTTON and not (game and rulebook_of(game).refereed)

    async def _run_after_throw(self, request: CommandRequest, button: int) -> CommandResult:
        table = self._table
        if button in self._waiting:
            return table.refuse(request, refusal("busy"))
        pressed_in = table.snapshot().marks.round

        def applies(now: Snapshot) -> bool:
            self._waiting.discard(button)
            table.queue.require_no_fault()  # A waiting press must not restart a throw that failed.
            is_same_round = now.marks.round == pressed_in
            return is_same_round and (request.applies is None or request.applies(now))

        self._waiting.add(button)
        result = await table.run(replace(request, applies=applies, waits_for_throw=True))
        if result.refused:  # It may have been refused before `applies` was called.
            self._waiting.discard(button)
        return result


def _request(move: ButtonMove, press: ButtonPress) -> CommandRequest:
    match move:
        case Call(player) | Catch(player):
            command = MakeMove(type(move), {"player": player})
            line = join_words(["uno" if isinstance(move, Call) else "catch", player])
        case Deal():
            command, line = MakeMove(Deal, {"to": None}), "deal"
        case Press(by):
            command = MakeMove(Press, {"by": by})
            line = join_words(["press", "--by", by]) if by else "press"
    # A phone shows its own refusals. Its player may be far from the toy, so the buzzer warns.
    button = press.button if press.is_wired else None
    return CommandRequest(command, line, applies=press.applies, button=button)
