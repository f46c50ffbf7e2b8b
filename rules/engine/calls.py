"""Calling "UNO" or "Mad", and catching a call that was missed."""

from rules.common_moves import Call
from rules.engine import house_rules
from rules.events import Called, Caught
from rules.refusal import refusal
from rules.rulebook import Consequences, Rulebook
from rules.state import Draft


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
    """Uphold a catch, or refuse it. The penalty is each game's own."""
    if game.uncounted:
        require_play(game)
    on_the_tables_word = game.turn and (game.watched or game.uncounted)
    if on_the_tables_word and house_rules.top_passed_hands(game):
        raise refusal("not-catchable.passed")
    if on_the_tables_word and player in (game.called, *game.protected):
        raise refusal("not-catchable.called", player=player, word=book.call_word)
    if on_the_tables_word and player in game.caught:
        raise refusal("not-catchable.again", player=player)
    if game.catchable != player and not on_the_tables_word:
        if (cards := game.hands[player]) == 1:
            raise refusal("not-catchable.late", player=player)
        raise refusal("not-catchable.cards", player=player, count=cards)
    game.catchable = None
    if on_the_tables_word:
        game.caught = (*game.caught, player)
    return Caught(player, book.call_word)


def protect(game: Draft, player: str) -> None:
    """Keep a call that no count can check."""
    if player not in game.protected:
        game.protected = (*game.protected, player)


def require_play(game: Draft) -> None:
    """With no count to go by, any claim about a hand stands while the round is being played."""
    if game.turn is None:
        raise refusal(f"wrong-phase.{game.phase}")
