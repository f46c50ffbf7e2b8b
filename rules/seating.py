"""Who sits where, and people who come and go."""

from collections.abc import Sequence
from itertools import count

from rules import debts, scoring
from rules.angles import CIRCLE_DEG, even_angles_deg
from rules.common_moves import Count, Join, Leave
from rules.events import Counted, Joined, Left
from rules.names import new_name
from rules.refusal import refusal
from rules.rounds import win
from rules.rulebook import Consequences, Rulebook
from rules.state import Draft, Seat

MIN_PLAYERS = 2
MAX_PLAYERS = 10


def seat_players(names: Sequence[str], angles_deg: Sequence[float] | None) -> dict[str, Seat]:
    if not MIN_PLAYERS <= len(names) <= MAX_PLAYERS:
        raise refusal("player-count", least=MIN_PLAYERS, most=MAX_PLAYERS, count=len(names))
    seats: dict[str, Seat] = {}
    for text, angle_deg in zip(names, angles_deg or even_angles_deg(len(names)), strict=True):
        seats[new_name(text, list(seats))] = Seat(angle_deg, button=len(seats) + 1)
    return seats


def join(game: Draft, book: Rulebook, move: Join) -> Consequences:
    if len(game.players) == MAX_PLAYERS:
        raise refusal("player-count.full", most=MAX_PLAYERS)
    name = new_name(move.name, game.players)
    right = move.after or game.players[-1]
    right_deg = game.seats[right].angle_deg
    gap_deg = (game.seats[game.beside(right, 1)].angle_deg - right_deg) % CIRCLE_DEG
    buttons = {seat.button for seat in game.seats.values()}
    seat = Seat(
        (right_deg + gap_deg / 2) % CIRCLE_DEG, next(n for n in count(1) if n not in buttons)
    )

    place = game.players.index(right) + 1
    game.players = (*game.players[:place], name, *game.players[place:])
    game.seats = {**game.seats, name: seat}
    game.hands = {**game.hands, name: game.hand_size}
    game.scores = {**game.scores, name: 0}
    game.undealt, game.newcomers = (*game.undealt, name), (*game.newcomers, name)
    game.tray = max(0, game.tray - game.hand_size)
    if game.phase == "start" and right == game.dealer:
        game.dealer = name  # whoever was to start still does
    if game.phase == "score":
        game.entered = {**game.entered, name: 0}  # they lost nothing in this round
    return [Joined(name, game.hand_size)]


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
    if game.top:
        game.discards += game.hands[player]  # their hand goes under the pile
    else:
        game.tray += game.hands[player]

    game.players = tuple(name for name in game.players if name != player)
    game.undealt = tuple(name for name in game.undealt if name != player)
    game.newcomers = tuple(name for name in game.newcomers if name != player)
    game.seats = {name: game.seats[name] for name in game.players}
    game.hands = {name: game.hands[name] for name in game.players}
    game.scores = {name: game.scores[name] for name in game.players}
    game.entered = {name: points for name, points in game.entered.items() if name != player}

    news = [Left(player)]
    if len(game.players) == 1:
        return [*news, *win(game, game.players[0])]
    if game.went_out == player:
        game.went_out = None
    return [*news, *scoring.settle_if_complete(game, book)]


def recount(game: Draft, book: Rulebook, move: Count) -> Consequences:
    if move.player == game.went_out:
        raise refusal("went-out.count", player=move.player)
    may_be_empty = game.top is None or not game.hands[move.player]  # a deal has yet to arrive
    if not (0 if may_be_empty else 1) <= move.cards <= len(book.deck):
        raise refusal("bad-count", most=len(book.deck))
    game.tray = max(0, game.tray + game.hands[move.player] - move.cards)
    game.set_hand(move.player, move.cards)
    return [Counted(move.player, move.cards)]
