"""Runs a package's code so that its mistakes become refusals and change nothing."""

from collections.abc import Callable
from contextlib import suppress
from inspect import getattr_static, isfunction
from random import Random
from typing import Any

from rules.cards import HiddenCards
from rules.common_moves import Move, Play, Start
from rules.engine.dispatch import COMMON_HANDLERS, run_handler
from rules.installed_package import InvalidPackageError, Package, is_ctrl_c
from rules.packages.check_outcome import check_consequences, check_game, check_message, check_own
from rules.refusal import Refusal
from rules.rulebook import Bot, Consequences, Rulebook
from rules.state import Game, OwnState
from rules.wording import Message


def run_checked(
    package: Package, game: Game, book: Rulebook, move: Move
) -> tuple[Game, Consequences]:
    """Make a move under a package's rulebook, and check the result before it is used."""
    with package.catching_errors():
        try:
            after, consequences = run_handler(game, book, move)
        except Refusal as error:
            if not isinstance(error.message, str):
                check_message(error.message)
            refused = Refusal(str(error.code), error.message)
        else:
            if after.own is not game.own:
                if type(after.own) is not type(book.own):
                    raise InvalidPackageError(f"a move set `own` to {after.own!r}")
                check_own(after.own)
            if type(move) not in COMMON_HANDLERS:
                check_game(game, after, book)
                check_consequences(consequences, after, book, move)
            return after, consequences
    raise refused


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
            check_message(message)
        return message
    return None


def checked_bot(
    package: Package, choose: Bot, game: Game, book: Rulebook, cards: HiddenCards, chance: Random
) -> Move:
    with package.catching_errors():
        move = choose(game, book, cards, chance)
        if type(move) not in book.handlers or not _has_the_cards(move, game, cards):
            raise InvalidPackageError(f"its bot chose {move!r}, which it cannot do")
        run_checked(package, game, book, move)
        return move


def _has_the_cards(move: Move, game: Game, cards: HiddenCards) -> bool:
    if isinstance(move, Play):
        hand = cards.hands.get(move.by or game.turn or "", [])
        return move.card in hand and move.beneath < [c.color for c in hand].count(move.card.color)
    return not isinstance(move, Start) or move.card in cards.tray
