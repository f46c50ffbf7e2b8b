"""A tap on a connection that breaks is sent again, and acts only once."""

import pytest
from playwright.sync_api import expect

from tests.e2e.page.wifi import BREAK_HEADER
from tests.support.daemon import wait_until


def break_connections(phone, when, times=None):
    def mark(route):
        route.continue_(headers=route.request.headers | {BREAK_HEADER: when})

    phone.page.route("**/api/command", mark, times=times)


@pytest.mark.parametrize("when", ["before", "after"])
def test_a_tap_acts_once_whenever_its_connection_breaks(daemon, wifi, make_phone, when):
    phone = make_phone(daemon).join(wifi.port)
    break_connections(phone, when, times=1)

    # With no game, a press changes nothing that would make the daemon refuse a repeat as stale.
    with phone.page.expect_response("**/api/command") as response:
        phone.tap("Press")

    assert response.value.json()["ok"]
    assert phone.sent == ["press", "press"]
    assert phone.catch_up().daemon.state["sim"]["thrown"] == 2
    expect(phone.page.locator(".notice")).to_have_count(0)


def test_a_tap_that_never_gets_through_is_given_up_and_reported(daemon, wifi, make_phone):
    phone = make_phone(daemon).join(wifi.port)
    break_connections(phone, "before")

    phone.tap("Press")

    phone.shows(".notice", "The Launcher did not answer")
    assert daemon.state["sim"]["thrown"] == 0
    phone.page.unroute("**/api/command")
    phone.tap("Press")
    wait_until(lambda: daemon.state["sim"]["thrown"] == 2)
