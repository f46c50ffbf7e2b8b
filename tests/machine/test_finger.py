"""The finger, and the simulated servo and button beneath its pin."""

import re
from contextlib import closing
from copy import deepcopy

import pytest

from launcher.admin.calibrate import STEP_US, Dialogue, find_finger
from launcher.admin.machine_tester import MachineTester
from launcher.cli.main import run
from launcher.config.printer import as_toml
from launcher.config.reader import parse_settings
from launcher.errors import ConfigError, LauncherError
from launcher.install.boot_config import lines_for
from launcher.journal.journal import Journal
from launcher.machine.backends.kernel_pwm import overlay_line
from launcher.machine.outputs import SERVO_FRAME_US
from tests.support.table import settings_from

FINGER = 'machine.wiring = "finger"\n'
UP_US, DOWN_US = 1500, 1700


def pulses(changes):
    return [(ms, round(share * SERVO_FRAME_US)) for ms, _, share in changes]


def test_the_wiring_alone_sets_up_a_finger_and_the_printed_settings_read_back():
    settings = settings_from(FINGER)
    assert dict(settings.pins_in_use()).keys() == {"finger", "button"}
    assert parse_settings(as_toml(settings), "printed") == settings


@pytest.mark.parametrize(
    ("config", "said"),
    [
        ('machine.backend = "serial"', "firmware drives no finger"),
        ("finger.down_us = 1500", "are the same"),
        ("finger.travel_ms = 300\nmotor.toy_ms = 200", "at least finger.travel_ms"),
        ("pins.servo = 19", "share a PWM channel"),
        ("pins.buzzer = 13", "both on GPIO 13"),
    ],
)
def test_settings_that_contradict_it_are_refused(config, said):
    with pytest.raises(ConfigError, match=said):
        settings_from(FINGER + config)


def test_nobody_is_asked_to_press_a_seat_button_until_there_are_some(make_table):
    def asked(config):
        table = make_table(FINGER + config)
        table.run("new casual Ana Ben", "ask who camera.play.slowest")
        return table.question["text"]

    assert asked("") == "Who was last? Ana? Hold for yes, or press for the next."
    assert asked("pins.seats = [5, 6]") == "Who was last? Press their button."


def test_its_pin_goes_to_the_pwm_driver_at_boot_and_is_not_held_low():
    def lines(config):
        return [line for line in lines_for(settings_from(FINGER + config)) if line[0] != "#"]

    assert lines("") == ["[all]", "dtoverlay=pwm,pin=13,func=4"]
    assert lines("pins.servo = 18")[1] == "dtoverlay=pwm-2chan,pin=18,func=2,pin2=13,func2=4"
    assert overlay_line(17) is None


def test_it_starts_up_and_each_hit_is_one_press(make_table):
    table = make_table(FINGER, odds=5)
    assert table.pin("finger").state * SERVO_FRAME_US == pytest.approx(UP_US)
    changes = table.record("finger")
    table.run("fire --times 2")
    assert pulses(changes) == [(0, DOWN_US), (300, UP_US), (1800, DOWN_US), (2100, UP_US)]
    assert (table.sim.thrown, table.sim.fingertip.touches) == (10, False)


@pytest.mark.parametrize(
    ("config", "presses"),
    [
        ("sim.button_us = 1701", 0),
        ("sim.button_us = 1700", 1),
        ("sim.button_us = 1700\nfinger.travel_ms = 50\nmotor.press_ms = 20", 0),
        ("finger.down_us = 1300", 1),
    ],
)
def test_the_button_registers_only_when_pushed_far_and_long_enough(make_table, config, presses):
    table = make_table(FINGER + config)
    table.run("fire")
    assert (table.sim.fingertip.presses, table.sim.thrown) == (presses, 2 * presses)


@pytest.mark.parametrize("line", ["stop", "sim lid open"])
def test_a_stop_or_a_fault_lifts_it_and_a_hit_it_never_made_is_held(make_table, line):
    table = make_table(FINGER + "pins.lid = 22")
    table.run("new extreme Ana Ben", "start red 5")
    changes = table.record("finger")
    press = table.begin("press")
    table.wait(0.01)
    table.run(line)
    table.finish(press)
    assert pulses(changes) == [(0, DOWN_US), (10, UP_US)]
    assert (table.held_for, table.sim.thrown) == ({"Ana": 1}, 0)
    table.run("sim lid close", "resume")
    assert table.landed == {"Ana": 2}


@pytest.mark.parametrize("after_s", [0.08, 0.15, 0.25])
@pytest.mark.parametrize("sensor", ["", "pins.sensor = 27"])
def test_a_stop_during_a_press_does_not_repeat_the_hit(make_table, after_s, sensor):
    table = make_table(FINGER + sensor)
    table.run("new extreme Ana Ben", "start red 5")
    press = table.begin("press")
    table.wait(after_s)
    table.run("stop")
    table.finish(press)
    table.run("resume", "wait 3")
    assert table.landed == {"Ana": 2}


@pytest.mark.parametrize("killed", [False, True])
def test_a_restart_during_a_press_does_not_repeat_the_hit(make_table, home, killed):
    table = make_table(FINGER, journal=home / "journal")
    table.run("new casual Ana Ben", "hit Ben --times 2")
    table.begin("press")
    table.wait(0.1)
    stored = deepcopy(table.app.table.journal.machine_state)
    table.close()
    if killed:  # A killed daemon would not have saved anything as it ended.
        with closing(Journal(home / "journal")) as journal:
            journal.save(stored)
    table = make_table(FINGER, journal=home / "journal")
    assert table.held_for == {"Ben": 1}
    table.run("resume")
    assert table.landed == {"Ben": 2}


def test_it_is_never_down_longer_than_a_press_whatever_is_asked(make_table):
    table = make_table(FINGER)
    changes = table.record("finger")
    table.app.rig._motor.forward()
    table.wait(5)
    assert pulses(changes) == [(0, DOWN_US), (300, UP_US)]


def calibrated(table, answer=lambda question: ""):
    """Calibrate with the simulator's own answers. Return the keys, and every pulse sent."""
    changes = table.record("finger")
    tester = MachineTester(table.send, "mock pins", table.app)
    found = find_finger(tester, Dialogue(print, answer), table.settings.finger)
    return found, [pulse_us for _, pulse_us in pulses(changes)]


@pytest.mark.parametrize("button_us", [1050, 1390, 1460, 1530, 1650, 1970])
def test_calibrating_finds_any_button_without_pressing_too_hard(make_table, button_us):
    config = f"sim.button_us = {button_us}\n"
    found, tried = calibrated(make_table(FINGER + config))
    side = 1 if button_us > UP_US else -1
    assert max((pulse_us - button_us) * side for pulse_us in tried) < STEP_US

    table = make_table(FINGER + config + "".join(f"finger.{k} = {v}\n" for k, v in found.items()))
    table.run("fire")
    assert (table.sim.thrown, table.sim.fingertip.touches) == (2, False)


def test_the_toy_is_off_while_hands_are_at_its_button(make_table):
    said = []
    calibrated(make_table(FINGER), lambda question: said.append(str(question.message)) or "")
    steps = re.findall("toy off|Fit the horn|toy on|toy run", " ".join(said))
    assert steps[:4] == ["toy off", "Fit the horn", "toy on", "toy run"]


def test_calibrating_gives_up_on_a_button_out_of_reach(make_table):
    with pytest.raises(LauncherError, match="never ran"):
        calibrated(make_table(FINGER + "sim.button_us = 2400"))


@pytest.mark.parametrize("line", ["stop", "sim lid open"])
@pytest.mark.parametrize("down_us", [None, 1900])
def test_a_stop_or_an_open_lid_keeps_a_trial_from_moving_it(make_table, line, down_us):
    table = make_table(FINGER + "pins.lid = 22")
    tester, changes = MachineTester(table.send, "mock pins", table.app), table.record("finger")
    table.run(line)
    with pytest.raises(LauncherError):
        tester.try_finger(1400, down_us)
    assert changes == []


def test_a_trial_presses_no_longer_than_a_hit_and_ending_the_trials_moves_nothing(make_table):
    table = make_table(FINGER)
    tester, changes = MachineTester(table.send, "mock pins", table.app), table.record("finger")
    tester.try_finger(1400, 1900)
    tester.close()
    assert pulses(changes) == [(0, 1400), (150, 1900), (450, 1400)]
    table.run("fire")
    assert pulses(changes)[3][1] == DOWN_US


def test_the_doctor_finds_a_finger_that_falls_short_and_calibrating_fixes_it(home, capsys):
    config = home / "mine.toml"
    config.write_text(FINGER + "sim.button_us = 1800\n")
    options = ["--mock", "--config", str(config)]
    assert run([*options, "doctor", "--move"])
    assert "it did not press the button" in capsys.readouterr().out
    assert not run([*options, "calibrate", "--yes"])
    assert "down_us = 1860" in config.read_text()
    assert not run([*options, "doctor", "--move"])
