"""The web server inside the test's process, for tests that need no daemon process."""

from contextlib import ExitStack, closing, contextmanager
from pathlib import Path

import pytest

from launcher.app import App
from launcher.config.reader import load_settings
from launcher.paths import Home
from launcher.server.access import Token
from launcher.server.sockets import PageSocket
from launcher.server.web import WebServer
from tests.support.daemon import DaemonProcess


@contextmanager
def running_server(home, *args):
    """The server on both of its sockets. It has a `DaemonProcess`'s methods for requests."""
    server, paths = DaemonProcess(home, *args), Home.at(str(home))
    with (
        App(load_settings(Path(paths.config)), mock=True) as app,
        closing(PageSocket("127.0.0.1:0", mock=True)) as page,
        paths.listen() as owner,
        closing(WebServer(app, Token(Path(paths.token)), owner, page, home=paths)),
        app.running_in_background(),
    ):
        server.port, server.address = page.listener.getsockname()[1], page.address()
        yield server


@pytest.fixture
def make_server(home):
    with ExitStack() as servers:
        yield lambda *args: servers.enter_context(running_server(home, *args))


@pytest.fixture
def server(make_server):
    return make_server()
