"""The cards of MadOne. No deck list is published, so the numbers of copies are assumed."""

from functools import partial

from rules.common_moves import Play
from rules.engine import debts, plays
from rules.games.madone.events import Race
from rules.games.madone.state import own
from rules.rulebook import Consequences, Face, number_faces
from rules.state import LEFT, RIGHT, Draft, Unit


def _again(game: Draft, player: str, move: Play) -> Consequences:
    game.turn = player
    return ()


def _race(game: Draft, player: str, move: Play) -> Consequences:
    game.own = own(game)._replace(racing=True)
    return [Race()]


def _stack(unit: Unit, amount: int, game: Draft, player: str, move: Play) -> Consequences:
    return debts.raise_stack(game, player, unit, amount)


def _backfire(game: Draft, player: str, move: Play) -> Consequences:
    return debts.return_stack(game, game.stack) if game.stack else ()


def _pass_hands(game: Draft, player: str, move: Play) -> Consequences:
    side = LEFT if move.to == "left" else RIGHT
    return plays.pass_hands(game, {name: game.beside(name, side) for name in game.players})


def _roll(game: Draft, player: str, move: Play) -> Consequences:
    game.phase, game.turn = "roll", player
    return ()


_colored = partial(Face, copies=1, may_start=False, may_be_last=False)
_black = partial(_colored, copies=4, wild=True)

FACES = (
    *number_faces({0: 1} | dict.fromkeys(range(1, 10), 2) | {10: 1}),
    _colored("skip", action=plays.skip),
    _colored("direction", action=plays.reverse),
    _colored("again", action=_again),
    _colored("action", action=_race),
    _colored("take2", action=partial(_stack, "cards", 2), answers=("cards",)),
    _colored("shot", action=partial(_stack, "shots", 1), answers=("shots",)),
    _colored("roll", action=_roll),
    _black("take5", action=partial(_stack, "cards", 5), answers=("cards",)),
    _black("backfire", action=_backfire, answers=("cards", "shots")),
    _black("pass-hands", action=_pass_hands, needs=("to",)),
)
