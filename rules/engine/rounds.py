"""Beginning a round, dealing it, and keeping count of the tray."""

from rules.common_moves import Deal, Receive, Reload, Spill
from rules.effects import Throw
from rules.engine.debts import end_hits_until_cards
from rules.events import Reloaded, RoundStarted, Won
from rules.frozen import FrozenDict
from rules.refusal import refusal
from rules.rulebook import Consequences, Rulebook
from rules.state import LEFT, Departure, Draft, Position

LOW_TRAY_CARDS = 12  # the most that one hit is known to throw
FULL_PILE_SHARE = 0.75


def clear_table(game: Draft) -> None:
    """End whatever was in motion: nobody is on turn, and nobody can be caught."""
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
        game.has_a_hand(player)
        cards = game.hand_size if move.counted else 0
        game.tray = max(0, game.tray + game.hands[player] - cards)
        game.set_hand(player, cards)
    return [Throw(player, game.hand_size, move.counted) for player in dealt_to]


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
        game.hit_cards = FrozenDict({**game.hit_cards, move.player: so_far + move.cards})
    if move.cards:
        end_hits_until_cards(game, move.player)
    return ()


def reload(game: Draft, book: Rulebook, move: Reload) -> Consequences:
    returned = max(0, game.discards - 1)
    game.discards -= returned
    returned, game.loose = returned + game.loose, 0
    game.tray += returned
    return [Reloaded(None if game.uncounted else returned)]


def needs_reload(game: Position, book: Rulebook) -> bool:
    if game.phase in ("start", "score", "over") or not book.deck:
        return False
    if game.discards == 1 and not game.loose:
        return False
    is_low = game.tray <= LOW_TRAY_CARDS and not game.uncounted
    return is_low or game.discards >= FULL_PILE_SHARE * len(book.deck)
