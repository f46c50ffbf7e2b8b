"""Checking what a package's move came to, before it is stored or thrown."""

import json
from collections.abc import Iterator

from rules.codec import GAME
from rules.common_moves import Deal, Move
from rules.effects import Hit, Throw
from rules.events import Event, HandsPassed
from rules.installed_package import InvalidPackageError
from rules.rulebook import Consequences, Rulebook
from rules.schema import LOAD_ERRORS
from rules.state import Game, OwnState
from rules.syntax import MAX_TIMES
from rules.wording import Message, Translator

MAX_THROW_CARDS = 120  # a trayful, as for `fire`
MAX_CONSEQUENCES = 200
MAX_OWN_BYTES = 4096
_MAX_COUNT = 999_999
_TABLES_OWN = {
    *("name", "edition", "house", "hand_size", "target", "players", "markers", "ids"),
    *("seats", "chairs_deg", "chair_of", "calibration", "odds", "gentle", "hit_cards"),
}
_WITH_NO_TURN = ("start", "score", "over")


def is_count(value: object, least: int = 0, most: int = _MAX_COUNT) -> bool:
    return type(value) is int and least <= value <= most


def check_message(message: object) -> None:
    if not isinstance(message, Message):
        raise InvalidPackageError(f"{message!r} is no Message")
    if not Translator().knows(message.id):
        raise InvalidPackageError(f"it lacks words: {message.id}")
    json.dumps(message.to_data())


def check_own(own: OwnState | None) -> None:
    """The journal and the views will call these, at a time when it is too late to refuse."""
    if own is None:
        return
    stored = json.dumps(own.to_data(), allow_nan=False)
    if len(stored) > MAX_OWN_BYTES or own.from_data(json.loads(stored)) != own:
        raise InvalidPackageError(
            f"`own` must come back whole from at most {MAX_OWN_BYTES} bytes of JSON"
        )
    drinks, die = getattr(own, "drinks", {}), getattr(own, "die", None)
    is_racing = getattr(own, "racing", False)
    if not (
        all(map(is_count, drinks.values()))
        and isinstance(die, str | None)
        and isinstance(is_racing, int | None)
    ):
        raise InvalidPackageError(
            "`own.drinks`, `own.die` and `own.racing` mean what they mean in MadOne"
        )


def check_game(before: Game, game: Game, book: Rulebook) -> None:
    """It must come back from the journal as it is, and make sense to the table."""
    for name, (attribute, kind) in GAME.fields.items():
        value = getattr(game, attribute)
        if value is getattr(before, attribute) or name == "own":
            continue
        try:
            stored = json.dumps(kind.dump(value) if kind.dump else value)
            is_whole = kind.load(json.loads(stored)) == value
        except LOAD_ERRORS:
            is_whole = False
        if not is_whole or (name in _TABLES_OWN and value != getattr(before, attribute)):
            raise InvalidPackageError(f"a move set `{name}` to {value!r}")
    if not (
        {*_players_named(game)} <= {None, *game.players}
        and {*_players_or_leavers_named(game)} <= {None, *game.markers}
    ):
        raise InvalidPackageError("a move named somebody who is not at the table")
    counts = (*game.hands.values(), *game.totals.values(), game.tray, game.discards, game.loose)
    if not (game.hands.keys() == game.scores.keys() == {*game.players}):
        raise InvalidPackageError("a move took away a player's hand or score")
    if game.absent.keys() != before.absent.keys():
        raise InvalidPackageError("a move changed who has left")
    if not all(map(is_count, counts)):
        raise InvalidPackageError("a move left a count or a score below zero, or far too high")
    if not all(is_count(owed.hits, 1, MAX_TIMES) for owed in game.penalties):
        raise InvalidPackageError(f"a penalty has 1 to {MAX_TIMES} hits")
    if game.top not in (None, *book.cards) or game.color not in (None, *book.colors):
        raise InvalidPackageError("a move left a card or a colour that the game does not have")
    is_over, is_idle = game.phase == "over", game.phase in _WITH_NO_TURN
    if is_idle != (game.turn is None) or is_over != bool(game.winner) or not (is_idle or game.top):
        raise InvalidPackageError(
            f"a move left the phase {game.phase}, and the turn with {game.turn}"
        )


def _players_or_leavers_named(game: Game) -> Iterator[str | None]:
    yield from (game.winner, game.went_out, *game.entered, *game.protected, *game.caught)


def _players_named(game: Game) -> Iterator[str | None]:
    yield from (game.turn, game.dealer, game.called, game.catchable)
    yield from (*game.undealt, *game.newcomers, *game.in_doubt)
    yield from (owed.player for owed in game.penalties)
    if stack := game.stack:
        yield from (stack.player, stack.sender, stack.furthest)


def check_consequences(items: Consequences, game: Game, book: Rulebook, move: Move) -> None:
    """One move may ask no more of the machine than one command may."""
    if not isinstance(items, list | tuple) or isinstance(items, Hit | Throw):
        raise InvalidPackageError(f"a move came to {items!r}, where a list was due")
    if len(items) > MAX_CONSEQUENCES:
        raise InvalidPackageError(f"a move comes to at most {MAX_CONSEQUENCES} things")
    hits = cards = 0
    for item in items:
        if type(item) is Hit and item.player in game.players and is_count(item.times, 1):
            hits += item.times
            _require_flag(item.until_cards)
        elif type(item) is Throw and item.player in game.players and is_count(item.cards, 1):
            cards += item.cards
            _check_throw(item, book, move)
        else:
            _check_event(item, game)
    if hits > MAX_TIMES or cards > len(book.deck):
        raise InvalidPackageError(
            f"a move gives at most {MAX_TIMES} hits, and throws at most the deck"
        )


def _require_flag(value: object) -> None:
    if type(value) is not bool:
        raise InvalidPackageError(f"{value!r} is neither True nor False")


def _check_throw(throw: Throw, book: Rulebook, move: Move) -> None:
    if throw.cards > MAX_THROW_CARDS:
        raise InvalidPackageError(f"a throw has at most {MAX_THROW_CARDS} cards")
    if not isinstance(move, Deal) and (throw.counted or not book.draws_exactly):
        raise InvalidPackageError("a Throw needs `draws_exactly`, and cannot be `counted`")


def _check_event(item: object, game: Game) -> None:
    """Listeners rely on the fields of each type, so a package has no types of its own."""
    if not (isinstance(item, Event) and type(item).__module__.startswith("rules.")):
        raise InvalidPackageError(f"a move came to {item!r}, which the table cannot do")
    named = [getattr(item, "player", None)]
    if isinstance(item, HandsPassed):
        named += [*item.receivers, *item.receivers.values()]
    if not {*named} <= {None, *game.markers}:
        raise InvalidPackageError(f"{item!r} names somebody who is not at the table")
    json.dumps(item.fields(), default=Message.to_data)
    if item.telling != "silent":
        check_message(item.message())
