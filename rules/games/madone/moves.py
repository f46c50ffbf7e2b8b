"""MadOne's own moves, each with what it does."""

from typing import Annotated, Self

from rules.effects import Throw
from rules.engine import calls
from rules.games.madone.events import Drank, Kept, OwnedUp, Rolled, die_face_name
from rules.games.madone.state import UNLUCKY, own
from rules.move import BuiltInMove, Move, Player
from rules.parsing.reading import Reader
from rules.parsing.spelling import read_choice
from rules.parsing.syntax import ArgumentType, Syntax, Typed
from rules.refusal import refusal
from rules.rulebook import Consequences, Handler, Rulebook
from rules.state import Draft
from rules.wording import Listed

PENALTY_CARDS = 2


class Keep(BuiltInMove):
    """The drawn card stays in the hand, or nothing is discarded after a roll."""

    syntax = Syntax("keep")
    offered = "as a claim"


def _keep(game: Draft, book: Rulebook, move: Keep) -> Consequences:
    player = game.turn
    if player is None or game.phase not in ("drawn", "discard"):
        raise refusal("wrong-phase.keep")
    game.phase, game.turn, game.called = "play", game.after(player), None
    game.own = own(game)._replace(die=None)
    return [Kept(player)]


def _read_die(reader: Reader, word: str | None) -> str:
    die = reader.book.die
    if not die:
        return ""  # the referee says that this game has no die
    if word is None:
        return reader.chance.choice(die)
    return read_choice(word, {face: die_face_name(face) for face in die}, "die", reader.language)


class Roll(BuiltInMove):
    """How the die fell."""

    face: Annotated[str, Typed(ArgumentType("FACE", read=_read_die), optional=True)]

    syntax = Syntax("roll", ("", "pink", "+2"))
    offered = "yes"

    @classmethod
    def sample(cls, book: Rulebook, player: str) -> Self:
        return cls(UNLUCKY)


def _roll(game: Draft, book: Rulebook, move: Roll) -> Consequences:
    player = game.turn
    if player is None or game.phase != "roll":
        raise refusal("wrong-phase.rolled")
    if move.face not in book.die:
        raise refusal("unknown-word.die", faces=Listed(map(die_face_name, book.die)))
    game.own = own(game)._replace(die=move.face)
    if move.face == UNLUCKY:
        game.phase, game.turn, game.called = "play", game.after(player), None
        return [Rolled(player, move.face), Throw(player, PENALTY_CARDS)]
    game.phase = "discard"
    return [Rolled(player, move.face)]


class Last(BuiltInMove):
    """Who was slowest after an Action card."""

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
    tally = own(game).drinks
    game.own = own(game)._replace(drinks={**tally, player: tally.get(player, 0) + drinks})
    return [Drank(player, drinks)]


class OwnUp(BuiltInMove):
    """A player's only card is an action card."""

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


HANDLERS: dict[type[Move], Handler] = {Keep: _keep, Roll: _roll, Last: _last, OwnUp: _own_up}
