"""Losers spread their cards under the camera, or lay them one at a time."""

from unittest.mock import Mock

import pytest

from launcher.camera.reader import Reading
from launcher.camera.sightings import Seeing
from launcher.demo.followed_table import FollowedTable
from tests.support.camera import card
from tests.support.evening import Evening

UNREADABLE = "I cannot read every card. Spread them out, or lay them one by one."


@pytest.fixture
def game(table):
    game = Evening(table, "new extreme Ana Ben Cy --cards 2", "red 5")
    game.tap("count Ana 1")
    game.lay("red 7")
    assert game.said == "Take those cards away. Then, Ben, spread yours."
    return game


def test_a_spread_hand_is_scored_at_once_and_one_press_deals_again(game, table):
    game.lift()
    assert game.said == "Ben, spread your cards under the camera."
    game.spread("red 3", "wild")
    assert game.entered == {"Ben": 53}
    game.spread()
    game.spread("blue skip", "blue 1")
    assert (game.scores["Ana"], game.watches_hands) == (74, True)
    game.spread()
    game.press("Cy")
    game.lay("green 3")
    assert (table.sim.thrown, game.card_on_top, game.turn) == (6, "green 3", "Ben")
    assert (game.of_type("asked"), game.watches_hands) == ([], False)


def test_a_hand_that_grows_is_added_up_aloud(game):
    game.lift()
    game.spread("wild")
    assert (game.entered, game.said) == ({}, "50 so far.")
    game.spread("wild", "wild")
    assert game.entered == {"Ben": 100}


def test_hands_may_be_laid_one_by_one_on_the_pile(game):
    game.lay("red 7", "wild", "blue skip", "blue 1")
    assert (game.scores["Ana"], game.of_type("asked")) == (78, [])


def test_a_hand_that_stays_in_view_is_no_part_of_the_next(game):
    game.lift()
    game.spread("red 3", "wild")
    game.spread("red 3")
    game.spread("red 3", "wild/extreme-hit")
    assert game.entered == {"Ben": 53}
    game.spread("red 3", "wild", "red 3", "blue 1")
    assert game.scores["Ana"] == 57


def test_the_last_hand_never_starts_the_next_round(game):
    game.tap("score Ben 1")
    game.lift()
    game.spread("red 3", "red 4")
    game.spread("red 3")
    game.spread("red 3", "green 5")
    assert (game.phase, game.said.startswith("Take all those cards away")) == ("start", True)


@pytest.mark.parametrize("cards", [["red 3"], ["red 3", "red 4"], ["red 3", "red 4", "red 5"]])
def test_there_is_no_total_while_a_card_is_hidden(game, cards):
    game.lift()
    game.spread(*cards, hidden=True)
    assert game.said == UNREADABLE
    game.spread()
    assert (game.entered, game.asking) == ({}, None)
    game.spread("red 3", hidden=True)
    game.spread("red 3", "red 6")
    assert game.entered == {"Ben": 9}


def test_there_is_no_total_until_each_unsure_card_is_named(game):
    game.lift()
    game.spread("red 6/red 9", "blue 1/blue 7")
    game.tap('answer "red 9"')
    game.wait(70)
    assert (game.entered, game.said) == ({}, UNREADABLE)
    game.spread("red 6/red 9", "blue 1")
    assert game.entered == {"Ben": 10}


def test_an_unsure_card_that_could_be_taken_for_another_is_asked_about_only_alone(game):
    game.lift()
    game.spread("red 6", "red 6/red 9")
    assert (game.asking, game.said) == (None, UNREADABLE)
    game.spread("red 6")
    game.spread("red 6", "red 6/red 9")
    game.tap('answer "red 9"')
    assert game.entered == {"Ben": 15}


def test_a_hidden_card_of_an_earlier_hand_does_not_excuse_one_of_the_next(game):
    game.lift()
    game.spread("red 1", hidden=True)
    game.tap("score Ben 5")
    game.spread("blue 1", "blue 2", hidden=True)
    assert (game.entered, game.said) == ({"Ben": 5}, UNREADABLE)


@pytest.mark.parametrize(("answer", "entered"), [("yes", {"Ben": 6}), ("no", {})])
def test_a_hand_with_too_many_cards_is_asked_about(game, answer, entered):
    game.lift()
    game.spread("red 1", "red 2", "red 3")
    assert "I count 3 cards, but Ben should have 2." in game.asking
    game.tap(f"answer {answer}")
    assert (game.entered, game.asking) == (entered, None)


def test_putting_a_count_right_answers_the_question(game):
    game.lift()
    game.spread("red 1", "red 2", "red 3")
    game.spread("red 1", "red 3")
    assert (game.entered, game.asking) == ({"Ben": 4}, None)


@pytest.mark.parametrize("count", ["count Ben 1", "count Ben 2"])
def test_a_neat_pile_that_was_only_moved_aside_is_not_scored(game, count):
    game.tap(count)
    assert not game.watches_hands
    game.lift()
    game.spread("red 7")
    game.spread("red 7", "blue 1")
    assert (game.entered, game.question["kind"]) == ({}, "yes-no")


def test_a_camera_that_starts_during_the_scoring_waits_for_the_pile_to_go(table):
    table.run("new extreme Ana Ben --cards 1", "start red 5", "play red 7")
    followed = FollowedTable(table.app, viewer := Mock(), lambda event: None)
    followed.follower.see(Seeing(Reading(card("red 7"))))
    followed.wait(5)
    assert (table.entered, viewer.watch_hands.called) == ({}, False)


def test_with_no_count_a_hand_that_was_picked_up_in_parts_is_asked_about(table):
    game = Evening(table, "new casual Ana Ben Cy")
    game.tap("out Ana")
    game.spread("blue 1", "blue 2", "wild")
    game.spread("blue 1")
    game.spread()
    assert (game.entered, "Is that Ben's whole hand?" in game.asking) == ({}, True)


def test_a_card_taken_back_is_taken_off_and_the_winning_card_is_not_undone(game):
    game.take_back()
    game.lay("wild")
    game.take_back()
    game.lay("blue 1", "blue 2")
    assert game.entered == {"Ben": 3}


def test_an_unsure_card_keeps_its_place(game):
    game.lay("blue 6/blue 9", "blue 1", "blue 2")
    game.tap('answer "blue 9"')
    assert (game.entered, game.said) == ({"Ben": 10}, "2 so far.")


@pytest.mark.parametrize(("answer", "points"), [("yes", 50), ("no", 3)])
def test_a_hand_that_is_short_is_asked_about(game, answer, points):
    game.lay("wild")
    game.lift()
    assert "I count 1 card, but Ben should have 2." in game.asking
    game.tap(f"answer {answer}")
    game.spread(*["blue 1", "blue 2"] if answer == "no" else [])
    assert game.entered == {"Ben": points}


def test_a_hand_entered_on_a_phone_is_added_up_no_further(game):
    game.lay("wild")
    game.tap("score Ben 60")
    game.lay("blue 1", "blue 2")
    assert game.scores["Ana"] == 63


def test_a_card_too_many_does_not_start_the_next_round_unasked(game):
    game.lay("blue 1", "blue 2", "blue 3", "blue 4", "blue hit2")
    assert "Is blue Hit 2 the start card?" in game.asking
    game.press()
    assert (game.phase, game.asking) == ("start", None)


@pytest.mark.parametrize(
    "lines",
    [
        ["new casual Ana Ben Cy --cards 1"],
        ["new extreme Ana Ben Cy --cards 1", 'set --top "red 5" --seen'],
    ],
)
def test_where_counts_are_not_known_taking_the_cards_away_ends_a_hand(table, lines):
    game = Evening(table, lines[0])
    game.tap(*lines[1:], "out Ana")
    game.spread("blue 1", "blue 2")
    assert (game.entered, game.said) == ({}, "3. If that is all, take them away.")
    game.lift()
    assert game.entered == {"Ben": 3}


def test_a_hand_with_a_card_that_was_never_read_is_not_entered(game):
    game.lay("blue 1", "?")
    game.lift()
    assert (game.entered, game.said) == ({}, "Ben, spread your cards under the camera.")


def test_a_tapped_start_card_that_is_the_twin_of_the_last_one_scored_hides_no_play(game):
    game.lay("blue 1", "blue 2", "blue 3", "blue 4")
    game.lift()
    game.tap("start blue 4")
    game.lay("blue 4")
    game.lay("blue 4")
    assert game.plays[1:] == ["Ben blue 4"]


def test_being_blind_does_not_join_two_hands(table):
    game = Evening(table, "new casual Ana Ben Cy")
    game.tap("out Ana")
    game.spread("blue 1", "blue 2")
    game.see(Seeing(game.reading("blue 2")))
    game.lift()
    assert game.entered == {"Ben": 3}


def test_a_hands_last_card_laid_again_is_not_the_next_players(game):
    game.lay("blue 1", "wild")
    game.take_back()
    game.lay("wild", "blue 2", "blue 3")
    assert game.scores["Ana"] == 56


def test_once_the_table_is_cleared_the_twin_of_a_card_taken_back_counts(game):
    game.lay("blue 1", "wild")
    game.take_back()
    game.lift()
    game.spread("blue 2", "wild")
    assert game.scores["Ana"] == 103
