"""MadOne, with the Launcher as its draw pile."""

from rules.common_moves import Call, Catch, Deal, GoOut, Play, Press, Reload, SetTable, Start
from rules.effects import Throw
from rules.engine import calls, corrections, debts, house, plays, rounds, watched
from rules.games.madone import bot, cards, moves
from rules.games.madone.events import Kept, die_face_name
from rules.games.madone.state import MIX, UNLUCKY, MadOneState, own
from rules.refusal import refusal
from rules.rulebook import Consequences, Face, Rulebook
from rules.state import Draft, Game
from rules.wording import Message

ALCOHOL_FREE = "alcohol-free"  # it changes only words
_COLORS = ("pink", "yellow", "green", "blue")


def _play(game: Draft, book: Rulebook, move: Play) -> Consequences:
    if move.was_just_seen(game):
        return watched.enter_again(game, book, move)
    if move.missed:
        plays.make_way_for_missed(game, book, move)
    kept = _keep_if_next(game, move.by) if move.by and move.by != game.turn else ()
    jumped = plays.jump_in(game, book, move)
    player = plays.require_turn(game, move.by, ("play", "drawn", "discard"))
    face = plays.face_of(book, move.card)
    if game.phase == "discard":
        _require_discard(game, player, face, move)
    elif not move.missed:
        plays.require_fit(game, book, move.card)
    plays.require_choices(game, book, player, move)
    is_last = house.is_last(game, player, move)
    if is_last and not face.may_be_last:
        plays.take_turn(game)
        if not game.stack:
            game.phase, game.turn = "play", game.after(player)
        return [*kept, *moves.last_card_penalty(player)]

    played = [*kept, *jumped, *plays.lay_down(game, book, player, move)]
    return [*played, *rounds.win(game, player)] if is_last else played


def _require_discard(game: Draft, player: str, face: Face, move: Play) -> None:
    die = own(game).die or MIX
    if face.wild or die not in (MIX, move.card.color):
        raise refusal("no-match.mix" if die == MIX else "no-match.die", face=die_face_name(die))
    if house.is_last(game, player, move) and not face.may_be_last:
        raise refusal("last-card.on-top")


def _keep_if_next(game: Draft, by: str | None) -> Consequences:
    """The next player moving says that the drawn card was kept."""
    drawer = game.turn
    if game.phase != "drawn" or drawer is None:
        return ()
    if by == drawer:
        raise refusal("drawn", player=drawer)
    if by not in (None, game.after(drawer)):
        return ()
    game.phase, game.turn = "play", game.after(drawer)
    return [Kept(drawer)]


def _press(game: Draft, book: Rulebook, move: Press) -> Consequences:
    kept = _keep_if_next(game, move.by)
    player = plays.require_turn(game, move.by, ("play", "drawn"))
    plays.take_turn(game)
    stack = game.stack
    if stack is None:
        game.phase = "drawn"
        return [*kept, Throw(player, 1)]
    debts.close_stack(game, stack)
    if stack.unit == "shots":
        return moves.drink(game, player, stack.amount)
    return [Throw(player, stack.amount)]


def _catch(game: Draft, book: Rulebook, move: Catch) -> Consequences:
    return [calls.caught(game, book, move.player), Throw(move.player, moves.PENALTY_CARDS)]


def _claim_out(game: Draft, book: Rulebook, move: GoOut) -> Consequences:
    watched.require_doubt(game, book, move)
    game.set_hand(move.player, 0)
    return rounds.win(game, move.player)


def _prompt(game: Game) -> Message | None:
    player, die = game.turn or "", own(game).die or MIX
    if game.phase == "drawn":
        return Message("prompt.drawn", player=player)
    if game.phase == "roll":
        return Message("prompt.roll", player=player)
    if game.phase != "discard":
        return None
    if die == MIX:
        return Message("prompt.discard.mix", player=player)
    return Message("prompt.discard", player=player, color=die_face_name(die))


EDITIONS = (
    Rulebook(
        name="madone",
        colors=_COLORS,
        faces=cards.FACES,
        hand_size=8,
        call_word="Mad",
        house_rules=(ALCOHOL_FREE, *house.FOR_ANY_PILE),
        die=(*_COLORS, MIX, UNLUCKY),
        youngest_starts=True,
        draws_exactly=True,
        own=MadOneState(),
        implied_moves={"drawn": moves.Keep()},
        prompt=_prompt,
        bot=bot.choose,
        handlers={
            Deal: rounds.deal,
            Start: plays.start,
            Play: _play,
            Press: _press,
            Call: calls.call,
            Catch: _catch,
            GoOut: _claim_out,
            Reload: rounds.reload,
            SetTable: corrections.set_table,
            **moves.HANDLERS,
        },
    ),
)
