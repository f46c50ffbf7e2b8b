"""Rounds in which nobody counts what the toy throws.

Their `hands` are guesses. Ask `known` before anything is refused, or decided, by a count.
"""

from rules.common_moves import StopCounting
from rules.rulebook import Consequences, Rulebook
from rules.state import Draft, Position


def known(game: Position, player: str) -> int | None:
    """The cards in a hand, unless only the table can say."""
    return None if game.uncounted else game.hands[player]


def doubted(game: Position) -> tuple[str, ...]:
    """Who goes out on the table's word."""
    return game.players if game.uncounted else game.in_doubt


def stop_counting(game: Draft, book: Rulebook, move: StopCounting) -> Consequences:
    game.uncounted, game.catchable, game.called = True, None, None
    return ()
