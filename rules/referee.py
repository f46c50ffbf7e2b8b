"""The referee: makes games and applies moves, whichever the rulebook."""

from collections.abc import Mapping, Sequence

from rules import moves, rounds, seating
from rules.games import find_rulebook, rulebook_of
from rules.names import find_player
from rules.refusal import Refusal
from rules.rulebook import Effects, Handler, Rulebook
from rules.spelling import read_choice
from rules.state import Game

MAX_TARGET_POINTS = 100_000

_EVERY_GAME: Mapping[type[moves.Move], Handler] = {
    moves.Receive: rounds.receive,
    moves.Spill: rounds.spill,
    moves.Count: seating.recount,
    moves.Join: seating.join,
    moves.Leave: seating.leave,
}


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
) -> Game:
    """Seat `players` clockwise. Every word is read as people type it."""
    book = find_rulebook(name, edition)
    seats = seating.seat_players(players, angles_deg)
    names = tuple(seats)
    starter = names[0] if first is None else find_player(names, first)
    chosen = {read_choice(rule, list(book.house_rules), "a house rule") for rule in house}
    game = Game(
        name=book.name,
        edition=book.edition,
        house=tuple(sorted(chosen)),
        hand_size=_hand_size(book, len(names), hand_size),
        target=_target(book, target),
        players=names,
        seats=seats,
        dealer=names[names.index(starter) - 1],
        scores=dict.fromkeys(names, 0),
        drinks=dict.fromkeys(names, 0),
    )
    rounds.begin_round(game, book)
    return game


def _hand_size(book: Rulebook, players: int, wanted: int | None) -> int:
    most = (len(book.deck) - 1) // players
    if wanted is not None and not 1 <= wanted <= most:
        raise Refusal("bad-count", f"With {players} players the deck allows 1 to {most} cards each")
    return wanted or book.hand_size


def _target(book: Rulebook, wanted: int | None) -> int | None:
    if wanted is not None and book.target is None:
        raise Refusal("no-choice", f"{book.title} keeps no score, so it has no target")
    if wanted is not None and not 1 <= wanted <= MAX_TARGET_POINTS:
        raise Refusal("bad-points", f"A target is 1 to {MAX_TARGET_POINTS} points")
    return wanted or book.target


def apply(game: Game, move: moves.Move) -> tuple[Game, Effects]:
    """Return the game after `move` and what must happen, or raise `Refusal`."""
    book = rulebook_of(game)
    handler = book.handlers.get(type(move)) or _EVERY_GAME.get(type(move))
    if handler is None:
        raise Refusal("wrong-game", f"That is not part of {book.title}. {book.summary}")
    if game.phase == "over" and not isinstance(move, moves.Receive | moves.Spill):
        raise Refusal("game-over", f"The game is over, and {game.winner} won: start a new one")
    roles = ("to",) if isinstance(move, moves.Deal) else ("player", "by", "at", "after")
    for role in roles:
        name = getattr(move, role, None)
        if name is not None and name not in game.hands:
            raise Refusal("unknown-player", f"Nobody is called {name!r}")
    after = game.copy()
    return after, handler(after, book, move)


def allows(game: Game, move: moves.Move) -> bool:
    try:
        apply(game, move)
    except Refusal:
        return False
    return True
