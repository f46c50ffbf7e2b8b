"""Losers lay their cards under the camera."""

import pytest

from launcher.camera.sightings import Returned, Seeing
from tests.support.evening import Evening


@pytest.fixture
def game(table):
    game = Evening(table, "new extreme Ana Ben Cy --cards 2", "red 5")
    game.tap("count Ana 1")
    game.lay("red 7")
    assert game.said == "Ben, lay your cards one by one."
    return game


def test_hands_are_added_up_aloud_and_the_next_round_starts(game):
    game.lift()
    game.see(Returned(game.reading("red 7")))  # This is another card like the one that went out.
    assert game.said == "7 so far."
    game.lay("wild")
    assert (game.entered, game.said) == ({"Ben": 57}, "Cy, lay your cards one by one.")
    game.lay("blue skip", "blue 1")
    game.lift()
    game.lay("green 3")
    assert (game.scores["Ana"], game.card_on_top, game.turn) == (78, "green 3", "Ben")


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
    assert "I saw 1 of Ben's 2 cards" in game.asking
    game.tap(f"answer {answer}")
    game.lay(*["blue 1", "blue 2"] if answer == "no" else [])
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
def test_where_counts_are_not_known_clearing_the_mat_ends_a_hand(table, lines):
    game = Evening(table, lines[0])
    game.tap(*lines[1:], "out Ana")
    assert game.said == "Ben, lay your cards one by one, then clear the mat."
    game.lay("blue 1", "blue 2")
    assert game.entered == {}
    game.lift()
    assert game.entered == {"Ben": 3}


def test_a_hand_with_a_card_that_was_never_read_is_not_entered_unasked(game):
    game.lay("blue 1", "?")
    game.lift()
    assert (game.entered, "I saw 1 of Ben's 2" in game.asking) == ({}, True)


def test_a_tapped_start_card_that_is_the_twin_of_the_last_one_scored_hides_no_play(game):
    game.lay("blue 1", "blue 2", "blue 3", "blue 4")
    game.lift()
    game.tap("start blue 4")
    game.see(Returned(game.reading("blue 4")))
    game.lay("blue 4")
    assert game.plays[1:] == ["Ben blue 4"]


def test_being_blind_does_not_join_two_hands(table):
    game = Evening(table, "new casual Ana Ben Cy")
    game.tap("out Ana")
    game.lay("blue 1", "blue 2")
    game.see(Seeing(game.reading("blue 2")))
    game.lift()
    assert game.entered == {"Ben": 3}


def test_a_hands_last_card_laid_again_is_not_the_next_players(game):
    game.lay("blue 1", "wild")
    game.take_back()
    game.lay("wild", "blue 2", "blue 3")
    assert game.scores["Ana"] == 56


def test_once_the_mat_is_cleared_the_twin_of_a_card_taken_back_counts(game):
    game.lay("blue 1", "wild")
    game.take_back()
    game.lift()
    game.lay("wild", "blue 2")
    assert game.scores["Ana"] == 103
