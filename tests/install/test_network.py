"""What the installer does for the announcement and the hotspot."""

import io
from xml.etree import ElementTree

import pytest

from launcher.appliance import address
from launcher.appliance.hotspot import HOTSPOT_FILE, PROFILE, read_hotspot
from launcher.cli.main import run
from launcher.install import drop_ins, network
from launcher.install.network import HOTSPOT_UNIT_PATH, QUESTION
from launcher.paths import Home


@pytest.fixture(autouse=True)
def network_manager(system):
    return system.pi.write("usr/bin/nmcli", "")


def has_hotspot(system):
    (verdict,) = {system.path(path).exists() for path in (PROFILE, HOTSPOT_UNIT_PATH)}
    return verdict


@pytest.mark.parametrize(
    ("listen", "port"),
    [("", "8080"), ("0.0.0.0:9000", "9000"), ("127.0.0.1:8080", None), ("0.0.0.0:0", "8080")],
)
def test_the_announcement_follows_the_pages_port(system, listen, port):
    run(["install", "--yes"])
    system.pi.write("etc/launcher/config.toml", f'page.listen = "{listen}"')

    run(["install", "--yes"])

    record = system.path(network.AVAHI_FILE)
    assert (ElementTree.parse(record).findtext("*/port") if record.exists() else None) == port


def test_only_the_installed_daemon_corrects_the_announced_port(system, monkeypatch, tmp_path):
    run(["install", "--yes"])
    record = system.path(address.AVAHI_FILE)
    assert f"chown launcher {address.AVAHI_FILE}" in system.commands
    monkeypatch.setattr(address, "AVAHI_FILE", str(record))

    address.announce_port(Home.of_service(), 8081)
    address.announce_port(Home.at(str(tmp_path)), 9999)

    assert ElementTree.parse(record).findtext("*/port") == "8081"


def test_the_systems_defaults_are_changed_until_it_is_uninstalled(system):
    for path in (drop_ins.WIFI, drop_ins.HOSTNAME):
        system.path(path).parent.mkdir(parents=True)
    for path in ("usr/sbin/iw", "sys/class/net/wlan0/phy80211"):
        system.pi.write(path, "")
    wanted = {
        drop_ins.WIFI: "\nwifi.powersave=2\n",
        drop_ins.HOSTNAME: "\npreserve_hostname: true\n",
        drop_ins.JOURNAL: "\nStorage=persistent\nSystemMaxUse=50M\n",
    }

    run(["install", "--yes"])
    assert all(lines in system.path(path).read_text() for path, lines in wanted.items())
    assert "/usr/sbin/iw dev wlan0 set power_save off" in system.commands

    run(["install", "--uninstall", "--yes"])
    assert not any(system.path(path).exists() for path in wanted)


def test_bluetooth_is_unblocked_only_for_a_speaker(system):
    system.pi.write("usr/sbin/rfkill", "")
    run(["install", "--yes"])
    assert not [line for line in system.commands if "rfkill" in line]
    system.pi.write("etc/alsa/conf.d/20-bluealsa.conf", "")

    run(["install", "--yes"])

    assert "/usr/sbin/rfkill unblock bluetooth" in system.commands


@pytest.mark.parametrize(("answer", "agreed"), [("y\n", True), ("\n", False)])
def test_the_owner_is_asked_once(system, monkeypatch, capsys, answer, agreed):
    monkeypatch.setattr("sys.stdin", io.StringIO(answer))
    assert run(["install"]) == 0
    assert QUESTION in capsys.readouterr().err

    monkeypatch.setattr("sys.stdin", io.StringIO("n\n" if agreed else "y\n"))
    assert run(["install"]) == 0

    assert QUESTION not in capsys.readouterr().err
    assert has_hotspot(system) == agreed


@pytest.mark.parametrize("flags", [[], ["--yes"]])
def test_neither_silence_nor_the_yes_flag_agrees_to_a_hotspot(system, flags):
    assert run(["install", *flags]) == 0

    assert (has_hotspot(system), system.path(HOTSPOT_FILE).exists()) == (False, False)


def test_the_password_is_secret_and_outlasts_upgrades_but_not_a_change_of_mind(system, capsys):
    run(["install", "--yes", "--hotspot"])
    first = read_hotspot(system.path(HOTSPOT_FILE))

    run(["install", "--yes"])

    assert f"\npsk={first.password}\n" in system.path(PROFILE).read_text()
    assert "\nautoconnect=false\n" in system.path(PROFILE).read_text()
    assert {system.path(path).stat().st_mode & 0o777 for path in (PROFILE, HOTSPOT_FILE)} == {0o600}
    assert first.password not in str((system.commands, capsys.readouterr()))
    assert not [line for line in system.commands if "nmcli" in line or "start launcher-hot" in line]
    run(["install", "--no-hotspot"])
    assert (has_hotspot(system), read_hotspot(system.path(HOTSPOT_FILE))) == (False, None)
    run(["install", "--hotspot"])
    assert read_hotspot(system.path(HOTSPOT_FILE)).password != first.password


def test_uninstalling_removes_it_all(system):
    before = system.files()
    run(["install", "--yes", "--hotspot"])

    run(["install", "--uninstall", "--yes"])

    assert {path.name for path in system.files().keys() - before.keys()} == {
        "config.toml",
        "config.txt.before-launcher",
    }
    assert "systemctl disable --now launcher-hotspot.service" in system.commands
    assert not system.running


def test_a_hotspot_is_refused_without_network_manager(system, network_manager, capsys):
    network_manager.unlink()

    assert run(["install", "--hotspot"]) == 2

    assert ("NetworkManager" in capsys.readouterr().err, system.commands) == (True, [])
