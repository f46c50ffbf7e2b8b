"""Turning a press of the big button or of a seat's button into a move, and running it.

A press that is made out of habit is refused, because it would cost somebody their turn.
"""

import asyncio
import math
from collections.abc import Callable
from dataclasses import dataclass, replace

from launcher.commands.quoting import join_words
from launcher.commands.types import MakeMove
from launcher.table.events import GameEnded, GameStarted, Thrown, Undone
from launcher.table.question_types import BIG_BUTTON
from launcher.table.requests import CommandRequest, CommandResult, Snapshot
from launcher.table.seats import owner_of_button
from launcher.table.table import Table
from rules.common_moves import Call, Deal, Press, move_words
from rules.events import BaseEvent, Called, Caught, Penalized, Played
from rules.games import rulebook_of
from rules.games.madone import OwnedUp
from rules.offers import ButtonMove, move_for
from rules.refusal import Refusal, refusal

LEAST_DOUBLE_PRESS_GAP_S = 0.06  # A shorter gap is a worn switch bouncing, and not a finger.

AFTER_A_PENALTY_S = 3.0  # A victim's press is refused for this long after their hits.
BETWEEN_TURNS_S = 1.0  # Nobody takes two turns more quickly than this.
LATE_CATCH_S = 0.6  # A press this soon after the other player's call was meant as a catch.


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
        self._last_followed_a_pause: dict[int, bool] = {}
        self._waiting: set[int] = set()  # The presses of these buttons wait for a throw to end.

    def move_for(self, button: int) -> ButtonMove:
        game = self._table.game
        if game is None:
            return Press(str(button) if button else None)
        return move_for(game, owner_of_button(game, button), can_deal=self._table.settings.can_deal)

    def is_separate(self, press: ButtonPress) -> bool:
        """Whether this is a separate press, and not a rapid repeat. Call it once for each press.

        An UNO call always counts. So does a seat's quick second press in a game with no turns,
        because that is how people take a Hit 2.
        """
        button, follows_a_pause = press.button, press.idle_s >= self._rearm_s
        is_second = (
            self._last_followed_a_pause.get(button) and press.idle_s >= LEAST_DOUBLE_PRESS_GAP_S
        )
        self._last_followed_a_pause[button] = follows_a_pause
        if follows_a_pause or (is_second and self._may_wait(button)):
            return True
        return isinstance(self.move_for(button), Call)

    async def run(self, press: ButtonPress) -> CommandResult:
        table, button = self._table, press.button
        try:
            move = await self._move_once_card_is_known(button)
            self._require_allowed(move, press)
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
        """The button's move. This waits only if the camera sees a card that is not entered yet."""
        table, game = self._table, self._table.game
        player = owner_of_button(game, button)
        cannot_wait = table.queue.held or (game and player and player == game.catchable)
        if not cannot_wait and await table.sighted_card.is_call(player) and player:
            return Call(player)
        return self.move_for(button)

    def _require_allowed(self, move: ButtonMove, press: ButtonPress) -> None:
        table, player = self._table, owner_of_button(self._table.game, press.button)
        if press.button and table.game and player is None:
            raise refusal("unknown-player.button", button=press.button)
        if isinstance(move, Call) or table.queue.held:  # A press must always release held cards.
            return
        if table.busy and (isinstance(move, Deal) or press.button == BIG_BUTTON):
            raise refusal("busy")
        if isinstance(move, Deal):
            table.queue.require_no_fault()
        if player or press.button == BIG_BUTTON:
            self._habits.require_meant(player, press.idle_s)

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
    command, line = MakeMove(type(move), vars(move)), join_words(move_words(move))
    # A phone shows its own refusals. Its player may be far from the toy, so the buzzer warns.
    button = press.button if press.is_wired else None
    return CommandRequest(command, line, applies=press.applies, button=button)


class HabitGuard:
    """Follows the table's events, to refuse the presses that people do not mean.

    In every method, a `player` of None stands for the big button.
    """

    def __init__(self, loop: asyncio.AbstractEventLoop, table: Table) -> None:
        self._loop, self._table = loop, table
        self._being_penalized: set[str] = set()
        self._penalty_ended_s: dict[str | None, float] = {}
        self._last_throw_s = self._last_call_s = -math.inf
        self._catchable: str | None = None
        self._caller: str | None = None
        self._button_called_s: dict[str, float] = {}
        self.big_button_took_a_turn = False
        self._is_pressing_repeatedly = False
        table.bus.on_event.append(self._on_event)
        table.bus.on_change.append(self._on_change)

    def note_call_by_button(self, player: str) -> None:
        self._button_called_s[player] = self._loop.time()

    def require_meant(self, player: str | None, idle_s: float) -> None:
        """Refuse a press that is probably a habit. Its button had been idle for `idle_s`."""
        self._require_no_recent_penalty(player)
        if player:
            self._require_no_late_catch(player)
            self._require_no_repeated_call(player)
        else:
            self._require_big_button_idle(idle_s)

    def _require_no_recent_penalty(self, player: str | None) -> None:
        """On the toy a victim presses for their hits, but here the hits have already fired."""
        if player in self._being_penalized:
            raise refusal("busy")
        ended_s = self._penalty_ended_s.get(player, -math.inf)
        if self._loop.time() - ended_s < AFTER_A_PENALTY_S:
            raise refusal("hits-done")

    def _require_no_late_catch(self, player: str) -> None:
        """With two players, a catch that comes just after the call would otherwise be a press."""
        game, caller = self._table.game, self._caller
        is_recent = self._loop.time() - self._last_call_s < LATE_CATCH_S
        if is_recent and game and len(game.players) == 2 and caller and caller != player:
            raise refusal("too-late", player=caller)

    def _require_no_repeated_call(self, player: str) -> None:
        """A caller may be on turn again, as after a Skip. Pressing twice must not cost a hit."""
        game, called_s = self._table.game, self._button_called_s.get(player, -math.inf)
        if game and game.on_button == player and self._loop.time() - called_s < BETWEEN_TURNS_S:
            raise refusal("too-soon")

    def _require_big_button_idle(self, idle_s: float) -> None:
        """Pressing the big button again and again takes one turn, and no more."""
        game = self._table.game
        if not (self.big_button_took_a_turn and game and rulebook_of(game).refereed):
            return
        quiet_s = min(idle_s, self._loop.time() - self._last_throw_s)
        self._is_pressing_repeatedly = quiet_s < BETWEEN_TURNS_S and not game.penalties
        if self._is_pressing_repeatedly:
            raise refusal("too-soon")

    def _on_event(self, event: BaseEvent) -> None:
        match event:
            case Thrown():
                game, self._last_throw_s = self._table.game, self._loop.time()
                # While hits are owed, people must go on pressing for them.
                if event.player in self._being_penalized and game and not game.penalties:
                    for player in (None, *self._being_penalized):
                        self._penalty_ended_s[player] = self._last_throw_s
            case Penalized() | Caught() | OwnedUp():
                self._being_penalized.add(event.player)
            case Called() if event.player == self._catchable:
                self._caller, self._last_call_s = event.player, self._loop.time()
            case Played() if not self._is_pressing_repeatedly:
                self.big_button_took_a_turn = False
            case Undone() | GameStarted() | GameEnded():
                self._penalty_ended_s.clear()
                self.big_button_took_a_turn, self._caller = False, None

    def _on_change(self) -> None:
        game = self._table.game
        self._catchable = game.catchable if game else None
        if not (self._table.busy or self._table.queue.held):
            self._being_penalized.clear()
