"""House rules that suit any game with a pile: `seven-zero` and `jump-in`."""

from collections.abc import Sequence

from rules.common_moves import JUMP_IN, Play
from rules.engine import counts
from rules.rulebook import Face
from rules.state import BaseGame

SEVEN_ZERO = "seven-zero"
SWAPS, PASSES_ON = "7", "0"
FOR_ANY_PILE = (SEVEN_ZERO, JUMP_IN)


def needs(house: Sequence[str], face: Face) -> tuple[str, ...]:
    """What a card must be told under these house rules."""
    return (*face.needs, "at") if face.name == SWAPS and SEVEN_ZERO in house else face.needs


def is_last(game: BaseGame, player: str, move: Play) -> bool:
    """Whether this play is known to empty the hand."""
    return move.out or counts.known_hand_size(game, player) == 1 + move.beneath


def top_passed_hands(game: BaseGame) -> bool:
    return SEVEN_ZERO in game.house and game.top is not None and game.top.face in (SWAPS, PASSES_ON)


def may_jump_in(game: BaseGame) -> bool:
    """Whether the top card's twin could be played out of turn now."""
    is_owed = game.penalties or game.stack or game.phase not in ("play", "drawn")
    return JUMP_IN in game.house and not is_owed and bool(game.top and game.top.color)
