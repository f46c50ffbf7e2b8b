"""A phone as the camera. Chromium's fake camera plays a film of a simulated pile."""

from contextlib import ExitStack

import pytest
from playwright.sync_api import expect

from launcher.appliance.address import local_name
from launcher.camera.pictures import encode_jpeg
from launcher.camera.simulated.pile import SimulatedPile
from tests.e2e.page.layout import accessibility_problems, after_layout, layout_problems
from tests.e2e.page.phone import CHROMIUM_FLAGS, SMALLEST_PHONE, Phone
from tests.support.camera import card
from tests.support.daemon import wait_until
from tests.support.tools import require_tool

# Chromium trusts loopback addresses as it does HTTPS, so a name is needed to see what a phone sees.
ROUTERS_NAME = local_name().replace(".local", ".lan")
USE = "Use this phone as the camera"
REPEATS = 3  # Chromium plays an MJPEG file at 30 frames a second.


@pytest.fixture
def make_phone(browser, daemon, tmp_path):
    """Makes a phone whose camera shows these cards being laid, once it is switched on."""
    phones = []

    def make(*cards, permissions=("camera", "screen-wake-lock")):
        pile, film = SimulatedPile(seed=1), tmp_path / f"film-{len(phones)}.mjpeg"
        pile.wait(5)
        for name in cards:
            pile.lay(card(name))
            pile.wait(2)
        jpegs = [encode_jpeg(frame.picture, 75) for frame in pile]
        jpegs += jpegs[-1:] * 200  # The film starts again at its end.
        film.write_bytes(b"".join(jpeg * REPEATS for jpeg in jpegs))
        flags = [
            "--use-fake-device-for-media-stream",
            f"--use-file-for-fake-video-capture={film}",
            f"--host-resolver-rules=MAP {ROUTERS_NAME} 127.0.0.1",
            "--no-proxy-server",
        ]
        own_browser = browser.browser_type.launch(
            executable_path=require_tool("chromium", "chromium"), args=[*CHROMIUM_FLAGS, *flags]
        )
        browsers.callback(own_browser.close)
        options = {"ignore_https_errors": True, "permissions": list(permissions)}
        phones.append(Phone(own_browser, daemon, viewport=SMALLEST_PHONE, **options))
        return phones[-1]

    with ExitStack() as browsers:
        yield make
    assert [error for phone in phones for error in phone.errors] == []


def health_of(daemon):
    return (daemon.state["camera"] or {}).get("health")


def fits(phone):
    assert accessibility_problems(after_layout(phone)) + layout_problems(phone) == []


def test_a_round_is_played_from_a_phones_camera_over_https(daemon, make_phone, make_camera):
    make_camera(source="phone")
    daemon.run("new extreme Ana Ben --cards 2")
    phone = make_phone("red 5", "red 7", "blue 7", "blue 2")
    phone.page.goto(f"http://{ROUTERS_NAME}:{daemon.port}/?token={daemon.token}")
    phone.open("Camera")
    phone.tap(USE)
    phone.shows(".phone-camera", "your browser will warn")
    fits(phone)
    addresses = []
    phone.page.on("request", lambda request: addresses.append(request.url))
    phone.context.route(
        "https://*/?ticket=*", lambda to: (phone.context.clear_cookies(), to.continue_())
    )
    phone.tap("Continue")

    phone.shows(".phone-camera", "This phone is the camera.")
    assert phone.page.url == f"https://{ROUTERS_NAME}:{daemon.port}/#camera"
    for top in ("red 5", "red 7", "blue 7"):
        wait_until(lambda: daemon.state["top"] == top)  # noqa: B023
    wait_until(lambda: daemon.state["went_out"] == "Ana")
    fits(phone)
    assert phone.sent == []
    assert not [address for address in addresses if daemon.token in address]


def test_one_tap_is_enough_on_localhost_and_sleep_is_reported(daemon, make_phone):
    daemon.run("new extreme Ana Ben")
    phone = make_phone().join()
    phone.open("Camera")
    phone.tap(USE)
    wait_until(lambda: daemon.client.get("/api/camera/view").get("picture"))
    expect(phone.page.get_by_label("Speak on this device")).to_be_visible()
    expect(phone.page.get_by_text("The screen may switch off.")).to_have_count(0)

    phone.sleep()
    wait_until(lambda: health_of(daemon) == "asleep")
    phone.wake()
    wait_until(lambda: health_of(daemon) != "asleep")
    phone.page.goto("about:blank")
    wait_until(lambda: health_of(daemon) == "asleep")
    phone.join()
    wait_until(lambda: health_of(daemon) != "asleep")

    phone.tap(phone.page.locator(".camera-banner a"), "Stop being the camera")
    wait_until(lambda: health_of(daemon) == "off")


def test_a_second_phone_takes_over_and_the_first_says_so(make_phone):
    first, second = make_phone().join(), make_phone().join()
    first.open("Camera")
    first.tap(USE)
    second.open("Camera")
    second.shows(".phone-camera", "Another phone is the camera. This one would take its place.")
    second.tap(USE)
    first.shows(".phone-camera", "Another phone is the camera now")
    expect(first.page.locator("video")).to_have_count(0)
    second.shows(".phone-camera", "This phone is the camera.")


def test_a_refused_permission_is_explained(daemon, make_phone):
    phone = make_phone(permissions=()).join()
    phone.open("Camera")
    phone.tap(USE)
    phone.shows(".phone-camera", "The browser may not use the camera.")
    assert daemon.state["camera"] is None
