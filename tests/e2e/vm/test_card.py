"""From a card that Imager has written to a first throw, and then an update, all from a phone."""

import json
import re
import subprocess
import sys

import pytest

from launcher.appliance.root_tasks import RELEASES, Releases
from launcher.install.card_files import BOOT, FOLDER, STATUS
from tests.e2e.vm.harness.guest import PINS
from tests.e2e.vm.harness.host import CHECKOUT
from tests.e2e.vm.harness.phone import Phone
from tests.e2e.vm.harness.root import SUPPLIES
from tests.e2e.vm.harness.sources import checkout_files, packed
from tests.support.imager import write_card

INSERT_THE_CARD = f"""
mkfs.vfat -C /bootfs.img 65536
mount -o loop /bootfs.img {BOOT}
tar -xm --no-same-owner -C {BOOT}
rm /etc/cloud/cloud-init.disabled
echo 'deb [trusted=yes] http://127.0.0.1:8000/debs ./' >/etc/apt/sources.list
"""
# This server in the guest stands in for the internet.
INTERNET_UNIT = f"""
[Service]
ExecStart=busybox httpd -f -p 127.0.0.1:8000 -h {SUPPLIES}
[Install]
WantedBy=multi-user.target
"""
HEADER = range(2, 28)
FINGER_DOWN_NS = 1_700_000


def prepare_card(guest, folder):
    """Do what the owner does on a laptop. Return the address that was printed."""
    command = [sys.executable, "-m", "launcher", "--json", "prepare-card", write_card(folder)]
    done = subprocess.run([*command, "--yes"], cwd=CHECKOUT, capture_output=True, check=True)
    files = [path for path in folder.rglob("*") if path.is_file()]
    card = {str(path.relative_to(folder)): path.read_bytes() for path in files}
    guest.run(INSERT_THE_CARD, stdin=packed(card))
    return json.loads(done.stdout)["address"]


@pytest.mark.lengthy
def test_a_prepared_card_survives_no_internet_and_a_power_cut_and_throws(blank_guest, tmp_path):
    guest = blank_guest
    address = prepare_card(guest, tmp_path / "bootfs")
    token, phone = address.partition("token=")[2], Phone(guest, address)

    guest.reboot()
    guest.wait_until(f"grep -q 'not installed' {BOOT}/{STATUS}", 300)

    assert "could not reach the internet" in guest.read(f"{BOOT}/{STATUS}").decode()
    assert guest.run(f"grep -cF -e {token} /bootfs.img", check=False).stdout == "0\n"
    assert guest.run("hostname; ls /root/imager-ran").stdout.lower().startswith("launcher\n")

    guest.write("/etc/systemd/system/internet.service", INTERNET_UNIT)
    guest.run("systemctl enable --now internet; sync")
    guest.wait_until("test -e /opt/launcher.new/bin/python", 300)
    guest.cut_power()
    guest.power_on()

    assert "<html" in phone.join()
    guest.wait_until(f"test ! -e {BOOT}/{FOLDER}")
    assert guest.read(f"{BOOT}/{STATUS}") == b"Launcher is installed.\n"
    assert json.loads(phone.get("/api/setup"))["first_run"]
    assert guest.edges(*HEADER) == []

    phone.post("/api/setup/build", {"build": "recommended", "parts": ["turntable"], "seats": 0})
    guest.wait_until_off()
    guest.power_on()
    assert phone.wait_for_setup(lambda status: not status["restarting"])["problem"] is None
    assert int(guest.read(f"{PINS}/longest_other_pulse_ns")) < FINGER_DOWN_NS
    phone.post("/api/setup/finish", {})

    assert phone.post("/api/command", {"line": "fire"})["ok"]

    assert int(guest.read(f"{PINS}/longest_other_pulse_ns")) == FINGER_DOWN_NS


UPDATE_URL = "https://updates.invalid/launcher.git"
# git takes that URL to mean a folder in the guest.
PUBLISH = f"""
mkdir /srv/launcher; cd /srv/launcher; tar -xm
git init -q; git add .; git -c user.name=A -c user.email=a@b commit -qm Release
git config --system url./srv/launcher.insteadOf {UPDATE_URL}
"""


def ask_root(phone, task):
    """Return the setup's status once the task has ended, which must be well."""

    def state_in(status):
        return status["root"]["progress"][task]["state"]

    phone.post("/api/setup/root", {"task": task, "source": "phone"})
    status = phone.wait_for_setup(lambda now: state_in(now) not in ("waiting", "running"), 900)
    assert state_in(status) == "done", status["root"]
    return status["root"]


@pytest.mark.lengthy
def test_a_phone_updates_it_and_goes_back_and_the_game_is_kept(guest):
    files = {
        path: content
        for path, content in checkout_files().items()
        if path.startswith(("launcher/", "rules/", "systemd/")) or "/" not in path
    }
    version = re.search(rb'(?m)^version = "(.*)"', files["pyproject.toml"])
    files["pyproject.toml"] = files["pyproject.toml"].replace(version[0], b'version = "99.0"')
    guest.run(PUBLISH, stdin=packed(files))
    guest.write(RELEASES, Releases(UPDATE_URL).as_json())
    token = guest.read("/var/lib/launcher/token").decode().strip()
    phone = Phone(guest, f"http://raspberrypi.local:8080/?token={token}")
    phone.join()
    phone.post("/api/command", {"line": "new casual Ana Ben"})

    assert ask_root(phone, "update")["previous_version"] == version[1].decode()
    assert "99.0" in guest.run("launcher --version").stdout
    phone.post("/api/command", {"line": "new casual Cy Di"})

    root = ask_root(phone, "go-back")

    assert (root["previous_version"], root["can_update"]) == (None, True)
    assert version[1].decode() in guest.run("launcher --version").stdout
    assert "Cy" in phone.get("/api/state")


def test_root_reads_the_settings_with_only_the_daemons_rights(guest):
    guest.run("umask 077; echo 'private words' >/root/private")
    as_daemon = "runuser -u launcher --"
    guest.run(f"{as_daemon} ln -sf /root/private /etc/launcher/config.toml")
    assert guest.run(f"{as_daemon} touch {RELEASES}", check=False).status

    guest.run(f"{as_daemon} touch /run/launcher/request-apply-build")

    progress = guest.wait_until("grep -s failed /run/launcher-tasks/apply-build.json").stdout
    assert ("Permission denied" in progress, "private" in progress) == (True, False)


def test_the_daemon_announces_the_port_that_it_got(guest):
    guest.run("systemctl stop launcher; busybox httpd -p 127.0.0.1:8080 -h /srv")

    guest.run("systemctl start launcher")

    guest.wait_until("grep -q '<port>8081</port>' /etc/avahi/services/launcher.service")
