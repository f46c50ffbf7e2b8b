"""Calling "UNO" or "Mad", and catching a call that was missed."""

from rules.common_moves import Call
from rules.events import Called, Caught
from rules.house_rules import SEVEN_ZERO
from rules.refusal import refusal
from rules.rulebook import Consequences, Rulebook
from rules.state import BaseGame, Draft


def call(game: Draft, book: Rulebook, move: Call) -> Consequences:
    player, cards = move.player, game.hands[move.player]
    if game.uncounted or (game.watched and game.turn):
        require_play(game)
        has_just_played = game.last_play is not None and game.last_play.player == player
        if game.turn == player:
            game.called = player
        if game.turn != player or has_just_played:
            protect(game, player)
    elif game.catchable == player:
        game.catchable = None
    elif game.turn == player and cards > 1:
        game.called = player
    elif game.turn is None or cards != 1:
        raise refusal("nothing-to-call", player=player, count=cards, word=book.call_word)
    return [Called(player, book.call_word)]


def caught(game: Draft, book: Rulebook, player: str) -> Caught:
    """Accept a catch or refuse it. Each game adds its own penalty."""
    if game.uncounted:
        require_play(game)
    # The camera hears no calls, and guessed counts prove nothing, so the players are believed.
    is_unverifiable = game.turn and (game.watched or game.uncounted)
    if is_unverifiable and game.top and passes_hands(game, game.top.face):
        raise refusal("not-catchable.passed")
    if is_unverifiable and player in (game.called, *game.protected):
        raise refusal("not-catchable.called", player=player, word=book.call_word)
    if is_unverifiable and player in game.caught:
        raise refusal("not-catchable.again", player=player)
    if game.catchable != player and not is_unverifiable:
        if (cards := game.hands[player]) == 1:
            raise refusal("not-catchable.late", player=player)
        raise refusal("not-catchable.cards", player=player, count=cards)
    game.catchable = None
    if is_unverifiable:
        game.caught = (*game.caught, player)
    return Caught(player, book.call_word)


def protect(game: Draft, player: str) -> None:
    """Remember a call that cannot be checked against a count, so that a catch is refused."""
    if player not in game.protected:
        game.protected = (*game.protected, player)


def require_play(game: Draft) -> None:
    """Refuse unless a round is being played."""
    if game.turn is None:
        raise refusal(f"wrong-phase.{game.phase}")


def passes_hands(game: BaseGame, face: str) -> bool:
    """Whether the house rule `seven-zero` makes this face move hands between players."""
    return SEVEN_ZERO in game.house and face in ("7", "0")
