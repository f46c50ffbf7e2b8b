"""What `doctor` says of the announcement and the hotspot, after the real installer's files."""

import pytest

from launcher.admin.doctor.computer import check_network
from launcher.appliance.hotspot import HOTSPOT_FILE, read_hotspot
from launcher.cli.main import run

WANTED = "etc/systemd/system/multi-user.target.wants/launcher-hotspot.service"
RADIO = "sys/class/rfkill/rfkill1"


@pytest.fixture
def installed(system, monkeypatch):
    monkeypatch.setattr("socket.gethostname", lambda: "Table.example.org")
    system.pi.write("usr/bin/nmcli", "")
    assert list(check_network("")) == []
    run(["install", "--yes", "--hotspot"])
    system.path(WANTED).parent.mkdir()
    system.path(WANTED).symlink_to("../launcher-hotspot.service")
    system.pi.write("run/avahi-daemon/pid", "412\n")
    system.pi.write("proc/412/cmdline", "avahi-daemon: running [Table.local]\0")
    for name, text in {"type": "wlan\n", "soft": "0\n", "hard": "0\n"}.items():
        system.pi.write(f"{RADIO}/{name}", text)
    return system


def test_all_is_in_order_and_the_password_is_not_shown(installed):
    findings, own = list(check_network("")), read_hotspot(installed.path(HOTSPOT_FILE))

    assert [finding.status for finding in findings] == ["ok", "ok"]
    assert ("table.local" in findings[0].detail, own.name in findings[1].detail) == (True, True)
    assert own.password not in str(findings)


@pytest.mark.parametrize(
    ("path", "text", "words"),
    [
        ("etc/avahi/services/launcher.service", "", "not announced"),
        ("run/avahi-daemon/pid", None, "avahi is not running"),
        ("proc/412/cmdline", "avahi-daemon: running [Table-2.local]\0", "Table-2.local"),
        (HOTSPOT_FILE.lstrip("/"), "[1]", "cannot be read"),
        (WANTED, None, "not enabled"),
        (f"{RADIO}/type", "bluetooth\n", "no Wi-Fi radio"),
        (f"{RADIO}/soft", "1\n", "Wi-Fi country"),
    ],
)
def test_each_trouble_is_named_with_its_fix(installed, path, text, words):
    installed.path(path).unlink()
    if text:
        installed.pi.write(path, text)

    (warning,) = (finding for finding in check_network("") if finding.status != "ok")

    assert (warning.status, bool(warning.fix), words in str(warning)) == ("warn", True, True)
