"""Ten players on a small phone, with the browser's own bars taking part of its height."""

from itertools import combinations

import pytest
from playwright.sync_api import expect

from tests.e2e.page.layout import after_layout
from tests.e2e.page.phone import A_MOMENT_S

SHORT_PHONE = {"width": 320, "height": 460}
TEN = "Ana Ben Cy Dee Eve Fay Gus Hal Ida Jo"
# A control is in sight if a finger near its top edge, or near its bottom edge, would land on it.
IN_SIGHT = """controls => controls.filter(control => {
    const {x, width, top, bottom} = control.getBoundingClientRect();
    const isHit = y => control.contains(document.elementFromPoint(x + width / 2, y));
    return isHit(top + 3) && isHit(bottom - 3);
}).map(control => control.ariaLabel ?? control.textContent)"""


def in_sight(phone, selector):
    return after_layout(phone).page.locator(selector).evaluate_all(IN_SIGHT)


def tap_more_button(phone, cue):
    """Tap it where it is, since Playwright's own tap would first scroll the dock."""
    box = cue.bounding_box()
    phone.tap_spot((box["x"] + box["width"] / 2, box["y"] + box["height"] / 2), A_MOMENT_S)


@pytest.mark.parametrize("locale", ["en", "de", "es", "fr"])
def test_the_whole_number_pad_and_every_seat_are_in_sight(daemon, make_phone, locale):
    daemon.run(f"new casual {TEN}", "out Ana", "score Cy 20")
    phone = make_phone(daemon, viewport=SHORT_PHONE, locale=locale).join()
    assert in_sight(phone, ".cards .card")[:10] == list("0123456789")
    phone.tap(phone.page.locator(".score-entry .mode"))
    assert in_sight(phone, ".digit") == list("1234567890")
    assert len(in_sight(phone, ".score-entry > *")) == 3
    expect(phone.page.locator(".more:visible")).to_have_count(0)
    assert len(in_sight(phone, ".seat")) == 10
    seats = [seat.bounding_box() for seat in phone.page.locator(".seat").all()]
    for one, other in combinations(seats, 2):
        apart = abs(one["x"] - other["x"]), abs(one["y"] - other["y"])
        assert apart[0] >= one["width"] - 1 or apart[1] >= one["height"] - 1


@pytest.mark.parametrize(
    "game",
    [
        (f"new extreme {TEN}", "start red 5"),
        (f"new madone {TEN}", "start pink 1"),
        (f"new extreme {TEN}",),
        (f"new casual {TEN}", "out Ana"),
    ],
    ids=["playing", "madone", "start card", "scoring"],
)
def test_cards_that_do_not_fit_have_a_more_button_that_leads_to_them_all(daemon, make_phone, game):
    daemon.run(*game)
    phone = make_phone(daemon, viewport=SHORT_PHONE).join()
    above, below = phone.page.locator(".more.above"), phone.page.locator(".more.below")
    seen = set(in_sight(phone, ".cards .card"))
    first = in_sight(phone, ".cards .card")[0]
    expect(below).to_be_visible()
    expect(above).to_be_hidden()
    while below.is_visible():
        tap_more_button(phone, below)
        seen |= set(in_sight(phone, ".cards .card"))
    assert len(seen) == phone.page.locator(".cards .card").count()
    while above.is_visible():
        assert len(in_sight(phone, ".more.above")) == 1
        tap_more_button(phone, above)
        in_sight(phone, ".cards .card")
    assert in_sight(phone, ".cards .card")[0] == first
    assert phone.sent == []


def test_owed_presses_leave_room_for_cards(make_daemon, make_phone):
    daemon = make_daemon('machine.wiring = "none"', mock=False)
    daemon.run(f"new extreme {TEN}", "start red 5", "play red hit2")
    phone = make_phone(daemon, viewport=SHORT_PHONE).join()
    assert in_sight(phone, ".to-do button") == ["Done"]
    assert "Went out" in in_sight(phone, ".chip")
    assert "red 0" in in_sight(phone, ".cards .card")
    expect(phone.page.locator(".more.below")).to_be_visible()


def test_there_is_no_more_button_when_every_card_fits(daemon, phone):
    daemon.run("new extreme Ana Ben", "start red 5")
    assert len(in_sight(phone, ".cards .card")) == len(daemon.state["can"]["play"])
    expect(phone.page.locator(".more:visible")).to_have_count(0)
