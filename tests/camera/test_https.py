"""HTTPS on the page's port, which a phone needs in order to be the camera."""

import asyncio
import http.client
import json
import os
import socket
import ssl
import stat
import subprocess
import sys
from contextlib import closing, suppress
from urllib.parse import urlsplit

import pytest
from starlette.requests import Request

from launcher.server import access, connections
from launcher.server.access import Token
from launcher.server.secure_address import secure_address_route
from tests.support.daemon import ON_WINDOWS, TEST_TIMEOUT_S
from tests.support.server import running_server


@pytest.fixture
def server(home):
    with running_server(home) as server:
        yield server


def secure_link(server):
    return json.loads(server.http("POST", "/api/secure-address").body)["address"]


def https(server, method, path, body=None, headers=None):
    """A request that accepts only the certificate in the daemon's home."""
    trust = ssl.create_default_context(cafile=server.home / "certificate.pem")
    address = "127.0.0.1", server.port
    with closing(http.client.HTTPSConnection(*address, context=trust)) as connection:
        connection.request(method, path, body, headers or {})
        return connection.getresponse()


def follow(server, link):
    return https(server, "GET", f"/?{urlsplit(link).query}")


def test_a_link_joins_over_https_once_and_holds_no_token(server):
    assert server.http("POST", "/api/secure-address", headers={}).status == 401
    link = secure_link(server)
    assert link.startswith(f"https://127.0.0.1:{server.port}/")
    assert server.token not in link
    assert https(server, "GET", "/api/state").status == 401

    cookie = {"Cookie": follow(server, link).headers["set-cookie"].partition(";")[0]}

    assert follow(server, link).status == 401
    for scheme, status in (("https", 200), ("http", 403)):
        headers = cookie | {"Origin": f"{scheme}://127.0.0.1:{server.port}"}
        assert https(server, "POST", "/api/command", '{"line": "stop"}', headers).status == status
    assert server.http("GET", "/api/state", headers=cookie).status == 200


def test_a_link_ends_with_its_time_or_with_the_token(server, monkeypatch):
    link = secure_link(server)
    server.client.request("POST", "/api/token")
    assert follow(server, link).status == 401
    monkeypatch.setattr(access, "TICKET_LIFE_S", 0)
    assert follow(server, secure_link(server)).status == 401


def test_the_certificate_is_made_when_first_wanted_and_survives_a_restart(daemon, home):
    path = home / "certificate.pem"
    assert not path.exists()
    secure_link(daemon)
    made = path.read_bytes()
    assert ON_WINDOWS or stat.S_IMODE(path.stat().st_mode) == 0o600
    daemon.end()

    assert https(daemon.start(), "GET", "/").status == 401
    secure_link(daemon)
    assert path.read_bytes() == made


@pytest.mark.parametrize("spoil", [lambda p: p.write_text("junk"), lambda p: os.utime(p, (0, 0))])
def test_a_damaged_or_old_certificate_is_replaced(server, home, spoil):
    secure_link(server)
    spoil(home / "certificate.pem")
    spoilt = (home / "certificate.pem").read_bytes()
    assert follow(server, secure_link(server)).status == 200
    assert (home / "certificate.pem").read_bytes() != spoilt


def test_a_certificate_that_cannot_be_saved_is_named(server, home):
    (home / "certificate.pem").mkdir()
    refused = json.loads(server.http("POST", "/api/secure-address").body)
    assert "certificate.pem cannot be written" in refused["error"]["message"]


@pytest.mark.parametrize("has_certificate", [False, True])
def test_a_handshake_that_never_ends_is_dropped(server, monkeypatch, has_certificate):
    assert not has_certificate or secure_link(server)
    monkeypatch.setattr(connections, "REQUEST_DEADLINE_S", 0.2)
    with socket.create_connection(("127.0.0.1", server.port), TEST_TIMEOUT_S) as stalled:
        stalled.sendall(b"\x16\x03")
        with suppress(ConnectionError):
            assert stalled.recv(1) == b""
    monkeypatch.undo()
    assert server.http("POST", "/api/command", {"line": "stop"}).status == 200


def test_the_daemons_own_computer_is_sent_to_localhost_and_needs_no_certificate():
    route = secure_address_route(Token(None), certificate=None, listen_host="0.0.0.0")
    scope = {"type": "http", "server": ("192.0.2.1", 8080), "client": ("192.0.2.1", 5000)}
    answer = json.loads(asyncio.run(route.endpoint(Request(scope))).body)
    assert answer["address"].startswith("http://localhost:8080/?ticket=")


def test_the_process_that_makes_the_certificate_does_not_load_the_daemon():
    check = (
        "import sys, launcher.server.certificate_process; sys.exit('launcher.app' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", check]).returncode == 0
