"""Mistaken answers teach nothing, and unanswered questions do not outlive their round."""

import pytest

from launcher.camera.deck import deck_path, editing_deck
from tests.support.evening import Evening

NEW = "new extreme Ana Ben Cy"


@pytest.fixture
def game(table):
    return Evening(table, NEW, "red 5")


@pytest.mark.parametrize("answer", ['answer "red 9"', "play red 9"])
@pytest.mark.parametrize("correction", ["undo", 'set --top "red 6"'])
def test_a_corrected_answer_is_forgotten(game, answer, correction):
    game.lay("red 6/red 9")
    game.tap(answer)
    assert game.lessons == ["red 9"]
    game.tap(correction)
    assert game.lessons == []


def test_an_answer_whose_card_is_taken_back_is_forgotten(game):
    game.lay("red 6/red 9")
    game.tap('answer "red 9"')
    game.take_back()
    assert (game.card_on_top, game.lessons) == ("red 5", [])


def test_an_answer_that_does_not_fit_or_is_cancelled_is_forgotten(game):
    game.lay("blue 6/red 6")
    game.tap('answer "blue 6"')
    game.take_back()
    game.lay("red skip/red hit2")
    game.tap('answer "red hit2"')
    game.take_back()
    game.wait(2)
    assert (game.plays, game.lessons) == ([], [])


def test_a_lesson_stays_until_undo_reaches_its_move_even_after_the_pile_is_lifted(game):
    game.lay("red 6/red 9")
    game.tap('answer "red 9"')
    game.lay("red 1", "red 2")
    game.lift()
    game.tap("undo", "press", "undo", "undo")
    assert (game.card_on_top, game.lessons) == ("red 9", ["red 9"])
    game.tap("undo")
    assert game.lessons == []


@pytest.mark.parametrize("answer", ['answer "red 9"', "play red 9"])
def test_undo_forgets_an_answer_that_was_given_before_the_camera_restarted(game, answer):
    game.lay("red 1/red 7")
    game.tap('answer "red 1"')
    game.lay("red 6/red 9")
    game.tap(answer, "press")
    game.restart_camera(on_top="red 9")
    game.tap("undo")
    assert game.lessons == ["red 1", "red 9"]
    game.tap("undo")
    assert game.lessons == ["red 1"]


def test_an_answer_can_be_undone_after_the_owner_has_removed_its_lesson(game):
    game.lay("red 6/red 9")
    game.tap('answer "red 9"')
    with editing_deck(deck_path(game.home, game.book)) as deck:
        deck.remove(deck.last_id)
    game.tap("undo")
    assert (game.card_on_top, game.lessons) == ("red 5", [])


def test_a_damaged_deck_stops_neither_an_answer_nor_its_undo(game):
    path = deck_path(game.home, game.book)
    game.lay("red 1/red 7")
    game.tap('answer "red 1"')
    path.write_text("{")
    game.lay("red 6/red 9")
    game.tap('answer "red 9"', "undo", "undo")
    assert (len(game.plays), game.card_on_top, path.read_text()) == (2, "red 5", "{")


@pytest.mark.parametrize("is_scored", [True, False])
def test_an_answer_in_a_losers_hand_is_forgotten_with_its_points(game, is_scored):
    game.tap("count Ana 1", "count Ben 2")
    game.lay("red 7", "blue 6/blue 9")
    game.tap('answer "blue 9"')
    if is_scored:
        game.lay("blue 1")
        game.lift()
    assert game.lessons == ["blue 9"]
    game.tap("undo") if is_scored else game.take_back()
    assert game.lessons == []


@pytest.mark.parametrize("unsettled", ["red 6/red 9", "red hit2", "extreme-hit"])
def test_a_card_left_unsettled_does_not_start_the_next_game(game, table, unsettled):
    game.lift()
    game.lay(unsettled)
    assert game.asking or game.followed.follower.is_pausing
    game.tap(NEW)
    assert game.asking is None
    game.wait(5)
    assert (game.phase, table.landed) == ("start", {})


def test_a_card_left_unsettled_is_not_played_in_the_game_that_undo_goes_back_to(game):
    game.tap(NEW)
    game.lay("red 6/red 9")
    game.tap("undo")
    assert (game.card_on_top, game.asking) == ("red 5", None)


def test_a_card_left_unsettled_is_no_part_of_a_hand_or_of_the_next_round(game):
    game.tap('set --top "red 5" --seen')
    game.lay("red 6/red 9")
    game.tap("out Ana")
    assert (game.phase, game.asking) == ("score", None)
    game.lay("blue 6/blue 9")
    game.tap("score Ben 9", "score Cy 9")
    assert (game.phase, game.asking) == ("start", None)


def test_an_undo_keeps_the_answer_that_an_earlier_game_had_in_the_same_position(table):
    game = Evening(table, NEW)
    game.lay("red 6/red 9")
    game.tap('answer "red 9"')
    game.lift()
    game.tap(NEW)
    game.lay("blue 2")
    game.tap("undo")
    assert (game.card_on_top, game.lessons) == (None, ["red 9"])
