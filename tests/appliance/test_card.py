"""The printed card, the page's `.local` name, and the request to switch off."""

import re
import socket
from html import unescape
from urllib.parse import unquote

import pytest
import segno

from launcher.appliance import root_tasks
from launcher.appliance.address import local_name
from launcher.appliance.card import card_html
from launcher.appliance.hotspot import Hotspot
from launcher.cli.main import run
from launcher.errors import LauncherError
from launcher.paths import Home
from rules.wording import Translator

OWN = Hotspot("Launcher-AB2C", "abcd-efgh-jkmn-pqrs")
BY_NAME = "http://table.local:8080/?token=t"
AWAY = ["WIFI:T:WPA;S:Launcher-AB2C;P:abcd-efgh-jkmn-pqrs;;", "http://10.42.0.1:8080/?token=t"]


@pytest.mark.parametrize(
    ("host", "hotspot", "codes"),
    [
        ("192.168.1.4", OWN, [BY_NAME, "http://192.168.1.4:8080/?token=t", *AWAY]),
        ("10.42.0.1", OWN, [BY_NAME, *AWAY]),
        ("table.local", None, [BY_NAME]),
        ("127.0.0.1", None, ["http://127.0.0.1:8080/?token=t"]),
    ],
)
def test_the_codes_are_for_the_name_then_the_ip_address_then_the_hotspot(
    monkeypatch, host, hotspot, codes
):
    monkeypatch.setattr(socket, "gethostname", lambda: "Table.example.org")

    card = card_html(f"http://{host}:8080/?token=t", Translator("en"), hotspot)

    def path_in(picture):
        return re.search(r"class='qrline'.*? d='(.*?)'", unquote(unescape(picture)))[1]

    drawn = [path_in(source) for source in re.findall(r'src="(.*?)"', card)]
    assert drawn == [path_in(segno.make_qr(code, "m").svg_data_uri()) for code in codes]
    assert (OWN.password in card) == bool(hotspot)


def test_the_command_writes_a_private_card_in_the_tables_language(make_server, tmp_path):
    server, card = make_server('table.language = "de"'), tmp_path / "card.html"

    assert run(["page", "--card", str(card)]) == 0
    old_token = server.token
    assert run(["page", "--new-token", "--card", str(card)]) == 0

    text = card.read_text("utf-8")
    assert (server.token in text, old_token in text) == (True, False)
    assert "Scannen und mitspielen" in text
    assert card.stat().st_mode & 0o777 == 0o600

    card.write_text("a letter")
    token = server.token
    assert run(["page", "--new-token", "--card", str(card)]) == 1
    assert (card.read_text(), server.token) == ("a letter", token)


def test_the_page_answers_to_its_announced_name_and_no_other(server):
    def status(name):
        return server.http("GET", f"/?token={server.token}", headers={"Host": name}).status

    name = local_name()
    numbered = name.replace(".local", "-2.local")

    assert [status(each) for each in (name, f"{name}.", numbered)] == [200] * 3
    assert [status(each) for each in ("other.local", f"{name}.example.org")] == [403] * 2


def test_only_the_installed_service_may_ask_to_switch_off(monkeypatch, tmp_path):
    request, watcher = tmp_path / "switch-off", tmp_path / "watcher.path"
    monkeypatch.setattr(root_tasks, "SWITCH_OFF_REQUEST", str(request))
    monkeypatch.setattr(root_tasks, "SWITCH_OFF_UNIT", str(watcher))
    assert not root_tasks.can_switch_off(Home.of_service())
    watcher.touch()

    with pytest.raises(LauncherError):
        root_tasks.ask_to_switch_off(Home.at(str(tmp_path)))
    assert not request.exists()
    root_tasks.ask_to_switch_off(Home.of_service())
    assert request.exists()
