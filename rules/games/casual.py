"""UNO Extreme with no referee. The players enter only hits and scores."""

from dataclasses import replace

from rules.common_moves import Catch, Deal, GoOut, HitSeat, Press, Reload, Score
from rules.effects import Hit
from rules.engine import rounds
from rules.events import Caught, Penalized, Reloaded
from rules.games import extreme
from rules.house_rules import FIRST_OUT, LOWEST_WINS
from rules.refusal import refusal
from rules.rulebook import Consequences, Rulebook
from rules.state import Draft


def _hit(game: Draft, book: Rulebook, move: HitSeat) -> Consequences:
    return [Penalized(move.player, move.times), *_hits(game, move.player, move.times)]


def _press(game: Draft, book: Rulebook, move: Press) -> Consequences:
    return _hits(game, move.by, 1, facing=move.facing)


def _catch(game: Draft, book: Rulebook, move: Catch) -> Consequences:
    hits = _hit(game, book, HitSeat(move.player, extreme.CATCH_HITS))
    return [Caught(move.player, book.call_word), *hits]


def _hits(
    game: Draft, player: str | None, times: int, *, facing: str | None = None
) -> Consequences:
    # Hits are allowed during the scoring, because the last card may have been a Hit 2.
    if victim := player or facing:
        if victim == game.went_out:
            raise refusal("went-out.hit", player=victim)
        game.mark_dealt(victim)
    game.mark_play_begun()
    return [Hit(player, times)]


def _go_out(game: Draft, book: Rulebook, move: GoOut) -> Consequences:
    if game.phase == "score":
        raise refusal("wrong-phase.already-out")
    return rounds.go_out(game, move.player)


def _deal(game: Draft, book: Rulebook, move: Deal) -> Consequences:
    if move.to:  # The players decide who needs a hand.
        game.undealt = (*game.undealt, move.to)
    elif not game.undealt and game.phase == "play":  # They play on without scoring.
        return [rounds.begin_round(game, book), *rounds.deal(game, book, move)]
    return rounds.deal(game, book, move)


def _reload(game: Draft, book: Rulebook, move: Reload) -> Consequences:
    # The pile is not counted in this game, so assume that the hands have their starting size.
    game.tray, game.loose = max(game.tray + game.loose, rounds.fresh_tray(game, book)), 0
    return [Reloaded(None)]


EDITIONS = tuple(
    replace(
        book,
        name="casual",
        played_as=book.name,
        handlers={
            Deal: _deal,
            Press: _press,
            HitSeat: _hit,
            Catch: _catch,
            GoOut: _go_out,
            Score: rounds.score,
            Reload: _reload,
        },
        house_rules=(LOWEST_WINS, FIRST_OUT),
    )
    for book in extreme.EDITIONS
)
