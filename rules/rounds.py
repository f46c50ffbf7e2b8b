"""Beginning a round, dealing it, and keeping count of the tray."""

from rules.debts import end_hits_until_cards
from rules.effects import Say, Throw
from rules.moves import Deal, Receive, Reload, Spill
from rules.refusal import Refusal, counted
from rules.rulebook import Effects, Rulebook
from rules.state import LEFT, Game

LOW_TRAY_CARDS = 12  # the most that one hit is known to throw
FULL_PILE_SHARE = 0.75


def clear_table(game: Game) -> None:
    """End whatever was in motion: nobody is on turn, and nobody can be caught."""
    game.turn = game.stack = game.called = game.catchable = game.die = None
    game.racing = False


def begin_round(game: Game, book: Rulebook) -> None:
    clear_table(game)
    game.phase = "start" if book.refereed else "play"
    game.hands = dict.fromkeys(game.players, game.hand_size)
    game.undealt, game.newcomers = game.players, ()
    game.step = LEFT
    game.top = game.color = game.went_out = None
    game.penalties = ()
    game.entered = {}
    game.discards = game.loose = 0
    game.tray = fresh_tray(game, book)


def fresh_tray(game: Game, book: Rulebook) -> int:
    return max(0, len(book.deck) - game.hand_size * len(game.players))


def win(game: Game, player: str) -> Effects:
    clear_table(game)
    game.phase, game.winner, game.penalties = "over", player, ()
    return [Say("{player} wins!", player)]


def deal(game: Game, book: Rulebook, move: Deal) -> Effects:
    if game.phase == "score":
        raise Refusal("wrong-phase", "The round is over: score the hands")
    from_dealer = [game.beside(game.dealer, n + 1) for n in range(len(game.players))]
    # A deal that was skipped can leave a hand empty.
    waiting = [name for name in from_dealer if name in game.undealt or not game.hands[name]]
    if move.to and move.to not in waiting:
        raise Refusal("dealt", f"{move.to} has a hand already")
    if not waiting:
        raise Refusal("dealt", "Everyone has a hand already")
    dealt_to = [move.to] if move.to else waiting
    for player in dealt_to:
        game.has_a_hand(player)
        cards = game.hand_size if move.counted else 0
        game.tray = max(0, game.tray + game.hands[player] - cards)
        game.set_hand(player, cards)
    return [Throw(player, game.hand_size, move.counted) for player in dealt_to]


def spill(game: Game, book: Rulebook, move: Spill) -> Effects:
    cards = min(move.cards, game.tray)
    game.tray -= cards
    game.loose += cards
    return ()


def receive(game: Game, book: Rulebook, move: Receive) -> Effects:
    game.set_hand(move.player, game.hands[move.player] + move.cards)
    game.tray = max(0, game.tray - move.cards)
    if move.cards:
        end_hits_until_cards(game, move.player)
    return ()


def reload(game: Game, book: Rulebook, move: Reload) -> Effects:
    returned = max(0, game.discards - 1)
    game.discards -= returned
    returned, game.loose = returned + game.loose, 0
    game.tray += returned
    return [Say(f"{counted(returned, 'card')} back in the tray.")]


def needs_reload(game: Game, book: Rulebook) -> bool:
    if game.phase in ("start", "score", "over") or (game.discards == 1 and not game.loose):
        return False
    return game.tray <= LOW_TRAY_CARDS or game.discards >= FULL_PILE_SHARE * len(book.deck)
