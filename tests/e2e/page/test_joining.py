"""Getting a phone onto the table, and keeping it there."""

import json
import struct

from playwright.sync_api import expect

from tests.e2e.page.phone import SMALLEST_PHONE, join_address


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
