"""What can be done now. Found by asking the referee, so it cannot disagree with it.

Every answer to a command waits for this, so a built-in game is spared the questions whose answers
follow from others. A game from a package is asked about every card.
"""

from collections.abc import Sequence
from contextlib import suppress
from itertools import takewhile
from operator import attrgetter, countOf

from rules.cards import Card
from rules.common_moves import Call, Deal, Move, Play, Score, is_about_a_player
from rules.effects import Throw
from rules.engine import counts, house_rules, plays, rounds
from rules.games import rulebook_of
from rules.referee import COMMON_HANDLERS, allows, decide, typed_moves
from rules.refusal import Refusal
from rules.rulebook import Rulebook
from rules.state import Game
from rules.wording import Message, WordList

Offers = dict[str, bool | list[str] | dict[str, list[int]]]


def offers(game: Game) -> Offers:
    """For each command: whether it is allowed, or the cards or players it is allowed for."""
    book = rulebook_of(game)
    can: Offers = {}
    for name, move in _offered_moves().items():
        is_known = move in book.handlers or move in COMMON_HANDLERS
        if is_about_a_player(move):
            players = _worth_asking_about(game, move) if is_known else ()
            can[name] = [p for p in players if allows(game, move.sample(book, p))]
        else:
            can[name] = is_known and allows(game, move.sample(book, ""))
    startable = (card for card in book.cards if book.face[card.face].may_start)
    can["start"] = list(map(str, startable)) if game.phase == "start" and not game.paused else []
    cards = playable(game)
    can["play"] = list(map(str, cards))
    can["beneath"] = {str(card): under for card in cards if (under := _beneath(game, book, card))}
    can["play_next"] = []
    if implied := book.implied_moves.get(game.phase):
        with suppress(Refusal):
            can["play_next"] = list(map(str, playable(decide(game, implied)[0])))
    can["jump_in"] = jumpers(game)
    return can


def _worth_asking_about(game: Game, move: type[Move]) -> Sequence[str]:
    """A call is always heard, but is worth a button only when it can change something."""
    if move is Score:
        put_down = (name for name, left in game.departures.items() if left.hand is not None)
        return [*game.players, *put_down]
    if move is not Call:
        return game.players
    return [
        name
        for name in game.players
        if name == game.catchable
        or (
            counts.known_hand_size(game, name) in (2, None)
            and name not in (game.called, *game.protected)
        )
    ]


def _offered_moves() -> dict[str, type[Move]]:
    """By their first names, whichever game they are of."""
    return {m.syntax.name: m for m in typed_moves().values() if m.offered != "no" and m.syntax}


def dealt_to(game: Game) -> list[str]:
    """Who would get cards from a deal."""
    try:
        _, consequences = decide(game, Deal())
    except Refusal:
        return []
    throws = (item for item in consequences if isinstance(item, Throw))
    return list(dict.fromkeys(throw.player for throw in throws if throw.player))


def playable(game: Game) -> list[Card]:
    if game.turn is None:
        return []
    book = rulebook_of(game)
    if game.phase != "play":
        return [card for card in book.cards if allows(game, plain_play(game, card))]
    cards = plays.matching_cards(game, book, book.cards)
    alike = [] if book.package else [card for card in cards if _is_plain_number(game, book, card)]
    are_allowed = bool(alike) and allows(game, plain_play(game, alike[0]))
    return [c for c in cards if (are_allowed if c in alike else allows(game, plain_play(game, c)))]


def _is_plain_number(game: Game, book: Rulebook, card: Card) -> bool:
    """A built-in game allows all such cards that fit or none, so it is asked about only one."""
    return card.is_number and not house_rules.needs(game.house, book.face[card.face])


def jumpers(game: Game) -> list[str]:
    """Who could play the top card's twin out of turn."""
    if not (game.top and house_rules.may_jump_in(game)):
        return []
    top, others = game.top, (name for name in game.players if name != game.turn)
    return [name for name in others if allows(game, plain_play(game, top, by=name))]


def _beneath(game: Game, book: Rulebook, card: Card) -> list[int]:
    """How many cards may go under it, unless it is played alone."""
    if game.uncounted or not game.turn:  # any number may, and nobody need be asked for it
        return []
    if not (book.package or plays.may_cover_others(game, book.face[card.face])):
        return []

    def may_go(cards: int) -> bool:
        return allows(game, plain_play(game, card, cards))

    of_its_color = countOf(map(attrgetter("color"), book.deck), card.color)
    numbers = range(1, min(of_its_color, game.hands[game.turn]))
    all_may = numbers and not book.package and may_go(numbers[-1])
    more = list(numbers if all_may else takewhile(may_go, numbers))
    return [0, *more] if more else []


def plain_play(game: Game, card: Card, beneath: int = 0, by: str | None = None) -> Play:
    """A play of this card, with any choice that it needs made somehow."""
    book = rulebook_of(game)
    needs, player = house_rules.needs(game.house, book.face[card.face]), by or game.turn
    at = game.after(player) if player and "at" in needs else None
    to = "left" if "to" in needs else None
    # As if seen, or the top card would always pass, as the same play entered again.
    color = card.color or book.colors[0]
    return Play(card, color, at, beneath, to, by=by, seen=game.just_seen, not_out=True)


# JOINED: What the table is waiting for.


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
        return _before_the_start(game)
    if game.phase == "score":
        losers = WordList(rounds.unscored(game), "and")
        if game.went_out:
            return Message("prompt.score", player=game.went_out, players=losers)
        return Message("prompt.score.nobody", players=losers)
    if game.winner:
        return Message("event.won", player=game.winner)
    return Message("prompt.turn", player=game.turn) if game.turn else Message("prompt.play-on")


def _before_the_start(game: Game) -> Message:
    first, waiting = game.beside(game.dealer, 1), dealt_to(game)
    if not waiting:
        return Message("prompt.start", player=first)
    if len(waiting) == len(game.players):
        return Message("prompt.deal", player=first)
    return Message("prompt.deal-to", player=first, players=WordList(waiting, "and"))
