"""Runs a package's code and checks its results, before anything is stored or thrown.

A package's mistake becomes a refusal, and changes nothing.
"""

import json
from collections.abc import Callable, Iterator
from contextlib import suppress
from inspect import getattr_static, isfunction
from random import Random
from typing import Any

from rules.cards import HiddenCards
from rules.common_moves import Deal, Move, Play, Start
from rules.effects import Hit, Throw
from rules.engine.dispatch import COMMON_HANDLERS, run_handler
from rules.events import BaseEvent, HandsPassed, Turn
from rules.house_rules import PACKAGE_RULES, HouseRule
from rules.installed_package import Package, PackageError, is_ctrl_c
from rules.refusal import Refusal
from rules.rulebook import Bot, Consequences, Rulebook
from rules.schema import LOAD_ERRORS
from rules.state import Game, OwnState
from rules.stored_fields import GAME_FIELDS
from rules.syntax import MAX_TIMES
from rules.wording import Message, Translator

MAX_THROW_CARDS = 120  # This is a full tray, which is also the limit of `fire`.
MAX_CONSEQUENCES = 200
MAX_OWN_BYTES = 4096
_MAX_COUNT = 999_999
_READ_ONLY_FIELDS = {
    *("name", "edition", "house", "hand_size", "target", "players", "markers", "ids"),
    *("seats", "chairs_deg", "chair_of", "calibration", "odds", "gentle", "hit_cards"),
}
_PHASES_WITH_NO_TURN = ("start", "score", "over")


def run_checked(
    package: Package, game: Game, book: Rulebook, move: Move
) -> tuple[Game, Consequences]:
    """Make a move under a package's rulebook, and check the result before it is used."""
    with package.catching_errors():
        try:
            after, consequences = run_handler(game, book, move)
        except Refusal as error:
            refused = _checked_refusal(error)
        else:
            _check_changed_own(game, after, book)
            if type(move) not in COMMON_HANDLERS:
                _check_game(game, after, book)
                _check_consequences(consequences, after, book, move)
            return after, consequences
    raise refused


def apply_house_rules(
    before: Game, book: Rulebook, move: Move, outcome: tuple[Game, Consequences]
) -> tuple[Game, Consequences]:
    """Let each package's rule that is in force add to a move's outcome, or refuse the move.

    A rule sees every move of the game, so one that has failed is skipped and play goes on.
    """
    for name in before.house:
        if (rule := PACKAGE_RULES.get(name)) and type(move) not in COMMON_HANDLERS:
            outcome = _apply_house_rule(rule, before, book, move, outcome)
    return outcome


def _apply_house_rule(
    rule: HouseRule, before: Game, book: Rulebook, move: Move, outcome: tuple[Game, Consequences]
) -> tuple[Game, Consequences]:
    assert rule.package and rule.after_move
    if rule.package.problem:
        return outcome
    (without_rule, consequences), refused = outcome, None
    with suppress(Refusal), rule.package.catching_errors():
        try:
            added = rule.after_move(draft := without_rule.copy(), before, move)
        except Refusal as error:
            refused = _checked_refusal(error)
        else:
            after = draft.finish(without_rule)
            _check_changed_own(without_rule, after, book)
            _check_game(without_rule, after, book)
            _check_consequences(added, after, book, move)
            together = [*consequences, *added]
            if after.turn != without_rule.turn:
                together = [item for item in together if not isinstance(item, Turn)]
                together += [Turn(after.turn)] if after.turn else []
            if added:
                _check_consequences(together, after, book, move)
            return after, together
    if refused:
        raise refused
    return outcome


def _checked_refusal(error: Refusal) -> Refusal:
    if not isinstance(error.message, str):
        _check_message(error.message)
    return Refusal(str(error.code), error.message)


def _check_changed_own(before: Game, after: Game, book: Rulebook) -> None:
    if after.own is not before.own:
        if type(after.own) is not type(book.own):
            raise PackageError(f"a move set `own` to {after.own!r}")
        check_own(after.own)


def own_from_data(book: Rulebook, data: dict[str, Any]) -> OwnState:
    """Load a package's own state. A failure affects this game only, not the whole package."""
    assert book.package
    with Package.supervisor.running(book.package):
        try:
            if book.own and type(own := book.own.from_data(data)) is type(book.own):
                check_own(own)
                return own
        except BaseException as error:
            if is_ctrl_c(error):
                raise
    raise ValueError("the package cannot load its own stored state")


def guard_own(package: Package, kind: type[OwnState]) -> None:
    """Wrap the members of a package's state that the journal and the views use between moves."""

    def guarded(method: Callable[[OwnState], object]) -> Callable[[OwnState], object]:
        def call(own: OwnState) -> object:
            with package.catching_errors():
                return method(own)

        return call

    if kind.__module__.startswith("rules."):
        return
    for name in ("to_data", "drinks", "die", "racing"):
        member = getattr_static(kind, name, None)
        if isfunction(member):
            setattr(kind, name, guarded(member))
        elif isinstance(member, property) and member.fget:
            setattr(kind, name, property(guarded(member.fget)))


def checked_prompt(
    package: Package, ask: Callable[[Game], Message | None], game: Game
) -> Message | None:
    """A package's prompt, or None if it fails, so that the usual prompt is shown."""
    with suppress(Refusal), package.catching_errors():
        if (message := ask(game)) is not None:
            _check_message(message)
        return message
    return None


def checked_bot(
    package: Package, choose: Bot, game: Game, book: Rulebook, cards: HiddenCards, rng: Random
) -> Move:
    with package.catching_errors():
        move = choose(game, book, cards, rng)
        if type(move) not in book.handlers or not _has_the_cards(move, game, cards):
            raise PackageError(f"its bot chose {move!r}, which it cannot do")
        run_checked(package, game, book, move)
        return move


def _has_the_cards(move: Move, game: Game, cards: HiddenCards) -> bool:
    if isinstance(move, Play):
        hand = cards.hands.get(move.by or game.turn or "", [])
        return move.card in hand and move.beneath < [c.color for c in hand].count(move.card.color)
    return not isinstance(move, Start) or move.card in cards.tray


def is_count(value: object, least: int = 0, most: int = _MAX_COUNT) -> bool:
    return type(value) is int and least <= value <= most


def _check_message(message: object) -> None:
    if not isinstance(message, Message):
        raise PackageError(f"{message!r} is not a Message")
    if not Translator().knows(message.id):
        raise PackageError(f"missing texts: {message.id}")
    json.dumps(message.to_data())


def check_own(own: OwnState | None) -> None:
    """Try a package's state now. When the journal and views use it, it is too late to refuse."""
    if own is None:
        return
    stored = json.dumps(own.to_data(), allow_nan=False)
    if len(stored) > MAX_OWN_BYTES or own.from_data(json.loads(stored)) != own:
        raise PackageError(f"`own` must load unchanged from at most {MAX_OWN_BYTES} bytes of JSON")
    drinks, die = getattr(own, "drinks", {}), getattr(own, "die", None)
    is_racing = getattr(own, "racing", False)
    if not (
        all(map(is_count, drinks.values()))
        and isinstance(die, str | None)
        and isinstance(is_racing, int | None)
    ):
        raise PackageError(
            "`own.drinks`, `own.die` and `own.racing` must have the same types as in MadOne"
        )


def _check_game(before: Game, game: Game, book: Rulebook) -> None:
    """Check that the game is consistent, and that it would load from the journal unchanged."""
    for name, kind in GAME_FIELDS.items():
        value = getattr(game, name)
        if value is getattr(before, name) or name == "own":
            continue
        try:
            stored = json.dumps(kind.dump(value) if kind.dump else value)
            survives_storing = kind.load(json.loads(stored)) == value
        except LOAD_ERRORS:
            survives_storing = False
        if not survives_storing or (name in _READ_ONLY_FIELDS and value != getattr(before, name)):
            raise PackageError(f"a move set `{name}` to {value!r}")
    may_have_left = {game.winner, game.went_out, *game.entered, *game.protected, *game.caught}
    if {*_players_named(game)} - {None, *game.players} or may_have_left - {None, *game.markers}:
        raise PackageError("a move named somebody who is not at the table")
    counts = (*game.hands.values(), *game.totals.values(), game.tray, game.discards, game.loose)
    if not (game.hands.keys() == game.scores.keys() == {*game.players}):
        raise PackageError("a move took away a player's hand or score")
    if game.absent.keys() != before.absent.keys():
        raise PackageError("a move changed who has left")
    if not all(map(is_count, counts)):
        raise PackageError("a move left a count or a score below zero, or far too high")
    if not all(is_count(owed.hits, 1, MAX_TIMES) for owed in game.penalties):
        raise PackageError(f"a penalty has 1 to {MAX_TIMES} hits")
    if game.top not in (None, *book.cards) or game.color not in (None, *book.colors):
        raise PackageError("a move left a card or a colour that the game does not have")
    is_over, is_idle = game.phase == "over", game.phase in _PHASES_WITH_NO_TURN
    if is_idle != (game.turn is None) or is_over != bool(game.winner) or not (is_idle or game.top):
        raise PackageError(f"a move left the phase {game.phase}, and the turn with {game.turn}")


def _players_named(game: Game) -> Iterator[str | None]:
    yield from (game.turn, game.dealer, game.called, game.catchable)
    yield from (*game.undealt, *game.newcomers, *game.in_doubt)
    yield from (owed.player for owed in game.penalties)
    if stack := game.stack:
        yield from (stack.player, stack.sender, stack.furthest)


def _check_consequences(items: Consequences, game: Game, book: Rulebook, move: Move) -> None:
    """Check what a move returned. It may ask no more of the machine than one command may."""
    if not isinstance(items, list | tuple):
        raise PackageError(f"a move returned {items!r} instead of a list")
    if len(items) > MAX_CONSEQUENCES:
        raise PackageError(f"a move may return at most {MAX_CONSEQUENCES} items")
    hits = cards = 0
    for item in items:
        if type(item) is Hit and item.player in game.players and is_count(item.times, 1):
            hits += item.times
            if type(item.until_cards) is not bool:
                raise PackageError(f"{item.until_cards!r} is neither True nor False")
        elif type(item) is Throw and item.player in game.players and is_count(item.cards, 1):
            cards += item.cards
            _check_throw(item, book, move)
        else:
            _check_event(item, game)
    if hits > MAX_TIMES or cards > len(book.deck):
        raise PackageError(f"a move gives at most {MAX_TIMES} hits, and throws at most the deck")


def _check_throw(throw: Throw, book: Rulebook, move: Move) -> None:
    if throw.cards > MAX_THROW_CARDS:
        raise PackageError(f"a throw has at most {MAX_THROW_CARDS} cards")
    if not isinstance(move, Deal) and (throw.counted or not book.draws_exactly):
        raise PackageError("a Throw needs `draws_exactly`, and cannot be `counted`")


def _check_event(item: object, game: Game) -> None:
    """Check an event. Packages may not define event types, as listeners rely on their fields."""
    if not (isinstance(item, BaseEvent) and type(item).__module__.startswith("rules.")):
        raise PackageError(f"a move returned {item!r}, which is not a valid hit, throw or event")
    named = [getattr(item, "player", None)]
    if isinstance(item, HandsPassed):
        named += [*item.receivers, *item.receivers.values()]
    if not {*named} <= {None, *game.markers}:
        raise PackageError(f"{item!r} names somebody who is not at the table")
    json.dumps(item.fields(), default=Message.to_data)
    if item.prominence != "silent":
        _check_message(item.message())
