"""People who sit down, and people who get up."""

from collections.abc import Sequence

from rules.common_moves import Join, Leave
from rules.engine import chairs, debts, gentle, rounds, scoring
from rules.events import Joined, Left
from rules.move import Move, player_fields
from rules.parsing.names import new_name, same_name
from rules.refusal import refusal
from rules.rulebook import Consequences, Rulebook
from rules.state import Departure, Draft, Position

MIN_PLAYERS = 2
MAX_PLAYERS = 10


def tidy_names(typed: Sequence[str]) -> list[str]:
    """The players of a new game."""
    if not MIN_PLAYERS <= len(typed) <= MAX_PLAYERS:
        raise refusal("player-count", least=MIN_PLAYERS, most=MAX_PLAYERS, count=len(typed))
    names: list[str] = []
    for text in typed:
        names.append(new_name(text, names))
    return names


def same_person(name: str, known_in: Position, other: Position) -> str | None:
    """What somebody is called at another moment of the same game, if they have joined by then."""
    who = known_in.ids.get(name, name)
    return next((person for person in other.markers if other.ids.get(person, person) == who), None)


def require_players(game: Position, move: Move) -> None:
    """Refuse a move that needs a second player, or that names somebody who is not playing."""
    if game.paused and not (move.when_paused or move.when_over):
        raise refusal("paused", player=game.players[0])
    kind: type = type(move)
    for role in player_fields(kind):
        name = getattr(move, role)
        if name is not None and name not in game.hands:
            raise refusal("unknown-player.exact", text=name)


def require_person(game: Position, name: str) -> None:
    if name not in game.totals:
        raise refusal("unknown-player.exact", text=name)


def join(game: Draft, book: Rulebook, move: Join) -> Consequences:
    name = new_name(move.name, game.players)
    name = next((earlier for earlier in game.absent if same_name(earlier, name)), name)
    is_back = name in game.absent
    # Stored games from before 0.3 were won by the last player left. A return reopens those.
    won_by_staying = len(game.players) == 1 and game.winner not in scoring.leaders(game)
    if game.winner and not (is_back and won_by_staying):
        raise refusal("game-over", player=game.winner)
    if len(game.players) == MAX_PLAYERS:
        raise refusal("player-count.full", most=MAX_PLAYERS)
    left = game.departures.get(name)
    game.departures = {other: one for other, one in game.departures.items() if other != name}
    if move.after:
        chairs.sit_after(game, name, move.after)
    else:
        chairs.sit_as_before(game, name, left)
    chairs.take_place(game, name)
    game.gentle = gentle.respelled(game.gentle, [name])

    level = max(game.scores.values()) if scoring.LOWEST_WINS in game.house else 0
    game.scores = {**game.scores, name: game.absent.get(name, level)}
    game.absent = {other: points for other, points in game.absent.items() if other != name}
    if name in game.ids.values() and not is_back:  # it was somebody else's, before a correction
        game.ids = {**game.ids, name: f"{name}\n{len(game.markers)}"}
    game.markers = {**game.markers, name: _marker(game, name)}
    if left and left.hand is not None:
        game.hands = {**game.hands, name: left.hand}
        from_pile = min(left.hand, max(0, game.discards - 1))
        game.discards -= from_pile
        game.tray = max(0, game.tray - (left.hand - from_pile))
        is_undealt = left.undealt
    else:
        game.hands = {**game.hands, name: game.hand_size}
        game.tray = max(0, game.tray - game.hand_size)
        is_undealt = True
        if game.phase == "score":
            game.entered = {**game.entered, name: 0}  # They lost nothing in this round.
    if is_undealt:
        game.undealt, game.newcomers = (*game.undealt, name), (*game.newcomers, name)
    if left and game.watched and not is_undealt:
        game.in_doubt = (*game.in_doubt, name)
    joined = Joined(name, game.hands[name], is_back)
    return [joined, rounds.next_round(game, book)] if game.winner else [joined]


def _marker(game: Draft, name: str) -> int:
    """Their own if it is free; else one that nobody has had; else one that nobody here has."""
    in_use = {game.markers[other] for other in game.players if other != name}
    unused = (marker for marker in range(MAX_PLAYERS) if marker not in game.markers.values())
    wishes = (game.markers.get(name), *unused, *range(MAX_PLAYERS))
    return next(marker for marker in wishes if marker is not None and marker not in in_use)


def leave(game: Draft, book: Rulebook, move: Leave) -> Consequences:
    player = move.player
    debts.forgive(game, player)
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
        *game.seats[player],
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
