"""The installer, against a temporary root. Its commands are recorded, and never run."""

import io
import json
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from launcher.cli.main import run
from launcher.config.reader import load_settings
from launcher.config.settings import Settings
from launcher.install import boot_config, steps
from launcher.install import sources as source
from launcher.install.units import MQTT
from tests.support.system import CHECKOUT, THEIR_BOOT_CONFIG


def test_one_command_installs_everything(system, capsys):
    system.pi.write("usr/bin/nmcli", "")

    assert run(["install", "--yes", "--camera", "--hotspot"]) == 0

    for unit in (CHECKOUT / "systemd").glob("launcher*"):
        # MQTT is installed only with a broker.
        if unit.name == "launcher-mqtt.service" or unit.suffix == ".conf":
            continue
        text = unit.read_text()
        assert system.path(f"/etc/systemd/system/{unit.name}").read_text() == text
        assert (f"systemctl enable {unit.name}" in system.commands) == ("[Install]" in text)
        for user in re.findall("^User=(.*)", text, re.MULTILINE):
            assert f"\n{user}:" in system.path("/etc/passwd").read_text()
    assert system.path(steps.UDEV_RULES).exists()
    assert system.path(steps.COMMAND).readlink() == Path("/opt/launcher/bin/launcher")
    assert load_settings(system.path("/etc/launcher/config.toml"), required=True) == Settings()
    assert system.path(boot_config.BACKUP).read_bytes() == THEIR_BOOT_CONFIG
    added = system.path(boot_config.PATH).read_bytes().partition(b"otg_mode=1\n")[2].decode()
    assert [line for line in added.splitlines() if line[0] != "#"] == [
        "[all]",
        "gpio=23,24,25=op,dl",
        "dtparam=strict_gpiod",
        "dtoverlay=pwm,pin=18,func=2",
    ]
    assert {
        "apt-get install --yes --no-install-recommends python3-venv python3-lgpio espeak-ng "
        "alsa-utils python3-cryptography avahi-daemon dnsmasq-base",
        "/usr/bin/python3 -m venv --system-site-packages /opt/launcher.new",
        "usermod --append --groups launcher,gpio,dialout,video ana",
    } <= set(system.commands)
    assert [line for line in system.commands if re.match("chmod .*/etc/launcher(/|$)", line)] == [
        "chmod g+rwxs /etc/launcher",  # This must not reach a password file or a backup in it.
    ]
    assert system.path("/etc/launcher/config.toml").stat().st_mode & 0o060 == 0o060
    assert "Reboot" in capsys.readouterr().out


def test_a_repeat_upgrades_and_restarts_and_changes_no_file(system):
    system.pi.write("etc/launcher/config.toml", "pins.servo = 12  # mine\n")
    run(["install", "--yes", "https://example.org/launcher.git"])
    before, system.commands = system.files(), []

    assert run(["install", "https://example.org/launcher.git"]) == 0

    assert system.files() == before
    assert b"pin=12,func=4" in system.path(boot_config.PATH).read_bytes()
    assert system.commands[-1] == "systemctl restart launcher.service"
    voice = [line.split()[1] for line in system.commands if line.endswith("voice.service")]
    assert voice == ["is-active", "stop", "enable", "restart"]
    assert any(
        line.endswith("--no-deps git+https://example.org/launcher.git") for line in system.commands
    )
    assert not any(line.startswith("useradd") for line in system.commands)


def test_an_upgrade_from_a_release_with_no_voice_adds_it(system):
    run(["install", "--yes"])
    system.path("/etc/systemd/system/launcher-voice.service").unlink()
    system.commands = []

    assert run(["install"]) == 0

    voice = [line.split()[1] for line in system.commands if line.endswith("voice.service")]
    assert voice == ["enable", "restart"]


@pytest.mark.parametrize(
    ("given", "wanted"),
    [
        (str(CHECKOUT), f"{CHECKOUT}[voice]"),
        ("git+file:///l.git", "launcher[voice] @ git+file:///l.git"),
    ],
)
def test_piper_is_installed_only_if_the_settings_name_a_model(system, given, wanted):
    run(["install", "--yes", given])
    assert not any("[voice]" in line for line in system.commands)
    system.pi.write("etc/launcher/config.toml", 'voice.piper = "john.onnx"')
    system.failing = "[voice]"

    assert run(["install", given]) == 1

    assert shlex.split(system.commands[-1])[-1] == wanted


def about_the_camera(system, *arguments):
    system.commands = []
    assert run(["install", "--yes", *arguments]) == 0
    return [line for line in system.commands if re.search("camera[].]|opencv|rpicam", line)]


def test_the_camera_comes_on_request_stays_through_upgrades_and_goes_on_request(system):
    assert about_the_camera(system) == []
    assert any(f"{CHECKOUT}[camera]" in line for line in about_the_camera(system, "--camera"))
    deck = system.pi.write("var/lib/launcher-camera/extreme.json", "{}")

    upgrade = about_the_camera(system)

    assert "systemctl enable launcher-camera.service" in upgrade
    assert any(f"{CHECKOUT}[camera]" in line for line in upgrade)
    assert about_the_camera(system, "--no-camera")[-1].startswith("systemctl disable")
    assert about_the_camera(system) == []
    assert deck.exists()
    assert run(["install", "--camera", "--no-camera"]) == 2
    assert run(["install", "--uninstall", "--purge", "--yes"]) == 0
    assert not deck.exists()


def test_a_32_bit_system_gets_debians_opencv_and_a_pi_camera_its_program(system, monkeypatch):
    monkeypatch.setattr("sys.maxsize", 2**31 - 1)
    system.pi.write("etc/launcher/config.toml", 'camera.source = "pi:60hz"')

    commands = about_the_camera(system, "--camera")

    assert "rpicam-apps-lite python3-opencv python3-pil" in commands[0]
    assert not any("[camera]" in line for line in commands)


def test_new_pins_replace_the_old_lines(system):
    run(["install", "--yes"])
    system.pi.write("etc/launcher/config.toml", 'machine.wiring = "mosfet"\npins.servo = false')

    run(["install", "--yes"])

    boot = system.path(boot_config.PATH).read_bytes()
    assert (boot.count(b"gpio="), b"gpio=23=op" in boot, b"pwm" in boot) == (1, True, False)


def active_lines(system):
    lines = system.path(boot_config.PATH).read_text("latin-1").splitlines()
    return [line.strip() for line in lines if not line.startswith("#")]


@pytest.mark.parametrize(
    ("theirs", "left"),
    [
        ("dtparam=audio=on\r\n", []),
        ("  dtparam=audio\n#dtparam=audio=on\ndtparam=audio=on\n", []),
        ("dtparam=i2c_arm=on,audio=on,spi=off\n", ["dtparam=i2c_arm=on,spi=off"]),
        ("dtparam=spi,audio=1\ndtparam=spi\n", ["dtparam=spi", "dtparam=spi"]),
        ("dtparam=audio=off\n", ["dtparam=audio=off"]),
        ("dtoverlay=vc4-kms-v3d,audio=on\n", ["dtoverlay=vc4-kms-v3d,audio=on"]),
    ],
)
def test_analogue_audio_goes_off_with_the_overlay_and_comes_back(system, theirs, left):
    system.path(boot_config.PATH).write_bytes(theirs.encode())

    for _ in range(2):
        run(["install", "--yes"])
        assert active_lines(system)[: len(left) + 1] == [*left, "[all]"]

    run(["install", "--uninstall", "--yes"])
    assert system.path(boot_config.PATH).read_bytes() == theirs.encode()


@pytest.mark.parametrize("change", ["a Pi 5", "no servo"])
def test_analogue_audio_is_on_where_it_does_not_clash(system, change):
    run(["install", "--yes"])
    if change == "a Pi 5":
        system.pi.build("5 Model B", overlay=False)
    else:
        system.pi.write("etc/launcher/config.toml", "pins.servo = false")

    run(["install", "--yes"])

    assert "dtparam=audio=on" in active_lines(system)


def test_an_upgrade_turns_off_audio_that_an_earlier_install_left_on(system, capsys):
    block = [boot_config.BEGIN, *boot_config.lines_for(Settings()), boot_config.END]
    system.path(boot_config.PATH).write_text("\n".join(["dtparam=audio=on", *block, ""]))

    run(["install", "--yes"])

    assert "dtparam=audio=on" not in active_lines(system)
    said = capsys.readouterr().out
    assert ("    dtparam=audio=on\n" in said, "Reboot" in said) == (True, True)


@pytest.mark.parametrize(("answer", "changed"), [("", False), ("\n", False), ("Y\n", True)])
def test_config_txt_is_shown_and_changed_only_with_consent(
    system, monkeypatch, capsys, answer, changed
):
    monkeypatch.setattr("sys.stdin", io.StringIO(answer))

    assert run(["install"]) == 0

    assert "    dtoverlay=pwm,pin=18,func=2\n" in capsys.readouterr().out
    assert (system.path(boot_config.PATH).read_bytes() != THEIR_BOOT_CONFIG) == changed


@pytest.mark.parametrize("flag", ["--dry-run", "--mock"])
def test_a_dry_run_shows_every_command_and_does_nothing(system, capsys, flag):
    before = system.files()

    assert run(["install", flag, "--json"]) == 0

    assert (system.files(), system.commands) == (before, [])
    shown = json.loads(capsys.readouterr().out)["say"]
    run(["install", "--yes"])
    assert [line[8:] for line in shown if line.startswith("run ")] == system.commands


def test_pigpiod_is_kept_to_loopback_where_it_is_installed(system):
    run(["install", "--yes"])
    assert not system.path(steps.PIGPIOD_DROP_IN).exists()
    system.pi.write("lib/systemd/system/pigpiod.service", "")

    run(["install", "--yes"])

    assert "pigpiod -l -n 127.0.0.1\n" in system.path(steps.PIGPIOD_DROP_IN).read_text()


def test_uninstalling_keeps_the_settings_and_purging_leaves_nothing(system):
    system.pi.write("lib/systemd/system/pigpiod.service", "")
    before = system.files()
    run(["install", "--yes"])

    assert run(["install", "--uninstall", "--yes"]) == 0
    kept = {system.path("/etc/launcher/config.toml"), system.path(boot_config.BACKUP)}
    assert system.files().keys() - before.keys() == kept
    assert system.path(boot_config.PATH).read_bytes() == THEIR_BOOT_CONFIG
    assert "systemctl disable --now launcher.service" in system.commands
    assert "systemctl disable --now launcher-voice.service" in system.commands

    assert run(["install", "--uninstall", "--purge"]) == 0
    assert system.files().keys() == before.keys()
    assert system.commands[-2:] == ["userdel launcher", "groupdel launcher"]
    assert "userdel launcher-voice" in system.commands


def test_a_command_that_fails_ends_it_there(system, capsys):
    system.failing = "apt-get install"

    assert run(["install", "--yes"]) == 1

    assert "run this again" in capsys.readouterr().err
    assert system.commands[-1].startswith("apt-get install")


@pytest.mark.parametrize(
    ("arguments", "trouble", "status", "words"),
    [
        (["uno"], None, 2, "git+"),
        (["--purge"], None, 2, "--uninstall"),
        ([], "not root", 2, "sudo"),
        ([], "no Pi", 3, "--dry-run"),
        ([], "bad settings", 2, "motor.card_ms"),
    ],
)
def test_a_refusal_comes_before_any_change(
    system, monkeypatch, capsys, arguments, trouble, status, words
):
    if trouble == "not root":
        monkeypatch.setattr("os.geteuid", lambda: 1000)
    elif trouble == "no Pi":
        shutil.rmtree(system.path("/sys/firmware"))
    elif trouble == "bad settings":
        system.pi.write("etc/launcher/config.toml", "motor.card_ms = 1")

    assert run(["install", *arguments]) == status

    assert (words in capsys.readouterr().err, system.commands) == (True, [])


def test_an_installed_copy_upgrades_from_where_it_came(mocker):
    record = {"url": "https://example.org/l.git", "vcs_info": {"requested_revision": "main"}}
    mocker.patch.object(source, "is_checkout", return_value=False)
    mocker.patch.object(source.metadata, "distribution")().read_text.return_value = json.dumps(
        record
    )

    assert source.find_source(None) == "git+https://example.org/l.git@main"


def test_a_copy_whose_source_is_gone_installs_itself_again(mocker):
    mocker.patch.object(source, "own_source", return_value="/boot/firmware/gone.whl")
    mocker.patch("sys.prefix", "/opt/launcher")

    assert source.find_source(None) == "/opt/launcher"


def test_two_installers_never_run_at_once(system, capsys):
    with system.target().locked():
        assert run(["install", "--yes"]) == 1

    assert ("Another installer" in capsys.readouterr().err, system.commands) == (True, [])


def test_a_link_in_place_of_the_settings_gives_no_access_to_its_target(system):
    target = system.pi.write("root/private", "")
    target.chmod(0o600)
    system.path("/etc/launcher").mkdir()
    system.path("/etc/launcher/config.toml").symlink_to(target)

    assert run(["install", "--yes"]) == 0

    assert (target.stat().st_mode & 0o777, target.read_text()) == (0o600, "")


def test_the_first_boot_needs_only_the_standard_library():
    command = [sys.executable, "-S", "-c", "import launcher.install.card.first_boot"]

    subprocess.run(command, cwd=CHECKOUT, check=True)


def test_a_checkout_needs_only_the_standard_library():
    command = [sys.executable, "-S", "-m", "launcher.install", "--help"]

    done = subprocess.run(command, cwd=CHECKOUT, capture_output=True, text=True)

    assert (done.returncode, "--dry-run" in done.stdout) == (0, True), done.stderr


def test_the_mqtt_service_is_installed_only_while_the_settings_name_a_broker(system):
    for settings, is_wanted in (("", False), ('mqtt.broker = "127.0.0.1"', True), ("", False)):
        system.pi.write("etc/launcher/config.toml", settings)
        system.commands.clear()
        assert run(["install", "--yes"]) == 0
        assert system.path(MQTT.path).exists() == is_wanted
        assert any("[mqtt]" in str(command) for command in system.commands) == is_wanted
