"""The owner's tasks: switching off, backups, and an upgrade that fails."""

import io
import json
import zipfile

import pytest

from tests.e2e.vm.harness.guest import PINS
from tests.e2e.vm.harness.sources import checkout_files, clone
from tests.e2e.vm.harness.stages import INSTALL
from tests.support.pi import ENABLE

GAME = ("game", "hands", "top", "turn", "undo")
DECK_PATH = "/var/lib/launcher-camera/extreme.json"
DECK = '{"format": 1, "last_id": 0, "lessons": []}'
# What is left once the daemon has ended, written where the next start can read it.
WITNESS = f"""
[Service]
ExecStopPost=+sh -c '{{ echo $$SERVICE_RESULT; ls /var/lib/launcher; }} >/root/left'
ExecStopPost=+cp {PINS}/edges /root/edges
"""


def game_in(guest):
    state = guest.api("/api/state")
    return {key: state[key] for key in GAME}


def begin_a_game(guest):
    guest.play("new extreme Ana Ben Cy", "start red 5", "play red 7", "press")
    return game_in(guest)


def test_it_switches_off_with_the_motor_off_and_the_journal_closed(guest):
    guest.run("mkdir -p /run/systemd/system/launcher.service.d")
    guest.write("/run/systemd/system/launcher.service.d/witness.conf", WITNESS)
    guest.run("systemctl daemon-reload")
    guest.configure("odds = { 2 = 1 }")
    before = begin_a_game(guest)
    guest.run("systemd-analyze security --threshold=30 launcher.service")
    assert guest.run("runuser -u launcher-voice touch /run/launcher/switch-off", check=False).status
    assert guest.run("runuser -u launcher -- systemctl reboot", check=False).status

    guest.play("switch-off")
    guest.wait_until_off()

    assert "reboot: Power down" in (guest.folder / "console.log").read_text(errors="replace")
    guest.power_on()
    left = guest.read("/root/left").decode().split()
    assert (left[0], [name for name in left if "journal" in name]) == (
        "success",
        ["journal.sqlite"],
    )
    edges = [row.split() for row in guest.read("/root/edges").splitlines()]
    assert [int(level) for _, pin, level in edges if int(pin) == ENABLE][-1] == 0
    guest.run("sleep 3; systemctl is-active launcher launcher-switch-off.path")
    assert (game_in(guest), guest.api("/api/state")["fault"]) == (before, None)
    assert guest.cards_thrown == 0


@pytest.mark.lengthy
def test_the_owner_restores_what_the_page_downloaded_and_then_a_backup_of_their_own(guest):
    guest.configure("odds = { 2 = 1 }")
    guest.run(
        f"runuser -u launcher-camera -- sh -c 'umask 7; cat >{DECK_PATH}'", stdin=DECK.encode()
    )
    first = begin_a_game(guest)
    token = guest.read("/var/lib/launcher/token").decode().strip()
    guest.as_owner(f"curl -fsS --oauth2-bearer {token} -o page.zip localhost:8080/api/backup")
    downloaded = zipfile.ZipFile(io.BytesIO(guest.read("/home/pat/page.zip")))
    assert downloaded.read("decks/extreme.json") == DECK.encode()
    guest.as_owner(f"rm {DECK_PATH}")
    guest.configure("odds = { 3 = 1 }")
    guest.play("press")
    second, thrown = game_in(guest), guest.cards_thrown
    guest.as_owner("launcher backup own.zip")

    done = json.loads(guest.as_owner("umask 77; launcher restore page.zip --yes --json").stdout)

    assert (done["warnings"], game_in(guest), guest.cards_thrown) == ([], first, thrown)
    assert guest.run(f"runuser -u launcher-camera cat {DECK_PATH}").stdout == DECK
    guest.as_owner(f"test -s {done['kept']}")
    assert "Failed" not in guest.run("journalctl -b -u launcher").stdout
    guest.play("press")  # the sensor is heard, or the motor would run on
    assert guest.cards_thrown == thrown + 2

    guest.as_owner("echo 'motor = [' >/etc/launcher/config.toml; sudo systemctl stop launcher")
    refused = guest.as_owner("launcher restore own.zip --yes", check=False)
    assert (refused.status, "with sudo" in refused.stderr) == (1, True)
    guest.as_owner("sudo launcher restore own.zip --yes; sudo systemctl start launcher")

    assert game_in(guest) == second
    assert guest.play("press")["state"]["warnings"] == []
    assert guest.cards_thrown == thrown + 5


@pytest.mark.lengthy
def test_an_upgrade_that_migrates_the_journal_and_dies_leaves_the_first_release_running(
    first_release_guest,
):
    guest, files = first_release_guest, checkout_files()
    before, unit = begin_a_game(guest), guest.run("systemctl cat launcher").stdout
    exits_at_once = b"def notify_systemd(message):\n    raise SystemExit(1)\n"
    files["launcher/server/watchdog.py"] += exits_at_once
    clone(guest, files)

    failed = guest.as_owner(INSTALL, check=False)

    assert (failed.status, "does not start" in failed.stderr) == (1, True), failed
    assert "the old release stays" in failed.stdout
    guest.run("ls /var/lib/launcher.failed-upgrade/journal.sqlite.format-1")
    assert guest.run("systemctl cat launcher").stdout == unit
    assert guest.run("ls /opt").stdout == "launcher\n"
    assert game_in(guest) == before
    assert json.loads(guest.as_owner("launcher undo --json").stdout)["ok"]
