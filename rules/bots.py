"""The bots' strategy. They play legally, save their wild cards, and sometimes forget to call."""

from collections.abc import Callable
from dataclasses import replace
from random import Random

from rules.cards import Card, HiddenCards
from rules.common_moves import Catch, Deal, Move, Play, Press, Score, Start
from rules.engine import plays, rounds
from rules.rulebook import Face, Rulebook
from rules.state import Game

# These are probabilities.
REMEMBERS_TO_CALL = 0.8
NOTICES_MISSED_CALL = 0.7
NOTICES_A_JUMP_IN = 0.6


def _take_turn(game: Game, book: Rulebook, player: str, cards: HiddenCards, rng: Random) -> Move:
    hand = cards.hands[player]
    if len(hand) == 1 and not book.face[hand[0].face].may_be_last:
        return Press()
    return play_one_of(hand, game, book, player, hand, rng) or Press()


def choose(
    game: Game,
    book: Rulebook,
    cards: HiddenCards,
    rng: Random,
    take_turn: Callable[[Game, Rulebook, str, HiddenCards, Random], Move] = _take_turn,
) -> Move:
    """Choose the next move in a refereed game, for whichever player has to make it."""
    if game.penalties:
        return Press()
    if game.phase == "score":
        loser = rounds.unscored(game)[0]
        return Score(loser, sum(book.face[card.face].points for card in cards.hands[loser]))
    if game.turn is None:
        return Deal() if game.undealt else _turn_up(book, cards, rng)
    if game.catchable and rng.random() < NOTICES_MISSED_CALL:
        return Catch(game.catchable)
    return _jump_in(game, book, cards, rng) or take_turn(game, book, game.turn, cards, rng)


def _jump_in(game: Game, book: Rulebook, cards: HiddenCards, rng: Random) -> Play | None:
    if not (game.top and game.phase == "play" and plays.may_jump_in(game)):
        return None
    for player, hand in cards.hands.items():
        if player != game.turn and game.top in hand and rng.random() < NOTICES_A_JUMP_IN:
            play = play_one_of([game.top], game, book, player, hand, rng)
            if play and (len(hand) > 1 or book.face[game.top.face].may_be_last):
                return replace(play, by=player)
    return None


def play_one_of(
    choices: list[Card], game: Game, book: Rulebook, player: str, hand: list[Card], rng: Random
) -> Play | None:
    """Play one of `choices` that matches, or return None if none does."""
    matching = plays.matching_cards(game, book, choices)
    if not matching:
        return None
    card = rng.choice([card for card in matching if card.color] or matching)
    face = book.face[card.face]
    beneath = _others_of_color(hand, card) if "with" in face.needs else 0
    return Play(
        card,
        color=favourite_color(book, hand) if face.wild else None,
        at=pick_player(game, face, player, rng),
        to=rng.choice(("left", "right")) if "to" in face.needs else None,
        beneath=beneath,
        call=remembers_to_call(len(hand) - beneath - 1, rng),
    )


def remembers_to_call(cards_left: int, rng: Random) -> bool:
    return cards_left == 1 and rng.random() < REMEMBERS_TO_CALL


def favourite_color(book: Rulebook, hand: list[Card]) -> str:
    return max(book.colors, key=[card.color for card in hand].count)


def _turn_up(book: Rulebook, cards: HiddenCards, rng: Random) -> Start:
    card = next(card for card in cards.tray if book.face[card.face].may_start)
    return Start(card, None if card.color else rng.choice(book.colors))


def _others_of_color(hand: list[Card], card: Card) -> int:
    return sum(other.color == card.color for other in hand) - 1


def pick_player(game: Game, face: Face, player: str, rng: Random) -> str | None:
    """The opponent with the fewest cards, if the card picks a player."""
    if "at" not in face.needs_under(game.house):
        return None
    # Ties are broken at random. Otherwise the first seat would be picked more often, and win less.
    rivals = (name for name in game.players if name != player)
    return min(rivals, key=lambda name: (game.hands[name], rng.random()))
