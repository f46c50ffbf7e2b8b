"""Calling and catching with the seats' buttons, under a camera."""

import pytest

from launcher.camera.sightings import Arriving, Settled
from launcher.table.seats import WiredSeats
from launcher.table.sighted_card import FORGOTTEN_AFTER_S
from tests.support.evening import Evening

NEW = "new extreme Ana Ben Cy --cards 2"


@pytest.fixture
def game(table):
    return Evening(table, NEW, "red 5")


@pytest.fixture
def uncounted(make_table):
    return Evening(make_table('machine.wiring = "finger"\npins.seats = [5, 6, 12]'), NEW, "red 5")


def press_while_a_card_arrives(game, seat):
    game.see(Arriving())
    pressing = game.table.begin(f"sim press {seat}")
    game.wait(1)
    return pressing


def test_ruling_65_a_missed_call_is_caught_with_one_press(game, table):
    game.lay("red 1")
    game.press("Cy")
    assert table.landed == {"Ana": 4}


def test_ruling_65_the_next_card_ends_the_chance_to_catch(game, table):
    game.tap("count Ben 5")
    game.lay("red 1", "red 2")
    table.refuse("catch Ana")


def test_ruling_65_without_a_button_for_everybody_the_players_are_believed(make_table):
    game = Evening(make_table("pins.seats = [5, 6]"), NEW, "red 5")
    game.lay("red 1", "red 2")
    game.tap("catch Ana")
    assert game.table.landed == {"Ana": 4}


@pytest.mark.parametrize(("card", "landed"), [("red 1", {}), ("red hit2", {"Ben": 4})])
def test_ruling_65_a_press_while_the_card_arrives_is_the_call(game, table, card, landed):
    pressing = press_while_a_card_arrives(game, "Ana")
    game.lay(card)
    game.wait(2)
    table.finish(pressing)
    assert (game.hands["Ana"], game.catchable, table.landed) == (1, None, landed)
    assert len(game.of_type("called")) == 1


def test_a_press_while_a_penalty_is_announced_is_the_call(game, table):
    game.lay("red hit2")
    game.press("Ana")
    game.wait(2)
    assert (game.hands["Ana"], game.catchable, table.landed) == (1, None, {"Ben": 4})


@pytest.mark.parametrize("camera", ["settles", "dies"])
def test_ruling_65_if_no_card_comes_the_press_is_a_turn(game, table, camera):
    pressing = press_while_a_card_arrives(game, "Ana")
    assert game.turn == "Ana"
    game.see(Settled()) if camera == "settles" else table.wait(FORGOTTEN_AFTER_S)
    table.finish(pressing)
    assert (table.landed, game.turn) == ({"Ana": 2}, "Ben")


@pytest.mark.parametrize(("cards", "seat"), [(3, "Ana"), (2, "")])
def test_no_other_press_waits_for_a_card(game, table, cards, seat):
    game.tap(f"count Ana {cards}")
    press_while_a_card_arrives(game, seat)
    assert game.turn == "Ben"


@pytest.mark.parametrize("line", ["stop", "sim lid open"])
def test_the_launcher_does_not_turn_to_a_victim_during_a_fault(game, table, line):
    game.wait(3)
    game.tap(line)
    table.run("sighting entering --at Ben")
    game.wait(2)
    assert (game.facing, table.sim.platter.angle_deg) == ("Ana", pytest.approx(0, abs=1))


def test_a_sighting_names_a_player(table):
    assert "game" in table.refuse("sighting entering --at 1")
    table.run(NEW)
    assert "Zed" in table.refuse("sighting entering --at Zed")


@pytest.mark.parametrize("then", [Evening.lift, lambda game: game.press("Ana", hold=True)])
def test_uncounted_the_card_after_a_call_ends_the_round_with_the_players_consent(uncounted, then):
    uncounted.lay("red 1")
    uncounted.press("Ana")
    uncounted.lay("red 2", "red 3", "red 4")
    assert "Was that Ana's last card?" in uncounted.asking
    then(uncounted)
    assert uncounted.went_out == "Ana"


def call_and_then_press(game):
    game.lay("red 1")
    game.press("Ana")
    game.lay("red 2", "red 3")
    game.wait(2)
    game.press("Ana")
    game.lay("red 4", "red 6", "red 7")
    assert (game.plays[-1], game.asking) == ("Ana red 7", None)


def test_uncounted_a_caller_whose_press_gave_nothing_goes_out_with_no_question(uncounted):
    call_and_then_press(uncounted)
    uncounted.lift()
    assert uncounted.went_out == "Ana"


def test_uncounted_a_call_counts_only_for_the_callers_next_card(uncounted):
    call_and_then_press(uncounted)
    uncounted.lay("red 8", "red 9", "red 5")
    uncounted.lift()
    assert (uncounted.went_out, "Was that Ana's last card?" in uncounted.asking) == (None, True)


def test_uncounted_play_goes_on_after_a_mistaken_call(uncounted):
    uncounted.lay("red 1")
    uncounted.press("Ana")
    uncounted.lay("red 2", "red 3", "red 4", "red 6")
    assert (uncounted.turn, uncounted.asking) == ("Cy", None)


def test_a_press_between_a_card_landing_and_being_entered_is_the_call(table):
    table.run(NEW, "start red 5", "sighting laid", "sim press Ana", "play red 1 --seen")
    assert (table.landed, table.hands["Ana"], table.catchable) == ({}, 1, None)


def test_after_a_draw_the_next_players_press_with_their_card_is_their_call(table):
    game = Evening(table, "new madone Ana Ben Cy --cards 2", "pink 5")
    game.press("Ana")
    pressing = press_while_a_card_arrives(game, "Ben")
    game.lay("pink 7")
    game.tap("answer Ben")
    table.finish(pressing)
    assert (table.landed, game.hands["Ben"], game.catchable) == ({"Ana": 1}, 1, None)


def test_a_press_that_a_penalty_overtakes_is_refused_aloud(game, table):
    game.lay("red hit2")
    game.press("Cy")
    game.wait(2)
    assert ([e["player"] for e in game.of_type("refused")], table.landed) == (["Cy"], {"Ben": 4})


def test_a_press_releases_held_cards_whatever_the_camera_sees(table):
    table.run(NEW, "start red 5", "sim jam")
    table.send("hit Cy")
    table.run("sim clear", "sighting laid", "sim press Ana")
    assert table.landed == {"Cy": 2}


def test_real_buttons_are_expected_to_call_only_once_they_have_been_pressed(
    make_table, mocker, home
):
    def as_on_real_pins(*args, is_simulated):
        return WiredSeats(*args, is_simulated=False)

    mocker.patch("launcher.table.table.WiredSeats", as_on_real_pins)
    table = make_table(journal=home / "journal")
    table.run(NEW, "start red 5", "play red 1 --seen")
    assert (table.everybody_has_a_button, table.catchable) == (False, None)
    table.run("sim press Ben", "sim press --button 0")
    assert not table.everybody_has_a_button
    table.run("sim press --button 3")
    table.close()

    table = make_table(journal=home / "journal")
    table.run(NEW, "start red 5", "play red 1 --seen")
    assert table.catchable == "Ana"
    assert not table.run("join Dee")["state"]["everybody_has_a_button"]
