"""The camera's screen, on the smallest phone, with a real camera process on a simulated pile."""

import signal

from playwright.sync_api import expect

from tests.e2e.page.phone import SMALLEST_PHONE
from tests.e2e.page.test_every_screen import after_layout, misfits, violations
from tests.support.camera import EXTREME, card
from tests.support.daemon import wait_until
from tests.support.live_camera import store_deck


def test_the_camera_is_set_up_and_taught_and_its_failure_is_shown(
    home, daemon, make_phone, make_camera, streamed_pile
):
    store_deck(home, EXTREME, without=("wild", "extreme-hit"))
    camera = make_camera().has_a_picture()
    daemon.run("new extreme Ana Ben")
    camera.becomes("untaught")
    phone = make_phone(daemon, viewport=SMALLEST_PHONE).join()

    def fits():
        assert violations(after_layout(phone)) + misfits(phone) == []

    fits()
    phone.tap("The camera has not learnt this deck yet.")
    phone.shows(".camera-advice", "lay one card alone on the mat")
    streamed_pile.do("lay", card("red 5"))
    phone.shows(".camera-advice", "The view is good.")
    assert phone.page.get_by_alt_text("What the camera sees").evaluate("i => i.naturalWidth") == 640
    fits()

    phone.tap("Teach 2 cards")
    phone.shows(".teaching", "Clear the mat. Then lay: Wild.")
    streamed_pile.do("lift")
    streamed_pile.do("lay", card("blue 3"))
    phone.pictures("Lesson: Wild")
    fits()
    phone.tap("Redo: Wild")
    phone.shows(".teaching", "Next: Wild.")
    streamed_pile.do("lift")
    streamed_pile.do("lay", card("wild"))
    phone.shows(".teaching", "Next: Extreme Hit.")
    phone.tap("Not in the box")
    phone.shows(".teaching", "That is all.")
    streamed_pile.do("lift")
    phone.shows(".sheet", "Not in the box: Extreme Hit.")
    camera.becomes("watching")
    expect(phone.page.locator(".teaching")).to_have_count(0)
    phone.page.locator("details [aria-label='Remove: Wild']").wait_for(state="attached")

    fits()  # which opens the lessons
    phone.tap("Remove: Wild")
    expect(phone.control("Teach 2 cards")).to_be_visible()
    phone.page.get_by_label("One more picture of").select_option("wild")
    phone.tap("Add")
    phone.shows(".teaching", "lay: Wild.")
    phone.tap("Finish later")
    phone.page.get_by_label("Deck").select_option(label="MadOne")
    expect(phone.page.locator(".camera-lessons li")).to_have_count(0)
    phone.shows(".sheet .primary", "Teach")

    camera.end(signal.SIGKILL)
    phone.shows(".sheet", "No camera is running.")
    phone.tap("Table")
    phone.shows(".camera-trouble", "The camera has stopped. Use a phone.")


def test_only_the_cameras_screen_asks_for_pictures(daemon, make_camera, make_phone):
    make_camera().has_a_picture()
    phone, asked = make_phone(daemon, viewport=SMALLEST_PHONE, locale="de").join(), []
    phone.page.on("request", lambda request: "/api/camera/" in request.url and asked.append(1))
    phone.tap("Menü")
    assert not asked
    phone.tap("Kamera")
    phone.shows(".camera-advice", "eine einzelne Karte")
    phone.tap(phone.page.locator(".sheet .primary"))
    phone.shows(".teaching", "Räum die Matte frei.")
    assert misfits(after_layout(phone)) == []

    for leave in (phone.sleep, lambda: (phone.wake(), phone.page.evaluate("location.hash = ''"))):
        leave()
        phone.page.wait_for_timeout(300)
        asked.clear()
        phone.page.wait_for_timeout(700)
        assert not asked


def test_an_unsure_card_is_settled_with_one_tap(
    home, daemon, make_phone, make_camera, streamed_pile
):
    store_deck(home, EXTREME)
    camera = make_camera().has_a_picture()
    daemon.run("new extreme Ana Ben", "deal")
    camera.becomes("watching")
    phone = make_phone(daemon, viewport=SMALLEST_PHONE).join()

    streamed_pile.do("lay", card("red 5"), smudged=True)
    guess = wait_until(lambda: daemon.state["question"])["options"][1]
    assert violations(after_layout(phone)) + misfits(phone) == []
    phone.do(phone.page.locator(".asked").get_by_role("button", name=guess["text"]))

    wait_until(lambda: daemon.state["top"] == guess["value"])
