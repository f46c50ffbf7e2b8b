"""From going out to the next round, or to the end of the game."""

from typing import Literal

from rules.common_moves import Score
from rules.effects import Consequence, Hit
from rules.engine.rounds import clear_table, next_round, win
from rules.events import HandScored, Scored, Tied, Totals, WentOut
from rules.frozen import FrozenDict
from rules.refusal import refusal
from rules.rulebook import Consequences, Rulebook
from rules.state import Draft, Position

LOWEST_WINS = "lowest-wins"
FIRST_OUT = "first-out"
MAX_HAND_POINTS = 9999


def go_out(game: Draft, player: str) -> Consequences:
    clear_table(game)
    game.phase, game.went_out = "score", player
    game.set_hand(player, 0)
    if game.target is not None:  # there is none with `first-out`
        return [WentOut(player)]
    # No press is waited for once the game is over, so what is still owed fires by itself.
    hits = [Hit(owed.player, owed.hits, owed.until_cards) for owed in game.penalties]
    return [*hits, WentOut(player), *win(game, player)]


def tally_of(game: Position, book: Rulebook) -> Literal["points", "drinks"] | None:
    """What this game adds up for each player."""
    if game.target or (Score in book.handlers and not book.faces):
        return "points"
    return "drinks" if hasattr(game.own, "drinks") else None


def scored_people(game: Position) -> list[str]:
    """Who is part of this round's scoring: the players, and those who have left during it."""
    return [*game.players, *(name for name, left in game.departures.items() if left.in_scoring)]


def unscored(game: Position) -> list[str]:
    """The losers whose hands have yet to be entered."""
    if game.phase != "score":
        return []
    done = (game.went_out, *game.entered)
    return [name for name in scored_people(game) if name not in done]


def score(game: Draft, book: Rulebook, move: Score) -> Consequences:
    if game.phase != "score":
        raise refusal("wrong-phase.nobody-out")
    if move.player not in scored_people(game):
        raise refusal("left-earlier", player=move.player)
    if move.player == game.went_out:
        raise refusal("went-out.score", player=move.player)
    if any(owed.player == move.player for owed in game.penalties):
        raise refusal("owed.score", player=move.player)
    if not 0 <= move.points <= MAX_HAND_POINTS:
        raise refusal("bad-points", most=MAX_HAND_POINTS)
    game.entered = {**game.entered, move.player: move.points}
    return [HandScored(move.player, move.points), *settle_if_complete(game, book)]


def settle_if_complete(game: Draft, book: Rulebook) -> Consequences:
    counts = game.went_out is not None or LOWEST_WINS in game.house
    if game.phase != "score" or (counts and unscored(game)):
        return ()
    news: list[Consequence] = [*_award(game)] if counts else [Scored(None, 0)]
    ahead = leaders(game)
    if len(ahead) == 1:
        return [*news, *win(game, ahead[0])]
    if ahead:
        news.append(Tied(ahead))
    return [*news, next_round(game, book)]


def _award(game: Draft) -> Consequences:
    went_out = game.went_out or ""
    total = sum(game.entered.values())
    lowest_wins = LOWEST_WINS in game.house
    gains = game.entered if lowest_wins else {went_out: total}
    for name, points in gains.items():
        game.set_total(name, game.totals[name] + points)
    game.rounds = (*game.rounds, game.totals)
    return [*([] if lowest_wins else [Scored(went_out, total)]), Totals(FrozenDict(game.scores))]


def leaders(game: Position) -> tuple[str, ...]:
    """Nobody until the target is reached. More than one is a tie, which another round settles."""
    lowest_wins = LOWEST_WINS in game.house
    # Somebody who left early has few points for that reason alone, so cannot win with them.
    names = scored_people(game) if lowest_wins else game.totals
    totals = {name: game.totals[name] for name in names}
    if game.target is None or max(totals.values()) < game.target:
        return ()
    best = min(totals.values()) if lowest_wins else max(totals.values())
    return tuple(name for name, total in totals.items() if total == best)
