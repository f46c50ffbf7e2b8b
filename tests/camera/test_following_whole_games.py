"""Bots play whole games on every build, under a camera that makes no mistake."""

from random import Random

import pytest

from launcher.demo.camera_bots import CameraBots
from rules import new_game
from tests.support.builds import RECOMMENDED_BUILD
from tests.support.told_camera import use_told_camera

PLAYERS = ["Ana", "Ben", "Cy", "Dee"]
BUILDS = {
    "opened": "",
    "big button": "pins.seats = []",
    "recommended": RECOMMENDED_BUILD,
    "wired to its button": 'machine.wiring = "button"',
    "bare finger": 'machine.wiring = "finger"',
    "no wires": 'machine.wiring = "none"',
}


@pytest.fixture
def play(make_table, monkeypatch):
    def play(game, build, seed):
        use_told_camera(monkeypatch)
        table = make_table(f"sim.seed = {seed}\n{BUILDS[build]}", odds=None)
        bots = CameraBots(table.app, game, Random(seed), lambda event: None)

        def compare():
            hidden = bots.table
            if hidden.game.turn:
                assert table.top == str(hidden.cards.pile[-1])
            if hidden.game.turn and table.counted:
                assert table.hands == hidden.game.hands

        bots.play(compare)
        hidden = bots.table.game
        assert (bots.taps, table.winner, table.scores) == ([], hidden.winner, hidden.scores)
        return bots

    return play


@pytest.mark.parametrize("seed", [1, 2])
@pytest.mark.parametrize("build", BUILDS)
def test_a_whole_game_of_uno_extreme(play, build, seed):
    play(new_game("extreme", PLAYERS[: 2 * seed], hand_size=5, target=100), build, seed)


@pytest.mark.parametrize("seed", [1, 2])
@pytest.mark.parametrize("build", ["opened", "big button", "recommended", "no wires"])
def test_a_whole_game_of_madone(play, build, seed):
    play(new_game("madone", PLAYERS[: 2 * seed], hand_size=5), build, seed)


@pytest.mark.parametrize("seed", range(1, 4))
def test_a_round_needs_no_presses_but_turns_calls_and_the_rules_own_choices(play, seed):
    bots = play(new_game("extreme", PLAYERS, target=1), "opened", seed)
    assert set(bots.hands.presses) <= {"deal", "turn", "call", "catch", "victim"}
    assert bots.hands.on_phone == []
