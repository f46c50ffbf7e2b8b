"""Who wins most, and who has been hit hardest."""

import json
from random import Random

from launcher.cli.main import run
from launcher.journal.history import Standings, past_games
from launcher.journal.store import Store
from launcher.paths import Home


def test_wins_and_hits_follow_each_person_through_every_game(make_table, home, capsys):
    table = make_table(journal=home / Home.at(str(home)).journal)
    for _ in range(20):  # This is more than one read of the disk.
        table.run("new casual Ana Ben --house first-out", "out Ana")
    table.run("new casual ana Bne Cy --house first-out", "deal", "hit Bne --times 2", "hit Cy")
    table.run("hit ana", "undo", "fire --at ana", "rename Bne Ben", "leave Cy", "out Ben")
    table.run("new free", "new dealer Ben Dee", "draw Dee", "score Ben -4")
    table.run("new madone Ben Dee --house alcohol-free")
    expected = [
        {"name": "ana", "games": 21, "wins": 20, "hit_cards": 0},
        {"name": "Ben", "games": 21, "wins": 1, "hit_cards": 4},
        {"name": "Cy", "games": 1, "wins": 0, "hit_cards": 2},
    ]
    assert Standings(table.app.table.journal).read() == expected
    table.close()

    run(["--json", "history", "--limit", "1"])
    past = json.loads(capsys.readouterr().out)
    assert (past["standings"], past["games"][0]["drinks_word"]) == (expected, "forfeits")
    run(["history", "--limit", "3"])
    shown = capsys.readouterr().out
    assert "played: Dee 0, Ben -4\n" in shown
    assert "Ben won: Ben, ana, Cy (left)\n" in shown
    assert shown.endswith("Ben  1 win of 21\n\nHit hardest\n  Ben  4 cards\n  Cy   2 cards\n")


def test_hits_that_nobody_counted_add_nothing(make_table):
    table = make_table('machine.wiring = "none"')
    table.run("new casual Ana Ben --house first-out", "hit Ben --times 2", "out Ana")
    assert [person["hit_cards"] for person in Standings(table.app.table.journal).read()] == [
        0,
        0,
    ]


def test_a_brief_history_lacks_only_the_rounds(table):
    for _ in range(2):
        table.run("new free", "new casual Ana Ben", *["out Ana", "score Ben 9"] * 3)
    journal = table.app.table.journal
    whole = list(past_games(journal))
    assert [len(game.pop("rounds")) for game in whole] == [3, 3]
    assert list(past_games(journal, brief=True)) == whole


def test_cached_standings_equal_fresh_ones_through_play_undo_and_renaming(table):
    journal, chance = table.app.table.journal, Random(3)
    cached = Standings(journal)
    lines = ["new casual Ana Ben Cy --house first-out", "new free", "out 1", "out 2", "hit 2"]
    lines += [lines[0], "leave 3", "rename 1 Dee", "undo", "undo --yes"]
    for _ in range(400):
        table.send(chance.choice(lines))
        if chance.random() < 0.5:
            assert cached.read() == Standings(journal).read()
    assert sum(person["wins"] for person in cached.read()) > 5


def test_cached_standings_read_no_more_of_a_longer_past(table, mocker):
    cached, rows_read = Standings(table.app.table.journal), []
    reads = mocker.spy(Store, "entry_before")
    for games in (20, 80):
        table.run(*["new casual Ana Ben --house first-out", "out Ana"] * games)
        cached.read()
        table.run("new casual Ana Ben --house first-out", "out Ben")
        reads.reset_mock()
        people = cached.read()
        rows_read.append(reads.call_count)
    assert [person["wins"] for person in people] == [100, 2]
    assert 0 < rows_read[0] == rows_read[1]
