"""Seating players, and correcting their names, counts and points."""

import re

from playwright.sync_api import expect

from tests.support.daemon import QUICK

FIVE_CHAIRS = f"{QUICK}turntable.seat_angles_deg = [0, 40, 90, 200, 270]"


def angles(state):
    return {seat["name"]: seat["angle"] for seat in state["seats"]}


def test_chairs_are_picked_on_the_picture_and_remembered(make_daemon, make_phone):
    daemon = make_daemon(FIVE_CHAIRS)
    phone, other_phone = make_phone(daemon).join(), make_phone(daemon).join()
    phone.tap("New game")
    phone.add_players("Ana", "Ben", "Cy", "Dee")
    state = phone.do(phone.chair(3), phone.chair(5), "Deal by hand")
    assert angles(state) == {"Ana": 0, "Ben": 40, "Dee": 200, "Cy": 270}

    daemon.run("new free")
    state = other_phone.do("New game", "Ben plays", "Deal by hand")
    assert angles(state) == {"Ana": 0, "Dee": 200, "Cy": 270}


def test_people_swap_and_move_to_a_free_chair(make_daemon, make_phone):
    daemon = make_daemon(FIVE_CHAIRS)
    daemon.run("new casual Ana Ben Cy --chairs 1,2,4")
    phone = make_phone(daemon).join()
    phone.open("Players")
    assert angles(phone.do(phone.chair(1), phone.chair(2))) == {"Ben": 0, "Ana": 40, "Cy": 200}
    assert angles(phone.do(phone.chair(4), phone.chair(5)))["Cy"] == 270


def test_chairs_are_aimed_by_nudging_and_the_game_follows(make_daemon, make_phone):
    daemon = make_daemon(FIVE_CHAIRS)
    daemon.run("new casual Ana Ben --chairs 1,2")
    phone = make_phone(daemon).join()
    phone.open("Aim the chairs")
    assert phone.do(phone.chair(2))["angle"] == 40
    phone.do("10° clockwise")
    assert phone.do("2° anticlockwise")["angle"] == 48
    state = phone.do("Save the chairs")
    assert (state["calibrated_chairs"], angles(state)["Ben"]) == ([0, 48, 90, 200, 270], 48)


def test_a_name_a_total_and_a_break(daemon, phone):
    daemon.run("new casual Ana Ben Cy")
    phone.open("Players")
    phone.tap("Ben 0 points")
    phone.page.get_by_label("Total points", exact=True).fill("380")
    phone.do("Save: Total points")
    phone.page.get_by_label("Name", exact=True).fill("Benny")
    phone.do("Save: Name")
    assert phone.do("Leave", "Yes, leave")["absent"] == {"Benny": 380}

    phone.open("Past games")
    phone.tap(phone.page.get_by_text("Not finished"))
    phone.shows(".results li:has(.hint)", "Bennyleft380")
    phone.open("Players")
    state = phone.do("Benny On a break", "Come back")
    assert state["scores"] == {"Ana": 0, "Benny": 380, "Cy": 0}


def test_a_newcomer_changes_nobodys_colour_and_is_dealt_to_by_name(daemon, phone):
    daemon.run("new extreme Ana Ben Cy", "deal", "start red 1")
    color = phone.seat("Ben").get_attribute("data-player")
    phone.open("Players")
    phone.page.get_by_label("Name").fill("Dee")
    phone.page.get_by_label("Sits to the left of").select_option("Ana")
    assert list(phone.do("Join the game")["hands"]) == ["Ana", "Dee", "Ben", "Cy"]
    phone.tap("Table")
    expect(phone.seat("Ben")).to_have_attribute("data-player", color)
    assert phone.do("Deal to Dee")["sim"]["landed"] == dict.fromkeys(["Ana", "Ben", "Cy", "Dee"], 7)


def test_a_count_that_is_being_edited_does_not_go_stale(daemon, phone):
    daemon.run("new extreme Ana Ben", "start red 1")
    phone.tap(phone.seat("Ana"), "Cards in hand: one more")
    phone.shows(".stepper", "8")
    daemon.run("play red 2")
    phone.shows(".stepper", "6")
    expect(phone.control("Save: Cards in hand")).to_be_disabled()


def test_after_a_press_out_of_turn_two_taps_correct_the_turn(daemon, phone):
    daemon.run("new extreme Ana Ben Cy", "start red 5")
    phone.catch_up()
    daemon.send("sim press Cy")
    assert phone.do("Fix the table", phone.seat("Cy"))["turn"] == "Cy"


def test_names_are_read_as_people_type_them(daemon, phone):
    phone.tap("New game")
    phone.add_players("Dee, Eve and Fay", "-Bob")
    phone.shows(".notices", "cannot begin with a dash")
    phone.add_players("Ana Maria")
    assert list(phone.do("Deal by hand")["hands"]) == ["Dee", "Eve", "Fay", "Ana Maria"]

    phone.open("Players")
    for typed, objection in (("Gus, Hal", "One name at a time"), ("-Bob", "a dash")):
        phone.page.get_by_label("Name").fill(typed)
        phone.tap("Join the game")
        phone.shows(".notices", objection)
    assert len(phone.sent) == 1


def test_a_bad_number_is_shown_even_when_folded_away(daemon, phone):
    phone.tap("New game")
    phone.add_players("Ana", "Ben")
    fold = phone.page.get_by_text(re.compile("house rules"))
    phone.tap(fold)
    phone.page.get_by_label("Cards each").fill("0")
    phone.tap(fold, "Deal by hand")
    phone.shows(".notices", "“Cards each” needs a whole number")
    expect(phone.page.get_by_label("Cards each")).to_be_focused()
