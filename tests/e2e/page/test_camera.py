"""The camera's screen, on the smallest phone, with a real camera process on a simulated pile."""

import signal

from playwright.sync_api import expect

from launcher.camera.deck import crop_card, deck_path, editing_deck
from launcher.camera.simulated.pile import photograph
from launcher.paths import Home
from rules import Card
from tests.e2e.page.layout import accessibility_problems, after_layout, layout_problems
from tests.e2e.page.phone import SMALLEST_PHONE
from tests.support.camera import EXTREME, card
from tests.support.daemon import wait_until

COUNT_CAMERA_REQUESTS = """
window.cameraRequests = 0;
const realFetch = fetch;
window.fetch = (url, options) => {
    cameraRequests += url.startsWith("/api/camera/");
    return realFetch(url, options);
};
"""


def test_the_camera_is_set_up_and_taught_and_its_failure_is_shown(
    daemon, make_phone, make_camera, streamed_pile
):
    camera = make_camera().has_a_picture()
    daemon.run("new extreme Ana Ben --edition modern")
    camera.becomes("untaught")
    phone = make_phone(daemon, viewport=SMALLEST_PHONE).join()

    def fits():
        assert accessibility_problems(after_layout(phone)) + layout_problems(phone) == []

    fits()
    phone.tap("The camera has not learnt this deck yet.")
    phone.shows(".camera-advice", "lay one card")
    streamed_pile.do("lay", card("red 5"))
    phone.shows(".camera-advice", "The view is good.")
    assert phone.page.get_by_alt_text("What the camera sees").evaluate("i => i.naturalWidth") == 640
    fits()

    phone.tap("Teach 3 cards")
    phone.shows(".teaching", "Hit 4.")
    streamed_pile.do("lift")
    streamed_pile.do("lay", card("blue 3"))
    phone.shows_picture("Lesson: Hit 4")
    fits()
    phone.tap("Redo: Hit 4")
    phone.shows(".teaching", "Next: Hit 4.")
    streamed_pile.do("lift")
    streamed_pile.do("lay", Card(None, "hit4"))
    for missing in ("Attack-Attack", "Custom"):
        phone.shows(".teaching", f"Next: {missing}.")
        phone.tap("Not in the box")
    phone.shows(".teaching", "That is all.")
    streamed_pile.do("lift")
    phone.shows(".sheet", "Not in the box: Attack-Attack and Custom.")
    camera.becomes("checking")
    expect(phone.page.locator(".teaching")).to_have_count(0)
    phone.page.locator("details [aria-label='Remove: Hit 4']").wait_for(state="attached")

    fits()  # This also unfolds the list of lessons.
    phone.sleep()  # The list stays unfolded through a gap in the camera's answers.
    expect(phone.page.locator("details")).to_have_count(0)
    phone.wake()
    expect(phone.control("Remove: Hit 4")).to_be_visible()
    phone.tap("Remove: Hit 4")
    expect(phone.control("Teach 3 cards")).to_be_visible()
    phone.page.get_by_label("One more picture of").select_option("wild")
    phone.tap("Add")
    phone.shows(".teaching", "this card: Wild.")
    phone.tap("Finish later")
    phone.page.get_by_label("Deck").select_option(label="MadOne")
    expect(phone.page.locator(".camera-lessons li")).to_have_count(0)
    phone.shows(".sheet .primary", "Teach")

    camera.end(signal.SIGKILL)
    phone.shows(".sheet", "No camera is running.")
    phone.tap("Table")
    phone.shows(".camera-banner", "The camera has stopped. Use a phone.")


def test_only_the_cameras_screen_asks_for_pictures(daemon, make_camera, make_phone):
    make_camera().has_a_picture()
    phone = make_phone(daemon, viewport=SMALLEST_PHONE, locale="de")
    phone.page.add_init_script(COUNT_CAMERA_REQUESTS)
    phone.join().tap("Menü")
    assert phone.page.evaluate("cameraRequests") == 0
    phone.tap("Kamera")
    phone.shows(".sheet", "Die Kamera kennt diese Karten.")
    phone.tap(phone.page.locator(".camera-one-more button"))
    expect(phone.page.locator(".teaching")).to_be_visible()
    assert layout_problems(after_layout(phone)) == []

    def requests_in_two_seconds():
        before = phone.page.evaluate("cameraRequests")
        phone.page.clock.run_for(2000)
        return phone.page.evaluate("cameraRequests") - before

    phone.page.clock.install()
    wait_until(requests_in_two_seconds)
    phone.sleep()
    assert requests_in_two_seconds() == 0
    phone.wake()
    wait_until(requests_in_two_seconds)
    phone.tap("Tisch")
    phone.page.locator(".game").wait_for(state="attached")
    assert requests_in_two_seconds() == 0


def test_an_unsure_card_is_settled_with_one_tap(daemon, make_phone, make_camera, streamed_pile):
    camera = make_camera().has_a_picture()
    daemon.run("new extreme Ana Ben", "deal")
    camera.becomes("watching")
    phone = make_phone(daemon, viewport=SMALLEST_PHONE).join()

    streamed_pile.do("lay", card("red 5"), smudged=True)
    guess = wait_until(lambda: daemon.state["question"])["options"][1]
    assert accessibility_problems(after_layout(phone)) + layout_problems(phone) == []
    phone.do(phone.page.locator(".table-question").get_by_role("button", name=guess["text"]))

    wait_until(lambda: daemon.state["top"] == guess["value"])


def test_announcements_the_running_total_and_a_clean_stop_are_shown(
    daemon, make_phone, make_camera, streamed_pile
):
    camera = make_camera().has_a_picture()
    daemon.run("new extreme Ana Ben")
    camera.becomes("watching")
    phone = make_phone(daemon, viewport=SMALLEST_PHONE).join()
    announcement = phone.page.locator(".announcement")

    def announces(text):
        expect(announcement).to_have_text(text)
        expect(announcement).to_be_in_viewport(ratio=0.9)
        assert accessibility_problems(after_layout(phone)) + layout_problems(phone) == []

    streamed_pile.do("lay", card("red 5"))
    streamed_pile.do("lay", card("blue 2"))
    announces("Blue 2 does not fit. Take it back.")
    daemon.run("count Ana 1", "play red 7")
    announces("Take those cards away. Then, Ben, spread yours.")
    streamed_pile.do("lift")
    streamed_pile.do("lay", card("wild"))
    announces("50 so far.")
    daemon.run("score Ben 60")
    expect(announcement).to_have_count(0)

    camera.end()
    phone.shows(".camera-banner", "The camera is off. Use a phone.")
    expect(announcement).to_have_count(0)


def test_the_menu_has_the_camera_before_one_is_running(daemon, make_phone, make_camera):
    phone = make_phone(daemon, viewport=SMALLEST_PHONE).join()
    phone.open("Camera")
    phone.shows(".sheet", "No camera is running.")
    expect(phone.control("Use this phone as the camera")).to_be_visible()
    make_camera().has_a_picture()
    phone.shows_picture("What the camera sees")


def test_checking_the_view_plays_nothing_and_two_phones_list_the_same_lessons(
    home, daemon, make_phone, make_camera, streamed_pile
):
    with editing_deck(deck_path(Home.at(str(home)), EXTREME)) as deck:
        for spare in (card("green 1"), card("green 2")):
            deck.add(spare, crop_card(photograph(spare)))
    camera = make_camera().has_a_picture()
    daemon.run("new extreme Ana Ben")
    first, second = (make_phone(daemon, viewport=SMALLEST_PHONE).join() for _ in range(2))
    first.open("Camera")
    second.shows(".camera-banner", "reads no cards while the Camera screen is open")
    streamed_pile.do("lay", card("red hit2"))
    first.shows(".camera-advice", "The view is good.")

    second.open("Camera")
    expect(second.page.locator(".camera-lessons li")).to_have_count(len(deck.lessons))
    first.tap(first.page.locator("summary"), first.page.locator(".camera-lessons button").first)
    expect(second.page.locator(".camera-lessons li")).to_have_count(len(deck.lessons) - 1)

    first.tap("Table"), second.tap("Table")
    camera.becomes("watching")
    streamed_pile.do("lift")
    streamed_pile.do("lay", card("blue 3"))
    wait_until(lambda: daemon.state["top"] == "blue 3")
    assert daemon.state["hands"] == {"Ana": 7, "Ben": 7}
