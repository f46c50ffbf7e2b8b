"""The cards of UNO Extreme and of the editions sold as UNO Attack."""

from functools import partial

from rules.common_moves import Play
from rules.engine import debts, plays
from rules.rulebook import Consequences, Face, number_faces
from rules.state import Draft, Penalty

NEXT_AFTER_EXTREME = "next-after-extreme"
STACK_HITS = "stack-hits"
HIT_FIRE_MOST_HITS = 20  # its wording says so too


def _hit_next(hits: int, game: Draft, player: str, move: Play) -> Consequences:
    if STACK_HITS in game.house:
        return debts.raise_stack(game, player, "hits", hits)
    game.turn = game.after(player, 2)
    return debts.penalize(game, Penalty(game.after(player), hits, is_turn=True))


def _hit_fire(game: Draft, player: str, move: Play) -> Consequences:
    game.turn = game.after(player, 2)
    penalty = Penalty(game.after(player), HIT_FIRE_MOST_HITS, is_turn=True, until_cards=True)
    return debts.penalize(game, penalty)


def _extreme_hit(game: Draft, player: str, move: Play) -> Consequences:
    assert move.at
    game.turn = game.after(player, 1 if NEXT_AFTER_EXTREME in game.house else 2)
    return debts.penalize(game, Penalty(move.at, 2, is_turn=False))


def _attack_attack(game: Draft, player: str, move: Play) -> Consequences:
    assert move.at
    game.turn = game.after(move.at)
    return debts.penalize(game, Penalty(move.at, 2, is_turn=False))


def _all_hit(game: Draft, player: str, move: Play) -> Consequences:
    others = [game.beside(player, places) for places in range(1, len(game.players))]
    return [hit for name in others for hit in debts.penalize(game, Penalty(name, 1, is_turn=False))]


def _trade_hands(game: Draft, player: str, move: Play) -> Consequences:
    assert move.at
    return plays.pass_hands(game, {player: move.at, move.at: player})


_wild = partial(Face, points=50, copies=2, wild=True, may_start=False)

STANDARD = (
    # The box holds no 0, but cards from other decks find their way in.
    *number_faces({0: 0} | dict.fromkeys(range(1, 10), 2)),
    Face("skip", 20, 2, plays.skip),
    Face("reverse", 20, 2, plays.reverse),
    Face("hit2", 20, 2, partial(_hit_next, 2), answers=("hits",)),
    Face("discard-all", 30, 2, needs=("with",)),
    _wild("wild", copies=4, may_start=True),
    _wild("extreme-hit", copies=4, action=_extreme_hit, needs=("at",)),
)

CLASSIC = (
    Face("trade-hands", 30, 1, _trade_hands, needs=("at",), may_be_last=False),
    _wild("all-hit", action=_all_hit),
    _wild("hit-fire", action=_hit_fire),
)

MODERN = (
    _wild("hit4", points=40, action=partial(_hit_next, 4), answers=("hits",)),
    _wild("attack-attack", action=_attack_attack, needs=("at",)),
    _wild("custom", may_start=True),
)
