"""Hands whose sizes are uncertain.

If nothing counts the cards that are thrown, `game.hands` are guesses. Use `known_hand_size` before
refusing or deciding anything by a count. A camera also makes counts uncertain, because it cannot
see how many cards lie under the top one.
"""

from rules.common_moves import GoOut, Play, StopCounting
from rules.effects import Consequence
from rules.events import AlreadySeen, ColorCalled
from rules.refusal import refusal
from rules.rulebook import Consequences, Rulebook
from rules.state import BaseGame, Draft


def known_hand_size(game: BaseGame, player: str) -> int | None:
    """The number of cards in a hand, or None if it is only a guess."""
    return None if game.uncounted else game.hands[player]


def uncertain_players(game: BaseGame) -> tuple[str, ...]:
    """The players who may be declared out, because their counts may be wrong."""
    return game.players if game.uncounted else game.in_doubt


def is_last_card(game: BaseGame, player: str, move: Play) -> bool:
    """Whether this play is known to empty the player's hand."""
    return move.out or known_hand_size(game, player) == 1 + move.beneath


def stop_counting(game: Draft, book: Rulebook, move: StopCounting) -> Consequences:
    game.uncounted, game.catchable, game.called = True, None, None
    return ()


def note_who_entered(game: Draft, player: str, move: Play, hides_cards: bool) -> None:
    """Record whether the camera entered a play, and whether it may have missed cards beneath."""
    game.just_seen = move.seen
    game.seen_from = player if move.seen else None
    if hides_cards and player not in game.in_doubt:
        game.in_doubt = (*game.in_doubt, player)


def confirm_seen_card(game: Draft, book: Rulebook, move: Play) -> Consequences:
    """Handle a person repeating the camera's last entry. They may add a wild's colour."""
    game.just_seen = False
    events: list[Consequence] = [AlreadySeen(move.card)]
    if game.color is None and move.color in book.colors:
        game.color = move.color
        events.append(ColorCalled(move.color))
    return events


def require_uncertain_count(game: Draft, book: Rulebook, move: GoOut) -> None:
    """Refuse to declare a player out, unless their count is uncertain."""
    if not (game.watched or uncertain_players(game)):
        raise refusal("wrong-game", game=book.title, summary=book.summary)
    if game.turn is None:
        raise refusal(f"wrong-phase.{game.phase}")
    if move.player not in uncertain_players(game):
        raise refusal("not-out", player=move.player, count=game.hands[move.player])
