"""The referee, which creates games and applies moves to them under any rulebook."""

from collections.abc import Sequence
from functools import cache

from rules import house_rules
from rules.angles import even_angles_deg
from rules.common_moves import Move
from rules.effects import Effect, as_effects
from rules.engine import rounds, seating
from rules.engine.dispatch import COMMON_HANDLERS, run_handler
from rules.games import every_rulebook, find_rulebook, rulebook_of
from rules.odds import PRESETS
from rules.packages import guard
from rules.parsing.names import find_player
from rules.parsing.spelling import read_choice
from rules.refusal import Refusal, refusal
from rules.rulebook import Consequences, Rulebook
from rules.state import Draft, Game, Seat
from rules.wording import Message


def new_game(
    name: str,
    players: Sequence[str],
    *,
    edition: str | None = None,
    house: Sequence[str] = (),
    hand_size: int | None = None,
    first: str | None = None,
    target: int | None = None,
    angles_deg: Sequence[float] | None = None,
    in_chairs: Sequence[int] | None = None,
    odds: str | None = None,
) -> Game:
    """Create a game. Names of games, rules and players are read as people type them.

    The players sit clockwise, or in the chairs `in_chairs`. Chairs are numbered from 1, and stand
    at `angles_deg`.
    """
    book = find_rulebook(name, edition)
    if book.package and book.package.problem:
        raise book.package.refusal()
    named = seating.tidy_names(players)
    chairs_deg = tuple(angles_deg or even_angles_deg(len(named)))
    chair_of = _chairs(named, in_chairs or range(1, len(named) + 1), len(chairs_deg))
    seats = {player: Seat(chairs_deg[chair - 1], chair) for player, chair in chair_of.items()}
    names = tuple(seats)
    starter = named[0] if first is None else find_player(names, first)
    chosen = {read_choice(rule, book.house_rules, "house-rule") for rule in house}
    game = Game(
        name=book.name,
        edition=book.edition,
        house=tuple(sorted(chosen)),
        hand_size=_hand_size(book, len(names), hand_size),
        target=_target(book, target, chosen),
        odds=_odds(book, odds),
        players=names,
        seats=seats,
        dealer=names[names.index(starter) - 1],
        scores=dict.fromkeys(names, 0),
        markers={player: place for place, player in enumerate(names)},
        chairs_deg=chairs_deg,
        chair_of=chair_of,
        own=book.own,
    )
    draft = game.copy()
    rounds.begin_round(draft, book)
    return draft.finish(game)


def _chairs(players: Sequence[str], numbers: Sequence[int], most: int) -> dict[str, int]:
    """Each player's chair, in the order of the chairs."""
    if len(set(numbers)) != len(numbers) or len(numbers) != len(players):
        raise refusal("bad-chair.each", count=len(players))
    for number in numbers:
        seating.require_chair(number, min(most, seating.MAX_PLAYERS))
    return {player: chair for chair, player in sorted(zip(numbers, players, strict=True))}


def _hand_size(book: Rulebook, players: int, wanted: int | None) -> int:
    most = (book.most_cards - 1) // players
    cards = book.hand_size if wanted is None else wanted
    if not 1 <= cards <= most:
        raise refusal("bad-count.each", count=players, most=most)
    return cards


def _odds(book: Rulebook, wanted: str | None) -> str | None:
    if wanted is not None and book.draws_exactly:
        raise refusal("no-choice.hits", game=book.title)
    names = {name: Message(f"odds.{name}") for name in PRESETS}
    return None if wanted is None else read_choice(wanted, names, "odds")


def _target(book: Rulebook, wanted: int | None, house: set[str]) -> int | None:
    house_rules.require_compatible(house, wanted)
    if house_rules.without_target(house):
        return None
    if wanted is not None and book.target is None:
        raise refusal("no-choice.target", game=book.title)
    if wanted is not None and not 1 <= wanted <= rounds.MAX_TARGET_POINTS:
        raise refusal("bad-points.target", most=rounds.MAX_TARGET_POINTS)
    return wanted or book.target


def decide(game: Game, move: Move) -> tuple[Game, Consequences]:
    """Return the game after `move`, with its events and the cards to throw, or raise `Refusal`."""
    book = rulebook_of(game)
    if book.package:
        outcome = guard.run_checked(book.package, game, book, move)
    else:
        outcome = run_handler(game, book, move)
    return guard.apply_house_rules(game, book, move, outcome) if game.house else outcome


def apply(game: Game | Draft, move: Move) -> tuple[Game, Sequence[Effect]]:
    """Return the game after `move` and its effects, or raise `Refusal`."""
    after, consequences = decide(game if isinstance(game, Game) else Game(**vars(game)), move)
    return after, as_effects(consequences)


def allows(game: Game, move: Move) -> bool:
    try:
        decide(game, move)
    except Refusal:
        return False
    return True


@cache
def typed_moves() -> dict[str, type[Move]]:
    """Every move that can be typed in any game, by each of its names."""
    # The order is that of the help, which begins with the moves of a refereed game.
    books = sorted(every_rulebook(), key=lambda book: not book.refereed)
    moves = [
        *books[0].handlers,
        *COMMON_HANDLERS,
        *(move for book in books for move in book.handlers),
    ]
    return {name: move for move in moves if move.syntax for name in move.syntax.names.split("|")}
