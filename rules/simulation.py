"""Whole games played by bots with no machine, and their statistics."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from random import Random
from typing import Any

from rules import bots
from rules import common_moves as moves
from rules.cards import HiddenCards
from rules.effects import Hit, Throw
from rules.engine.rounds import needs_reload
from rules.events import HandsPassed
from rules.games import rulebook_of
from rules.odds import Odds
from rules.referee import decide
from rules.rulebook import Consequences
from rules.state import Game

# With odds that throw far too much or nothing at all, a round never ends, so it is abandoned.
MAX_DECISIONS_PER_ROUND = 20_000
_HISTOGRAM_BARS = 12


class BotTable:
    """A game played by bots, which keeps the referee's state and a simulated deck in step.

    The caller throws the cards that each move asks for, and reports them with `receive`.
    """

    def __init__(self, game: Game, rng: Random) -> None:
        if played_as := rulebook_of(game).played_as:
            game = replace(game, name=played_as, phase="start")
        self.game = game
        self.book = rulebook_of(game)
        self._rng = rng
        self._shuffle_and_deal()

    def next_move(self) -> moves.Move:
        if len(self.cards.pile) > len(self.cards.tray) and needs_reload(self.game, self.book):
            return moves.Reload()
        return (self.book.bot or bots.choose)(self.game, self.book, self.cards, self._rng)

    def make(self, move: moves.Move) -> Consequences:
        before = self.game
        self.game, consequences = decide(before, move)
        if not isinstance(move, moves.Play):
            self._move_cards(before, move)
        elif before.turn and self.game.discards > before.discards:
            self.cards.discard(move.by or before.turn, move.card, move.beneath)
        for item in consequences:
            if isinstance(item, HandsPassed):
                self.cards.pass_hands(item.receivers)
        if before.phase == "score" and self.game.phase == "start":
            self._shuffle_and_deal()
        return consequences

    def receive(self, player: str, cards: int) -> int:
        """Give a player up to `cards` from the tray, tell the referee, and return how many."""
        drawn = self.cards.draw(player, cards)
        if drawn:
            self.game, _ = decide(self.game, moves.Receive(player, drawn))
        return drawn

    def _shuffle_and_deal(self) -> None:
        while True:
            self.cards = HiddenCards(self.book.deck, self._rng)
            for player in self.game.players:
                self.cards.draw(player, self.game.hand_size)
            if any(self.book.face[card.face].may_start for card in self.cards.tray):
                return

    def _move_cards(self, before: Game, move: moves.Move) -> None:
        match move:
            case moves.Start(card):
                self.cards.tray.remove(card)
                self.cards.pile.append(card)
            case moves.Reload():
                self.cards.reload()
            case moves.Join(name):
                self.cards.draw(name, before.hand_size)
            case moves.Leave(player):
                self.cards.return_hand(player)


@dataclass
class GameStatistics:
    """What happened in one game."""

    decisions: int = 0
    turns: int = 0
    rounds: int = 0
    cards_thrown: int = 0
    reloads: int = 0
    winner: str | None = None
    drinks: Counter[str] = field(default_factory=Counter)


def make_move_and_throw(
    table: BotTable, move: moves.Move, odds: Odds, stats: GameStatistics
) -> None:
    """Make one move, and give out the cards that it throws."""
    stats.decisions += 1
    stats.turns += isinstance(move, moves.Play | moves.Press)
    stats.rounds += isinstance(move, moves.Start)
    stats.reloads += isinstance(move, moves.Reload)
    for effect in table.make(move):
        if isinstance(effect, Hit) and effect.player:
            cards = sum(odds.hits(effect, table.game.gentle.get(effect.player)))
            _throw(table, effect.player, cards, stats)
        elif isinstance(effect, Throw) and effect.player and not effect.counted:
            _throw(table, effect.player, effect.cards, stats)


def _throw(table: BotTable, player: str, cards: int, stats: GameStatistics) -> None:
    if not cards:
        return
    if cards > len(table.cards.tray) and len(table.cards.pile) > 1:
        table.make(moves.Reload())
        stats.reloads += 1
    stats.cards_thrown += table.receive(player, cards)


def play_game(game: Game, odds: Odds, rng: Random) -> GameStatistics:
    """Play a game to its end. An abandoned game has no winner."""
    table, stats = BotTable(game, rng), GameStatistics()
    odds, decisions_this_round = odds.preset(game.odds), 0
    while table.game.phase != "over" and decisions_this_round < MAX_DECISIONS_PER_ROUND:
        make_move_and_throw(table, table.next_move(), odds, stats)
        decisions_this_round = 0 if table.game.phase == "start" else decisions_this_round + 1
    stats.winner = table.game.winner
    stats.drinks.update(table.game.drinks)
    return stats


def summarize(games: Sequence[GameStatistics], players: Sequence[str]) -> dict[str, Any]:
    """Combine the statistics of many games into one report."""
    wins = Counter(stats.winner for stats in games)
    measures = ("turns", "rounds", "cards_thrown", "reloads")
    return {
        "games": len(games),
        "unfinished": wins[None],
        "decisions": sum(stats.decisions for stats in games),
        **{name: _distribution([getattr(stats, name) for stats in games]) for name in measures},
        "histogram": _histogram([stats.turns for stats in games]),
        "seats": [
            {
                "seat": seat,
                "wins": wins[name],
                "drinks": sum(stats.drinks[name] for stats in games) / len(games),
            }
            for seat, name in enumerate(players, 1)
        ],
    }


def _distribution(values: list[int]) -> dict[str, float]:
    values.sort()
    median, p90 = (values[math.ceil(share * len(values)) - 1] for share in (0.5, 0.9))
    return {"mean": sum(values) / len(values), "median": median, "p90": p90, "max": values[-1]}


def _histogram(values: list[int]) -> list[dict[str, int]]:
    least = (max(values) - min(values) + 1) / _HISTOGRAM_BARS
    round_widths = (digit * 10**power for power in range(9) for digit in (1, 2, 5))
    width = next(width for width in round_widths if width >= least)
    counts = Counter(value // width for value in values)
    return [
        {"from": n * width, "to": (n + 1) * width - 1, "games": counts[n]}
        for n in range(min(counts), max(counts) + 1)
    ]
