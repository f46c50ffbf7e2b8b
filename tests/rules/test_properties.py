"""Seeded bot games, with people joining, leaving and trying nonsense at any moment."""

from collections import Counter
from contextlib import suppress
from random import Random

import pytest

from rules import Refusal, apply, moves, new_game, offers
from rules.games import GAMES
from rules.odds import Odds
from rules.offers import prompt
from rules.simulation import BotTable, GameStatistics, make_move_and_throw
from tests.support.house import play_to_the_end, seeded_table, some_rules

BOOKS = [book for editions in GAMES.values() for book in editions.values() if book.refereed]
EVERY_BOOK = pytest.mark.parametrize("book", BOOKS, ids=lambda b: f"{b.name}-{b.edition}")
# The quick run plays a few games of each kind, and the slow run plays many.
HOW_MANY = pytest.mark.parametrize("games", [6, pytest.param(60, marks=pytest.mark.slow)])


@EVERY_BOOK
@pytest.mark.parametrize("players", range(2, 11))
@HOW_MANY
def test_the_referee_agrees_with_the_hidden_cards_and_every_game_ends(book, players, games):
    chance = Random(players)
    for _ in range(games):
        table = seeded_table(book, players, chance)
        play_to_the_end(table, Odds("usual", chance), chance)
        assert table.game.winner in table.game.totals


@EVERY_BOOK
@pytest.mark.parametrize("players", [2, 5, 10])
def test_no_game_is_stuck_when_every_card_is_in_a_hand(book, players):
    chance = Random(players)
    for _ in range(3):
        table = seeded_table(book, players, chance)
        odds = Odds("usual", chance)
        while table.game.phase == "start":
            make_move_and_throw(table, table.next_move(), odds, GameStatistics())
        table.receive(chance.choice(table.game.players), len(book.deck))
        assert (table.game.tray, table.game.discards) == (0, 1)
        play_to_the_end(table, odds, chance, before_each_move=lambda *_: None)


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
        play_to_the_end(table, Odds("usual", chance), chance, check_offer)


def is_accepted(game, move):
    with suppress(Refusal):
        return bool(apply(game, move))
    return False


@EVERY_BOOK
def test_the_offers_list_exactly_the_cards_and_counts_that_the_referee_accepts(book):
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
    for players in (2, 3, 6):
        table = BotTable(
            new_game(book.name, "ABCDEF"[:players], **some_rules(book, chance)), chance
        )
        play_to_the_end(table, Odds("usual", chance), chance, check_offer)
    assert seen == {False, True}


@EVERY_BOOK
@pytest.mark.parametrize("players", [2, 3, 7])
def test_jumping_in_and_swapping_hands_go_with_every_other_house_rule(book, players):
    chance, seen_events = Random(players), Counter()
    for _ in range(10):
        options = some_rules(book, chance)
        options["house"] += ["jump-in", "seven-zero"]
        table = BotTable(new_game(book.name, [f"P{n}" for n in range(players)], **options), chance)

        def make(move, table=table, make=table.make):
            before, consequences = table.game, make(move)
            types = [getattr(item, "type", None) for item in consequences]
            seen_events.update(types)
            if "jumped-in" in types:
                assert move.card == before.top
                assert move.card.color
                assert not (before.stack or before.penalties)
            if "hands-passed" in types:
                assert (table.game.catchable, table.game.went_out, table.game.winner) == (None,) * 3
            return consequences

        table.make = make
        play_to_the_end(table, Odds("usual", chance), chance)
    assert min(seen_events["jumped-in"], seen_events["hands-passed"]) > 0
