"""Rounds in which nobody counts what the toy throws.

Their `hands` are guesses. Ask `known` before anything is refused, or decided, by a count.
"""

from rules.common_moves import GoOut, Play, StopCounting
from rules.effects import Consequence
from rules.events import AlreadySeen, ColorCalled
from rules.refusal import refusal
from rules.rulebook import Consequences, Rulebook
from rules.state import BaseGame, Draft


def known_hand_size(game: BaseGame, player: str) -> int | None:
    """The cards in a hand, unless only the table can say."""
    return None if game.uncounted else game.hands[player]


def uncertain_players(game: BaseGame) -> tuple[str, ...]:
    """Who goes out on the table's word."""
    return game.players if game.uncounted else game.in_doubt


def stop_counting(game: Draft, book: Rulebook, move: StopCounting) -> Consequences:
    game.uncounted, game.catchable, game.called = True, None, None
    return ()


# JOINED: What changes when a camera enters the cards: it hears no call, and cannot count a bundle.


def note_play(game: Draft, player: str, move: Play, hides_cards: bool) -> None:
    game.watched = game.just_seen = move.seen
    game.seen_from = player if move.seen else None
    if hides_cards and player not in game.in_doubt:
        game.in_doubt = (*game.in_doubt, player)


def enter_again(game: Draft, book: Rulebook, move: Play) -> Consequences:
    """A phone enters the card that the camera just has. All that it can add is a wild's colour."""
    game.just_seen = False
    news: list[Consequence] = [AlreadySeen(move.card)]
    if game.color is None and move.color in book.colors:
        game.color = move.color
        news.append(ColorCalled(move.color))
    return news


def require_doubt(game: Draft, book: Rulebook, move: GoOut) -> None:
    """Only a player whose count is in doubt goes out on the table's word."""
    if not (game.watched or uncertain_players(game)):
        raise refusal("wrong-game", game=book.title, summary=book.summary)
    if game.turn is None:
        raise refusal(f"wrong-phase.{game.phase}")
    if move.player not in uncertain_players(game):
        raise refusal("not-out", player=move.player, count=game.hands[move.player])
