from contextlib import ExitStack

import pytest

from tests.support.server import running_server


@pytest.fixture
def make_server(home):
    with ExitStack() as servers:
        yield lambda *args: servers.enter_context(running_server(home, *args))


@pytest.fixture
def server(make_server):
    return make_server()
