"""However an upgrade fails, the old release is left running, with all its files."""

import os
import signal
import subprocess
import sys
from importlib.util import find_spec

import pytest

from launcher.appliance.root_tasks import RootTasks
from launcher.cli.main import run
from launcher.install.system import TargetSystem
from tests.support.system import CHECKOUT

SERVICES = {"launcher.service", "launcher-voice.service"}
JOURNAL = "var/lib/launcher/journal.sqlite"


@pytest.fixture
def old(system):
    """An earlier release is running, with its own unit, a game, and a package of the owner's."""
    for _ in range(2):  # The first install asks for a reboot.
        assert run(["install", "--yes"]) == 0
    system.pi.write("etc/systemd/system/launcher.service", "the old unit")
    system.pi.write("opt/launcher/lib/their_game.py", "theirs")
    system.pi.write(JOURNAL, "format 1")
    system.release, system.commands = "two", []
    return system.files()


def assert_is_back(system, old):
    now = {path: data for path, data in system.files().items() if "failed-upgrade" not in str(path)}
    assert now == old
    assert system.running >= SERVICES


def test_an_upgrade_stops_the_service_only_after_all_that_is_slow(system, old):
    assert run(["install"]) == 0

    stopped = system.commands.index("systemctl stop launcher.service")
    assert not [line for line in system.commands[stopped:] if "pip" in line or "apt" in line]
    assert system.path("/opt/launcher/bin/launcher").read_text() == (
        "#!/opt/launcher/bin/python\ntwo"
    )
    assert system.files().keys() == old.keys()
    assert system.running >= SERVICES


@pytest.mark.parametrize("step", ["apt-get install", "-m venv", "--no-deps", "--mock"])
def test_a_failure_while_it_prepares_never_stops_the_service(system, old, capsys, step):
    system.failing = step

    assert run(["install"]) == 1

    assert_is_back(system, old)
    assert not [line for line in system.commands if line.startswith("systemctl")]
    assert "the old release stays" in capsys.readouterr().out


@pytest.mark.parametrize("dies", ["at once", "soon after"])
def test_a_release_that_does_not_start_gives_back_the_journal_it_migrated(
    system, old, capsys, dies
):
    def new_daemon(line):
        if line == "systemctl start launcher.service":
            system.pi.write(JOURNAL, "format 9")
            return dies == "at once"
        if line.startswith("sleep"):
            system.running.remove("launcher.service")
        return False

    system.before = new_daemon

    assert run(["install"]) == 1

    assert_is_back(system, old)
    kept = system.path("/var/lib/launcher.failed-upgrade/journal.sqlite")
    assert kept.read_text() == "format 9"
    assert "journalctl -u launcher" in capsys.readouterr().err


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP])
def test_an_interrupt_at_each_step_leaves_one_whole_release_running(
    system, old, monkeypatch, number
):
    announce, left = TargetSystem._announce, 0

    def interrupted(target, change):
        nonlocal left
        left -= 1
        if left <= 0:  # It is interrupted again at every step of the rollback.
            os.kill(os.getpid(), number)
        return announce(target, change)

    monkeypatch.setattr(TargetSystem, "_announce", interrupted)
    before = signal.signal(number, lambda *_: None)
    try:
        for step in range(1, 100):
            left = step
            if run(["install"]) == 0:
                break
            assert_is_back(system, old)
    finally:
        signal.signal(number, before)

    assert step > 20
    assert system.path("/opt/launcher/bin/launcher").read_text().endswith("two")
    assert system.running >= SERVICES


def test_a_service_that_was_not_running_is_upgraded_even_if_it_still_fails(system, old):
    system.running.clear()
    system.failing = "restart launcher.service"

    assert run(["install"]) == 1

    assert system.path("/opt/launcher/bin/launcher").read_text().endswith("two")


def test_a_new_overlay_waits_for_the_reboot(system, old, capsys):
    system.pi.write("etc/launcher/config.toml", "pins.servo = 12")
    system.failing = "start launcher.service"

    assert run(["install", "--yes"]) == 0

    assert "Reboot" in capsys.readouterr().out


def test_a_power_cut_between_the_two_moves_is_repaired_by_the_next_run(system, old):
    system.path("/opt/launcher").rename(system.path("/opt/launcher.old"))
    system.failing = "pip"

    assert run(["install"]) == 1

    assert_is_back(system, old)


def test_the_version_before_an_upgrade_is_the_way_back_and_keeps_the_games(system, old):
    system.version = "1.10"
    assert run(["install"]) == 0
    assert run(["install", "/opt/launcher", "--camera"]) == 0
    assert RootTasks(system.pi.root).releases().previous_version == "1.0"
    system.pi.write(JOURNAL, "a later game")
    system.commands = []

    assert run(["install", "/opt/launcher.previous"]) == 0

    assert system.path("/opt/launcher/bin/launcher").read_text().endswith("one")
    assert system.path(JOURNAL).read_text() == "a later game"
    assert [line.partition("binary ")[2] for line in system.commands if "pip" in line] == [
        "'numpy>=1'"
    ]
    assert RootTasks(system.pi.root).releases().previous_version is None
    assert system.running >= SERVICES


def test_this_release_has_what_the_previous_releases_installer_expects():
    """`launcher install` runs the installed release's code against the new release's files."""
    services = ("", "-voice", "-camera", "-mqtt", "-hotspot", "-supply", "-switch-off")
    copied = {f"launcher{name}.service" for name in services}
    copied |= {"launcher-switch-off.path", "60-launcher.rules", "pigpiod-loopback.conf"}

    assert copied <= {path.name for path in (CHECKOUT / "systemd").iterdir()}
    assert find_spec("launcher.appliance.away")
    for command in (["rules.wording"], ["launcher", "--mock", "status"]):
        subprocess.run([sys.executable, "-m", *command], cwd=CHECKOUT, check=True)
