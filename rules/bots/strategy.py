"""How a bot plays: legally, a little greedily, and sometimes forgetting to call."""

from collections.abc import Callable
from dataclasses import replace
from functools import cache
from operator import attrgetter
from random import Random

from rules.cards import Card, HiddenCards
from rules.common_moves import Catch, Deal, Move, Play, Press, Score, Start
from rules.engine import house_rules, plays, rounds
from rules.rulebook import Face, Rulebook
from rules.state import Game

REMEMBERS_TO_CALL = 0.8
NOTICES_MISSED_CALL = 0.7
NOTICES_A_TWIN = 0.6
_PRESS = Press()
_plain_play = cache(Play)
_color_of = attrgetter("color")


def _take_turn(game: Game, book: Rulebook, player: str, cards: HiddenCards, chance: Random) -> Move:
    hand = cards.hands[player]
    if len(hand) == 1 and not book.face[hand[0].face].may_be_last:
        return _PRESS
    return play_one_of(hand, game, book, player, hand, chance) or _PRESS


def choose(
    game: Game,
    book: Rulebook,
    cards: HiddenCards,
    chance: Random,
    take_turn: Callable[[Game, Rulebook, str, HiddenCards, Random], Move] = _take_turn,
) -> Move:
    """The next move at a refereed table, whoever's it is."""
    if game.penalties:
        return _PRESS
    if game.phase == "score":
        loser = rounds.unscored(game)[0]
        return Score(loser, sum(book.face[card.face].points for card in cards.hands[loser]))
    if game.turn is None:
        return Deal() if game.undealt else _turn_up(book, cards, chance)
    if game.catchable and chance.random() < NOTICES_MISSED_CALL:
        return Catch(game.catchable)
    jump = _jump_in(game, book, cards, chance) if game.house else None
    return jump or take_turn(game, book, game.turn, cards, chance)


def _jump_in(game: Game, book: Rulebook, cards: HiddenCards, chance: Random) -> Play | None:
    if not (game.top and game.phase == "play" and house_rules.may_jump_in(game)):
        return None
    for player, hand in cards.hands.items():
        if player != game.turn and game.top in hand and chance.random() < NOTICES_A_TWIN:
            play = play_one_of([game.top], game, book, player, hand, chance)
            if play and (len(hand) > 1 or book.face[game.top.face].may_be_last):
                return replace(play, by=player)
    return None


def play_one_of(
    choices: list[Card], game: Game, book: Rulebook, player: str, hand: list[Card], chance: Random
) -> Play | None:
    fitting = plays.matching_cards(game, book, choices)
    if not fitting:
        return None
    card = chance.choice([*filter(_color_of, fitting)] or fitting)
    face = book.face[card.face]
    needs = house_rules.needs(game.house, face) if game.house else face.needs
    if not (face.wild or needs or len(hand) == 2):
        return _plain_play(card)
    beneath = _others_of_color(hand, card) if "with" in face.needs else 0
    return Play(
        card,
        color=favourite_color(book, hand) if face.wild else None,
        at=pick_player(game, face, player, chance),
        to=chance.choice(("left", "right")) if "to" in face.needs else None,
        beneath=beneath,
        call=calls(len(hand) - beneath - 1, chance),
    )


def calls(cards_left: int, chance: Random) -> bool:
    return cards_left == 1 and chance.random() < REMEMBERS_TO_CALL


def favourite_color(book: Rulebook, hand: list[Card]) -> str:
    return max(book.colors, key=[card.color for card in hand].count)


def _turn_up(book: Rulebook, cards: HiddenCards, chance: Random) -> Start:
    card = next(card for card in cards.tray if book.face[card.face].may_start)
    return Start(card, None if card.color else chance.choice(book.colors))


def _others_of_color(hand: list[Card], card: Card) -> int:
    return sum(other.color == card.color for other in hand) - 1


def pick_player(game: Game, face: Face, player: str, chance: Random) -> str | None:
    """The closest rival, if the card picks anybody."""
    if "at" not in house_rules.needs(game.house, face):
        return None
    # Ties are drawn, or the first seat would be picked on and its wins understated.
    rivals = (name for name in game.players if name != player)
    return min(rivals, key=lambda name: (game.hands[name], chance.random()))
