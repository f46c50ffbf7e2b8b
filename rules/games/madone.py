"""MadOne, with the Launcher as its draw pile: its state, events, moves, cards and bot."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial
from random import Random
from typing import Annotated, Any, NamedTuple, Self

from rules import bots
from rules.cards import Card, HiddenCards, die_face_name
from rules.common_moves import (
    Call,
    Catch,
    Deal,
    GoOut,
    Move,
    Play,
    Player,
    Press,
    Reload,
    SetTable,
    Start,
)
from rules.effects import Throw
from rules.engine import calls, corrections, penalties, plays, rounds
from rules.events import BaseEvent, event
from rules.house_rules import ALCOHOL_FREE, JUMP_IN, SEVEN_ZERO
from rules.refusal import refusal
from rules.rulebook import Consequences, Face, Rulebook, number_faces
from rules.state import LEFT, RIGHT, BaseGame, Draft, FrozenDict, Game, Unit
from rules.syntax import Argument, ArgumentType, Syntax
from rules.wording import Message, WordList

_COLORS = ("pink", "yellow", "green", "blue")
# Besides the colours, the die has these two faces.
MIX = "mix"
DRAW_TWO = "+2"
PENALTY_CARDS = 2


class MadOneState(NamedTuple):
    """The die, the race after an Action card, and how many drinks each person has had."""

    die: str | None = None
    racing: bool = False  # An Action card was played, and nobody has been named as last.
    drinks: Mapping[str, int] = FrozenDict()

    def after_turn(self) -> "MadOneState":
        return self._replace(die=None, racing=False)

    def after_leaving(self) -> "MadOneState":
        return self._replace(die=None)

    def renamed(self, old: str, new: str) -> "MadOneState":
        return self._replace(drinks={new if k == old else k: n for k, n in self.drinks.items()})

    def to_data(self) -> dict[str, Any]:
        return {"die": self.die, "racing": self.racing, "drinks": self.drinks}

    def from_data(self, data: dict[str, Any]) -> "MadOneState":
        drinks = {name: taken for name, taken in data["drinks"].items() if taken}
        return MadOneState(data["die"], data["racing"], FrozenDict(drinks))


def own(game: BaseGame) -> MadOneState:
    assert isinstance(game.own, MadOneState)
    return game.own


@event("kept", "text")
class Kept(BaseEvent):
    """A player keeps the card that they drew, or discards nothing after a roll."""

    player: str


@event("rolled", "news")
class Rolled(BaseEvent):
    """The die is rolled."""

    player: str
    face: str

    def message(self) -> Message:
        return self._build_message(face=die_face_name(self.face))


@event("race", "text")
class Race(BaseEvent):
    """An Action card is played, and everybody races to do what it shows."""


@event("drank", "news")
class Drank(BaseEvent):
    """A player takes drinks, for Shots or for being last."""

    player: str
    drinks: int

    def message(self) -> Message:
        # The field `drinks` is left out, because in a text `{drinks}` is the table's word for them.
        return Message("event.drank", player=self.player, count=self.drinks)


@event("owned-up", "news")
class OwnedUp(BaseEvent):
    """A player admits that their last card is an action card, and draws two more."""

    player: str


@dataclass(frozen=True)
class Keep(Move):
    """Keep the card that was drawn, or discard nothing after a roll."""

    syntax = Syntax("keep")
    offered = "as a claim"


def _keep(game: Draft, book: Rulebook, move: Keep) -> Consequences:
    player = game.turn
    if player is None or game.phase not in ("drawn", "discard"):
        raise refusal("wrong-phase.keep")
    game.phase, game.turn, game.called = "play", game.after(player), None
    game.own = own(game)._replace(die=None)
    return [Kept(player)]


@dataclass(frozen=True)
class Roll(Move):
    """Enter the face that the die shows."""

    face: Annotated[str, Argument(ArgumentType("FACE", read_as="die"), optional=True)]

    syntax = Syntax("roll", ("", "pink", "+2"))
    offered = "yes"

    @classmethod
    def sample(cls, player: str) -> Self:
        return cls(DRAW_TWO)


def _roll(game: Draft, book: Rulebook, move: Roll) -> Consequences:
    player = game.turn
    if player is None or game.phase != "roll":
        raise refusal("wrong-phase.rolled")
    if move.face not in book.die:
        raise refusal("unknown-word.die", faces=WordList(map(die_face_name, book.die)))
    game.own = own(game)._replace(die=move.face)
    if move.face == DRAW_TWO:
        game.phase, game.turn, game.called = "play", game.after(player), None
        return [Rolled(player, move.face), Throw(player, PENALTY_CARDS)]
    game.phase = "discard"
    return [Rolled(player, move.face)]


@dataclass(frozen=True)
class Last(Move):
    """Name the player who was slowest after an Action card."""

    player: Player

    syntax = Syntax("last", ("Cy",))
    offered = "yes"
    while_held = True


def _last(game: Draft, book: Rulebook, move: Last) -> Consequences:
    if not own(game).racing:
        raise refusal("wrong-phase.last")
    game.own = own(game)._replace(racing=False)
    return drink(game, move.player, 1)


def drink(game: Draft, player: str, drinks: int) -> Consequences:
    so_far = own(game).drinks
    game.own = own(game)._replace(drinks={**so_far, player: so_far.get(player, 0) + drinks})
    return [Drank(player, drinks)]


@dataclass(frozen=True)
class OwnUp(Move):
    """Admit that a player's only card is an action card."""

    player: Player

    syntax = Syntax("own-up", ("Cy",))
    offered = "as a claim"


def _own_up(game: Draft, book: Rulebook, move: OwnUp) -> Consequences:
    cards = game.hands[move.player]
    if game.uncounted:
        calls.require_play(game)
    elif game.turn is None or cards != 1:
        raise refusal("not-last-card", player=move.player, count=cards)
    return last_card_penalty(move.player)


def last_card_penalty(player: str) -> Consequences:
    return [OwnedUp(player), Throw(player, PENALTY_CARDS)]


def _again_card(game: Draft, player: str, move: Play) -> Consequences:
    game.turn = player
    return ()


def _action_card(game: Draft, player: str, move: Play) -> Consequences:
    game.own = own(game)._replace(racing=True)
    return [Race()]


def _stack(unit: Unit, amount: int, game: Draft, player: str, move: Play) -> Consequences:
    return penalties.raise_stack(game, player, unit, amount)


def _backfire(game: Draft, player: str, move: Play) -> Consequences:
    return penalties.return_stack(game, game.stack) if game.stack else ()


def _pass_hands(game: Draft, player: str, move: Play) -> Consequences:
    side = LEFT if move.to == "left" else RIGHT
    return plays.pass_hands(game, {name: game.beside(name, side) for name in game.players})


def _roll_card(game: Draft, player: str, move: Play) -> Consequences:
    game.phase, game.turn = "roll", player
    return ()


_colored = partial(Face, copies=1, may_start=False, may_be_last=False)
_black = partial(_colored, copies=4, wild=True)

# No deck list is published, so the numbers of copies are assumed.
_FACES = (
    *number_faces({0: 1} | dict.fromkeys(range(1, 10), 2) | {10: 1}),
    _colored("skip", action=plays.skip),
    _colored("direction", action=plays.reverse),
    _colored("again", action=_again_card),
    _colored("action", action=_action_card),
    _colored("take2", action=partial(_stack, "cards", 2), answers=("cards",)),
    _colored("shot", action=partial(_stack, "shots", 1), answers=("shots",)),
    _colored("roll", action=_roll_card),
    _black("take5", action=partial(_stack, "cards", 5), answers=("cards",)),
    _black("backfire", action=_backfire, answers=("cards", "shots")),
    _black("pass-hands", action=_pass_hands, needs=("to",)),
)


def _bot(game: Game, book: Rulebook, cards: HiddenCards, rng: Random) -> Move:
    if own(game).racing:
        return Last(rng.choice(game.players))
    return bots.choose(game, book, cards, rng, _bot_turn)


def _bot_turn(game: Game, book: Rulebook, player: str, cards: HiddenCards, rng: Random) -> Move:
    hand = cards.hands[player]
    if game.phase == "roll":
        return Roll(rng.choice(book.die))
    if game.phase == "discard":
        return _bot_discard(game, book, player, hand, rng)
    drawn = game.phase == "drawn"
    no_play = Keep() if drawn else Press()
    if len(hand) == 1 and not book.face[hand[0].face].may_be_last:
        return OwnUp(player) if cards.tray or len(cards.pile) > 1 else no_play
    choices = hand[-1:] if drawn else hand
    return bots.play_one_of(choices, game, book, player, hand, rng) or no_play


def _bot_discard(game: Game, book: Rulebook, player: str, hand: list[Card], rng: Random) -> Move:
    die = own(game).die
    color = die if die in book.colors else bots.favourite_color(book, hand)
    suit = [card for card in hand if card.color == color]
    if len(suit) == len(hand):
        suit.sort(key=lambda card: card.is_number, reverse=True)
        if not suit[0].is_number:
            suit.pop()
    if not suit:
        return Keep()
    at = bots.pick_player(game, book.face[suit[0].face], player, rng)
    return Play(
        suit[0],
        at=at,
        beneath=len(suit) - 1,
        call=bots.remembers_to_call(len(hand) - len(suit), rng),
    )


def _play(game: Draft, book: Rulebook, move: Play) -> Consequences:
    if move.was_just_seen(game):
        return plays.confirm_seen_card(game, book, move)
    if move.missed:
        plays.prepare_for_missed_card(game, book, move)
    kept = _keep_if_next(game, move.by) if move.by and move.by != game.turn else ()
    jumped = plays.jump_in(game, book, move)
    player = plays.require_turn(game, move.by, ("play", "drawn", "discard"))
    face = plays.face_of(book, move.card)
    if game.phase == "discard":
        _require_discard(game, player, face, move)
    elif not move.missed:
        plays.require_match(game, book, move.card)
    plays.require_choices(game, book, player, move)
    is_last = plays.is_last_card(game, player, move)
    if is_last and not face.may_be_last:
        plays.take_turn(game)
        if not game.stack:
            game.phase, game.turn = "play", game.after(player)
        return [*kept, *last_card_penalty(player)]

    played = [*kept, *jumped, *plays.lay_down(game, book, player, move)]
    return [*played, *rounds.win(game, player)] if is_last else played


def _require_discard(game: Draft, player: str, face: Face, move: Play) -> None:
    die = own(game).die or MIX
    if face.wild or die not in (MIX, move.card.color):
        raise refusal("no-match.mix" if die == MIX else "no-match.die", face=die_face_name(die))
    if plays.is_last_card(game, player, move) and not face.may_be_last:
        raise refusal("last-card.on-top")


def _keep_if_next(game: Draft, by: str | None) -> Consequences:
    """If the next player moves after a draw, take it that the drawn card was kept."""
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
    penalties.close_stack(game, stack)
    if stack.unit == "shots":
        return drink(game, player, stack.amount)
    return [Throw(player, stack.amount)]


def _catch(game: Draft, book: Rulebook, move: Catch) -> Consequences:
    return [calls.caught(game, book, move.player), Throw(move.player, PENALTY_CARDS)]


def _claim_out(game: Draft, book: Rulebook, move: GoOut) -> Consequences:
    rounds.require_uncertain_count(game, book, move)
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
        faces=_FACES,
        hand_size=8,
        call_word="Mad",
        house_rules=(ALCOHOL_FREE, SEVEN_ZERO, JUMP_IN),
        die=(*_COLORS, MIX, DRAW_TWO),
        youngest_starts=True,
        draws_exactly=True,
        own=MadOneState(),
        implied_moves={"drawn": Keep()},
        prompt=_prompt,
        bot=_bot,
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
            Keep: _keep,
            Roll: _roll,
            Last: _last,
            OwnUp: _own_up,
        },
    ),
)
