"""Getting a phone onto the table, and keeping it there."""

import json
import struct

from playwright.sync_api import expect

from tests.e2e.page.layout import accessibility_problems
from tests.e2e.page.phone import SMALLEST_PHONE, join_address
from tests.support.daemon import QUICK


def ask_to_join(make_phone, daemon, label="Ask to join", **options):
    phone = make_phone(daemon, **options)
    phone.page.goto(f"http://127.0.0.1:{daemon.port}/")
    phone.control(label).tap()
    expect(phone.page.locator("#code")).to_be_visible()
    return phone


def shows_step(phone, text):
    expect(phone.page.locator("#by-menu :visible")).to_contain_text(text)


def test_the_first_phone_gets_in_by_doing_what_it_shows(daemon, make_phone):
    phone = ask_to_join(
        make_phone, daemon, "Um Einlass bitten", viewport=SMALLEST_PHONE, locale="de-DE"
    )
    phone.page.reload()
    shows_step(phone, "Öffne den Deckel")
    assert accessibility_problems(phone) == []

    daemon.run("sim lid open", "sim press --hold 1.5")
    shows_step(phone, "um dieses Handy hereinzulassen")
    daemon.run("sim press --hold 1.5")
    shows_step(phone, "warte ein paar Sekunden")

    expect(phone.page.locator(".shell")).to_have_attribute("data-connection", "live")
    assert "token" not in phone.page.url
    assert daemon.state["sim"]["thrown"] == 0


def test_with_a_menu_button_each_phone_is_told_whether_it_is_on_offer(make_daemon, make_phone):
    daemon = make_daemon(QUICK + "pins.menu = 26\n")
    phones = [ask_to_join(make_phone, daemon) for _ in range(2)]
    shows_step(phones[0], "Press the Launcher's menu button")

    daemon.run("sim press --menu")

    offered = daemon.state["question"]["text"]
    phones.sort(key=lambda phone: phone.page.locator("#code").inner_text() not in offered)
    shows_step(phones[0], "to let this phone in")
    shows_step(phones[1], "another phone")


def test_a_phone_that_is_in_lets_in_the_one_whose_code_it_types(daemon, phone, make_phone):
    stranger, friend = ask_to_join(make_phone, daemon), ask_to_join(make_phone, daemon)
    phone.open("Add a phone")
    phone.page.get_by_role("textbox").fill(friend.page.locator("#code").inner_text())
    phone.do("Let it in")
    expect(friend.control("New game")).to_be_visible()
    expect(stranger.page.locator("#code")).to_be_visible()
    daemon.client.request("POST", "/api/token")
    stranger.shows("main", "Ask again")


def test_a_phone_with_no_token_gets_a_real_page_and_can_paste_the_address(daemon, make_phone):
    phone = make_phone(daemon, viewport=SMALLEST_PHONE, locale="de-DE", is_mobile=True)
    phone.page.goto(f"http://127.0.0.1:{daemon.port}/?token=old")
    phone.shows("main", "Dieser Code ist falsch")
    phone.shows("main", "Menü \u203a Handy dazuholen")
    assert phone.page.evaluate("document.documentElement.scrollWidth") == SMALLEST_PHONE["width"]

    phone.page.get_by_role("textbox").fill(f" {join_address(daemon)} ")
    phone.control("Mitspielen").tap()

    expect(phone.control("Neues Spiel")).to_be_visible()


def test_a_home_screen_gets_its_icons_with_no_cookie(daemon):
    manifest = json.loads(daemon.http("GET", "/static/manifest.webmanifest", headers={}).body)
    pictures = [icon for icon in manifest["icons"] if icon["type"] == "image/png"]
    assert len(pictures) == 2
    for icon in pictures:
        png = daemon.http("GET", icon["src"], headers={}).body
        assert "{}x{}".format(*struct.unpack(">II", png[16:24])) == icon["sizes"]


def test_the_screen_is_kept_awake_again_after_sleeping(daemon, make_phone):
    phone = make_phone(daemon)
    phone.page.add_init_script(
        "window.locks = []; navigator.wakeLock.request = async () => locks[locks.length] = {};"
    )
    phone.join().tap("Menu")
    assert phone.page.evaluate("locks.length") == 1
    phone.sleep()
    phone.page.evaluate("locks[0].released = true")
    phone.wake()
    assert phone.page.evaluate("locks.length") == 2
