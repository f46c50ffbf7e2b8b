"""What changes when a camera enters the cards: it hears no call, and cannot count a bundle."""

from rules.common_moves import GoOut, Play
from rules.effects import Consequence
from rules.engine import counts
from rules.events import AlreadySeen, ColorCalled
from rules.refusal import refusal
from rules.rulebook import Consequences, Rulebook
from rules.state import Draft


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
    if not (game.watched or counts.doubted(game)):
        raise refusal("wrong-game", game=book.title, summary=book.summary)
    if game.turn is None:
        raise refusal(f"wrong-phase.{game.phase}")
    if move.player not in counts.doubted(game):
        raise refusal("not-out", player=move.player, count=game.hands[move.player])
