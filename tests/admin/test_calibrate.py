"""`launcher calibrate`, and saving its results in the settings file."""

import json
import tomllib

import pytest

from launcher.admin.calibrate import Dialogue, measure
from launcher.admin.machine_tester import MachineTester
from launcher.admin.settings_file import save_changes
from launcher.cli.main import run
from launcher.config.reader import load_settings
from launcher.errors import ConfigError, LauncherError
from launcher.paths import Home
from rules.angles import degrees_apart
from tests.support.daemon import QUICK, launcher
from tests.support.pi import SERVO

TO_THE_SEATS = ["y", "", "y"]  # There is room, start, and it turned clockwise.


def calibrate(table, answers, *, only=None, seats=None, settings=None):
    """Return the changes, what was said, and the platter's angle at each seat's prompt."""
    said, facing_deg, answers = [], [], iter(answers)

    def answer(question):
        if question.kind == "angle":
            facing_deg.append(round(table.sim.platter.angle_deg, 2) % 360)
        return next(answers, None)

    tester = MachineTester(table.send, "mock pins", table.app)
    owner = Dialogue(said.append, answer)
    changes = measure(tester, owner, settings or table.settings, only=only, seats=seats)
    assert list(answers) == []
    return changes, "\n".join(map(str, said)), facing_deg


def test_each_seat_is_jogged_to_and_bad_answers_are_asked_again(table):
    jogs = ["+10", "", "left", "nan", "100,5°", "", "- 20", ""]

    changes, said, facing_deg = calibrate(table, TO_THE_SEATS + jogs, only="seats", seats=3)

    assert changes == {"turntable": {"seats": 3, "seat_angles_deg": [10, 100.5, 220]}}
    assert facing_deg == pytest.approx([0, 10, 120, 120, 120, 100.5, 240, 220])
    assert said.count("Please use a number") == 2
    assert table.sim.thrown == 0


@pytest.mark.parametrize("build", ["", "turntable.gear_ratio = 1"])
def test_a_table_that_turns_backwards_gets_seats_that_hold_once_it_is_reversed(make_table, build):
    table = make_table(build)

    changes, _, facing_deg = calibrate(table, ["y", "", "n", "", "", "", ""], only="seats")

    assert changes["turntable"]["reversed"] is True
    reach_deg = table.settings.turntable.reach_deg
    for saved_deg, seen_deg in zip(
        changes["turntable"]["seat_angles_deg"], facing_deg, strict=True
    ):
        assert degrees_apart(reach_deg - saved_deg, seen_deg) < 0.2


def test_seats_out_of_order_or_out_of_reach_are_not_taken(make_table):
    table = make_table("turntable.gear_ratio = 1")
    jogs = ["300", "180", "", "", "", ""]

    changes, said, _ = calibrate(table, TO_THE_SEATS + jogs, only="seats", seats=2)

    assert "0° to 270°" in said
    assert "do not go once round" in said
    assert changes["turntable"]["seat_angles_deg"] == [0, 180]


def test_the_sensor_times_a_roller_that_is_slower_than_the_settings_say(make_table, table):
    slow = make_table("motor.card_ms = 280")

    changes, _, _ = calibrate(slow, ["y"], only="feed", settings=table.settings)

    assert changes == {"motor": {"card_ms": 280, "stall_ms": 560}}


def test_with_no_sensor_the_owner_counts_the_cards(make_table):
    changes, _, _ = calibrate(make_table("pins.sensor = false"), ["y", "0", "8"], only="feed")

    assert changes == {"motor": {"card_ms": 125}}


def test_a_count_that_cannot_be_right_is_refused(make_table):
    with pytest.raises(LauncherError, match="cannot be right"):
        calibrate(make_table("pins.sensor = false"), ["y", "100"], only="feed")


def test_an_empty_tray_ends_it_with_advice(table):
    table.run("sim tray 2")

    with pytest.raises(LauncherError, match="reload the tray"):
        calibrate(table, ["y"], only="feed")


def test_nothing_moves_without_a_yes_nor_for_a_press(table):
    changes = table.record("enable", "servo")

    assert calibrate(table, ["n", "no"])[0] == {}
    table.finish(table.sim.press(0))
    table.wait(2)

    assert changes == []


def test_parts_that_are_not_fitted_are_left_out(make_table):
    table = make_table('pins.servo = false\nmachine.wiring = "button"')

    assert calibrate(table, [])[:2] == ({}, "")
    assert "no servo" in calibrate(table, [], only="seats")[1]
    assert "feeds its own" in calibrate(table, [], only="feed")[1]


@pytest.mark.parametrize(
    "text",
    [
        "",
        "# mine\n[Motor]  # the old one\nCard-MS = 90  # by ear\n\n[odds]\n3 = 1",
        "# mine\nmotor.retries = 1\npins.lid = false\nmotor.card_ms = 90  # by ear\n[odds]\n3 = 1",
        "motor = { retries = 1 }  # by ear\r\nturntable.follow = false\r\n",
        "turntable.follow = false\n\n[odds]  # mine\n3 = 1\n",
    ],
)
def test_saving_keeps_the_rest_of_the_file(tmp_path, text):
    real, path = tmp_path / "real.toml", tmp_path / "config.toml"
    real.write_text(text)
    real.chmod(0o664)
    path.symlink_to(real)
    before = load_settings(path)

    save_changes(
        path, {"motor": {"card_ms": 120}, "turntable": {"seats": 2, "seat_angles_deg": [0.0, 99.5]}}
    )

    after = load_settings(path)
    assert (after.motor.card_ms, after.turntable.seat_angles_deg) == (120, (0, 99.5))
    assert (after.odds, after.pins) == (before.odds, before.pins)
    assert (after.motor.retries, after.turntable.follow) == (
        before.motor.retries,
        before.turntable.follow,
    )
    assert real.read_text().count("#") == text.count("#")
    assert (path.is_symlink(), real.stat().st_mode & 0o777) == (True, 0o664)


@pytest.mark.parametrize("trouble", ["invalid", "disk full"])
def test_a_save_that_fails_leaves_the_old_file(tmp_path, mocker, trouble):
    path = tmp_path / "config.toml"
    path.write_text("# mine\n")
    if trouble == "disk full":
        mocker.patch("os.fsync", side_effect=OSError(28, "No space left on device"))

    with pytest.raises(ConfigError, match="left alone"):
        save_changes(path, {"motor": {"card_ms": 900 if trouble == "invalid" else 90}})

    assert (list(tmp_path.iterdir()), path.read_text()) == ([path], "# mine\n")


def test_mock_saves_only_to_a_file_that_is_named(home):
    unnamed = json.loads(launcher("calibrate", "--mock", "--json", "--yes").stdout)
    assert (unnamed["saved"], list(home.iterdir())) == (None, [])

    (path := home / "trial.toml").write_text("# trial\n")
    named = json.loads(launcher("calibrate", "--mock", "--json", "--yes", "--config", path).stdout)

    assert named["saved"] == str(path)
    assert tomllib.loads(path.read_text()) == named["changes"] == unnamed["changes"]


def test_answers_that_run_out_save_nothing(home):
    (path := home / "trial.toml").write_text("")

    done = launcher("calibrate", "--mock", "--config", path, input="y\n\ny\n+5\n")

    assert (done.returncode, path.read_text()) == (2, "")
    assert done.stderr.endswith("nothing was saved: see --yes\n")


@pytest.mark.slow
def test_it_works_through_a_daemon_which_must_then_be_restarted(daemon, home):
    done = launcher("calibrate", "--only", "seats", "--seats", "2", input="y\n\ny\n\n-30\n\ny\n")

    assert (done.returncode, "restart the daemon" in done.stdout) == (0, True)
    assert daemon.state["angle"] == 150
    assert load_settings(home / "config.toml").turntable.seat_angles_deg == (0, 150)
    assert "newer than what the daemon read" in launcher("calibrate", "--yes").stderr


def test_with_the_service_stopped_it_drives_the_pins_and_saves_the_services_file(
    pi, pigpiod, home, monkeypatch
):
    path = pi.write("etc/launcher/config.toml", f"{QUICK}machine.pigpio_port = {pigpiod.port}\n")
    monkeypatch.delenv("LAUNCHER_HOME")
    monkeypatch.setattr("launcher.cli.options.find_home", lambda: Home.at(str(home)))
    monkeypatch.setattr("signal.signal", lambda number, handler: None)  # pytest's handlers stay.

    assert run(["calibrate", "--yes", "--only", "seats", "--seats", "2"]) == 0

    assert load_settings(path).turntable.seat_angles_deg == (0, 180)
    assert (pigpiod.pulses_us[SERVO], pigpiod.scripts) == (0, {})
