"""Who sits in which chair. Play goes round in the order of the chairs."""

from collections.abc import Sequence
from itertools import count

from rules.angles import CIRCLE_DEG
from rules.common_moves import ChangeChair, Recalibrate
from rules.events import Moved
from rules.refusal import refusal
from rules.rulebook import Consequences, Rulebook
from rules.state import Draft, Position, Seat


def sitting_in(game: Position, chair: int) -> str | None:
    return next((name for name in game.seats if game.chair_of.get(name) == chair), None)


def require_chair(chair: int, chairs: int) -> None:
    if not 1 <= chair <= chairs:
        raise refusal("bad-chair", chair=chair, count=chairs)


def sit_in(game: Draft, player: str, chair: int) -> None:
    """A chair comes with its button. Whoever had borrowed that takes another."""
    game.chair_of = {**game.chair_of, player: chair}
    game.seats = {**game.seats, player: Seat(game.chairs_deg[chair - 1], button=chair)}
    for name, seat in game.seats.items():
        if seat.button == chair and name != player:
            game.seats = {**game.seats, name: seat._replace(button=_free_button(game))}


def sit_after(game: Draft, player: str, right: str) -> None:
    """To the left of `right`: in a free chair if there is one, or else halfway to the next."""
    right_deg = game.seats[right].angle_deg

    def further_deg(angle_deg: float) -> float:
        return (angle_deg - right_deg) % CIRCLE_DEG or CIRCLE_DEG

    gap_deg = min(further_deg(seat.angle_deg) for seat in game.seats.values())
    chairs = dict(enumerate(map(further_deg, game.chairs_deg), 1))
    free = sorted((chair for chair in chairs if chairs[chair] < gap_deg), key=chairs.__getitem__)
    if free:
        own = game.chair_of.get(player)
        sit_in(game, player, own if own in free else free[0])
    else:
        seat = Seat((right_deg + gap_deg / 2) % CIRCLE_DEG, _free_button(game))
        game.seats = {**game.seats, player: seat}
        game.chair_of = {name: chair for name, chair in game.chair_of.items() if name != player}


def take_place(game: Draft, newcomer: str) -> None:
    """Join the order of play after the neighbour on the right. Whoever was to start still does."""
    own_deg = game.seats[newcomer].angle_deg
    right = min(game.players, key=lambda name: (own_deg - game.seats[name].angle_deg) % CIRCLE_DEG)
    place = game.players.index(right) + 1
    game.players = (*game.players[:place], newcomer, *game.players[place:])
    if game.phase == "start" and right == game.dealer:
        game.dealer = newcomer


def put_in_order(game: Draft) -> None:
    """Make the order of play that of the seats. Whoever was to start still does."""
    starter = game.beside(game.dealer, 1)
    first_deg = game.chairs_deg[0]
    game.players = tuple(
        sorted(game.seats, key=lambda name: (game.seats[name].angle_deg - first_deg) % CIRCLE_DEG)
    )
    if game.phase == "start":
        game.dealer = game.beside(starter, -1)


def change_chair(game: Draft, book: Rulebook, move: ChangeChair) -> Consequences:
    player, other = move.player, move.swap_with
    if (move.chair is None) == (other is None):
        raise refusal("usage.move")
    if move.chair is not None:
        require_chair(move.chair, len(game.chairs_deg))
        other = sitting_in(game, move.chair)
    if other == player:
        return ()
    if other:
        swap = {player: other, other: player}
        game.seats = {name: game.seats[swap.get(name, name)] for name in game.seats}
        game.chair_of = {swap.get(name, name): chair for name, chair in game.chair_of.items()}
    elif move.chair:
        sit_in(game, player, move.chair)
    put_in_order(game)
    return [Moved(player, game.chair_of.get(player), other)]


def recalibrate(game: Draft, book: Rulebook, move: Recalibrate) -> Consequences:
    """Everybody stays in their chair as it moves, and the order of play stays as it is."""
    known, game.calibration = game.calibration is not None, move.angles_deg
    kept = [p for p in game.players if game.chair_of.get(p, 99) <= len(move.angles_deg)]
    if len(move.angles_deg) < len(game.players):
        return ()
    if not known:
        _recognise_chairs(game, move.angles_deg)
    if not known or not kept:
        return ()
    game.chairs_deg, game.seats = move.angles_deg, {}
    for player in kept:
        sit_in(game, player, game.chair_of[player])
    for player in _from(game.players, kept[0]):
        if player not in kept:
            sit_after(game, player, game.beside(player, -1))
    put_in_order(game)
    return ()


def _recognise_chairs(game: Draft, angles_deg: tuple[float, ...]) -> None:
    """A game that knew only angles finds its players in the table's chairs, and moves nobody."""
    angles = {name: seat.angle_deg for name, seat in game.seats.items()}
    found = {name: angles_deg.index(deg) + 1 for name, deg in angles.items() if deg in angles_deg}
    if len(found) > 1:
        game.chairs_deg, game.chair_of = angles_deg, found


def _from(players: Sequence[str], first: str) -> list[str]:
    place = players.index(first)
    return [*players[place:], *players[:place]]


def _free_button(game: Draft) -> int:
    taken = {seat.button for seat in game.seats.values()}
    return next(button for button in count(1) if button not in taken)
