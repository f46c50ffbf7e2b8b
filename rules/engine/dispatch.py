"""Makes one move, by finding its handler in a rulebook and running it on a copy of the game."""

from collections.abc import Mapping

from rules.common_moves import (
    ChangeChair,
    Count,
    HitSeat,
    Join,
    Leave,
    Move,
    Play,
    Recalibrate,
    Receive,
    Rename,
    SetPoints,
    Spill,
    StopCounting,
)
from rules.engine import corrections, penalties, rounds, seating
from rules.engine.gentle import Gentle, set_gentle
from rules.events import Turn
from rules.refusal import refusal
from rules.rulebook import Consequences, Handler, Rulebook
from rules.state import Game

COMMON_HANDLERS: Mapping[type[Move], Handler] = {
    Receive: rounds.receive,
    Spill: rounds.spill,
    StopCounting: rounds.stop_counting,
    Count: corrections.recount,
    Rename: corrections.rename,
    SetPoints: corrections.set_points,
    Gentle: set_gentle,
    Join: seating.join,
    Leave: seating.leave,
    ChangeChair: seating.change_chair,
    Recalibrate: seating.recalibrate,
}
"""The moves that work in every game, and that no rulebook can replace."""


def run_handler(game: Game, book: Rulebook, move: Move) -> tuple[Game, Consequences]:
    """Return the game after `move`, and what follows from it. The handler is trusted."""
    handler = book.handlers.get(type(move)) or COMMON_HANDLERS.get(type(move))
    if handler is None and isinstance(move, HitSeat) and book.refereed:
        handler = penalties.hit_on_request
    if handler is None:
        raise refusal("wrong-game", game=book.title, summary=book.summary)
    if game.winner and not move.when_over:
        raise refusal("game-over", player=game.winner)
    seating.require_players(game, move)
    draft = game.copy()
    consequences = handler(draft, book, move)
    after = draft.finish(game)
    plays_again = isinstance(move, Play) and after.phase == "play"
    if after.turn and (after.turn != game.turn or plays_again):
        return after, [*consequences, Turn(after.turn)]
    return after, consequences
