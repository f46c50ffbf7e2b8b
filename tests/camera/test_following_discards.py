"""A Discard All, however its cards are laid."""

import pytest

from tests.support.evening import Evening


@pytest.fixture
def game(table):
    game = Evening(table, "new extreme Ana Ben Cy", "red 5")
    game.wait(2)
    return game


def test_cards_of_its_colour_that_follow_it_are_discarded_and_have_no_effect(game, table):
    game.lay("red discard-all")
    assert game.said == "Ana, any more of that colour?"
    for card in ("red hit2", "red 6/red 9", "red skip"):
        game.wait(2)
        game.lay(card)
    game.wait(4)
    assert (game.plays, game.hands["Ana"], game.turn) == (["Ana red discard-all"], 3, "Ben")
    game.lay("red 1")
    assert (game.plays[1:], table.landed, game.of_type("asked")) == (["Ben red 1"], {}, [])


@pytest.mark.parametrize(("seconds", "card"), [(0, "wild"), (0, "blue discard-all"), (4, "red 1")])
def test_a_card_of_another_colour_or_after_a_pause_is_the_next_players(game, seconds, card):
    game.lay("red discard-all")
    game.wait(seconds)
    game.lay(card)
    game.wait(4)
    assert (game.plays, game.hands["Ana"]) == (["Ana red discard-all", f"Ben {card}"], 6)


def test_the_last_card_of_a_hand_ends_the_round_at_once(game):
    game.tap("count Ana 3")
    game.lay("red discard-all", "red 1", "red 2")
    assert game.went_out == "Ana"


@pytest.mark.parametrize("seat", ["", "Ben"])
def test_the_next_players_press_waits_for_the_discards(game, table, seat):
    game.lay("red discard-all", "red 1")
    pressing = table.begin(f"sim press {seat}")
    game.wait(6)
    table.finish(pressing)
    assert (game.hands, game.turn) == ({"Ana": 5, "Ben": 9, "Cy": 7}, "Cy")


def test_a_press_among_the_discards_is_the_call(game):
    game.tap("count Ana 3")
    game.lay("red discard-all", "red 1")
    game.press("Ana")
    game.wait(4)
    assert (game.hands["Ana"], game.catchable, len(game.of_type("called"))) == (1, None, 1)


def test_taking_them_all_back_undoes_the_play(game):
    game.lay("red discard-all", "red 1")
    game.wait(4)
    game.take_back(), game.take_back()
    game.lay("red 1")
    assert (game.card_on_top, game.turn, game.hands["Ana"]) == ("red 1", "Ben", 6)


def test_cards_laid_quickly_before_it_are_asked_about(game):
    game.lay("red 1", "red skip", "red discard-all")
    assert "Did Ana lay all 3 of those cards?" in game.asking
    game.tap("answer yes")
    assert (game.hands, game.turn) == ({"Ana": 4, "Ben": 7, "Cy": 7}, "Ben")
    game.lay("red 2")
    assert game.turn == "Cy"


@pytest.mark.parametrize("seconds", [0, 2])
def test_unless_somebody_says_so_they_were_plays(game, seconds):
    game.lay("red 1")
    game.wait(seconds)
    game.lay("red discard-all")
    assert bool(game.asking) == (seconds == 0)
    game.wait(12)
    assert (game.hands, game.turn) == ({"Ana": 6, "Ben": 6, "Cy": 7}, "Cy")


def test_the_start_card_is_never_one_of_its_discards(table):
    game = Evening(table, "new extreme Ana Ben Cy", "red 5")
    game.lay("red 1", "red discard-all")
    assert "Did Ana lay all 2 of those cards?" in game.asking
    game.tap("answer yes")
    assert (game.hands["Ana"], game.turn) == (5, "Ben")


@pytest.mark.parametrize("more", [[], ["red 1"]])
def test_after_cards_laid_together_clearing_up_asks_whether_the_player_is_out(game, more):
    game.lay("red discard-all", *more)
    game.wait(4)
    game.lift()
    assert "Was that Ana's last card?" in game.asking
    game.press(hold=True)
    assert game.went_out == "Ana"


@pytest.mark.parametrize("seen", ["red discard-all", "red 3/red 5"])
def test_the_discards_of_one_that_a_phone_enters_are_no_plays(game, seen):
    game.lay(seen, "red 1", "red 2")
    game.tap("play red discard-all --with 2")
    game.wait(4)
    assert (game.hands, game.turn) == ({"Ana": 4, "Ben": 7, "Cy": 7}, "Ben")


@pytest.mark.parametrize("seconds", [0, 4], ids=["at-once", "once-entered"])
@pytest.mark.parametrize("own", [[], ["red 2"]])
def test_a_card_that_the_next_player_laid_too_soon_is_theirs_once_laid_again(game, own, seconds):
    game.lay("red discard-all", *own, "red 1")
    game.wait(seconds)
    game.take_back()
    game.lay("red 1")
    game.wait(4)
    assert (game.hands, game.turn) == ({"Ana": 6 - len(own), "Ben": 6, "Cy": 7}, "Cy")


def test_a_discard_stands_once_the_next_player_has_moved(game):
    game.lay("red discard-all", "red 1")
    game.wait(4)
    game.press("Ben")
    game.take_back()
    game.lay("red 1")
    assert (game.hands, game.turn) == ({"Ana": 5, "Ben": 9, "Cy": 7}, "Cy")
