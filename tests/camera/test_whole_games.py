"""Bots play from frames and pins alone, and the referee must know their hidden hands."""

import json
from itertools import cycle
from random import Random

import pytest

from launcher.cli.main import run
from launcher.demo.camera_bots import CameraBots
from rules import new_game
from tests.support.builds import RECOMMENDED_BUILD

PLAYERS = ["Ana", "Ben", "Cy", "Dee"]


def play(make_table, game, seed, config=""):
    table = make_table(f"sim.seed = {seed}\n{config}", odds=None)
    events = []
    bots = CameraBots(table.app, game, Random(seed), events.append)

    def compare():
        hidden = bots.table
        if hidden.game.phase != "start":
            hands = {name: len(cards) for name, cards in hidden.cards.hands.items()}
            assert table.hands == hands or not table.counted
            assert table.top == str(hidden.cards.pile[-1])

    bots.play(compare)
    assert bots.taps == bots.hands.on_phone == []
    assert table.winner == bots.table.game.winner is not None
    assert (table.scores, table.drinks) == (bots.table.game.scores, bots.table.game.drinks)
    return bots, [event["type"] for event in events]


def test_a_game_of_uno_extreme_over_several_rounds(make_table):
    _, kinds = play(make_table, new_game("extreme", PLAYERS[:3], hand_size=4, target=200), 4)
    assert kinds.count("scored") > 1


def test_a_game_of_madone(make_table):
    _, kinds = play(make_table, new_game("madone", PLAYERS), 1)
    assert "rolled" in kinds


def test_the_recommended_build_plays_a_whole_game_that_nobody_counts(make_table):
    game = new_game("extreme", PLAYERS, hand_size=5, target=150)
    bots, kinds = play(make_table, game, 2, RECOMMENDED_BUILD)
    assert not bots.hands.table.state["counted"]
    assert {"take-by-hand", "penalized", "aimed", "scored"} <= set(kinds)


@pytest.mark.parametrize("name", ["extreme", "madone"])
def test_the_big_button_alone_will_do(make_table, name):
    game = new_game(name, PLAYERS[:3], hand_size=5, target=1 if name == "extreme" else None)
    play(make_table, game, 3, "pins.seats = []")


def test_the_demo(capsys):
    assert not run(["--json", "demo", "madone", "--camera", "--cards", "2", "--seed", "1"])
    events = [json.loads(line) for line in capsys.readouterr().out.splitlines()]
    assert "won" in [event["type"] for event in events]


@pytest.mark.parametrize("camera", [[], ["--camera"]])
def test_the_demo_rehearses_the_owners_wiring(capsys, tmp_path, camera):
    (config := tmp_path / "config.toml").write_text(RECOMMENDED_BUILD)
    game = ["--cards", "2", "--target", "1", "--seed", "1"]
    assert not run(["--config", str(config), "demo", *game, *camera])
    assert "take 2 cards each from the deck" in capsys.readouterr().out


def test_the_demo_needs_a_refereed_game(capsys):
    assert run(["demo", "casual", "--camera"]) == 2
    assert "refereed" in capsys.readouterr().err


def test_a_game_among_knocks_hands_and_lamps(make_table):
    table = make_table("sim.seed = 5", odds=None)
    events = []
    bots = CameraBots(
        table.app, new_game("madone", PLAYERS[:3], hand_size=4), Random(5), events.append
    )
    pile = bots.hands.pile
    mishaps = cycle([pile.knock, pile.hover, pile.square, lambda: pile.lamp(0.7), pile.nudge])

    def meddle():
        if table.phase == "play" and not table.question:
            next(mishaps)()
            bots.hands.watch()

    bots.play(meddle)
    assert (bots.taps, table.hands) == ([], bots.table.game.hands)
