"""Installing, upgrading and removing, with the commands that the manual gives an owner."""

import json

import pytest

from tests.e2e.vm.harness.sources import checkout_files, clone
from tests.e2e.vm.harness.stages import INSTALL
from tests.support.pi import BUTTON, ENABLE, FORWARD, REVERSE

SERVICES = ("launcher", "launcher-voice", "launcher-camera")
# As on a Pi, only the group `video` gets an answer, and the daemon is not in it.
VCGENCMD = "#!/bin/sh\nid -nG | grep -qw video && echo throttled=0x50000\n"


def test_the_services_start_at_boot_and_nothing_moves(guest):
    log = guest.run("journalctl -b -t systemd").stdout

    assert [service for service in SERVICES if f"Started {service}.service" not in log] == []
    assert "Failed with result" not in log
    assert guest.run("systemctl --failed --no-legend").stdout == ""
    assert guest.edges(FORWARD, REVERSE, ENABLE) == []


def statuses_in(report):
    return {each["check"]: each["status"] for each in report["checks"]}


def test_doctor_finds_no_fault_and_the_page_shows_the_same_with_an_earlier_sag_first(guest):
    guest.write("/usr/bin/vcgencmd", VCGENCMD)
    guest.run("chmod 755 /usr/bin/vcgencmd; systemctl restart launcher")
    guest.wait_until("grep -q throttled /run/launcher-supply")

    report = json.loads(guest.as_owner("launcher doctor --json").stdout)
    on_the_page = guest.api("/api/doctor")  # which the daemon runs inside its sandbox
    statuses = statuses_in(report)

    assert report["ok"]
    for check in ("board", "pin library", "permissions", "PWM overlay", "machine", "lid"):
        assert statuses[check] == "ok", report
    assert statuses_in(on_the_page) == statuses, on_the_page
    assert next(iter(statuses_in(on_the_page).items())) == ("power", "warn")
    assert guest.edges(ENABLE) == []


@pytest.mark.parametrize("service", ["start", "stop"])
def test_an_ordinary_user_fires_twice_with_the_service_or_without(guest, service):
    guest.configure("odds = { 2 = 1 }")
    guest.run(f"systemctl {service} launcher")

    result = json.loads(guest.as_owner("launcher fire --times 2 --json").stdout)

    assert [step["cards"] for step in result["did"] if step["do"] == "throw"] == [2, 2]
    assert guest.cards_thrown == 4
    assert guest.edges(ENABLE)[-1].level == 0


def test_the_button_throws(guest):
    guest.configure("odds = { 2 = 1 }")
    guest.run("sleep 1")  # a button that has only just been let go does not count

    guest.ground(BUTTON)
    guest.wait_until_thrown(2)


@pytest.mark.lengthy
def test_an_upgrade_from_the_first_release_keeps_the_game_in_progress(first_release_guest):
    guest, kept = first_release_guest, ("game", "hands", "top", "turn", "undo")
    guest.configure("odds = { 2 = 1 }")
    before = guest.play("new extreme Ana Ben Cy", "start red 5", "play red 7", "press")["state"]
    assert before["hands"] == {"Ana": 6, "Ben": 9, "Cy": 7}

    clone(guest, checkout_files())
    guest.as_owner(INSTALL)

    after = guest.api("/api/state")
    assert "marks" in after and "marks" not in before, "the old release is still running"
    assert {key: after[key] for key in kept} == {key: before[key] for key in kept}
    assert guest.cards_thrown == 2
    guest.as_owner("launcher press")
    assert guest.api("/api/state")["hands"] == {"Ana": 6, "Ben": 9, "Cy": 9}
    assert guest.play("undo", "undo")["state"]["hands"] == {"Ana": 6, "Ben": 7, "Cy": 7}
    guest.run("systemctl is-active launcher-voice")


def test_uninstalling_keeps_the_games_and_purging_leaves_nothing(guest):
    guest.play("new extreme Ana Ben Cy")
    find = "find /etc /opt /usr/local /usr/share/polkit-1 /var/lib /boot -iname '*launcher*' -prune"

    guest.as_owner("sudo launcher install --uninstall --yes")

    assert guest.run("pgrep -af /opt/[l]auncher", check=False).stdout == ""
    guest.run("test -s /var/lib/launcher/journal.sqlite; test -s /etc/launcher/config.toml")
    guest.run("cmp /boot/firmware/config.txt /boot/firmware/config.txt.before-launcher")

    guest.as_owner(f"{INSTALL} --uninstall --purge")

    assert guest.run(find).stdout == ""
    assert guest.run("grep launcher /etc/passwd /etc/group", check=False).stdout == ""
