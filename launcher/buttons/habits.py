"""Recognising presses that are made out of habit, which would cost somebody their turn."""

import asyncio
import math

from launcher.table.events import GameEnded, GameStarted, Thrown, Undone
from launcher.table.table import Table
from rules.events import BaseEvent, Called, Caught, Penalized, Played
from rules.games import rulebook_of
from rules.games.madone import OwnedUp
from rules.refusal import refusal

AFTER_A_PENALTY_S = 3.0
BETWEEN_TURNS_S = 1.0
LATE_CATCH_S = 0.6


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
        self._is_drumming = False
        table.bus.on_event.append(self._on_event)
        table.bus.on_change.append(self._on_change)

    def require_no_recent_penalty(self, player: str | None) -> None:
        """On the toy a victim presses for their hits, but here the hits have already fired."""
        if player in self._being_penalized:
            raise refusal("busy")
        ended_s = self._penalty_ended_s.get(player, -math.inf)
        if self._loop.time() - ended_s < AFTER_A_PENALTY_S:
            raise refusal("hits-done")

    def require_no_late_catch(self, player: str) -> None:
        """Between two players, a catch that just lost the race would otherwise be a press."""
        game, caller = self._table.game, self._caller
        is_recent = self._loop.time() - self._last_call_s < LATE_CATCH_S
        if is_recent and game and len(game.players) == 2 and caller and caller != player:
            raise refusal("too-late", player=caller)

    def note_call_by_button(self, player: str) -> None:
        self._button_called_s[player] = self._loop.time()

    def require_no_repeated_call(self, player: str) -> None:
        """A caller may be on turn again, as after a Skip. Pressing twice must not cost a hit."""
        game, called_s = self._table.game, self._button_called_s.get(player, -math.inf)
        if game and game.on_button == player and self._loop.time() - called_s < BETWEEN_TURNS_S:
            raise refusal("too-soon")

    def require_big_button_rested(self, idle_s: float) -> None:
        """Drumming on the big button takes one turn, and no more."""
        game = self._table.game
        if not (self.big_button_took_a_turn and game and rulebook_of(game).refereed):
            return
        rested_s = min(idle_s, self._loop.time() - self._last_throw_s)
        self._is_drumming = rested_s < BETWEEN_TURNS_S and not game.penalties
        if self._is_drumming:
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
            case Played() if not self._is_drumming:
                self.big_button_took_a_turn = False
            case Undone() | GameStarted() | GameEnded():
                self._penalty_ended_s.clear()
                self.big_button_took_a_turn, self._caller = False, None

    def _on_change(self) -> None:
        game = self._table.game
        self._catchable = game.catchable if game else None
        if not (self._table.busy or self._table.queue.held):
            self._being_penalized.clear()
