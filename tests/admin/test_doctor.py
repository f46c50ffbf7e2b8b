"""`launcher doctor`, on a simulated Pi."""

import json
import os

import pytest

from launcher.admin.doctor.computer import check_computer, check_pigpiod
from launcher.admin.doctor.hardware import check_inputs
from launcher.admin.machine_tester import MachineTester
from tests.support.daemon import QUICK, launcher
from tests.support.pi import ENABLE, LID
from tests.support.table import settings_from


@pytest.fixture
def doctor(pi, home, no_pigpiod, monkeypatch):
    """Run it, and return its exit status and its findings by name."""
    monkeypatch.setenv("PATH", str(pi.root / "bin"))  # Only a test's own vcgencmd is found.
    (home / "config.toml").write_text(f"{QUICK}{no_pigpiod}")

    def doctor(*options):
        done = launcher("doctor", "--json", *options)
        report = json.loads(done.stdout)
        assert report["ok"] == (done.returncode == 0)
        assert all(found["fix"] for found in report["checks"] if found["status"] == "warn")
        return done.returncode, {found["check"]: found for found in report["checks"]}

    return doctor


@pytest.fixture
def computer_statuses(pi, no_pigpiod, monkeypatch, mocker):
    """Check only the computer, in this process, and return each check's status."""
    monkeypatch.setenv("PATH", str(pi.root / "bin"))
    mocker.patch("launcher.admin.doctor.computer.import_lgpio")
    settings = settings_from(no_pigpiod)
    return lambda: {one.check: one.status for one in check_computer(settings, has_daemon=True)}


def statuses(findings):
    return {check: found["status"] for check, found in findings.items()}


def test_a_healthy_pi_passes_and_nothing_moves(pi, doctor):
    pi.build("5 Model B")
    pi.write("sys/class/hwmon/hwmon1/name", "rpi_volt\n")
    pi.write("sys/class/hwmon/hwmon1/in0_lcrit_alarm", "0\n")

    status, findings = doctor()

    checks = "settings,board,pin library,permissions,PWM overlay,pigpiod,power,machine,lid,sensor"
    checks += ",analogue audio"
    others = {"buttons": "skip", "voice": "warn", "speaker": "warn"}  # Its PATH is empty.
    others["camera"] = "skip"
    assert statuses(findings) == dict.fromkeys(checks.split(","), "ok") | others
    assert (status, pi.changes, pi.pwm(2)["duty_cycle"]) == (0, [], "0")


def test_a_computer_with_no_pins_is_pointed_to_mock(doctor):
    status, findings = doctor()

    assert (status, "--mock" in findings["pin library"]["fix"]) == (3, True)


def test_every_trouble_is_listed_with_its_fix(pi, doctor):
    pi.build(overlay=False).write("dev/gpiochip0", "forbidden")
    pi.write("sys/class/hwmon/hwmon0/name", "rpi_volt\n")
    pi.write("sys/class/hwmon/hwmon0/in0_lcrit_alarm", "1\n")

    status, findings = doctor()

    assert status == 3
    assert "adduser $USER gpio" in findings["permissions"]["fix"]
    assert "dtoverlay=pwm" in findings["PWM overlay"]["fix"]
    assert "official supply" in findings["power"]["fix"]


@pytest.mark.parametrize(("function", "status"), [("PWM0_0", "ok"), ("output", "fail")])
def test_a_servo_pin_that_the_pwm_driver_does_not_have_fails(
    pi, computer_statuses, function, status
):
    line = f"18: a5 pd | lo // GPIO18 = {function}"
    pi.build().write("bin/pinctrl", f"#!/bin/sh\necho '{line}'\n").chmod(0o755)

    assert computer_statuses()["PWM overlay"] == status


@pytest.mark.parametrize(
    ("line", "cards", "status"),
    [
        ("dtparam=audio=on", "", "warn"),
        ("#dtparam=audio=on", " 0 [Headphones]: bcm2835_headpho - bcm2835 Headphones", "warn"),
        ("#dtparam=audio=on", " 0 [vc4hdmi0]: vc4-hdmi - vc4-hdmi-0", "ok"),
    ],
)
def test_analogue_audio_beside_the_servos_pwm_warns(pi, computer_statuses, line, cards, status):
    pi.build().write("boot/firmware/config.txt", line)
    pi.write("proc/asound/cards", cards)

    assert computer_statuses()["analogue audio"] == status


def test_an_open_lid_fails_and_an_earlier_under_voltage_warns(pi, doctor):
    pi.build().write("bin/vcgencmd", "#!/bin/sh\necho throttled=0x50000\n").chmod(0o755)
    (pi.root / f"lines/{LID}.grounded").unlink()

    status, findings = doctor("--move")

    assert (status, pi.changes) == (1, [])
    assert statuses(findings).items() >= {"lid": "fail", "motor": "fail", "power": "warn"}.items()


@pytest.mark.slow
def test_the_page_warns_of_under_voltage_from_before_the_daemon_started(
    pi, no_pigpiod, make_daemon
):
    pi.build().write("run/launcher-supply", "throttled=0x50005\n")
    pi.write("sys/class/hwmon/hwmon1/name", "rpi_volt\n")
    pi.write("sys/class/hwmon/hwmon1/in0_lcrit_alarm", "0\n")
    daemon = make_daemon(QUICK + no_pigpiod, mock=False, env={"PATH": str(pi.root / "bin")})

    first = json.loads(daemon.http("GET", "/api/doctor").body)["checks"][0]

    assert (first["check"], first["status"]) == ("power", "warn")


@pytest.mark.slow
def test_move_turns_and_throws_on_real_pins(pi, doctor, home):
    pi.build()
    with (home / "config.toml").open("a") as config:
        config.write("pins.sensor = false\n")

    status, findings = doctor("--move")

    assert (status, findings["turntable"]["status"]) == (0, "ok")
    assert [level for _, pin, level in pi.changes if pin == ENABLE] == [1, 0, 1, 0]


def test_on_mock_pins_the_simulator_works_every_input(doctor):
    status, findings = doctor("--mock", "--inputs", "--move")

    assert status == 0
    assert [check for check, status in statuses(findings).items() if status != "ok"] == ["board"]
    assert {"lid", "sensor", "big button", "seat 4 button", "motor"} <= findings.keys()


@pytest.mark.slow
def test_it_looks_through_a_daemon_and_notices_newer_settings(doctor, daemon, home):
    daemon.run("sim lid open")
    later_s = (home / "socket").stat().st_mtime + 1
    os.utime(home / "config.toml", (later_s, later_s))

    status, findings = doctor()

    assert (status, findings["lid"]["status"], findings["settings"]["status"]) == (
        1,
        "fail",
        "warn",
    )
    assert daemon.state["sim"]["thrown"] == 0


def test_dead_and_swapped_inputs_are_told_apart(table):
    tester = MachineTester(table.send, "mock pins", table.app)
    tester.sim = None  # The simulator works no input, so only `hand` presses a button.

    def hand(order):
        if "big button" in order:
            table.finish(table.sim.press(2))

    findings = {found.check: found for found in check_inputs(tester, table.settings, hand)}

    assert {check: (found.status, found.detail) for check, found in findings.items()} == {
        "lid": ("fail", "it never read as open"),
        "sensor": ("fail", "it never read as blocked"),
        "big button": ("fail", "another button answered"),
        "seat 1 button": ("warn", "no press came"),
    }


@pytest.mark.parametrize(
    ("table_name", "address", "answers", "status"),
    [
        ("tcp", "0100007F", True, "ok"),
        ("tcp", "00000000", True, "fail"),
        ("tcp6", "0" * 32, True, "fail"),
        ("tcp6", "0" * 24 + "01000000", False, "warn"),  # `pigpiod -l`, on ::1 alone
    ],
)
def test_where_pigpiod_listens(pi, pigpiod, table_name, address, answers, status):
    row = f"0: {address}:{pigpiod.port:04X} {'0' * len(address)}:0000 0A 0:0"
    pi.write(f"proc/net/{table_name}", f"sl local_address rem_address st\n{row}\n")
    if not answers:
        pigpiod.die()

    assert check_pigpiod(pigpiod.port).status == status
