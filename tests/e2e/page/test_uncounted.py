"""The page on builds that cannot count what the toy throws."""

import re

import pytest
from playwright.sync_api import expect

from tests.support.daemon import QUICK


@pytest.fixture
def no_wires(make_daemon):
    return make_daemon('machine.wiring = "none"', mock=False)


def shows_no_count(phone):
    expect(phone.page.locator(".seats .hand")).to_have_count(0)
    expect(phone.page.locator(".seats").get_by_label(re.compile(r"\d cards?"))).to_have_count(0)


def test_with_no_wires_it_tells_people_to_press_and_asks_who_is_out(no_wires, make_phone):
    phone = make_phone(no_wires).join()
    no_wires.run("new extreme Ana Ben Cy")
    phone.do(phone.control(re.compile("^Deal")))
    phone.shows(".task", "Ana, Ben and Cy: take 7 cards each")
    phone.do("red 5")
    phone.do("red Hit 2")
    phone.shows(".task", "Ben: press the toy's button 2 times")
    shows_no_count(phone)
    expect(phone.control("Stop")).to_have_count(0)

    phone.do("Undo")
    phone.shows(".put-back", "Ben: put back any cards")
    assert phone.do("Went out", phone.seat("Ana"))["went_out"] == "Ana"


@pytest.mark.parametrize("wiring", ["none", "finger"])
def test_madone_is_played_by_hand(make_daemon, make_phone, wiring):
    daemon = make_daemon(f'machine.wiring = "{wiring}"')
    phone = make_phone(daemon).join()
    phone.open("New game")
    expect(phone.page.get_by_role("radio", name="MadOne")).to_be_enabled()
    phone.tap("Table")
    daemon.run("new madone Ana Ben", "start blue 1")
    phone.do(phone.control(re.compile("^Press")))
    phone.shows(".task", "Ana: take 1 card from the deck")
    shows_no_count(phone)


def test_a_finger_presses_and_no_number_is_made_up(make_daemon, make_phone):
    daemon = make_daemon(f'{QUICK}machine.wiring = "finger"\nmotor.toy_ms = 300')
    daemon.run("new extreme Ana Ben", "start red 5")
    phone = make_phone(daemon).join()
    assert phone.do(phone.control(re.compile("^Press Ana")))["sim"]["thrown"] == 2
    expect(phone.page.locator(".news")).to_have_text("Hit on Ana.")
    expect(phone.page.locator(".seats .badge")).to_have_count(0)
    shows_no_count(phone)


def test_owed_presses_stay_through_other_taps_going_out_and_a_reload(no_wires, make_phone):
    no_wires.run("new extreme Ana Ben Cy", "start red 5")
    phone, owed = make_phone(no_wires).join(), "Ben: press the toy's button 2 times"
    phone.do("red Hit 2")
    phone.do("UNO! who?", phone.seat("Cy"))
    phone.catch_up().shows(".task", owed)
    phone.do("Went out", phone.seat("Ana"))
    phone.catch_up().shows(".task", owed)
    phone.page.reload()
    phone.shows(".task", owed)
    phone.do(phone.seat("Cy"), "4", "Enter 4 for Cy")
    phone.catch_up().shows(".task", owed)
    phone.do("9", "Enter 9 for Ben")
    expect(phone.page.locator(".task")).to_have_count(0)


@pytest.mark.parametrize("tap", ["Done", "red 1"])
def test_owed_presses_go_when_they_are_done_or_play_goes_on(no_wires, make_phone, tap):
    no_wires.run("new extreme Ana Ben Cy", "start red 5", "play red hit2")
    phone = make_phone(no_wires).join()
    phone.shows(".task", "Ben")
    phone.do(tap)
    expect(phone.page.locator(".task")).to_have_count(0)


def test_a_press_that_was_made_is_not_asked_for_again(no_wires, make_phone):
    no_wires.run("new extreme Ana Ben Cy", "start red 5")
    phone = make_phone(no_wires).join()
    assert phone.do("Press Ana")["turn"] == "Ben"
    expect(phone.catch_up().page.locator(".status")).not_to_contain_text("press the toy")


@pytest.mark.parametrize(("answer", "went_out"), [("Last card", "Ana"), ("Still has cards", None)])
def test_a_caller_is_safe_and_their_next_card_asks_if_they_are_out(
    no_wires, make_phone, answer, went_out
):
    no_wires.run("new extreme Ana Ben Cy", "start red 5", "play red 1")
    phone = make_phone(no_wires).join()
    phone.do("UNO! who?", phone.seat("Ana"))
    phone.tap("Catch who?")
    expect(phone.seat("Ana")).to_be_disabled()
    phone.tap("Cancel")
    phone.do("red 2")
    phone.do("red 3")
    phone.tap("red 4")
    phone.shows(".question", "Was that Ana's last card?")
    state = phone.do(answer)
    assert (state["top"], state["went_out"]) == ("red 4", went_out)


@pytest.mark.parametrize(("card", "more_taps"), [("red 7", ["Cy"]), ("red 0", [])])
def test_a_seven_or_a_zero_passes_hands_unless_it_is_the_last_card(
    no_wires, make_phone, card, more_taps
):
    def passed(state):
        return "hands-passed" in [event["type"] for event in state["last"]["events"]]

    no_wires.run("new extreme Ana Ben Cy --house seven-zero", "start red 5")
    phone = make_phone(no_wires).join()
    assert passed(phone.do(card, "Still has cards", *map(phone.seat, more_taps)))
    state = phone.do(card, "Last card")
    assert (state["went_out"], passed(state)) == ("Ben", False)
