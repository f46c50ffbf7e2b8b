"""The course of a round: dealing it, counting the tray, going out and scoring."""

from typing import Literal

from rules.common_moves import Deal, GoOut, Receive, Reload, Score, Spill, StopCounting
from rules.effects import Consequence, Hit, Throw
from rules.engine.calls import require_play
from rules.engine.penalties import end_hits_until_cards
from rules.events import HandScored, Reloaded, RoundStarted, Scored, Tied, Totals, WentOut, Won
from rules.house_rules import LOWEST_WINS
from rules.refusal import refusal
from rules.rulebook import Consequences, Rulebook
from rules.state import LEFT, BaseGame, Departure, Draft, FrozenDict

LOW_TRAY_CARDS = 12  # This is the most that one hit is known to throw.
FULL_PILE_SHARE = 0.75  # A reload is due once this share of the deck is in the pile.
MAX_HAND_POINTS = 9999
MAX_TARGET_POINTS = 100_000


def clear_table(game: Draft) -> None:
    """End the current turn, with its stack and its chances to call and to catch."""
    game.turn = game.stack = game.called = game.catchable = game.last_play = None
    game.just_seen = False
    if game.own:
        game.own = game.own.after_turn()


def begin_round(game: Draft, book: Rulebook) -> RoundStarted:
    clear_table(game)
    game.phase = "start" if book.refereed else "play"
    game.hands = dict.fromkeys(game.players, game.hand_size)
    game.undealt, game.newcomers = game.players, ()
    game.step = LEFT
    game.top = game.color = game.went_out = None
    game.penalties = ()
    game.entered = {}
    game.watched, game.uncounted, game.in_doubt = False, False, ()
    game.protected = game.caught = ()
    game.departures = {
        name: Departure(left.angle_deg, left.button, left.after)
        for name, left in game.departures.items()
    }
    game.discards = game.loose = 0
    game.tray = fresh_tray(game, book)
    game.round_number = max(game.round_number, len(game.rounds)) + 1
    return RoundStarted(game.round_number, game.dealer)


def next_round(game: Draft, book: Rulebook) -> RoundStarted:
    game.dealer, game.winner = game.beside(game.dealer, 1), None
    return begin_round(game, book)


def fresh_tray(game: Draft, book: Rulebook) -> int:
    return max(0, len(book.deck) - game.hand_size * len(game.players))


def win(game: Draft, player: str) -> Consequences:
    clear_table(game)
    game.phase, game.winner, game.penalties = "over", player, ()
    return [Won(player)]


def deal(game: Draft, book: Rulebook, move: Deal) -> Consequences:
    if game.phase == "score":
        raise refusal("wrong-phase.score")
    from_dealer = [game.beside(game.dealer, n + 1) for n in range(len(game.players))]
    # A deal that was skipped can leave a hand empty.
    waiting = [name for name in from_dealer if name in game.undealt or not game.hands[name]]
    if move.to and move.to not in waiting:
        raise refusal("dealt.player", player=move.to)
    if not waiting:
        raise refusal("dealt")
    dealt_to = [move.to] if move.to else waiting
    for player in dealt_to:
        game.mark_dealt(player)
        cards = game.hand_size if move.counted else 0
        game.tray = max(0, game.tray + game.hands[player] - cards)
        game.set_hand(player, cards)
    return [Throw(player, game.hand_size, move.counted) for player in dealt_to]


def stop_counting(game: Draft, book: Rulebook, move: StopCounting) -> Consequences:
    game.uncounted, game.catchable, game.called = True, None, None
    return ()


def spill(game: Draft, book: Rulebook, move: Spill) -> Consequences:
    cards = min(move.cards, game.tray)
    game.tray -= cards
    game.loose += cards
    return ()


def receive(game: Draft, book: Rulebook, move: Receive) -> Consequences:
    game.set_hand(move.player, game.hands[move.player] + move.cards)
    game.tray = max(0, game.tray - move.cards)
    if move.by_a_hit and move.cards and not game.uncounted:
        so_far = game.hit_cards.get(move.player, 0)
        game.hit_cards = {**game.hit_cards, move.player: so_far + move.cards}
    if move.cards:
        end_hits_until_cards(game, move.player)
    return ()


def reload(game: Draft, book: Rulebook, move: Reload) -> Consequences:
    returned = max(0, game.discards - 1)
    game.discards -= returned
    returned, game.loose = returned + game.loose, 0
    game.tray += returned
    return [Reloaded(None if game.uncounted else returned)]


def needs_reload(game: BaseGame, book: Rulebook) -> bool:
    if game.phase in ("start", "score", "over") or not book.deck:
        return False
    if game.discards == 1 and not game.loose:
        return False
    is_low = game.tray <= LOW_TRAY_CARDS and not game.uncounted
    return is_low or game.discards >= FULL_PILE_SHARE * len(book.deck)


def require_uncertain_count(game: Draft, book: Rulebook, move: GoOut) -> None:
    """Refuse to declare a player out, unless their count is uncertain."""
    if not (game.watched or game.uncertain_players):
        raise refusal("wrong-game", game=book.title, summary=book.summary)
    require_play(game)
    if move.player not in game.uncertain_players:
        raise refusal("not-out", player=move.player, count=game.hands[move.player])


def go_out(game: Draft, player: str) -> Consequences:
    clear_table(game)
    game.phase, game.went_out = "score", player
    game.set_hand(player, 0)
    if game.target is not None:  # With no target, the first player out wins.
        return [WentOut(player)]
    # Nobody can press once the game is over, so the penalties that remain are thrown now.
    hits = [Hit(owed.player, owed.hits, owed.until_cards) for owed in game.penalties]
    return [*hits, WentOut(player), *win(game, player)]


def score_unit(game: BaseGame, book: Rulebook) -> Literal["points", "drinks"] | None:
    """What this game adds up for each player, if anything."""
    if game.target or (Score in book.handlers and not book.faces):
        return "points"
    return "drinks" if hasattr(game.own, "drinks") else None


def scored_people(game: BaseGame) -> list[str]:
    """The people in this round's scoring: the players, and those who have left during it."""
    return [*game.players, *(name for name, left in game.departures.items() if left.in_scoring)]


def unscored(game: BaseGame) -> list[str]:
    """The losers whose hands have yet to be entered."""
    if game.phase != "score":
        return []
    done = (game.went_out, *game.entered)
    return [name for name in scored_people(game) if name not in done]


def score(game: Draft, book: Rulebook, move: Score) -> Consequences:
    if game.phase != "score":
        raise refusal("wrong-phase.nobody-out")
    if move.player not in scored_people(game):
        raise refusal("left-earlier", player=move.player)
    if move.player == game.went_out:
        raise refusal("went-out.score", player=move.player)
    if any(owed.player == move.player for owed in game.penalties):
        raise refusal("owed.score", player=move.player)
    if not 0 <= move.points <= MAX_HAND_POINTS:
        raise refusal("bad-points", most=MAX_HAND_POINTS)
    game.entered = {**game.entered, move.player: move.points}
    return [HandScored(move.player, move.points), *_finish_scoring_if_complete(game, book)]


def _finish_scoring_if_complete(game: Draft, book: Rulebook) -> Consequences:
    is_scored = game.went_out is not None or LOWEST_WINS in game.house
    if game.phase != "score" or (is_scored and unscored(game)):
        return ()
    events: list[Consequence] = [*_award(game)] if is_scored else [Scored(None, 0)]
    ahead = leaders(game)
    if len(ahead) == 1:
        return [*events, *win(game, ahead[0])]
    if ahead:
        events.append(Tied(ahead))
    return [*events, next_round(game, book)]


def _award(game: Draft) -> Consequences:
    went_out = game.went_out or ""
    total = sum(game.entered.values())
    lowest_wins = LOWEST_WINS in game.house
    gains = game.entered if lowest_wins else {went_out: total}
    for name, points in gains.items():
        game.set_total(name, game.totals[name] + points)
    game.rounds = (*game.rounds, game.totals)
    return [*([] if lowest_wins else [Scored(went_out, total)]), Totals(FrozenDict(game.scores))]


def leaders(game: BaseGame) -> tuple[str, ...]:
    """The best players, once the target is reached. If they tie, another round is played."""
    lowest_wins = LOWEST_WINS in game.house
    # Somebody who left early has a low total only because they missed rounds, so they cannot win.
    names = scored_people(game) if lowest_wins else game.totals
    totals = {name: game.totals[name] for name in names}
    if game.target is None or max(totals.values()) < game.target:
        return ()
    best = min(totals.values()) if lowest_wins else max(totals.values())
    return tuple(name for name, total in totals.items() if total == best)
