"""Points that are typed in the game `dealer` count once, and for the hand they were typed in."""

import pytest
from playwright.sync_api import expect


@pytest.fixture
def phone(daemon, make_phone):
    daemon.run("new dealer Ana Ben Cy --cards 1", "deal")
    phone = make_phone(daemon).join()
    phone.tap("Points")
    return phone


def box(phone, player):
    return phone.page.get_by_label(f"Points for {player}")


def test_enter_adds_the_points_and_goes_on_to_the_next_player(daemon, phone):
    box(phone, "Cy").fill("7")
    box(phone, "Ana").focus()
    for typed in ("15", "-20", ""):
        phone.page.keyboard.type(typed)
        phone.page.keyboard.press("Enter")
    expect(phone.page.locator(".points-row output")).to_have_text(
        ["15 points", "-20 points", "7 points"]
    )
    assert daemon.state["rounds"] == [{"Ana": 15, "Ben": -20, "Cy": 7}]
    for player in ("Ana", "Ben", "Cy"):
        expect(box(phone, player)).to_have_value("")


def test_adding_one_players_points_leaves_the_other_boxes_as_they_are(daemon, phone):
    daemon.run("new dealer Ana Ben Cy")
    phone.catch_up()
    box(phone, "Ana").fill("15")
    box(phone, "Ben").fill("20")
    phone.do("Add for Ana")
    assert phone.do("Add for Ben")["rounds"] == [{"Ana": 15, "Ben": 20, "Cy": 0}]


def test_typed_points_survive_a_reload(phone):
    box(phone, "Ben").fill("20")
    phone.page.reload()
    assert phone.do("Add for Ben")["scores"]["Ben"] == 20


def test_enter_on_something_that_is_no_number_says_so(phone):
    box(phone, "Ana").fill("1o")
    box(phone, "Ana").press("Enter")
    phone.shows(".notices", "Type the points as a whole number.")
    expect(box(phone, "Ana")).to_have_value("1o")
    assert phone.sent == []


def test_deal_leads_back_to_points_that_were_not_added(phone):
    box(phone, "Ana").fill("15")
    box(phone, "Ben").fill("20")
    phone.do("Add for Ana")
    phone.tap("Table", "Deal")
    phone.shows(".notices", "The points typed for Ben are not added yet.")
    phone.do("Add for Ben")
    state = phone.do("Table", "Deal", phone.page.locator(".question .primary"))
    assert state["rounds"] == [{"Ana": 15, "Ben": 20, "Cy": 0}]


@pytest.mark.parametrize("deals", [1, 3])
def test_a_deal_from_elsewhere_empties_the_boxes_and_says_what_was_in_them(daemon, phone, deals):
    box(phone, "Ben").fill("20")
    phone.sleep()
    daemon.run(*["deal"] * deals)
    phone.wake()
    phone.shows(".notices", "before these points were added: Ben 20.")
    expect(box(phone, "Ben")).to_have_value("")


def test_each_deal_announces_a_new_round(phone):
    phone.tap("Table")
    for number in (2, 3):
        phone.do("Deal", phone.page.locator(".question .primary"))
        phone.shows(".news", f"Round {number}")
