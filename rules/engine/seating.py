"""Who sits where: joining, leaving, changing chairs, and chairs that are calibrated again.

Play goes round in the order of the seats.
"""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import combinations, count

from rules.angles import CIRCLE_DEG, degrees_apart
from rules.common_moves import ChangeChair, Join, Leave, Move, Recalibrate, player_fields
from rules.engine import gentle, penalties, rounds
from rules.events import Joined, Left, Moved
from rules.house_rules import LOWEST_WINS
from rules.parsing.names import new_name, same_name
from rules.refusal import refusal
from rules.rulebook import Consequences, Rulebook
from rules.state import BaseGame, Departure, Draft, Seat

MIN_PLAYERS = 2
MAX_PLAYERS = 10


def tidy_names(typed: Sequence[str]) -> list[str]:
    """Check the players of a new game, and return their tidied names."""
    if not MIN_PLAYERS <= len(typed) <= MAX_PLAYERS:
        raise refusal("player-count", least=MIN_PLAYERS, most=MAX_PLAYERS, count=len(typed))
    names: list[str] = []
    for text in typed:
        names.append(new_name(text, names))
    return names


def same_person(name: str, known_in: BaseGame, other: BaseGame) -> str | None:
    """The name that somebody has at another moment of the same game, if they are in it then."""
    who = known_in.ids.get(name, name)
    return next((person for person in other.markers if other.ids.get(person, person) == who), None)


def require_players(game: BaseGame, move: Move) -> None:
    """Refuse a move that needs a second player, or that names somebody who is not playing."""
    if game.paused and not (move.when_paused or move.when_over):
        raise refusal("paused", player=game.players[0])
    kind: type = type(move)  # mypy refuses a dataclass's type as a cached function's key.
    for role in player_fields(kind):
        name = getattr(move, role)
        if name is not None and name not in game.hands:
            raise refusal("unknown-player.exact", text=name)


def require_person(game: BaseGame, name: str) -> None:
    if name not in game.totals:
        raise refusal("unknown-player.exact", text=name)


def join(game: Draft, book: Rulebook, move: Join) -> Consequences:
    name = new_name(move.name, game.players)
    name = next((earlier for earlier in game.absent if same_name(earlier, name)), name)
    is_back = name in game.absent
    # Stored games from before 0.3 were won by the last player left. A return reopens those.
    won_as_last_player = len(game.players) == 1 and game.winner not in rounds.leaders(game)
    if game.winner and not (is_back and won_as_last_player):
        raise refusal("game-over", player=game.winner)
    if len(game.players) == MAX_PLAYERS:
        raise refusal("player-count.full", most=MAX_PLAYERS)
    departure = game.departures.get(name)
    game.departures = {other: one for other, one in game.departures.items() if other != name}
    if move.after:
        _sit_after(game, name, move.after)
    else:
        _sit_as_before(game, name, departure)
    _add_to_play_order(game, name)
    game.gentle = gentle.limits_under_current_names(game.gentle, [name])

    points_to_start = max(game.scores.values()) if LOWEST_WINS in game.house else 0
    game.scores = {**game.scores, name: game.absent.get(name, points_to_start)}
    game.absent = {other: points for other, points in game.absent.items() if other != name}
    if name in game.ids.values() and not is_back:  # It is the id of somebody who was renamed.
        game.ids = {**game.ids, name: f"{name}\n{len(game.markers)}"}
    game.markers = {**game.markers, name: _choose_marker(game, name)}
    if departure and departure.hand is not None:
        game.hands = {**game.hands, name: departure.hand}
        from_pile = min(departure.hand, max(0, game.discards - 1))
        game.discards -= from_pile
        game.tray = max(0, game.tray - (departure.hand - from_pile))
        is_undealt = departure.undealt
    else:
        game.hands = {**game.hands, name: game.hand_size}
        game.tray = max(0, game.tray - game.hand_size)
        is_undealt = True
        if game.phase == "score":
            game.entered = {**game.entered, name: 0}  # They lost nothing in this round.
    if is_undealt:
        game.undealt, game.newcomers = (*game.undealt, name), (*game.newcomers, name)
    if departure and game.watched and not is_undealt:
        game.in_doubt = (*game.in_doubt, name)
    joined = Joined(name, game.hands[name], is_back)
    return [joined, rounds.next_round(game, book)] if game.winner else [joined]


def _choose_marker(game: Draft, name: str) -> int:
    """Choose a colour: their old one, or else one never used, or else one not in use now."""
    in_use = {game.markers[other] for other in game.players if other != name}
    unused = (marker for marker in range(MAX_PLAYERS) if marker not in game.markers.values())
    candidates = (game.markers.get(name), *unused, *range(MAX_PLAYERS))
    return next(marker for marker in candidates if marker is not None and marker not in in_use)


def leave(game: Draft, book: Rulebook, move: Leave) -> Consequences:
    player = move.player
    penalties.drop_for_leaver(game, player)
    if game.turn == player:
        game.phase, game.turn = "play", game.after(player)
        game.own = game.own and game.own.after_leaving()
    if game.dealer == player:
        game.dealer = game.beside(player, -1)
    if game.catchable == player:
        game.catchable = None
    if game.called == player:
        game.called = None
    if game.top:  # Most leavers do not come back, and their hand goes under the pile.
        game.discards += game.hands[player]
    else:
        game.tray += game.hands[player]
    departure = Departure(
        game.seats[player].angle_deg,
        game.seats[player].button,
        after=game.beside(player, -1),
        hand=game.hands[player],
        undealt=player in game.undealt,
        in_scoring=game.phase == "score",
    )
    game.departures = {**game.departures, player: departure}
    game.absent = {**game.absent, player: game.scores[player]}
    game.players = tuple(name for name in game.players if name != player)
    game.undealt = tuple(name for name in game.undealt if name != player)
    game.newcomers = tuple(name for name in game.newcomers if name != player)
    game.in_doubt = tuple(name for name in game.in_doubt if name != player)
    game.seats = {name: game.seats[name] for name in game.players}
    game.hands = {name: game.hands[name] for name in game.players}
    game.scores = {name: game.scores[name] for name in game.players}
    if game.last_play and game.last_play.player == player:
        game.last_play = None
    return [Left(player)]


def sitting_in(game: BaseGame, chair: int) -> str | None:
    return next((name for name in game.seats if game.chair_of.get(name) == chair), None)


def require_chair(chair: int, chairs: int) -> None:
    if not 1 <= chair <= chairs:
        raise refusal("bad-chair", chair=chair, count=chairs)


def _sit_in(game: Draft, player: str, chair: int, button: int | None = None) -> None:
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
        game.seats = {**game.seats, holder: replace(others[holder], button=_free_button(game))}


def _sit_after(game: Draft, player: str, right: str) -> None:
    """Seat a player to the left of `right`, in a free chair or else halfway to the next seat."""
    right_deg = game.seats[right].angle_deg
    gap_deg = _gap_after_deg(game, right_deg)
    chairs = {n: _clockwise_deg(right_deg, deg) for n, deg in enumerate(game.chairs_deg, 1)}
    free = sorted((chair for chair in chairs if chairs[chair] < gap_deg), key=chairs.__getitem__)
    if free:
        own = game.chair_of.get(player)
        _sit_in(game, player, own if own in free else free[0])
    else:
        seat = Seat((right_deg + gap_deg / 2) % CIRCLE_DEG, _free_button(game))
        game.seats = {**game.seats, player: seat}
        game.chair_of = {name: chair for name, chair in game.chair_of.items() if name != player}


def _sit_as_before(game: Draft, player: str, departure: Departure | None) -> None:
    """Seat somebody in their old chair, or between their old neighbours, or else last."""
    chair = game.chair_of.get(player)
    if chair and chair <= len(game.chairs_deg) and not _is_taken(game, game.chairs_deg[chair - 1]):
        _sit_in(game, player, chair, departure.button if departure else None)
    elif departure is None:
        _sit_after(game, player, game.players[-1])
    else:
        nearest = _right_of(game, departure.angle_deg)
        neighbour = departure.after if departure.after in game.players else nearest
        if chair or neighbour != nearest or _is_taken(game, departure.angle_deg):
            _sit_after(game, player, neighbour)
        else:
            is_free = all(seat.button != departure.button for seat in game.seats.values())
            button = departure.button if is_free else _free_button(game)
            game.seats = {**game.seats, player: Seat(departure.angle_deg, button)}


def _add_to_play_order(game: Draft, newcomer: str) -> None:
    """Add a newcomer to the order of play, without changing who starts the round."""
    right = _right_of(game, game.seats[newcomer].angle_deg)
    place = game.players.index(right) + 1
    game.players = (*game.players[:place], newcomer, *game.players[place:])
    if game.phase == "start" and right == game.dealer:
        game.dealer = newcomer


def _put_in_order(game: Draft) -> None:
    """Sort the players by their seats, without changing who starts the round."""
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
        _sit_in(game, player, move.chair)
    _put_in_order(game)
    return [Moved(player, game.chair_of.get(player), other)]


def _sit_at_angle(game: Draft, player: str, angle_deg: float) -> Consequences:
    if angle_deg == game.seats[player].angle_deg:
        return ()
    if _is_taken(game, angle_deg):
        raise refusal("bad-chair.taken", degrees=f"{angle_deg:g}")
    game.seats = {**game.seats, player: replace(game.seats[player], angle_deg=angle_deg)}
    game.chair_of = {name: chair for name, chair in game.chair_of.items() if name != player}
    if angle_deg in game.chairs_deg:
        _sit_in(game, player, game.chairs_deg.index(angle_deg) + 1)
    _put_in_order(game)
    return [Moved(player, game.chair_of.get(player), None)]


def recalibrate(game: Draft, book: Rulebook, move: Recalibrate) -> Consequences:
    """Move the chairs to new angles. Players keep their chairs, their buttons and their order."""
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
        name: replace(seats[name], angle_deg=angles_deg[chair_of[name] - 1]) for name in in_chairs
    }
    for player in _starting_from(game.players, in_chairs[0]):
        if player not in in_chairs:
            _reseat(game, player, seats, free if player in had_chairs else added)
    _put_in_order(game)
    return ()


def _new_numbers(old_deg: Sequence[float], new_deg: Sequence[float]) -> dict[int, int]:
    """Map each chair's old number to its new one, since chairs may have been added or removed.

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
    gap_deg = _gap_after_deg(game, right_deg)
    angles_deg = {chair: game.chairs_deg[chair - 1] for chair in chairs}
    between = [n for n, deg in angles_deg.items() if _clockwise_deg(right_deg, deg) < gap_deg]
    if between:
        chair = min(between, key=lambda n: degrees_apart(angles_deg[n], seat.angle_deg))
        game.chair_of = {**game.chair_of, player: chair}
        seat = replace(seat, angle_deg=angles_deg[chair])
    elif was_halfway or _clockwise_deg(right_deg, seat.angle_deg) >= gap_deg:
        seat = replace(seat, angle_deg=(right_deg + gap_deg / 2) % CIRCLE_DEG)
    game.seats = {**game.seats, player: seat}


def _recognise_chairs(game: Draft, angles_deg: tuple[float, ...]) -> None:
    """On a game's first calibration, match players to chairs by angle, without moving them."""
    angles = {name: seat.angle_deg for name, seat in game.seats.items()}
    found = {name: angles_deg.index(deg) + 1 for name, deg in angles.items() if deg in angles_deg}
    if len(found) > 1 and len(angles_deg) >= len(game.players):
        game.chairs_deg, game.chair_of = angles_deg, found


def _starting_from(players: Sequence[str], first: str) -> list[str]:
    place = players.index(first)
    return [*players[place:], *players[:place]]


def _free_button(game: Draft) -> int:
    taken = {seat.button for seat in game.seats.values()}
    return next(button for button in count(1) if button not in taken)


def _clockwise_deg(from_deg: float, to_deg: float) -> float:
    """The clockwise distance between two angles. From an angle to itself it is a whole circle."""
    return (to_deg - from_deg) % CIRCLE_DEG or CIRCLE_DEG


def _gap_after_deg(game: BaseGame, angle_deg: float) -> float:
    """The clockwise distance from an angle to the next occupied seat."""
    return min(_clockwise_deg(angle_deg, seat.angle_deg) for seat in game.seats.values())


def _right_of(game: BaseGame, angle_deg: float) -> str:
    """The nearest player on the right of that angle."""
    return min(game.players, key=lambda name: _clockwise_deg(game.seats[name].angle_deg, angle_deg))


def _is_taken(game: BaseGame, angle_deg: float) -> bool:
    return any(seat.angle_deg == angle_deg for seat in game.seats.values())
