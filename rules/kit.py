"""Everything that a package of cards or games needs to import. See docs/games.md.

The names in `__all__` are public, and later releases keep them.
"""

from collections.abc import Mapping

from rules.bots import choose as usual_bot
from rules.cards import Card, HiddenCards
from rules.common_moves import Call, Catch, Deal, Move, Play, Player, Press, Start
from rules.effects import Hit, Throw
from rules.engine import calls, penalties, plays
from rules.engine.plays import pass_hands, reverse, skip
from rules.engine.rounds import win
from rules.events import News
from rules.games import extreme
from rules.house_rules import HouseRule
from rules.refusal import refusal
from rules.rulebook import Consequences, Expansion, Face, Handler, Rulebook, number_faces
from rules.state import Draft, FrozenDict, Game, OwnState, Penalty
from rules.syntax import Syntax
from rules.wording import Message

__all__ = [
    "EXTREME",
    "USUAL_HANDLERS",
    "Call",
    "Card",
    "Catch",
    "Consequences",
    "Deal",
    "Draft",
    "Expansion",
    "Face",
    "Game",
    "HiddenCards",
    "Hit",
    "HouseRule",
    "Message",
    "Move",
    "News",
    "OwnState",
    "Play",
    "Player",
    "Press",
    "Rulebook",
    "Start",
    "Syntax",
    "Throw",
    "end_turn",
    "number_faces",
    "pass_hands",
    "penalize",
    "refusal",
    "reverse",
    "skip",
    "usual_bot",
    "win",
]

EXTREME: Rulebook = extreme.STANDARD
"""UNO Extreme, to make an edition of with `dataclasses.replace`."""


def _catch(game: Draft, book: Rulebook, move: Catch) -> Consequences:
    """In a game that `draws_exactly`, a catch costs one card for each of the usual hits."""
    if book.draws_exactly:
        return [calls.caught(game, book, move.player), Throw(move.player, extreme.CATCH_HITS)]
    return EXTREME.handlers[Catch](game, book, move)


USUAL_HANDLERS: Mapping[type[Move], Handler] = FrozenDict({**EXTREME.handlers, Catch: _catch})
"""The moves of UNO Extreme. In a game with no `target`, the first player out wins."""


def penalize(game: Draft, player: str, hits: int) -> Consequences:
    """Hit a player, who keeps their turn. Unlike a plain `Hit`, this follows the house rules."""
    return penalties.penalize(game, Penalty(player, hits, is_turn=False))


def end_turn(game: Draft, by: str | None = None) -> str:
    """End the turn with no card played, and return its player. `by`, if given, must be them."""
    penalties.require_no_penalty(game)
    player = plays.require_turn(game, by)
    plays.take_turn(game)
    game.turn = game.after(player)
    return player
