"""UNO Extreme as people have always played it: only hits and scores are entered."""

from dataclasses import replace

from rules import moves, rounds, scoring
from rules.effects import Hit, Say
from rules.games import extreme
from rules.refusal import Refusal
from rules.rulebook import Effects, Rulebook
from rules.state import Game


def _hit(game: Game, book: Rulebook, move: moves.HitSeat) -> Effects:
    return _hits(game, move.player, move.times)


def _press(game: Game, book: Rulebook, move: moves.Press) -> Effects:
    return _hits(game, move.by, 1, facing=move.facing)


def _catch(game: Game, book: Rulebook, move: moves.Catch) -> Effects:
    news = Say(f"{{player}} forgot to call {book.call_word}.", move.player)
    return [news, *_hits(game, move.player, extreme.CATCH_HITS)]


def _hits(game: Game, player: str | None, times: int, *, facing: str | None = None) -> Effects:
    # Hits go on while scoring: the card that went out may have been a Hit 2.
    if victim := player or facing:
        if victim == game.went_out:
            raise Refusal("went-out", f"{victim} is out, and takes no more hits this round")
        game.has_a_hand(victim)
    game.play_has_begun()
    return [Hit(player, times)]


def _go_out(game: Game, book: Rulebook, move: moves.GoOut) -> Effects:
    if game.phase == "score":
        raise Refusal("wrong-phase", "Somebody is out already: score the other hands")
    return scoring.go_out(game, move.player)


def _deal(game: Game, book: Rulebook, move: moves.Deal) -> Effects:
    if move.to:  # on the table's word
        game.undealt = (*game.undealt, move.to)
    elif not game.undealt and game.phase == "play":  # a table that keeps no score deals again
        rounds.begin_round(game, book)
    return rounds.deal(game, book, move)


def _reload(game: Game, book: Rulebook, move: moves.Reload) -> Effects:
    # Nobody counts the pile here, so suppose that hands are about their starting size.
    game.tray, game.loose = max(game.tray + game.loose, rounds.fresh_tray(game, book)), 0
    return [Say("The pile is back in the tray.")]


EDITIONS = tuple(
    replace(
        book,
        name="casual",
        title="Casual",
        summary="Play as you always have. The Launcher turns, fires and keeps the score.",
        played_as=book.name,
        handlers={
            moves.Deal: _deal,
            moves.Press: _press,
            moves.HitSeat: _hit,
            moves.Catch: _catch,
            moves.GoOut: _go_out,
            moves.Score: scoring.score,
            moves.Reload: _reload,
        },
        house_rules={scoring.LOWEST_WINS: book.house_rules[scoring.LOWEST_WINS]},
        how_to_play=(
            "Play UNO Extreme by yourselves: there is no turn or top card to enter.",
            "A seat's button turns the Launcher there for one hit. "
            "The big button is one hit where it faces.",
            "A Hit 2, an Extreme Hit or a missed UNO is two hits.",
            "Say who went out, enter the other hands, and play on.",
        ),
    )
    for book in extreme.EDITIONS
)
