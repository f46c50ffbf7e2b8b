"""A browser that is too old for the page, such as a television's, is told so."""

import re

import pytest
from playwright.sync_api import expect

from tests.e2e.page.phone import TELEVISION, join_address

# Chromium 79 cannot parse the scripts, and passes no test for a newer feature of CSS.
NEWER_CSS = re.compile(r"selector\(|:has\(|:is\(|color-mix\(|\binset:")
IS_ON_TOP = "message => document.elementFromPoint(innerWidth / 2, innerHeight / 2) === message"


def without_newer_css(route):
    response = route.fetch()
    route.fulfill(response=response, body=NEWER_CSS.sub(r"unknown-\g<0>", response.text()))


@pytest.mark.parametrize("has_token", [True, False], ids=["table", "join page"])
def test_an_old_browser_is_told_so_in_its_own_language(daemon, make_phone, has_token):
    tv = make_phone(daemon, viewport=TELEVISION, locale="de-DE", java_script_enabled=False)
    address = join_address(daemon) if has_token else f"http://127.0.0.1:{daemon.port}/"
    message = tv.page.get_by_text("Dieser Browser ist zu alt")
    tv.page.goto(address)
    expect(message).to_be_hidden()

    tv.page.route("**/*.css", without_newer_css)
    tv.page.goto(address)

    expect(message).to_be_visible()
    assert message.evaluate(IS_ON_TOP)
