"""The web server inside the test's process, for tests that need no daemon process."""

from contextlib import ExitStack, closing
from pathlib import Path

import pytest

from launcher.app import App
from launcher.config.reader import load_settings
from launcher.paths import Home
from launcher.server.access import Token
from launcher.server.sockets import owner_socket, page_address, tcp_socket
from launcher.server.web import WebServer
from tests.support.daemon import DaemonProcess


@pytest.fixture
def make_server(home):
    """Starts the server on both of its sockets. It has a `DaemonProcess`'s methods for requests."""

    def start(*args):
        server, paths = DaemonProcess(home, *args), Home.at(str(home))
        app = parts.enter_context(App(load_settings(Path(paths.config)), mock=True))
        tcp = parts.enter_context(tcp_socket("127.0.0.1", 0))
        owner = parts.enter_context(owner_socket(paths))
        parts.enter_context(closing(WebServer(app, Token(Path(paths.token)), owner, tcp)))
        parts.enter_context(app.running_in_background())
        server.port, server.address = tcp.getsockname()[1], page_address(*tcp.getsockname())
        return server

    with ExitStack() as parts:
        yield start


@pytest.fixture
def server(make_server):
    return make_server()
