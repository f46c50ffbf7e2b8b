from contextlib import closing

import pytest

from tests.e2e.page.phone import Phone, chromium
from tests.e2e.page.wifi import Wifi
from tests.support.tools import require_tool


@pytest.fixture(scope="module")
def browser():
    """It is per module, because Playwright's event loop would clash with other tests' loops."""
    with chromium(require_tool("chromium", "chromium")) as browser:
        yield browser


@pytest.fixture
def make_phone(browser):
    """Every test also checks that no page threw, logged an error or broke the security policy."""
    phones = []

    def make(daemon, **options):
        phones.append(Phone(browser, daemon, **options))
        return phones[-1]

    yield make
    for phone in phones:
        phone.context.close()
    assert [error for phone in phones for error in phone.errors] == []


@pytest.fixture
def phone(make_phone, daemon):
    return make_phone(daemon).join()


@pytest.fixture
def other_phone(make_phone, daemon):
    return make_phone(daemon).join()


@pytest.fixture
def wifi(daemon):
    with closing(Wifi(daemon.port)) as wifi:
        yield wifi
