"""What the players can do now, which move a button makes, and what the game waits for.

The offers are found by trying each move on the referee, so they cannot disagree with it.
"""

from collections.abc import Sequence
from contextlib import suppress
from itertools import takewhile

from rules.cards import Card
from rules.common_moves import (
    Call,
    Catch,
    Deal,
    HitSeat,
    Move,
    Play,
    Press,
    Score,
    Start,
    is_about_a_player,
)
from rules.effects import Throw
from rules.engine import plays, rounds
from rules.games import rulebook_of
from rules.referee import allows, decide, typed_moves
from rules.refusal import Refusal
from rules.state import Game
from rules.wording import Message, WordList

Offers = dict[str, bool | list[str] | dict[str, list[int]]]

ButtonMove = Call | Catch | Deal | Press


def offers(game: Game) -> Offers:
    """For each command: whether it is allowed, or the cards or players it is allowed for."""
    book = rulebook_of(game)
    can: Offers = {}
    for name, move in _offered_moves().items():
        if is_about_a_player(move):
            can[name] = [p for p in _candidates(game, move) if allows(game, move.sample(p))]
        else:
            can[name] = allows(game, move.sample(""))
    starts = (Start(card, card.color or book.colors[0]) for card in book.cards)
    can["start"] = [str(start.card) for start in starts if allows(game, start)]
    cards = playable(game)
    can["play"] = list(map(str, cards))
    can["beneath"] = {str(card): under for card in cards if (under := _counts_beneath(game, card))}
    can["play_next"] = []
    if implied := book.implied_moves.get(game.phase):
        with suppress(Refusal):
            can["play_next"] = list(map(str, playable(decide(game, implied)[0])))
    can["jump_in"] = jumpers(game)
    return can


def _candidates(game: Game, move: type[Move]) -> Sequence[str]:
    """The people to try a move for. A call is offered only where it would change something."""
    if move is Score:
        left_this_round = (name for name, left in game.departures.items() if left.hand is not None)
        return [*game.players, *left_this_round]
    if move is HitSeat and move not in rulebook_of(game).handlers:
        return ()  # In a refereed game `hit` is allowed, but it is not part of the rules.
    if move is not Call:
        return game.players
    return [
        name
        for name in game.players
        if name == game.catchable
        or (game.known_hand_size(name) in (2, None) and name not in (game.called, *game.protected))
    ]


def _offered_moves() -> dict[str, type[Move]]:
    """The moves of all games that the offers list, by name."""
    return {m.syntax.name: m for m in typed_moves().values() if m.offered != "no" and m.syntax}


def dealt_to(game: Game) -> list[str]:
    """The players who would get cards from a deal."""
    try:
        _, consequences = decide(game, Deal())
    except Refusal:
        return []
    throws = (item for item in consequences if isinstance(item, Throw))
    return list(dict.fromkeys(throw.player for throw in throws if throw.player))


def playable(game: Game) -> list[Card]:
    return [card for card in rulebook_of(game).cards if allows(game, plain_play(game, card))]


def jumpers(game: Game) -> list[str]:
    """The players who could jump in with a card that is identical to the top card."""
    if not (game.top and plays.may_jump_in(game)):
        return []
    top, others = game.top, (name for name in game.players if name != game.turn)
    return [name for name in others if allows(game, plain_play(game, top, by=name))]


def _counts_beneath(game: Game, card: Card) -> list[int]:
    """The numbers of cards that may go under this one, or nothing if it must be played alone."""
    if game.uncounted or not game.turn:  # Without counts, the players are not asked how many.
        return []
    of_its_color = sum(other.color == card.color for other in rulebook_of(game).deck)
    numbers = range(1, min(of_its_color, game.hands[game.turn]))
    allowed = list(takewhile(lambda cards: allows(game, plain_play(game, card, cards)), numbers))
    return [0, *allowed] if allowed else []


def plain_play(game: Game, card: Card, beneath: int = 0, by: str | None = None) -> Play:
    """A play of this card, with an arbitrary valid answer to each choice that it needs."""
    book = rulebook_of(game)
    needs, player = book.face[card.face].needs_under(game.house), by or game.turn
    at = game.after(player) if player and "at" in needs else None
    to = "left" if "to" in needs else None
    color = card.color or book.colors[0]
    # Without `seen`, a card that the camera has just entered would be accepted as a repeat.
    return Play(card, color, at, beneath, to, by=by, seen=game.just_seen, not_out=True)


def prompt(game: Game) -> Message:
    if game.paused and game.phase != "score":
        return Message("prompt.paused", player=game.players[0])
    if game.penalties:
        owed = game.penalties[0]
        if owed.until_cards:
            return Message("prompt.owes.until-cards", player=owed.player)
        return Message("prompt.owes", player=owed.player, count=owed.hits)
    if stack := game.stack:
        unit = "drinks" if stack.unit == "shots" else stack.unit
        return Message("prompt.stack", player=stack.player, debt=Message(unit, count=stack.amount))
    own_prompt = rulebook_of(game).prompt
    if message := own_prompt and own_prompt(game):
        return message
    if game.phase == "start":
        return _prompt_before_start(game)
    if game.phase == "score":
        losers = WordList(rounds.unscored(game), "and")
        if game.went_out:
            return Message("prompt.score", player=game.went_out, players=losers)
        return Message("prompt.score.nobody", players=losers)
    if game.winner:
        return Message("event.won", player=game.winner)
    return Message("prompt.turn", player=game.turn) if game.turn else Message("prompt.play-on")


def _prompt_before_start(game: Game) -> Message:
    first, waiting = game.beside(game.dealer, 1), dealt_to(game)
    if not waiting:
        return Message("prompt.start", player=first)
    if len(waiting) == len(game.players):
        return Message("prompt.deal", player=first)
    return Message("prompt.deal-to", player=first, players=WordList(waiting, "and"))


def move_for(game: Game, player: str | None, *, can_deal: bool) -> ButtonMove:
    """The move that this player's seat button makes now. With no player, it is the big button."""
    if player and (claim := _call_or_catch(game, player)):
        return claim
    is_next_round = bool(game.rounds) and game.phase == "start"
    if can_deal and is_next_round and set(game.undealt) == set(game.players):
        return Deal()
    return Press(player)


def is_between_rounds(game: Game) -> bool:
    """Whether a refereed game waits for scores, for a deal or for its start card."""
    is_waiting = game.phase in ("score", "start") and not game.penalties
    return is_waiting and rulebook_of(game).refereed


def _call_or_catch(game: Game, player: str) -> Call | Catch | None:
    if game.catchable == player or _may_call_unchecked(game, player):
        return Call(player)
    if game.catchable and (player != game.on_button or len(game.players) == 2):
        return Catch(game.catchable)
    return None


def _may_call_unchecked(game: Game, player: str) -> bool:
    """Whether the player has just played, may hold one card, and has not called yet."""
    if not game.last_play or game.last_play.player != player:
        return False
    may_hold_one = game.hands[player] == 1 or player in game.uncertain_players
    return may_hold_one and player not in (*game.protected, *game.caught)
