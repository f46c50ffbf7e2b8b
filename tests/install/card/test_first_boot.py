"""What a Pi does with a prepared card, on a system whose commands are recorded and never run."""

import os

import pytest

from launcher.appliance.hotspot import HOTSPOT_FILE
from launcher.appliance.root_tasks import FIRST_RUN
from launcher.cli.main import run
from launcher.config.reader import load_settings
from launcher.install.card.first_boot import INSTALLED, TRY_AGAIN, WAIT_FOR_A_BOOT, attempt
from launcher.install.card_files import BOOT, FOLDER, STATUS, TOKEN
from launcher.install.system import RecordingRunner
from launcher.paths import SERVICE_CONFIG
from tests.support.imager import write_card

DAEMONS_TOKEN = "/var/lib/launcher/token"


def prepare(system, *flags):
    assert run(["prepare-card", str(system.path(BOOT)), "--yes", *flags]) == 0
    return system.path(f"{BOOT}/{TOKEN}").read_text()


@pytest.fixture
def token(system):
    write_card(system.path(BOOT))
    return prepare(system)


def boot(system, printed=""):
    runner = RecordingRunner()
    runner.last_lines.append(printed)
    return attempt(system.target(), runner)


def status(system):
    return system.path(f"{BOOT}/{STATUS}").read_text()


def assert_is_ready(system, token):
    assert load_settings(system.path(SERVICE_CONFIG), required=True).pins_in_use() == []
    assert system.path(FIRST_RUN).exists()
    assert system.path(DAEMONS_TOKEN).read_text() == f"{token}\n"
    assert "launcher.service" in system.running
    assert status(system) == "Launcher is installed.\n"
    assert not system.path(f"{BOOT}/{FOLDER}").exists()


def test_it_ends_serving_the_page_with_the_printed_token_and_no_pins(system, token):
    config = system.path(f"{BOOT}/config.txt").read_bytes()

    assert boot(system) == INSTALLED

    assert_is_ready(system, token)
    assert system.path(f"{BOOT}/config.txt").read_bytes() == config
    assert system.path(DAEMONS_TOKEN).stat().st_mode & 0o777 == 0o600
    assert "usermod --append --groups launcher,gpio,dialout ana" in system.commands
    assert not system.path(HOTSPOT_FILE).exists()


def test_with_no_internet_it_erases_the_token_says_why_and_tries_again(system, token, tmp_path):
    os.link(system.path(f"{BOOT}/{TOKEN}"), same_bytes := tmp_path / "the card's own bytes")
    system.failing = "apt-get install"

    assert boot(system, "Temporary failure resolving 'deb.debian.org'") == TRY_AGAIN

    assert "could not reach the internet" in status(system)
    assert "deb.debian.org" in status(system)
    assert not same_bytes.read_bytes().strip(b"\0")
    assert not system.path(f"{BOOT}/{TOKEN}").exists()
    system.failing, read_meanwhile = None, set()
    system.before = lambda line: read_meanwhile.add(status(system)) if "pip" in line else None
    assert boot(system) == INSTALLED
    assert ["internet" in text for text in read_meanwhile] == [True]
    assert_is_ready(system, token)


class PowerCut(BaseException):
    pass


def test_it_ends_the_same_if_it_is_cut_short_at_each_command(system, token):
    cut_at = set()

    def cut_once(line):
        if line not in cut_at and system.path(f"{BOOT}/{FOLDER}").exists():
            cut_at.add(line)
            raise PowerCut

    system.before = cut_once
    while system.path(f"{BOOT}/{FOLDER}").exists():
        system.running.clear()
        try:
            boot(system)
        except PowerCut:
            assert "lost power" in status(system)

    assert len(cut_at) > 20
    assert_is_ready(system, token)


def test_preparing_a_used_card_upgrades_it_and_keeps_the_settings(system, token):
    boot(system)
    system.path(FIRST_RUN).unlink()
    system.pi.write("etc/launcher/config.toml", 'machine.wiring = "finger"')
    system.pi.write("usr/bin/nmcli", "")
    system.release, new_token = "two", prepare(system, "--hotspot")

    assert boot(system) == INSTALLED

    assert system.path("/opt/launcher/bin/launcher").read_text().endswith("two")
    assert system.path(DAEMONS_TOKEN).read_text().strip() == new_token != token
    assert load_settings(system.path(SERVICE_CONFIG)).has_finger
    assert (system.path(FIRST_RUN).exists(), system.path(HOTSPOT_FILE).exists()) == (False, True)


def test_an_upgrade_that_fails_is_not_repeated_during_the_game(system, token):
    boot(system)
    prepare(system)
    system.failing = "--mock"

    assert boot(system) == WAIT_FOR_A_BOOT

    assert "does not run" in status(system)
    assert "launcher.service" in system.running
