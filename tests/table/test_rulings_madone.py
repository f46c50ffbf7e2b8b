"""MadOne, numbered as in docs/rulings.md."""

import pytest

from launcher.cli import render

FOUR = "new madone Ana Ben Cy Dee"


@pytest.fixture
def table(table):
    table.run(FOUR, "start blue 1")
    return table


def test_ruling_19_the_youngest_starts_on_a_number_and_black_cards_call_a_colour(table):
    table.run(f"{FOUR} --first Cy", "deal")
    assert table.landed == dict.fromkeys(["Ana", "Ben", "Cy", "Dee"], 8)
    table.refuse("start blue again")
    table.run("start blue 1")
    table.refuse("play backfire")
    table.run("play backfire --color pink --by Cy")
    assert (table.color, table.turn) == ("pink", "Dee")


def test_ruling_20_the_next_players_move_implies_keep(table):
    table.run("press")
    table.refuse("play blue 2 --by Cy")
    table.refuse("play pink 2 --by Ben")
    table.refuse("sim press Ana")
    assert "blue 2" in table.can["play_next"]
    table.run("sim press Ben", "play blue 2 --by Cy")
    assert (table.landed, table.turn) == ({"Ana": 1, "Ben": 1}, "Dee")


def test_ruling_21_only_its_own_kind_or_a_backfire_answers_a_stack(table):
    table.run("play take5 --color pink")
    assert table.refuse("play pink shot") == (
        "Ben faces a stack of 5: play Take 2, Take 5 or Backfire, or press the button to take it"
    )
    table.refuse("play pass-hands --color pink --to left")
    table.run("play green take2", "press")
    assert (table.landed, table.phase, table.turn) == ({"Cy": 7}, "play", "Dee")


def test_ruling_22_play_goes_on_after_the_furthest_player_that_the_stack_reached(table):
    table.run("play blue take2", "play blue take2", "play backfire pink", "play backfire pink")
    assert table.owes == {"player": "Cy", "cards": 4}
    table.run("play backfire pink", "play pink take2", "play pink take2", "play backfire pink")
    table.run("press")
    assert (table.landed, table.turn) == ({"Cy": 8}, "Ana")


def test_ruling_22_the_furthest_player_may_be_the_one_who_took_the_stack(table):
    table.run("new madone Ana Ben", "start blue 1", "play blue shot", "play backfire pink", "press")
    assert (table.drinks, table.turn) == ({"Ana": 1, "Ben": 0}, "Ana")


def test_ruling_22_a_backfire_at_someone_who_has_left_drops_the_stack(table):
    table.run("play blue take2", "leave Ana", "play backfire pink")
    assert (table.owes, table.turn) == (None, "Cy")


def test_ruling_23_a_missed_mad_costs_two_cards(table):
    table.run("count Ana 2", "play blue 2", "catch Ana")
    assert (table.landed, table.turn) == ({"Ana": 2}, "Ben")


def test_ruling_24_a_last_action_card_on_a_stack_keeps_the_stack_and_the_turn(table):
    table.run("count Ben 1", "play blue take2")
    table.refuse("play blue skip")
    table.run("play pink take2")
    assert (table.hands["Ben"], table.turn, table.top) == (3, "Ben", "blue take2")
    assert table.owes == {"player": "Ben", "cards": 2}


def test_ruling_24_whoever_is_down_to_one_card_can_own_up(table):
    table.refuse("own-up Ana")
    table.run("count Ana 2", "play blue 2 --mad")
    assert table.can["own-up"] == ["Ana"]
    assert "Then: own-up Ana" in render.summary(table.state)[1]
    table.run("own-up Ana")
    assert (table.hands["Ana"], table.turn) == (3, "Ben")


@pytest.mark.parametrize("line", ["press", "play blue 2"])
def test_ruling_25_who_was_last_can_be_entered_until_the_next_turn(table, line):
    table.run("play blue action", line)
    table.refuse("last Cy")


def test_ruling_26_hands_pass_by_name_whatever_the_direction(table):
    table.run("play blue direction", "count Dee 2", "play pass-hands --color pink --to left")
    assert table.hands == {"Ana": 1, "Ben": 7, "Cy": 8, "Dee": 8}
    assert table.catchable is None


def test_ruling_27_emptying_the_hand_after_a_roll_needs_a_number_on_top(table):
    table.run("count Ana 4", "play blue roll")
    table.refuse("press")
    table.run("roll mix")
    for line in ("press", "play take5 pink", "play pink skip --with 2"):
        table.refuse(line)
    table.run("play pink 7 --with 2")
    assert (table.winner, table.landed) == ("Ana", {})


def test_ruling_27_the_pi_can_throw_the_die(make_table):
    table = make_table("sim.seed = 1")
    table.run(FOUR, "start blue 1", "play blue roll")
    rolled = set()
    for _ in range(60):
        rolled.add(table.run("roll")["say"][0])
        table.run("undo")
    assert rolled == {
        f"Ana rolls {face}." for face in ["pink", "yellow", "green", "blue", "mix", "+2"]
    }


def test_ruling_28_the_first_out_wins_and_the_word_for_a_drink_is_a_setting(make_table):
    table = make_table('table.drink = "penalty"')
    table.run("new madone Ana Ben --cards 2", "start blue 1", "play blue shot", "play blue shot")
    assert table.prompt == "Ana must take 2 penalties, or play a card on top."
    assert table.run("press")["say"] == ["Ana takes 2 penalties."]
    table.run("play blue 2")
    assert (table.phase, table.winner) == ("over", "Ben")


def test_ruling_24_a_player_who_is_passed_one_card_is_also_asked_to_own_up(table):
    table.run("count Ana 2", "play pass-hands --to left --color pink")
    assert table.can["own-up"] == ["Ben"]
