"""The page's port, which may be taken, and the names by which phones may reach it."""

import socket
import subprocess
from contextlib import closing, suppress

import pytest

from launcher.appliance import address
from launcher.appliance.address import local_name
from launcher.errors import NoDaemonError
from launcher.server import sockets
from launcher.server.sockets import PageSocket
from tests.support.daemon import LAUNCHER, DaemonProcess, wait_until

OWN = local_name().removesuffix(".local")


@pytest.fixture
def taken():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        yield listener


@pytest.mark.parametrize("is_freed", [True, False])
def test_the_table_plays_on_while_the_pages_port_is_taken(home, taken, is_freed):
    port = taken.getsockname()[1]
    daemon = DaemonProcess(home, f'page.listen = "127.0.0.1:{port}"')
    daemon.process, daemon.port = subprocess.Popen([*LAUNCHER, "daemon", "--mock"]), port

    def link():
        with suppress(NoDaemonError):
            return daemon.client.get("/api/page")

    with closing(daemon):
        assert f"Cannot serve the page at 127.0.0.1:{port}" in wait_until(link)["error"]["message"]
        assert daemon.run("sim press")["state"]["sim"]["thrown"] == 2
        if is_freed:
            taken.close()
            assert f":{port}/?token=" in wait_until(lambda: link().get("address"))
            assert daemon.http("GET", "/").status == 200
        assert daemon.end() == 0


def test_with_the_default_port_taken_the_same_other_one_is_used_each_time(taken, monkeypatch):
    monkeypatch.setattr(sockets, "DEFAULT_PORT", taken.getsockname()[1])
    addresses = set()
    for _ in range(2):
        with closing(PageSocket("", mock=True)) as page:
            port = page.listener.getsockname()[1]
            addresses.add(page.working_address())
    assert addresses == {f"http://127.0.0.1:{port}/"}
    assert port > taken.getsockname()[1]


def test_avahi_is_told_the_port_in_use(make_server, home, monkeypatch):
    avahi_file = home / "launcher.service"
    avahi_file.touch()
    monkeypatch.setattr(address, "AVAHI_FILE", str(avahi_file))
    monkeypatch.setattr(address, "SERVICE_STATE", str(home))
    assert f"<port>{make_server().port}</port>" in avahi_file.read_text()


def test_a_routers_name_for_this_computer_is_accepted_and_a_strangers_is_not(server):
    def status(name):
        headers = {"Host": f"{name}:{server.port}", "Authorization": f"Bearer {server.token}"}
        return server.http("GET", "/api/state", headers=headers).status

    ours = [f"{OWN}.fritz.box", f"{OWN}.LAN", f"{OWN}.home.arpa.", f"{OWN}-2.local"]
    others = [f"{OWN}.example", f"{OWN}.lan.example", f"{OWN}.x.lan", f"x{OWN}.lan", f"{OWN}.box"]
    assert [name for name in ours + others if status(name) == 200] == ours


def test_another_name_gets_a_readable_page_and_cannot_join(server):
    headers = {"Host": "other.example", "Accept-Language": "de"}
    page = server.http("GET", f"/?token={server.token}", headers=headers)
    assert (page.status, page.headers.get_content_type()) == (403, "text/html")
    assert "Unter diesem Namen" in page.body.decode()
    assert f'href="{server.address}"' in page.body.decode()
    assert "set-cookie" not in page.headers
