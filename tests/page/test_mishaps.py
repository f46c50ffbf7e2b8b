"""Clumsy fingers, two phones at once, bad links, faults and odd names."""

import re
from datetime import datetime

import pytest
from playwright.sync_api import expect

from tests.support.daemon import QUICK

A_GAME = ("new extreme Ana Ben Cy", "start red 5")
ODD_NAMES = [
    "<img src=x onerror=alert(1)>",
    'O\'Neil "Ace" \\ #1',
    "__proto__",
    "\u201cZoë\u201d \u2018Z\u2019",
    "مريم 🎉",
]


def with_time_stopped(make_phone, daemon):
    """However slow this computer is, all that follows happens at one instant for the page."""
    phone = make_phone(daemon)
    phone.page.clock.install(time=datetime(2030, 1, 1))
    phone.join()
    expect(phone.page.locator(".seat")).to_have_count(3)
    phone.page.clock.pause_at(datetime(2030, 1, 2))
    # The jump looks like a silent link, which the page replaces at once when told it is online.
    phone.page.evaluate("dispatchEvent(new Event('online'))")
    return phone.catch_up()


def test_a_double_tap_fires_once_even_if_the_throw_is_over(daemon, make_phone):
    daemon.run("new casual Ana Ben Cy")
    phone = with_time_stopped(make_phone, daemon)
    phone.seat("Ben").tap()
    phone.shows(".news", "Ben gets 2 cards.")
    phone.seat("Ben").tap()
    phone.page.clock.run_for(1000)
    assert phone.do(phone.seat("Cy"))["sim"]["landed"] == {"Ana": 0, "Ben": 2, "Cy": 2}
    assert phone.sent == ["hit Ben", "hit Cy"]


def test_a_double_tap_on_the_way_back_does_not_reach_the_big_button(daemon, make_phone):
    daemon.run(*A_GAME)
    phone = with_time_stopped(make_phone, daemon)
    phone.tap("Menu")
    expect(phone.control("Back to the table")).to_be_visible()
    phone.page.clock.run_for(1000)
    phone.tap("Back to the table")
    phone.control("Press Ana").tap()
    phone.page.clock.run_for(1000)
    phone.do("red 1")
    assert phone.sent == ["play red 1"]


def test_the_same_card_from_two_phones_at_once_is_played_once(daemon, phone, other_phone):
    daemon.run(*A_GAME)
    on_its_way = []
    other_phone.page.route("**/api/command", lambda route: on_its_way.append(route))
    with other_phone.page.expect_request("**/api/command"):
        other_phone.tap("red 7")
    phone.do("red 7")
    other_phone.pictures("Top card: red 7")
    on_its_way[0].continue_()
    other_phone.shows(".notices", "Someone was quicker")
    assert daemon.state["hands"] == {"Ana": 6, "Ben": 7, "Cy": 7}


def test_the_same_card_a_moment_after_another_phone_is_not_sent(daemon, make_phone):
    daemon.run(*A_GAME)
    phone = with_time_stopped(make_phone, daemon)
    daemon.run("play red 7")
    phone.pictures("Top card: red 7")
    phone.control("red 7").tap()
    phone.shows(".notices", "Someone was quicker")
    assert phone.sent == []


def test_a_half_entered_wild_is_dropped_when_another_phone_finishes_it(daemon, phone):
    daemon.run(*A_GAME, "count Ana 2")
    phone.tap("Wild")
    daemon.run("uno Ana")
    expect(phone.catch_up().control("Blue")).to_be_visible()
    daemon.run("play wild --color blue")
    expect(phone.control("Blue")).to_have_count(0)


def test_an_offline_phone_says_so_queues_nothing_and_catches_up(daemon, phone):
    daemon.run(*A_GAME)
    phone.catch_up().context.set_offline(True)
    phone.shows(".link-trouble", "Offline")
    phone.control("red 7").tap()
    phone.shows(".notices", "nothing was sent")
    phone.control("Stop").tap()
    phone.shows(".stop-alarm", "Open the lid")
    phone.control("It has stopped").tap()
    daemon.run("play blue 5")
    phone.context.set_offline(False)
    phone.pictures("Top card: blue 5")
    assert set(phone.sent) == {"stop"}
    assert (daemon.state["hands"]["Ben"], daemon.state["fault"]) == (7, None)


def test_a_phone_that_slept_catches_up(daemon, phone):
    turn_screen = """hidden => {
        Object.defineProperty(document, "hidden", { value: hidden, configurable: true });
        document.dispatchEvent(new Event("visibilitychange"));
    }"""
    phone.page.evaluate(turn_screen, True)
    daemon.run(*A_GAME)
    phone.page.evaluate(turn_screen, False)
    phone.pictures("Top card: red 5")


def test_stop_works_in_mid_throw_from_any_screen(make_daemon, make_phone):
    daemon = make_daemon(QUICK)
    daemon.run("new extreme Ana Ben --cards 50")
    phone = make_phone(daemon).join()
    phone.tap("Deal to everyone")
    expect(phone.page.locator(".badge.got")).to_be_visible()
    phone.control("Menu").tap()
    phone.control("Stop").tap()
    phone.shows(".fault", "The Launcher is stopped.")
    state = phone.catch_up().daemon.state
    assert state["held"] > 0
    assert not state["sim"]["motor"]
    assert phone.do("Skip them")["fault"] is None


@pytest.mark.parametrize(
    ("cause", "advice", "cures"),
    [
        ("sim tray 0", "No cards came", ["Drawn by hand"]),
        ("sim lid open", "The lid is open", ["Close the lid", "Resume: throw 4 cards"]),
        ("sim jam", "clear the jam", ["Clear the jam", "Press"]),
    ],
)
def test_a_fault_says_what_to_do_and_has_the_button(daemon, phone, cause, advice, cures):
    daemon.run(*A_GAME, cause)
    phone.do("red Hit 2")
    phone.shows(".fault", advice)
    phone.shows(".held", "4 cards for Ben")
    expect(phone.control("red 1")).to_have_count(0)
    for cure in cures:
        state = phone.do(cure)
    assert (state["fault"], state["hands"]["Ben"]) == (None, 11)
    expect(phone.control("red 1")).to_be_visible()


def test_an_empty_tray_is_reloaded_and_nothing_flies_until_resume(daemon, phone):
    daemon.run("new casual Ana Ben", "sim tray 0", "hit Ben")
    assert phone.do("The pile is back in the tray")["held"] == 2
    assert phone.do("Resume: throw 2 cards")["sim"]["landed"]["Ben"] == 2


def test_the_simulator_has_the_machines_switches(daemon, phone):
    daemon.run(*A_GAME)
    phone.open("Simulator")
    phone.tap("Ben's button")
    phone.shows(".notices", "It is Ana's turn")
    phone.do("Stick a card")
    assert phone.do("Big button")["fault"] == "card-in-slot"
    assert phone.do("Pull card out")["fault"] is None
    assert phone.do("Open lid")["fault"] == "lid-open"
    assert phone.do("Empty tray")["sim"]["tray"] == 0


def test_a_refused_press_of_a_real_button_is_shown(daemon, phone):
    daemon.run(*A_GAME)
    daemon.send("sim press Cy")
    phone.shows(".notices", "It is Ana's turn, not Cy's")


def test_odd_names_stay_text_and_reach_the_daemon_unchanged(daemon, phone):
    phone.tap("New game")
    phone.add_players(*ODD_NAMES)
    assert list(phone.do("Deal by hand")["hands"]) == ODD_NAMES
    expect(phone.page.locator(".seat .name")).to_have_text(ODD_NAMES)
    for name in ODD_NAMES:
        assert phone.do(phone.seat(name))["sim"]["landed"][name] == 2
    phone.do("Went out", ODD_NAMES[0])
    phone.shows(".prompt", f"{ODD_NAMES[0]} is out.")
    for screen in ("Scores", "Players", "Past games"):
        phone.open(screen)
        phone.shows(".sheet", ODD_NAMES[0])
        expect(phone.page.locator(".sheet img")).to_have_count(0)


def test_the_token_leaves_the_address_bar_and_can_be_passed_on(daemon, phone):
    assert phone.page.url == f"http://127.0.0.1:{daemon.port}/"
    phone.page.reload()
    phone.tap("Add a phone")
    phone.shows(".address", daemon.token)
    code = phone.page.get_by_role("img", name=re.compile("QR code"))
    assert code.evaluate("image => image.decode().then(() => image.naturalWidth)") > 0


def test_a_phone_with_a_replaced_token_is_told_to_join_again(daemon, phone):
    daemon.end()
    (daemon.home / "token").unlink()
    daemon.start()
    phone.shows(".link-trouble", "Scan the table's QR code again")


def test_sounds_play_until_they_are_muted(daemon, make_phone):
    daemon.run(*A_GAME)
    phone = make_phone(daemon)
    phone.page.add_init_script("window.notes = 0; OscillatorNode.prototype.start = () => notes++;")
    phone.page.add_init_script("OscillatorNode.prototype.stop = () => {};")
    phone.join().do("red 1")
    assert phone.catch_up().page.evaluate("notes") > 0
    phone.tap("Menu", "Sound is on", "Back to the table")
    phone.page.reload()
    phone.do("red 2")
    assert phone.catch_up().page.evaluate("notes") == 0
