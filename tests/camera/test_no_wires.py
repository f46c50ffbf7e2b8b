"""The camera follows a game on the toy as it is sold. All else is said on a phone."""

from random import Random

import pytest

from launcher.demo.camera_bots import CameraBots
from rules import new_game


@pytest.mark.parametrize(("name", "target"), [("extreme", 1), ("madone", None)])
def test_a_whole_game(make_table, name, target):
    table = make_table('machine.wiring = "none"', odds=None)
    game = new_game(name, ["Ana", "Ben", "Cy"], hand_size=5, target=target)
    people = CameraBots(table.app, game, Random(3), lambda event: None)
    tops = set()

    def compare():
        if people.table.game.turn:
            assert table.top == str(people.table.cards.pile[-1])
            tops.add(table.top)

    people.play(compare)
    hidden = people.table.game
    assert (people.taps, table.winner, table.scores) == ([], hidden.winner, hidden.scores)
    assert len(tops) > 5
