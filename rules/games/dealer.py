"""A dealer for any card game. It knows no cards or rules, and only deals and adds up points."""

from dataclasses import dataclass, replace
from typing import Annotated

from rules.common_moves import Deal, Move, Player, Press, Reload, Score
from rules.effects import Consequence, Throw
from rules.engine import rounds, seating
from rules.engine.corrections import MAX_TOTAL_POINTS
from rules.events import BaseEvent, Reloaded, Scored, event
from rules.refusal import refusal
from rules.rulebook import UNKNOWN_DECK_CARDS, Consequences, Rulebook
from rules.state import Draft
from rules.syntax import Argument, ArgumentType, Syntax

_CARDS = ArgumentType("N", "whole", least=1, most=UNKNOWN_DECK_CARDS)


@dataclass(frozen=True)
class Draw(Move):
    """Throw an exact number of cards to a player."""

    player: Player
    cards: Annotated[int, Argument(_CARDS, "--cards")] = 1

    syntax = Syntax("draw", ("Ben", "Ben --cards 3"))
    offered = "yes"


@event("draws", "text", count="cards")
class Draws(BaseEvent):
    """A player has asked for `cards`, which are about to be thrown."""

    player: str
    cards: int


def _deal(game: Draft, book: Rulebook, move: Deal) -> Consequences:
    """Deal one card at a time. If everybody already has a hand, begin the next round first."""
    events: list[Consequence] = []
    if move.to:  # The players decide who needs a hand.
        game.undealt = (*game.undealt, move.to)
    elif not game.undealt:
        events.append(rounds.next_round(game, book))
    hands = [hand for hand in rounds.deal(game, book, move) if isinstance(hand, Throw)]
    return [*events, *[replace(hand, cards=1) for hand in hands] * game.hand_size]


def _draw(game: Draft, book: Rulebook, move: Draw) -> Consequences:
    if not 1 <= move.cards <= UNKNOWN_DECK_CARDS:
        raise refusal("bad-count.draw", most=UNKNOWN_DECK_CARDS)
    game.mark_dealt(move.player)
    game.mark_play_begun()
    return [Draws(move.player, move.cards), Throw(move.player, move.cards)]


def _press(game: Draft, book: Rulebook, move: Press) -> Consequences:
    if player := move.by or move.facing:
        return _draw(game, book, Draw(player))
    game.mark_play_begun()
    return [Throw(None, 1)]


def _score(game: Draft, book: Rulebook, move: Score) -> Consequences:
    """Add points. The first score of a round adds a row to `rounds`, and later ones update it."""
    seating.require_person(game, move.player)
    player, total = move.player, game.totals[move.player] + move.points
    if abs(total) > MAX_TOTAL_POINTS:
        raise refusal("bad-points.signed", most=MAX_TOTAL_POINTS)
    game.set_total(player, total)
    earlier = game.rounds[:-1] if game.entered else game.rounds
    game.rounds = (*earlier, game.totals)
    game.entered = {**game.entered, player: game.entered.get(player, 0) + move.points}
    game.undealt = ()  # This round has been played, so a newcomer waits for the next deal.
    return [Scored(player, move.points)]


def _reload(game: Draft, book: Rulebook, move: Reload) -> Consequences:
    return [Reloaded(None)]


EDITIONS = (
    Rulebook(
        name="dealer",
        colors=(),
        faces=(),
        hand_size=7,
        call_word="",
        draws_exactly=True,
        handlers={Deal: _deal, Press: _press, Draw: _draw, Score: _score, Reload: _reload},
    ),
)
