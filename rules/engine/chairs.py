"""Who sits in which chair. Play goes round in the order of the chairs."""

from collections.abc import Mapping, Sequence
from itertools import combinations, count

from rules.angles import CIRCLE_DEG, degrees_apart
from rules.common_moves import ChangeChair, Recalibrate
from rules.events import Moved
from rules.refusal import refusal
from rules.rulebook import Consequences, Rulebook
from rules.state import Departure, Draft, Position, Seat


def sitting_in(game: Position, chair: int) -> str | None:
    return next((name for name in game.seats if game.chair_of.get(name) == chair), None)


def require_chair(chair: int, chairs: int) -> None:
    if not 1 <= chair <= chairs:
        raise refusal("bad-chair", chair=chair, count=chairs)


def sit_in(game: Draft, player: str, chair: int, button: int | None = None) -> None:
    """Seat a player in a chair, with `button` or else the chair's own.

    Somebody between two chairs gives that button up. Somebody in another chair keeps it.
    """
    button = button or chair
    others = {name: seat for name, seat in game.seats.items() if name != player}
    holder = next((name for name, seat in others.items() if seat.button == button), None)
    if holder in game.chair_of:
        button = game.seats[player].button if player in game.seats else _free_button(game)
    game.chair_of = {**game.chair_of, player: chair}
    game.seats = {**game.seats, player: Seat(game.chairs_deg[chair - 1], button)}
    if holder and holder not in game.chair_of:
        game.seats = {**game.seats, holder: others[holder]._replace(button=_free_button(game))}


def sit_after(game: Draft, player: str, right: str) -> None:
    """To the left of `right`: in a free chair if there is one, or else halfway to the next."""
    right_deg = game.seats[right].angle_deg

    gap_deg = min(_clockwise_deg(right_deg, seat.angle_deg) for seat in game.seats.values())
    chairs = {n: _clockwise_deg(right_deg, deg) for n, deg in enumerate(game.chairs_deg, 1)}
    free = sorted((chair for chair in chairs if chairs[chair] < gap_deg), key=chairs.__getitem__)
    if free:
        own = game.chair_of.get(player)
        sit_in(game, player, own if own in free else free[0])
    else:
        seat = Seat((right_deg + gap_deg / 2) % CIRCLE_DEG, _free_button(game))
        game.seats = {**game.seats, player: seat}
        game.chair_of = {name: chair for name, chair in game.chair_of.items() if name != player}


def sit_as_before(game: Draft, player: str, left: Departure | None) -> None:
    """Seat somebody in their old chair, or between their old neighbours, or else last."""
    chair = game.chair_of.get(player)
    if chair and chair <= len(game.chairs_deg) and not _is_taken(game, game.chairs_deg[chair - 1]):
        sit_in(game, player, chair, left.button if left else None)
    elif left is None:
        sit_after(game, player, game.players[-1])
    else:
        nearest = _right_of(game, left.angle_deg)
        neighbour = left.after if left.after in game.players else nearest
        if chair or neighbour != nearest or _is_taken(game, left.angle_deg):
            sit_after(game, player, neighbour)
        else:
            is_free = all(seat.button != left.button for seat in game.seats.values())
            button = left.button if is_free else _free_button(game)
            game.seats = {**game.seats, player: Seat(left.angle_deg, button)}


def take_place(game: Draft, newcomer: str) -> None:
    """Join the order of play after the neighbour on the right. Whoever was to start still does."""
    right = _right_of(game, game.seats[newcomer].angle_deg)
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
    if [move.chair, other, move.angle_deg].count(None) != 2:
        raise refusal("usage.move")
    if move.angle_deg is not None:
        return _sit_at_angle(game, player, move.angle_deg % CIRCLE_DEG)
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


def _sit_at_angle(game: Draft, player: str, angle_deg: float) -> Consequences:
    if angle_deg == game.seats[player].angle_deg:
        return ()
    if _is_taken(game, angle_deg):
        raise refusal("bad-chair.taken", degrees=f"{angle_deg:g}")
    game.seats = {**game.seats, player: game.seats[player]._replace(angle_deg=angle_deg)}
    game.chair_of = {name: chair for name, chair in game.chair_of.items() if name != player}
    if angle_deg in game.chairs_deg:
        sit_in(game, player, game.chairs_deg.index(angle_deg) + 1)
    put_in_order(game)
    return [Moved(player, game.chair_of.get(player), None)]


def recalibrate(game: Draft, book: Rulebook, move: Recalibrate) -> Consequences:
    """Everybody stays in their chair as it moves, with their button and in the same order."""
    angles_deg = move.angles_deg
    known, game.calibration = game.calibration is not None, angles_deg
    if not known:
        _recognise_chairs(game, angles_deg)
        return ()
    numbers = _new_numbers(game.chairs_deg, angles_deg)
    chair_of = {name: numbers[old] for name, old in game.chair_of.items() if old in numbers}
    added = [chair for chair in range(1, len(angles_deg) + 1) if chair not in numbers.values()]
    for name, seat in game.seats.items():  # A new chair goes to whoever is already in its place.
        for chair in added:
            if name not in chair_of and seat.angle_deg == angles_deg[chair - 1]:
                chair_of[name] = chair
    in_chairs = [name for name in game.players if name in chair_of]
    if not in_chairs:
        return ()
    seats, had_chairs = game.seats, game.chair_of
    free = [chair for chair in range(1, len(angles_deg) + 1) if chair not in chair_of.values()]
    game.chairs_deg, game.chair_of = angles_deg, chair_of
    game.seats = {
        name: seats[name]._replace(angle_deg=angles_deg[chair_of[name] - 1]) for name in in_chairs
    }
    for player in _from(game.players, in_chairs[0]):
        if player not in in_chairs:
            _reseat(game, player, seats, free if player in had_chairs else added)
    put_in_order(game)
    return ()


def _new_numbers(old_deg: Sequence[float], new_deg: Sequence[float]) -> dict[int, int]:
    """Each chair's new number by its old one, after chairs may have been added or removed.

    Chairs keep their numbers, unless another pairing leaves most of the angles unchanged.
    """

    def unchanged(pairs: dict[int, int]) -> int:
        return sum(old_deg[old - 1] == new_deg[new - 1] for old, new in pairs.items())

    shared = min(len(old_deg), len(new_deg))
    pairings = [
        dict(zip(old, new, strict=True))
        for old in combinations(range(1, len(old_deg) + 1), shared)
        for new in combinations(range(1, len(new_deg) + 1), shared)
    ]
    best = max(pairings, key=unchanged)
    return best if unchanged(best) > shared / 2 else pairings[0]


def _reseat(game: Draft, player: str, before: Mapping[str, Seat], chairs: Sequence[int]) -> None:
    """Keep a player with no chair between their neighbours, in one of `chairs` if they can."""
    seat, right, left = before[player], game.beside(player, -1), game.beside(player, 1)
    # A place exactly halfway was a guess, so it is guessed again if the neighbours have moved.
    was_halfway = left in game.seats and (
        _clockwise_deg(before[right].angle_deg, seat.angle_deg)
        == _clockwise_deg(seat.angle_deg, before[left].angle_deg)
    )
    right_deg = game.seats[right].angle_deg
    gap_deg = min(_clockwise_deg(right_deg, other.angle_deg) for other in game.seats.values())
    angles_deg = {chair: game.chairs_deg[chair - 1] for chair in chairs}
    between = [n for n, deg in angles_deg.items() if _clockwise_deg(right_deg, deg) < gap_deg]
    if between:
        chair = min(between, key=lambda n: degrees_apart(angles_deg[n], seat.angle_deg))
        game.chair_of = {**game.chair_of, player: chair}
        seat = seat._replace(angle_deg=angles_deg[chair])
    elif was_halfway or _clockwise_deg(right_deg, seat.angle_deg) >= gap_deg:
        seat = seat._replace(angle_deg=(right_deg + gap_deg / 2) % CIRCLE_DEG)
    game.seats = {**game.seats, player: seat}


def _recognise_chairs(game: Draft, angles_deg: tuple[float, ...]) -> None:
    """A game that knew only angles finds its players in the table's chairs, and moves nobody."""
    angles = {name: seat.angle_deg for name, seat in game.seats.items()}
    found = {name: angles_deg.index(deg) + 1 for name, deg in angles.items() if deg in angles_deg}
    if len(found) > 1 and len(angles_deg) >= len(game.players):
        game.chairs_deg, game.chair_of = angles_deg, found


def _from(players: Sequence[str], first: str) -> list[str]:
    place = players.index(first)
    return [*players[place:], *players[:place]]


def _free_button(game: Draft) -> int:
    taken = {seat.button for seat in game.seats.values()}
    return next(button for button in count(1) if button not in taken)


def _clockwise_deg(from_deg: float, to_deg: float) -> float:
    """How far it is clockwise. From an angle to itself is a whole circle."""
    return (to_deg - from_deg) % CIRCLE_DEG or CIRCLE_DEG


def _right_of(game: Position, angle_deg: float) -> str:
    """The nearest player on the right of that angle."""
    return min(game.players, key=lambda name: _clockwise_deg(game.seats[name].angle_deg, angle_deg))


def _is_taken(game: Position, angle_deg: float) -> bool:
    return any(seat.angle_deg == angle_deg for seat in game.seats.values())
