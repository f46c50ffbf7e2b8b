"""Bots play through the same commands and pins as people, and then it is all undone."""

from random import Random

import pytest

from launcher.demo.bot_players import NAMES, BotPlayers
from rules import new_game
from rules.games import GAMES
from tests.support.house import some_rules

BOOKS = [book for editions in GAMES.values() for book in editions.values() if book.deck]
BETWEEN = [pytest.param(players, marks=pytest.mark.slow) for players in range(4, 10)]


@pytest.mark.parametrize("book", BOOKS, ids=lambda book: f"{book.name}-{book.edition}")
@pytest.mark.parametrize("players", [2, 3, 10, *BETWEEN])
def test_the_table_keeps_up_with_the_hidden_hands_and_undo_restores_each_step(
    make_table, book, players
):
    table, chance = make_table(f"sim.seed = {players}", odds=None), Random(players)
    game = new_game(book.name, NAMES[:players], **some_rules(book, chance))
    journal, games, unfinished = table.app.table.journal, {0: None}, set()

    def remember(line, result):
        games[journal.top.id] = journal.top.game
        if result["state"]["held"]:  # The held cards are added to this entry when they land.
            unfinished.add(journal.top.id)
        if chance.random() < 0.1 and result["state"]["phase"] != "over":
            table.run(chance.choice(["leave 1", "join Kit" if players < 10 else "leave 2"]), "undo")
            assert journal.top.game == games[journal.top.id]
            bots.seen_seq = table.seq

    bots = BotPlayers(table, game, chance, remember)
    bots.play()

    assert (table.winner, table.scores) == (bots.table.game.winner, bots.table.game.scores)
    if book.refereed:
        assert table.hands == {name: len(hand) for name, hand in bots.table.cards.hands.items()}
    thrown, undo = table.sim.thrown, table.app.request("undo")
    while journal.top:
        assert journal.top.id in unfinished or journal.top.game == games[journal.top.id]
        assert not table.finish(table.app.table.run(undo)).refused  # This formats no JSON.
    assert table.sim.thrown == thrown
