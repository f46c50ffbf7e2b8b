"""MadOne's own moves, with no phone."""

import pytest

from tests.support.evening import Evening


@pytest.fixture
def game(table):
    return Evening(table, "new madone Ana Ben Cy", "pink 5")


@pytest.mark.parametrize("player", ["Ana", "Ben"])
def test_after_a_draw_it_asks_whose_card_it_is(game, player):
    game.press()
    game.lay("pink 7")
    assert "Who played pink 7?" in game.asking
    game.press(player)
    assert game.plays == [f"{player} pink 7"]


def test_a_take_throws_only_when_its_victim_presses(game, table):
    game.lay("pink take2", "take5")
    game.press()
    assert (table.landed, game.of_type("asked")) == ({"Cy": 7}, [])


def test_passing_hands_asks_for_the_side(game):
    game.lay("pass-hands")
    game.press(), game.press(hold=True)
    assert game.hands == {"Ana": 8, "Ben": 8, "Cy": 7}


def test_one_hold_has_the_launcher_roll(game):
    game.lay("pink roll")
    game.press(hold=True)
    assert len(game.of_type("rolled")) == 1


def test_discards_laid_before_the_die_is_entered_wait_for_it(game):
    game.lay("pink roll", "blue 3")
    game.tap("answer color.blue", "answer 2")
    assert (game.card_on_top, game.hands["Ana"]) == ("blue 3", 4)


def test_a_discard_of_the_wrong_colour_is_named_and_a_hold_keeps(game):
    game.lay("pink roll")
    game.tap("roll blue")
    game.lay("green 3")
    assert "does not fit" in game.said
    assert game.events[-1]["type"] == "announced"  # Asking again would cut the voice short.
    game.take_back()
    game.press(hold=True)
    assert (game.phase, game.turn) == ("play", "Ben")


def test_a_question_that_lapsed_comes_back_only_at_a_press(game):
    game.lay("pink roll")
    game.wait(130)
    assert (game.asking, len(game.of_type("asked"))) == (None, 1)
    game.press()
    assert "die" in game.asking


def test_the_slowest_presses_their_button_but_nobody_waits_for_it(game):
    game.lay("pink action")
    game.press("Cy")
    game.lay("blue action", "blue 3")
    assert (game.drinks, game.asking) == ({"Ana": 0, "Ben": 0, "Cy": 1}, None)


@pytest.mark.parametrize(("card", "turn"), [("pink skip", "Ben"), ("blue skip", "Ana")])
def test_laying_a_last_action_card_is_owning_up(game, card, turn):
    game.tap("count Ana 1")
    game.lay(card)
    assert "Ana cannot go out" in game.said
    game.wait(4)
    assert game.said == "Ana, take that card back."
    game.take_back()
    assert (game.hands["Ana"], game.turn, game.card_on_top) == (3, turn, "pink 5")


def test_a_recount_during_the_announcement_makes_a_last_card_an_ordinary_play(game):
    game.tap("count Ana 1")
    game.lay("pink skip")
    assert "Ana cannot go out" in game.said
    game.tap("count Ana 3")
    game.wait(4)
    assert (game.plays, game.hands["Ana"]) == (["Ana pink skip"], 2)


def test_a_question_gives_way_to_the_menu_and_comes_back(game):
    game.lay("pink roll")
    game.tap("sim lid open")
    game.press(hold=True)
    assert game.asking.startswith("Menu.")
    game.tap("sim lid close", "answer nothing")
    assert "die" in game.asking
