"""The page on builds that leave a part out."""

import re

from playwright.sync_api import expect

from tests.support.daemon import QUICK, launcher


def test_with_button_wiring_it_offers_nothing_that_needs_exact_numbers(make_daemon, make_phone):
    daemon = make_daemon(f'{QUICK}machine.wiring = "button"\nmotor.toy_ms = 300')
    phone = make_phone(daemon).join()
    phone.open("New game")
    phone.add_players("Ana", "Ben")
    expect(phone.page.get_by_role("radio", name="MadOne")).to_be_disabled()
    expect(phone.control("Start, and deal to everyone")).to_have_count(0)
    assert phone.do("Deal by hand")["can"]["deal"] is False

    daemon.run("sim lid open", "hit Ben --times 2", "sim lid close")

    expect(phone.control("Resume: throw 2 hits")).to_be_visible()
    expect(phone.control("Drawn by hand")).to_have_count(0)
    expect(phone.page.locator(".launcher.open")).to_have_count(0)


def test_with_no_servo_even_an_empty_hit_waits_to_be_turned(make_daemon, make_phone):
    daemon = make_daemon(f"{QUICK}pins.servo = false", odds=0)
    daemon.run("new extreme Ana Ben Cy", "start red 5")
    phone = make_phone(daemon).join()

    phone.do("red Hit 2")

    phone.shows(".fault.needs-turning", "Ben")
    expect(phone.page.locator(".at-fault")).to_have_count(0)
    expect(phone.control("red 1")).to_have_count(0)
    assert phone.do(phone.control(re.compile("^Throw")))["fault"] is None


def test_cards_for_a_seat_out_of_reach_are_drawn_by_hand(make_daemon, make_phone):
    daemon = make_daemon(f"{QUICK}turntable.gear_ratio = 0.7")
    daemon.run("new casual Ana Ben Cy Dee")
    phone = make_phone(daemon).join()

    phone.do(phone.seat("Dee"))

    phone.shows(".fault", "2 cards for Dee")
    assert phone.page.locator(".fault").inner_text().count("Dee") == 1
    expect(phone.page.locator(".fault-actions .primary")).to_have_text("Drawn by hand")
    expect(phone.control(re.compile("^(Resume|Throw)"))).to_have_count(0)
    assert phone.do("Drawn by hand")["fault"] is None


def test_a_new_game_opens_with_the_last_ones_hand_size(daemon, phone):
    daemon.run("new casual Ana Ben --cards 3")
    phone.open("New game")
    assert phone.do("Deal by hand")["hands"] == {"Ana": 3, "Ben": 3}


def test_a_stop_refused_for_an_old_token_says_what_else_to_do(daemon, phone):
    assert launcher("page", "--new-token").returncode == 0
    phone.control("Stop").tap()
    phone.shows(".stop-alarm", "Open the lid")
