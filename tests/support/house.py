"""Seeded games of bots under random house rules, which check the referee after every move."""

import json
from collections import Counter
from contextlib import suppress

import pytest

from rules import Refusal, apply, codec, house_rules, moves, new_game
from rules.engine import rounds
from rules.simulation import BotTable, GameStatistics, make_move_and_throw

MAX_MOVES = 30_000


def some_rules(book, chance, targets=(1,)):
    """The options of a short new game, with random house rules that can be combined."""
    drawn = [rule for rule in book.house_rules if chance.random() < 0.4]
    excluded = {other for rule in drawn for other in house_rules.house_rule(rule).excludes}
    house = [rule for rule in drawn if rule not in excluded]
    target = book.target and chance.choice(targets)
    target = None if house_rules.without_target(house) else target
    return {"edition": book.edition, "house": house, "target": target}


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


def check_counts(table):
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


def play_to_the_end(table, odds, chance, before_each_move=interfere):
    for number in range(MAX_MOVES):
        if table.game.phase != "over":
            before_each_move(table, chance, number)
        check_counts(table)
        if table.game.phase == "over":
            check_every_card_is_somewhere(table)
            return
        make_move_and_throw(table, table.next_move(), odds, GameStatistics())
    pytest.fail("the game did not end")
