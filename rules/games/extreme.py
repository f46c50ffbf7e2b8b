"""UNO Extreme and the editions sold as UNO Attack, with every card entered and refereed."""

from dataclasses import replace
from functools import partial

from rules.common_moves import Call, Catch, Deal, GoOut, Play, Press, Reload, Score, SetTable, Start
from rules.effects import Hit
from rules.engine import calls, corrections, penalties, plays, rounds
from rules.house_rules import (
    FIRST_OUT,
    JUMP_IN,
    LOWEST_WINS,
    NEXT_AFTER_EXTREME,
    PRESS_PENALTIES,
    SEVEN_ZERO,
    STACK_HITS,
)
from rules.refusal import refusal
from rules.rulebook import Consequences, Face, Rulebook, number_faces
from rules.state import Draft, Penalty, Stack

CATCH_HITS = 2
HIT_FIRE_MOST_HITS = 20  # The card's text in the catalogues also gives this number.


def _hit_next(hits: int, game: Draft, player: str, move: Play) -> Consequences:
    if STACK_HITS in game.house:
        return penalties.raise_stack(game, player, "hits", hits)
    game.turn = game.after(player, 2)
    return penalties.penalize(game, Penalty(game.after(player), hits, is_turn=True))


def _hit_fire(game: Draft, player: str, move: Play) -> Consequences:
    game.turn = game.after(player, 2)
    penalty = Penalty(game.after(player), HIT_FIRE_MOST_HITS, is_turn=True, until_cards=True)
    return penalties.penalize(game, penalty)


def _extreme_hit(game: Draft, player: str, move: Play) -> Consequences:
    assert move.at
    game.turn = game.after(player, 1 if NEXT_AFTER_EXTREME in game.house else 2)
    return penalties.penalize(game, Penalty(move.at, 2, is_turn=False))


def _attack_attack(game: Draft, player: str, move: Play) -> Consequences:
    assert move.at
    game.turn = game.after(move.at)
    return penalties.penalize(game, Penalty(move.at, 2, is_turn=False))


def _all_hit(game: Draft, player: str, move: Play) -> Consequences:
    others = [game.beside(player, places) for places in range(1, len(game.players))]
    return [
        hit for name in others for hit in penalties.penalize(game, Penalty(name, 1, is_turn=False))
    ]


def _trade_hands(game: Draft, player: str, move: Play) -> Consequences:
    assert move.at
    return plays.pass_hands(game, {player: move.at, move.at: player})


_wild = partial(Face, points=50, copies=2, wild=True, may_start=False)

STANDARD_FACES = (
    # This game's deck has no 0, but one from another deck is accepted.
    *number_faces({0: 0} | dict.fromkeys(range(1, 10), 2)),
    Face("skip", 20, 2, plays.skip),
    Face("reverse", 20, 2, plays.reverse),
    Face("hit2", 20, 2, partial(_hit_next, 2), answers=("hits",)),
    Face("discard-all", 30, 2, needs=("with",)),
    _wild("wild", copies=4, may_start=True),
    _wild("extreme-hit", copies=4, action=_extreme_hit, needs=("at",)),
)

CLASSIC_FACES = (
    Face("trade-hands", 30, 1, _trade_hands, needs=("at",), may_be_last=False),
    _wild("all-hit", action=_all_hit),
    _wild("hit-fire", action=_hit_fire),
)

MODERN_FACES = (
    _wild("hit4", points=40, action=partial(_hit_next, 4), answers=("hits",)),
    _wild("attack-attack", action=_attack_attack, needs=("at",)),
    _wild("custom", may_start=True),
)


def _play(game: Draft, book: Rulebook, move: Play) -> Consequences:
    if move.was_just_seen(game):
        return plays.confirm_seen_card(game, book, move)
    if move.missed:
        plays.prepare_for_missed_card(game, book, move)
    penalties.require_no_penalty(game)
    jumped = plays.jump_in(game, book, move)
    player = plays.require_turn(game, move.by)
    face = plays.face_of(book, move.card)
    if not move.missed:
        plays.require_match(game, book, move.card)
    is_last = plays.is_last_card(game, player, move)
    if is_last and not face.may_be_last:
        raise refusal("last-card", face=face.title)
    plays.require_choices(game, book, player, move)
    played = plays.lay_down(game, book, player, move)
    if is_last:
        played += _go_out(game, player)
    return [*jumped, *played]


def _go_out(game: Draft, player: str) -> Consequences:
    # The round is over, so nobody can answer a stack.
    taken = _take_stack(game, game.stack) if game.stack else ()
    return [*taken, *rounds.go_out(game, player)]


def _claim_out(game: Draft, book: Rulebook, move: GoOut) -> Consequences:
    rounds.require_uncertain_count(game, book, move)
    return _go_out(game, move.player)


def _take_stack(game: Draft, stack: Stack) -> Consequences:
    penalties.close_stack(game, stack)
    return penalties.penalize(game, Penalty(stack.player, stack.amount, is_turn=True))


def _press(game: Draft, book: Rulebook, move: Press) -> Consequences:
    if game.penalties:
        owed = game.penalties[0]
        if move.by not in (None, owed.player):
            raise refusal("out-of-turn.press", player=owed.player, other=move.by)
        if owed.is_turn:
            game.catchable = None
        return penalties.pay_one_hit(game)
    player = plays.require_turn(game, move.by)
    plays.take_turn(game)
    if game.stack:
        # Under `press-penalties`, this press also takes the first of the hits.
        taken = _take_stack(game, game.stack)
        return [*taken, *penalties.pay_one_hit(game)] if game.penalties else taken
    game.turn = game.after(player)
    return [Hit(player)]


def _catch(game: Draft, book: Rulebook, move: Catch) -> Consequences:
    event = calls.caught(game, book, move.player)
    return [event, *penalties.penalize(game, Penalty(move.player, CATCH_HITS, is_turn=False))]


STANDARD = Rulebook(
    name="extreme",
    colors=("red", "yellow", "green", "blue"),
    faces=STANDARD_FACES,
    hand_size=7,
    call_word="UNO",
    target=500,
    handlers={
        Deal: rounds.deal,
        Start: plays.start,
        Play: _play,
        Press: _press,
        Call: calls.call,
        Catch: _catch,
        GoOut: _claim_out,
        Score: rounds.score,
        Reload: rounds.reload,
        SetTable: corrections.set_table,
    },
    house_rules=(
        PRESS_PENALTIES,
        NEXT_AFTER_EXTREME,
        STACK_HITS,
        LOWEST_WINS,
        FIRST_OUT,
        SEVEN_ZERO,
        JUMP_IN,
    ),
)

EDITIONS = (
    STANDARD,
    replace(STANDARD, edition="classic", faces=STANDARD.faces + CLASSIC_FACES),
    replace(STANDARD, edition="modern", faces=STANDARD.faces + MODERN_FACES),
)
