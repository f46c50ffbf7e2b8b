"""Handlers that correct a count, a name, a total, or the state of the table."""

from collections.abc import Mapping
from dataclasses import replace
from typing import TypeVar

from rules.cards import ANY_COLOR
from rules.common_moves import Count, GoOut, Rename, SetPoints, SetTable
from rules.engine import gentle, plays, rounds, seating
from rules.events import Counted, PointsSet, Renamed, TableSet
from rules.parsing.names import new_name
from rules.refusal import refusal
from rules.rulebook import Consequences, Rulebook
from rules.state import LEFT, RIGHT, Draft

T = TypeVar("T")
MAX_TOTAL_POINTS = 999_999


def recount(game: Draft, book: Rulebook, move: Count) -> Consequences:
    if move.player == game.went_out:
        raise refusal("went-out.count", player=move.player)
    if move.cards == 0 and game.turn and game.hands[move.player] and GoOut in book.handlers:
        game.discards += game.hands[move.player]
        game.in_doubt = (*game.in_doubt, move.player)  # `GoOut` needs an uncertain count.
        return book.handlers[GoOut](game, book, GoOut(move.player))
    may_be_empty = game.top is None or not game.hands[move.player]  # The deal may be on its way.
    if not (0 if may_be_empty else 1) <= move.cards <= book.most_cards:
        raise refusal("bad-count", most=book.most_cards)
    game.tray = max(0, game.tray + game.hands[move.player] - move.cards)
    game.set_hand(move.player, move.cards)
    game.in_doubt = tuple(name for name in game.in_doubt if name != move.player)
    return [Counted(move.player, move.cards)]


def rename(game: Draft, book: Rulebook, move: Rename) -> Consequences:
    old = move.player
    seating.require_person(game, old)
    new = new_name(move.name, [name for name in game.markers if name != old])
    if new == old:
        return ()

    def renamed(name: T) -> T | str:
        return new if name == old else name

    def renamed_keys(by_name: Mapping[str, T]) -> dict[str, T]:
        return {renamed(name): value for name, value in by_name.items()}

    game.ids = {old: old, **game.ids}
    if game.broken_off:
        game.broken_off = game.broken_off[0], renamed(game.broken_off[1])
    for field in ("dealer", "winner", "turn", "called", "catchable", "went_out", "seen_from"):
        setattr(game, field, renamed(getattr(game, field)))
    for field in ("players", "undealt", "newcomers", "in_doubt", "protected", "caught"):
        setattr(game, field, tuple(map(renamed, getattr(game, field))))
    for field in ("seats", "scores", "absent", "hands", "entered", "chair_of", "markers", "ids"):
        setattr(game, field, renamed_keys(getattr(game, field)))
    # If an earlier rename gave the old name, it may be somebody else's, so its limit is kept too.
    kept = {old: game.gentle[old]} if old in game.gentle and game.ids[new] != old else {}
    game.gentle = gentle.limits_under_current_names(kept | renamed_keys(game.gentle), [new])
    game.hit_cards = renamed_keys(game.hit_cards)
    game.departures = {
        renamed(name): replace(left, after=renamed(left.after))
        for name, left in game.departures.items()
    }
    if game.last_play:
        game.last_play = replace(game.last_play, player=renamed(game.last_play.player))
    game.rounds = tuple(map(renamed_keys, game.rounds))
    game.penalties = tuple(replace(owed, player=renamed(owed.player)) for owed in game.penalties)
    if stack := game.stack:
        game.stack = replace(
            stack,
            player=renamed(stack.player),
            sender=renamed(stack.sender),
            furthest=renamed(stack.furthest),
        )
    game.own = game.own and game.own.renamed(old, new)
    return [Renamed(old, new)]


def set_points(game: Draft, book: Rulebook, move: SetPoints) -> Consequences:
    seating.require_person(game, move.player)
    if rounds.score_unit(game, book) != "points":
        raise refusal("no-choice.points", game=book.title)
    if not book.faces and abs(move.points) > MAX_TOTAL_POINTS:
        raise refusal("bad-points.signed", most=MAX_TOTAL_POINTS)
    if book.faces and not 0 <= move.points <= MAX_TOTAL_POINTS:
        raise refusal("bad-points.total", most=MAX_TOTAL_POINTS)
    game.set_total(move.player, move.points)
    if game.rounds and move.player in game.rounds[-1]:
        game.rounds = (*game.rounds[:-1], {**game.rounds[-1], move.player: move.points})
    events = [PointsSet(move.player, move.points)]
    leaders = rounds.leaders(game)
    if leaders == (game.winner,):
        return events
    if len(leaders) == 1:
        if not game.winner:  # Remember the round, because the next correction may undo the win.
            game.broken_off = "play" if game.turn else game.phase, game.turn
        return [*events, *rounds.win(game, leaders[0])]
    if game.winner and game.broken_off:
        (game.phase, game.turn), game.winner, game.broken_off = game.broken_off, None, None
    return [*events, rounds.next_round(game, book)] if game.winner else events


def set_table(game: Draft, book: Rulebook, move: SetTable) -> Consequences:
    """Set the given fields. No card acts and no hand changes, since nobody knows who played."""
    if move == SetTable():
        raise refusal("usage.set")
    top = move.top or game.top
    if game.phase == "score" or top is None:
        raise refusal(f"wrong-phase.{game.phase}")
    if move.direction not in (None, "left", "right"):
        raise refusal("usage.set")
    color = move.color or ((game.color or ANY_COLOR) if top == game.top else None)
    plays.require_color(book, plays.face_of(book, top), top, color)
    if move.direction:
        game.step = LEFT if move.direction == "left" else RIGHT
    turn = move.turn or game.turn or game.beside(game.dealer, 1)
    if game.top is None:
        game.tray = max(0, game.tray - 1)
        game.mark_play_begun()
    if top != game.top or turn != game.turn:
        rounds.clear_table(game)
        game.phase, game.penalties = "play", ()
        game.discards += top != game.top
    game.top, game.color, game.turn = top, plays.color_in_force(top, color), turn
    if move.seen:
        game.watched, game.in_doubt = True, game.players
    return [TableSet(top, game.color, turn, game.direction)]
