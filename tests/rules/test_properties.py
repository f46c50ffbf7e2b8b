"""Seeded bot games, with people joining, leaving and trying nonsense at any moment."""

import json
from collections import Counter
from contextlib import suppress
from random import Random

import pytest

from rules import Refusal, apply, codec, moves, new_game, offers
from rules.engine import rounds
from rules.games import GAMES
from rules.odds import DEFAULT_WEIGHTS, Odds
from rules.offers import prompt
from rules.simulation import BotTable, GameStatistics, make_move_and_throw
from tests.support.house import some_rules

BOOKS = [book for editions in GAMES.values() for book in editions.values() if book.refereed]
EVERY_BOOK = pytest.mark.parametrize("book", BOOKS, ids=lambda b: f"{b.name}-{b.edition}")
GAMES_EACH = 60
MOST_MOVES = 30_000


def seeded_table(book, players, chance, **more):
    names = [f"P{n}" for n in range(players)]
    game = new_game(book.name, names, **some_rules(book, chance, [1, 1, 100]), **more)
    if not book.draws_exactly and chance.random() < 0.3:
        game, _ = apply(game, moves.Gentle(chance.choice(names), chance.choice([1, 3])))
    return BotTable(game, chance)


def any_move(table, chance):
    game, book = table.game, table.book
    name, color = chance.choice(game.players), chance.choice([None, *book.colors])
    card = chance.choice(book.cards)
    at, by = (chance.choice([None, *game.players]) for _ in range(2))
    laid = chance.choice([card, game.top or card])
    play = moves.Play(laid, color, at, chance.choice([0, 0, 1, 50]), by=by)
    about = chance.choice([moves.Call, moves.Catch, moves.Last, moves.OwnUp, moves.GoOut])
    others = [moves.Press(name), moves.Keep(), moves.Roll("mix"), moves.Score(name, 5)]
    return chance.choice([play, moves.Start(card, color), about(name), *others])


def check(table):
    game, cards = table.game, table.cards
    assert game.hands == {name: len(hand) for name, hand in cards.hands.items()}
    assert (game.tray, game.discards) == (len(cards.tray), len(cards.pile))
    assert game.top == (cards.pile[-1] if cards.pile else None)
    assert (game.turn in game.players) == (game.phase not in ("start", "score", "over"))
    assert game.catchable is None or game.hands[game.catchable] == 1
    assert game.stack is None or game.stack.player == game.turn


def check_every_card_is_somewhere(table):
    held = [card for hand in table.cards.hands.values() for card in hand]
    assert Counter(table.cards.tray + table.cards.pile + held) == Counter(table.book.deck)


def interfere(table, chance, number):
    game, roll = table.game, chance.random()
    if roll < 0.01 and len(table.cards.tray) > 50:
        with suppress(Refusal):
            table.make(moves.Join(f"N{number}", chance.choice(game.players)))
    elif roll < 0.02 and len(game.players) > 2:
        leaver = chance.choice(game.players)
        table.make(moves.Leave(leaver))
        if leaver in rounds.unscored(table.game):
            table.make(moves.Score(leaver, 0))
    elif roll < 0.1:
        stored = json.dumps(codec.to_data(game))
        with suppress(Refusal):
            apply(game, any_move(table, chance))
        assert codec.from_data(json.loads(stored)) == game
        check_every_card_is_somewhere(table)


def play_to_the_end(table, odds, chance, meddle=interfere):
    for number in range(MOST_MOVES):
        if table.game.phase != "over":
            meddle(table, chance, number)
        check(table)
        if table.game.phase == "over":
            check_every_card_is_somewhere(table)
            return
        make_move_and_throw(table, table.next_move(), odds, GameStatistics())
    pytest.fail("the game did not end")


@EVERY_BOOK
@pytest.mark.parametrize("players", range(2, 11))
def test_the_referee_agrees_with_the_hidden_cards_and_every_game_ends(book, players):
    chance = Random(players)
    for _ in range(GAMES_EACH):
        table = seeded_table(book, players, chance)
        play_to_the_end(table, Odds(DEFAULT_WEIGHTS, chance), chance)
        assert table.game.winner in table.game.totals


@EVERY_BOOK
@pytest.mark.parametrize("players", [2, 5, 10])
def test_no_game_is_stuck_when_every_card_is_in_a_hand(book, players):
    chance = Random(players)
    for _ in range(3):
        table = seeded_table(book, players, chance)
        odds = Odds(DEFAULT_WEIGHTS, chance)
        while table.game.phase == "start":
            make_move_and_throw(table, table.next_move(), odds, GameStatistics())
        table.receive(chance.choice(table.game.players), len(book.deck))
        assert (table.game.tray, table.game.discards) == (0, 1)
        play_to_the_end(table, odds, chance, meddle=lambda *_: None)


@EVERY_BOOK
def test_whatever_a_bot_plays_was_on_offer(book):
    def check_offer(table, chance, number):
        if isinstance(move := table.next_move(), moves.Play):
            can = offers.offers(table.game)
            assert move.by in can["jump_in"] if move.by else str(move.card) in can["play"]
        assert str(prompt(table.game)).endswith((".", "!"))

    chance = Random(0)
    for players in (2, 3, 6):
        table = seeded_table(book, players, chance)
        play_to_the_end(table, Odds(DEFAULT_WEIGHTS, chance), chance, check_offer)


def is_accepted(game, move):
    with suppress(Refusal):
        return bool(apply(game, move))
    return False


@EVERY_BOOK
def test_the_cards_on_offer_are_those_that_trying_every_one_finds(book):
    def check_offer(table, chance, number):
        game = table.game
        is_usual = game.phase == "play" and game.hands[game.turn] > 2
        if game.turn is None or (is_usual and chance.random() < 0.8):
            return
        can = offers.offers(game)
        cards = [card for card in book.cards if is_accepted(game, offers.plain_play(game, card))]
        assert can["play"] == list(map(str, cards))
        for card in cards:
            numbers = range(sum(other.color == card.color for other in book.deck))
            under = [n for n in numbers if is_accepted(game, offers.plain_play(game, card, n))]
            assert can["beneath"].get(str(card), [0]) == under
            seen.add(len(under) > 1)

    chance, seen = Random(0), set()
    for players in (2, 3, 6) * 3:
        table = BotTable(
            new_game(book.name, "ABCDEF"[:players], **some_rules(book, chance)), chance
        )
        play_to_the_end(table, Odds(DEFAULT_WEIGHTS, chance), chance, check_offer)
    assert seen == {False, True}


@EVERY_BOOK
@pytest.mark.parametrize("players", [2, 3, 7])
def test_jumping_in_and_swapping_hands_go_with_every_other_house_rule(book, players):
    chance, told = Random(players), Counter()
    for _ in range(GAMES_EACH // 4):
        options = some_rules(book, chance)
        options["house"] += ["jump-in", "seven-zero"]
        table = BotTable(new_game(book.name, [f"P{n}" for n in range(players)], **options), chance)

        def make(move, table=table, make=table.make):
            before, consequences = table.game, make(move)
            types = [getattr(item, "type", None) for item in consequences]
            told.update(types)
            if "jumped-in" in types:
                assert move.card == before.top
                assert move.card.color
                assert not (before.stack or before.penalties)
            if "hands-passed" in types:
                assert (table.game.catchable, table.game.went_out, table.game.winner) == (None,) * 3
            return consequences

        table.make = make
        play_to_the_end(table, Odds(DEFAULT_WEIGHTS, chance), chance)
    assert min(told["jumped-in"], told["hands-passed"]) > 0
