"""UNO Extreme, with the referee told of every card."""

from dataclasses import replace

from rules.common_moves import Call, Catch, Deal, GoOut, Play, Press, Reload, Score, SetTable, Start
from rules.effects import Hit
from rules.engine import calls, corrections, debts, house, plays, rounds, scoring, watched
from rules.games import extreme_cards
from rules.refusal import refusal
from rules.rulebook import Consequences, Rulebook
from rules.state import Draft, Penalty, Stack

CATCH_HITS = 2


def _play(game: Draft, book: Rulebook, move: Play) -> Consequences:
    if game.just_seen and move.was_just_seen(game):
        return watched.enter_again(game, book, move)
    if move.missed:
        plays.make_way_for_missed(game, book, move)
    debts.require_no_penalty(game)
    jumped = plays.jump_in(game, book, move) if move.by else ()
    player = plays.require_turn(game, move.by)
    face = plays.face_of(book, move.card)
    if not move.missed:
        plays.require_fit(game, book, move.card)
    is_last = house.is_last(game, player, move)
    if is_last and not face.may_be_last:
        raise refusal("last-card", face=face.title)
    plays.require_choices(game, book, player, move)
    played = plays.lay_down(game, book, player, move)
    if is_last:
        played += _go_out(game, player)
    return [*jumped, *played] if jumped else played


def _go_out(game: Draft, player: str) -> Consequences:
    # The round is over, so nobody can answer a stack.
    taken = _take_stack(game, game.stack) if game.stack else ()
    return [*taken, *scoring.go_out(game, player)]


def _claim_out(game: Draft, book: Rulebook, move: GoOut) -> Consequences:
    watched.require_doubt(game, book, move)
    return _go_out(game, move.player)


def _take_stack(game: Draft, stack: Stack) -> Consequences:
    debts.close_stack(game, stack)
    return debts.penalize(game, Penalty(stack.player, stack.amount, is_turn=True))


def _press(game: Draft, book: Rulebook, move: Press) -> Consequences:
    if game.penalties:
        owed = game.penalties[0]
        if move.by not in (None, owed.player):
            raise refusal("out-of-turn.press", player=owed.player, other=move.by)
        if owed.is_turn:
            game.catchable = None
        return debts.pay_one_hit(game)
    player = plays.require_turn(game, move.by)
    plays.take_turn(game)
    if game.stack:
        # Where penalties are pressed, this press is the first of them.
        taken = _take_stack(game, game.stack)
        return [*taken, *debts.pay_one_hit(game)] if game.penalties else taken
    game.turn = game.after(player)
    return [Hit(player)]


def _catch(game: Draft, book: Rulebook, move: Catch) -> Consequences:
    news = calls.caught(game, book, move.player)
    return [news, *debts.penalize(game, Penalty(move.player, CATCH_HITS, is_turn=False))]


STANDARD = Rulebook(
    name="extreme",
    colors=("red", "yellow", "green", "blue"),
    faces=extreme_cards.STANDARD,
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
        Score: scoring.score,
        Reload: rounds.reload,
        SetTable: corrections.set_table,
    },
    house_rules=(
        debts.PRESS_PENALTIES,
        extreme_cards.NEXT_AFTER_EXTREME,
        extreme_cards.STACK_HITS,
        scoring.LOWEST_WINS,
        scoring.FIRST_OUT,
        *house.FOR_ANY_PILE,
    ),
)

EDITIONS = (
    STANDARD,
    replace(STANDARD, edition="classic", faces=STANDARD.faces + extreme_cards.CLASSIC),
    replace(STANDARD, edition="modern", faces=STANDARD.faces + extreme_cards.MODERN),
)
