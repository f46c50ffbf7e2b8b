"""Whole games with no machine, and what they add up to."""

from collections import Counter
from dataclasses import dataclass, field
from random import Random

from rules import moves
from rules.bots.table import BotTable
from rules.effects import Hit, Throw
from rules.odds import Odds
from rules.state import Game

# Odds that throw more than players can shed, or never throw, make a game that does not end.
MOST_DECISIONS_A_ROUND = 20_000
_TURNS = (moves.Play, moves.Press)


@dataclass
class Tally:
    """What happened in one game."""

    decisions: int = 0
    turns: int = 0
    rounds: int = 0
    cards_thrown: int = 0
    reloads: int = 0
    winner: str | None = None
    drinks: Counter[str] = field(default_factory=Counter)


def carry_out(table: BotTable, move: moves.Move, odds: Odds, tally: Tally) -> None:
    """Make one move, and throw what it calls for."""
    tally.decisions += 1
    if type(move) in _TURNS:
        tally.turns += 1
    else:
        tally.rounds += isinstance(move, moves.Start)
        tally.reloads += isinstance(move, moves.Reload)
    for effect in table.make(move):
        if type(effect) is Hit and effect.player:
            cards = sum(odds.hits(effect, table.game.gentle.get(effect.player)))
            _throw(table, effect.player, cards, tally)
        elif type(effect) is Throw and effect.player and not effect.counted:
            _throw(table, effect.player, effect.cards, tally)


def _throw(table: BotTable, player: str, cards: int, tally: Tally) -> None:
    if not cards:
        return
    if cards > len(table.cards.tray) and len(table.cards.pile) > 1:
        table.make(moves.Reload())
        tally.reloads += 1
    tally.cards_thrown += table.receive(player, cards)


def play_game(game: Game, odds: Odds, chance: Random) -> Tally:
    """Play to the end. A game that is given up has no winner."""
    table, tally = BotTable(game, chance), Tally()
    odds, decisions_this_round = odds.preset(game.odds), 0
    while table.game.phase != "over" and decisions_this_round < MOST_DECISIONS_A_ROUND:
        carry_out(table, table.next_move(), odds, tally)
        decisions_this_round = 0 if table.game.phase == "start" else decisions_this_round + 1
    tally.winner = table.game.winner
    tally.drinks.update(table.game.drinks)
    return tally
