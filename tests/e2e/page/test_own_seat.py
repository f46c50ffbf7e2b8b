"""Phones that each hold a seat."""

import signal
from concurrent.futures import ThreadPoolExecutor

import pytest
from playwright.sync_api import expect

from tests.support.daemon import wait_until

A_GAME = ("new extreme Ana Ben Cy", "start red 5")
RECORD_ALERTS = """
window.vibrations = 0;
navigator.vibrate = () => vibrations++;
window.notes = [];
OscillatorNode.prototype.start = function () { notes.push(this.frequency.value); };
OscillatorNode.prototype.stop = () => {};
"""
TURN_NOTE_HZ = 1175


@pytest.fixture
def sit(make_phone, daemon):
    def sit(name):
        phone = make_phone(daemon)
        phone.context.add_init_script(RECORD_ALERTS)
        phone.join().take_seat(name)
        return phone

    return sit


def with_phones(daemon):
    return [seat["name"] for seat in daemon.state["seats"] if seat["phone"]]


def is_on_turn(phone):
    return phone.catch_up().page.get_by_text("Your turn!").is_visible()


def key(phone, move):
    return phone.page.locator(f'.claims [data-move="{move}"]')


def big_button(phone):
    return phone.page.locator(".big-button")


def test_a_round_with_calls_and_a_catch_on_three_phones(daemon, sit):
    daemon.run("new extreme Ana Ben Cy --cards 2", "deal")
    phones = ana, ben, cy = sit("Ana"), sit("Ben"), sit("Cy")
    assert with_phones(daemon) == ["Ana", "Ben", "Cy"]
    cy.do("Red", "red 5")
    assert list(map(is_on_turn, phones)) == [True, False, False]
    expect(ben.control("red 1")).to_have_count(0)

    assert ana.do("red 1")["catchable"] == "Ana"
    expect(key(ana, "catch")).to_be_disabled()
    assert ana.do(key(ana, "uno"))["catchable"] is None
    assert list(map(is_on_turn, phones)) == [False, True, False]

    ben.do("red 2")  # He forgets to call.
    state = ana.do(key(ana, "catch"))
    assert (state["hands"], state["turn"]) == ({"Ana": 1, "Ben": 5, "Cy": 2}, "Cy")
    ben.shows(".seat-panel", "5 cards")

    cy.do("Wild", "Blue")
    expect(big_button(cy)).to_have_text("UNO! Cy")
    expect(big_button(ben)).to_have_text("Catch Cy")
    assert cy.do(big_button(cy))["catchable"] is None
    assert ana.do("blue 9")["went_out"] == "Ana"

    ben.do("1", "2", "3", "4", "5", "Enter 15 for Ben")
    state = cy.do("7", "Enter 7 for Cy")
    assert state["scores"] == {"Ana": 22, "Ben": 0, "Cy": 0}
    assert state["sim"]["landed"] == {"Ana": 2, "Ben": 6, "Cy": 2}


def test_the_big_button_is_only_its_own_players(daemon, sit):
    daemon.run(*A_GAME)
    ana, ben = sit("Ana"), sit("Ben")
    expect(big_button(ben)).to_be_disabled()

    state = ana.do("Press Ana")

    assert (state["hands"]["Ana"], state["turn"]) == (9, "Ben")
    expect(big_button(ana)).to_be_disabled()
    expect(big_button(ben)).to_be_enabled()


def test_in_casual_play_each_phone_hits_its_own_player(daemon, sit):
    daemon.run("new casual Ana Ben Cy")
    assert sit("Cy").do("Press Cy")["sim"]["landed"] == {"Ana": 0, "Ben": 0, "Cy": 2}


def test_a_phone_vibrates_and_chimes_once_when_its_turn_comes(daemon, sit):
    daemon.run(*A_GAME)
    ben = sit("Ben")

    def alerts_after(*lines):
        daemon.run(*lines)
        page = ben.catch_up().page
        return page.evaluate("vibrations"), page.evaluate("notes").count(TURN_NOTE_HZ)

    assert alerts_after("count Ana 5") == (0, 0)
    assert alerts_after("play red 1", "count Cy 5") == (1, 1)
    ben.tap("Menu", "Sound is on")
    assert alerts_after("play red 2", "play red 3", "play red 4") == (2, 1)


def test_a_card_that_names_a_player_brings_the_table_back_to_pick_them(daemon, sit):
    daemon.run(*A_GAME)
    ana = sit("Ana")
    assert ana.do("Extreme Hit", "Red", ana.seat("Cy"))["hands"]["Cy"] > 7
    ana.shows(".seat-panel", "Ana")


def test_a_card_out_of_turn_is_played_by_the_phones_own_player(daemon, sit):
    daemon.run("new extreme Ana Ben Cy --house jump-in", "start red 5", "play red 1")
    assert sit("Cy").do("red 1")["hands"] == {"Ana": 6, "Ben": 7, "Cy": 6}


def test_the_cards_are_offered_only_while_no_camera_sees_them(daemon, sit):
    daemon.run(*A_GAME)
    ana = sit("Ana")

    def report(health):
        daemon.client.request("POST", "/api/camera/report", {"name": "one", "health": health})

    with ThreadPoolExecutor() as camera:  # A report waits for a request before it returns.
        camera.submit(report, "watching")
        expect(ana.control("red 1")).to_have_count(0)
        expect(ana.control("Other card")).to_be_enabled()
        camera.submit(report, "dark")
        expect(ana.control("red 1")).to_be_visible()


def test_a_card_can_be_entered_for_somebody_who_has_no_phone(daemon, sit):
    daemon.run(*A_GAME)
    ben = sit("Ben")
    assert ben.do("Whole table", "red 1")["hands"]["Ana"] == 6
    ben.tap("My seat")
    ben.shows(".seat-panel", "Your turn!")


def test_the_seat_survives_a_reload_a_rename_a_new_game_and_a_restart(daemon, sit):
    daemon.run(*A_GAME)
    phone = sit("Ben")

    def holds(name):
        expect(phone.catch_up().page.locator(".seat-panel h2 .name")).to_have_text(name)
        wait_until(lambda: with_phones(daemon) == [name])

    phone.page.reload()
    holds("Ben")
    phone.sleep()
    daemon.run("rename Ben Benno", "join Ben")
    phone.wake()
    holds("Benno")
    daemon.run("new casual Cy Ben Ana Benno")
    holds("Benno")
    daemon.end(signal.SIGKILL)
    phone.shows(".connection-banner", "Offline")
    daemon.start()
    holds("Benno")


def test_the_seat_waits_while_its_player_is_away(daemon, sit):
    daemon.run(*A_GAME)
    phone = sit("Cy")
    daemon.run("leave Cy")
    expect(phone.seat("Ana")).to_be_visible()
    daemon.run("join Cy")
    phone.shows(".seat-panel", "Cy")


def test_a_seat_is_changed_in_the_menu_and_left_with_one_tap(daemon, sit):
    daemon.run(*A_GAME)
    phone = sit("Ana")
    phone.take_seat("Ben")
    wait_until(lambda: with_phones(daemon) == ["Ben"])

    phone.tap("Leave seat")

    wait_until(lambda: with_phones(daemon) == [])
    phone.page.reload()
    expect(phone.seat("Ben")).to_be_visible()
    assert with_phones(daemon) == []


def test_a_seat_is_offered_as_a_game_begins(daemon, phone):
    daemon.run("new extreme Ana Ben")
    phone.tap("Take a seat", "Ben")
    wait_until(lambda: with_phones(daemon) == ["Ben"])
    expect(phone.control("My seat Ben")).to_be_visible()


def test_stop_and_resume_work_from_a_seat(daemon, sit):
    daemon.run(*A_GAME)
    phone = sit("Cy")
    phone.tap("Stop")
    phone.shows(".fault", "The Launcher is stopped.")
    assert phone.do("Resume")["fault"] is None
