import re
import shlex
import subprocess
import sys
from ipaddress import ip_address, ip_network
from pathlib import Path

import pytest

from launcher.admin.doctor.computer import SUPPLY_RECORD
from launcher.appliance import root_tasks
from launcher.appliance.root_tasks import RESULTS, TASKS_UNIT, Task
from launcher.cli.tools.daemon import RESTART_EXIT_STATUS
from launcher.install.release import VENV
from launcher.install.units import MQTT
from launcher.paths import SERVICE_DECKS, SERVICE_SOCKET, SERVICE_STATE, SERVICE_VOICE, find_home
from tests.support.daemon import launcher
from tests.support.tools import require_tool

pytestmark = pytest.mark.slow
SYSTEMD = Path(__file__).parents[2] / "systemd"
UNIT = (SYSTEMD / "launcher.service").read_text()


def analyze(*arguments):
    command = [require_tool("systemd-analyze", "systemd"), *arguments]
    done = subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
    return done.returncode, done.stdout


def verify(path, text):
    """`verify` wants each program to exist, so one that does stands in for them."""
    path.parent.mkdir(exist_ok=True)
    path.write_text(re.sub(rf"{VENV}/bin/\w+|/usr/bin/pigpiod", sys.executable, text))
    unit = path.parent.with_suffix("") if path.suffix == ".conf" else path
    return analyze("verify", "--recursive-errors=no", unit)


def value(key, unit=UNIT):
    return re.search(rf"^{key}=(.*)", unit, re.MULTILINE)[1]


@pytest.mark.parametrize(
    ("name", "max_exposure"),
    [
        ("launcher", 3),
        ("launcher-hotspot", 3),
        ("launcher-camera", 2),
        ("launcher-voice", 1.5),
        ("launcher-mqtt", 1.5),
    ],
)
def test_each_service_verifies_and_is_sandboxed(tmp_path, name, max_exposure):
    unit = SYSTEMD / f"{name}.service"
    assert verify(tmp_path / unit.name, unit.read_text()) == (0, "")
    threshold = f"--threshold={round(10 * max_exposure)}"
    status, output = analyze("security", "--offline=true", threshold, unit)
    assert status == 0, output


def test_the_mqtt_client_has_its_own_user_and_no_devices():
    unit = (SYSTEMD / MQTT.name).read_text()
    assert (value("User", unit), value("PrivateDevices", unit)) == (MQTT.user, "yes")


def test_a_misspelt_unit_does_not_verify(tmp_path):
    assert verify(tmp_path / "launcher.service", UNIT.replace("WatchdogSec", "Watchdog"))[0] != 0


def test_the_drop_in_for_pigpiod_verifies(tmp_path):
    (tmp_path / "pigpiod.service").write_text("[Service]\nType=forking\nExecStart=/bin/true\n")
    drop_in = (SYSTEMD / "pigpiod-loopback.conf").read_text()

    assert verify(tmp_path / "pigpiod.service.d/loopback.conf", drop_in) == (0, "")


def test_the_sandbox_leaves_the_hardware_within_reach():
    assert not re.search(r"^(PrivateDevices|ProtectKernelTunables|PrivateUsers)=", UNIT, re.M)
    assert {"gpiochip", "ttyACM", "ttyUSB"} == set(re.findall(r"DeviceAllow=char-(\w+) rw", UNIT))
    assert value("SupplementaryGroups") == "gpio dialout"


def test_it_is_started_again_after_a_restore():
    assert value("SuccessExitStatus") == value("RestartForceExitStatus") == str(RESTART_EXIT_STATUS)


def test_its_folders_are_where_the_command_looks():
    assert f"/var/lib/{value('StateDirectory')}" == SERVICE_STATE
    assert f"/run/{value('RuntimeDirectory')}/socket" == SERVICE_SOCKET


@pytest.mark.parametrize(("key", "says"), [("ExecStart", "Own the pins"), ("ExecStopPost", "low")])
def test_its_commands_exist(key, says):
    program, *arguments = shlex.split(value(key).lstrip("-"))

    assert program == f"{VENV}/bin/launcher"
    assert says in launcher(*arguments, "--help").stdout


def test_switching_off_watches_one_file_in_the_daemons_own_folder(tmp_path):
    watcher = Path(root_tasks.SWITCH_OFF_UNIT).name
    for name in (watcher.replace(".path", ".service"), watcher):
        assert verify(tmp_path / name, (SYSTEMD / name).read_text()) == (0, "")
    assert value("PathExists", (SYSTEMD / watcher).read_text()) == root_tasks.SWITCH_OFF_REQUEST
    assert Path(root_tasks.SWITCH_OFF_REQUEST).parent == Path("/run", value("RuntimeDirectory"))
    assert value("RuntimeDirectoryMode") == "0750"
    assert f"\nWants={watcher}\n" in UNIT


def test_root_watches_for_each_task_and_reports_where_the_daemon_cannot_write(tmp_path):
    watcher = Path(TASKS_UNIT).name
    for name in (watcher.replace(".path", ".service"), watcher):
        assert verify(tmp_path / name, (SYSTEMD / name).read_text()) == (0, "")
    watched = re.findall(r"(?m)^PathExists=(.*)", (SYSTEMD / watcher).read_text())
    assert watched == [task.request_path for task in Task]
    assert RESULTS not in value("ReadWritePaths")
    assert f"\nWants={watcher}\n" in UNIT


def test_the_firmware_is_asked_once_the_daemon_is_watching_the_supply_itself(tmp_path):
    name = "launcher-supply.service"
    unit = (SYSTEMD / name).read_text()

    assert verify(tmp_path / name, unit) == (0, "")
    assert value("StandardOutput", unit) == f"truncate:{SUPPLY_RECORD}"
    assert (value("After", unit), f"\nWants={name}\n" in UNIT) == ("launcher.service", True)


VOICE = (SYSTEMD / "launcher-voice.service").read_text()


def test_the_voice_reaches_sound_cards_and_no_pins():
    assert re.findall(r"^DeviceAllow=(.*)", VOICE, re.M) == ["char-alsa rw"]
    assert value("SupplementaryGroups", VOICE) == "audio"
    assert not re.search(r"^(PrivateDevices|ProcSubset)=", VOICE, re.M)
    assert f"/run/{value('RuntimeDirectory', VOICE)}" == SERVICE_VOICE


def test_the_voice_waits_for_the_service_even_if_it_starts_first(monkeypatch):
    monkeypatch.delenv("LAUNCHER_HOME")
    monkeypatch.setenv(*value("Environment", VOICE).split("="))

    assert find_home().sockets[0] == SERVICE_SOCKET


CAMERA = (SYSTEMD / "launcher-camera.service").read_text()


def test_the_camera_keeps_its_decks_where_the_owner_may_teach_them_too(monkeypatch):
    monkeypatch.delenv("LAUNCHER_HOME")
    monkeypatch.setenv("STATE_DIRECTORY", folder := f"/var/lib/{value('StateDirectory', CAMERA)}")

    assert (find_home().decks, find_home().sockets[0]) == (folder, SERVICE_SOCKET)
    assert folder == SERVICE_DECKS
    assert (value("StateDirectoryMode", CAMERA), value("Group", CAMERA)) == ("2770", "launcher")


def test_the_camera_reaches_a_stream_on_this_pi_but_not_pigpiod():
    names = {"link-local": "169.254.0.0/16 fe80::/64", "localhost": "127.0.0.0/8 ::1"}
    words = " ".join(re.findall(r"(?m)^IPAddressAllow=(.*)", CAMERA)).split()
    allowed = [ip_network(each) for word in words for each in names.get(word, word).split()]

    def reaches(address):
        return any(ip_address(address) in network for network in allowed)

    assert value("IPAddressDeny", CAMERA) == "any"
    assert reaches("127.0.0.2")
    assert not reaches("127.0.0.1")
    assert not reaches("::1")
