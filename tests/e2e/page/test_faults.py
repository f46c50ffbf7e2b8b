"""Bad connections, faults and odd names."""

import re

import pytest
from playwright.sync_api import expect

from tests.e2e.page.phone import join_address
from tests.support.daemon import QUICK, launcher

A_GAME = ("new extreme Ana Ben Cy", "start red 5")
ODD_NAMES = [
    "<img src=x onerror=alert(1)>",
    'O\'Neil "Ace" \\ #1',
    "__proto__",
    "\u201cZoë\u201d \u2018Z\u2019",
    "مريم 🎉",
]


def test_an_offline_phone_says_so_queues_nothing_and_catches_up(daemon, phone):
    daemon.run(*A_GAME)
    phone.catch_up().context.set_offline(True)
    phone.shows(".connection-banner", "Offline")
    phone.control("red 7").tap()
    phone.shows(".notices", "nothing was sent")
    phone.control("Stop").tap()
    phone.shows(".stop-alarm", "Open the lid")
    phone.advance_clock(1)
    phone.control("It has stopped").tap()
    daemon.run("play blue 5")
    phone.context.set_offline(False)
    phone.shows_picture("Top card: blue 5")
    assert set(phone.sent) == {"stop"}
    assert (daemon.state["hands"]["Ben"], daemon.state["fault"]) == (7, None)


def test_a_phone_that_slept_catches_up(daemon, phone):
    phone.sleep()
    daemon.run(*A_GAME)
    phone.wake()
    phone.shows_picture("Top card: red 5")


def test_stop_works_in_mid_throw_from_any_screen(make_daemon, make_phone):
    daemon = make_daemon(QUICK)
    daemon.run("new extreme Ana Ben --cards 50")
    phone = make_phone(daemon).join()
    phone.tap("Deal to everyone")
    expect(phone.page.locator(".badge.got")).to_be_visible()
    phone.advance_clock(1)
    phone.control("Menu").tap()
    phone.control("Stop").tap()
    phone.shows(".fault", "The Launcher is stopped.")
    state = phone.catch_up().daemon.state
    assert state["held"] > 0
    assert not state["sim"]["motor"]
    assert phone.do("Skip them")["fault"] is None


@pytest.mark.parametrize(
    ("cause", "advice", "actions"),
    [
        ("sim tray 0", "No cards came", ["Draw by hand"]),
        ("sim lid open", "The lid is open", ["Close the lid", "Resume"]),
        ("sim jam", "jam", ["Clear the jam", "Throw Ben"]),
    ],
)
def test_a_fault_says_what_to_do_and_has_the_button(daemon, phone, cause, advice, actions):
    daemon.run(*A_GAME, cause)
    phone.do("red Hit 2")
    phone.shows(".fault", advice)
    phone.shows(".held", "Cards are held for Ben")
    expect(phone.page.locator(".fault")).not_to_contain_text("4")
    expect(phone.control("red 1")).to_have_count(0)
    for action in actions:
        state = phone.do(action)
    assert (state["fault"], state["hands"]["Ben"]) == (None, 11)
    expect(phone.control("red 1")).to_be_visible()


def test_a_held_hits_size_is_shown_only_when_drawn_by_hand_but_a_deals_is_shown(daemon, phone):
    daemon.run("new casual Ana Ben", "sim tray 0", "hit Ben")
    phone.do("Draw by hand")
    phone.shows(".notice", "Ben draws 2 cards by hand")
    daemon.run("deal")
    phone.shows(".held", "7 cards each")


def test_an_empty_tray_is_reloaded_and_nothing_flies_until_resume(daemon, phone):
    daemon.run("new casual Ana Ben", "sim tray 0", "hit Ben")
    assert phone.do("The pile is back in the tray")["held"] == 2
    assert phone.do("Resume")["sim"]["landed"]["Ben"] == 2


def test_for_a_jam_the_highlighted_action_is_not_a_reload(daemon, phone):
    daemon.run(*A_GAME, "sim jam", "press")
    expect(phone.page.locator(".fault-actions .primary")).to_have_text("Resume")


def test_the_simulator_leaves_resume_in_sight(daemon, phone):
    phone.open("Simulator")
    daemon.run("stop")
    assert phone.do("Resume")["fault"] is None


def test_screens_recover_from_being_offline_and_from_a_new_token(daemon, phone):
    daemon.run(*A_GAME)
    phone.tap("Menu")
    phone.context.set_offline(True)
    phone.page.evaluate("location.hash = 'history'")
    phone.shows(".sheet", "Looking for the table")
    phone.context.set_offline(False)
    phone.shows(".past-game", "Not finished")

    phone.open("Add a phone")
    phone.shows(".address", daemon.token)
    old_code = phone.page.locator(".qr-code").get_attribute("src")
    assert launcher("page", "--new-token").returncode == 0
    phone.shows(".connection-banner", "no longer joined")
    phone.context.new_page().goto(join_address(daemon))  # Scanning opens another tab.
    phone.shows(".address", daemon.token)
    expect(phone.page.locator(".qr-code")).not_to_have_attribute("src", old_code)


def test_the_simulator_has_the_machines_switches(daemon, phone):
    daemon.run(*A_GAME)
    phone.open("Simulator")
    phone.tap("Ben's button")
    phone.shows(".notices", "It is Ana's turn")
    phone.do("Stick a card")
    assert phone.do("Big button")["fault"] == "card-in-slot"
    assert (
        phone.do(phone.page.locator(".simulator").get_by_text("Pull the card out"))["fault"] is None
    )
    assert phone.do("Open the lid")["fault"] == "lid-open"
    assert phone.do("Empty the tray")["sim"]["tray"] == 0


def test_a_refused_press_of_a_real_button_is_shown(daemon, phone):
    daemon.run(*A_GAME)
    daemon.send("sim press Cy")
    phone.shows(".notices", "It is Ana's turn, not Cy's")


def test_odd_names_stay_text_and_reach_the_daemon_unchanged(daemon, phone):
    phone.tap("New game")
    phone.add_players(*ODD_NAMES)
    assert list(phone.do("Deal by hand")["hands"]) == ODD_NAMES
    for name in ODD_NAMES:
        assert phone.do(phone.seat(name))["sim"]["landed"][name] == 2
    phone.do("Went out", phone.seat(ODD_NAMES[0]))
    phone.shows(".news", f"{ODD_NAMES[0]} is out!")
    for screen in ("Scores", "Players", "Past games"):
        phone.open(screen)
        phone.shows(".sheet", "<img src")
        expect(phone.page.locator(".sheet img")).to_have_count(0)


def test_the_token_leaves_the_address_bar_and_can_be_passed_on(daemon, phone):
    assert phone.page.url == f"http://127.0.0.1:{daemon.port}/"
    phone.page.reload()
    phone.tap("Add a phone")
    phone.shows(".address", daemon.token)
    code = phone.page.get_by_role("img", name=re.compile("QR code"))
    assert code.evaluate("image => image.decode().then(() => image.naturalWidth)") > 0


def test_sounds_play_until_they_are_muted(daemon, make_phone):
    daemon.run(*A_GAME)
    phone = make_phone(daemon)
    phone.page.add_init_script("window.notes = 0; OscillatorNode.prototype.start = () => notes++;")
    phone.page.add_init_script("OscillatorNode.prototype.stop = () => {};")
    phone.join().do("red 1")
    assert phone.catch_up().page.evaluate("notes") > 0
    phone.tap("Menu", "Sound is on", "Table")
    phone.page.reload()
    phone.do("red 2")
    assert phone.catch_up().page.evaluate("notes") == 0
