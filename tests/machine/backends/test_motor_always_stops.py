"""Real processes get real signals, and the motor's pins are watched from outside them."""

import os
import resource
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from types import SimpleNamespace

import pytest

from launcher.errors import NoDaemonError
from launcher.machine.backends.lease import LEASE_S
from tests.support.daemon import LAUNCHER, QUICK, launcher, wait_until
from tests.support.pi import (
    BUTTON,
    ENABLE,
    FORWARD,
    IN_ITS_OWN_GROUP,
    LID,
    REVERSE,
    SENSOR,
    SERVO,
    only,
)

STOP_LIMIT_S = 1.0
# With no sensor a throw is timed, so the motor runs for seconds with no cards to see.
LONG_RUNS = f"{QUICK}pins.sensor = false\nmotor.max_run_ms = 3000\n"
WIRINGS = pytest.mark.parametrize(("wiring", "pin"), [("h-bridge", ENABLE), ("mosfet", FORWARD)])


@pytest.fixture(params=["pigpio", "lgpio"])
def outside(request, pi):
    """`pins` is pigpiod's stand-in, or the files behind lgpio's."""
    if request.param == "lgpio":
        config = request.getfixturevalue("no_pigpiod")
        return SimpleNamespace(pins=pi.build(), config=LONG_RUNS + config)
    pigpiod = request.getfixturevalue("pigpiod")
    return SimpleNamespace(pins=pigpiod, config=f"{LONG_RUNS}machine.pigpio_port = {pigpiod.port}")


@pytest.fixture
def start(outside, make_daemon):
    def start(wiring="h-bridge"):
        config = f'{outside.config}\nmachine.wiring = "{wiring}"'
        return make_daemon(config, mock=False, program=IN_ITS_OWN_GROUP)

    return start


@pytest.fixture
def begin_throw(outside):
    """Return the throw's future result, once the motor runs."""

    def fire(daemon):
        with suppress(NoDaemonError):
            return daemon.send("fire --cards 100")

    def begin(daemon, pin=ENABLE):
        result = pool.submit(fire, daemon)
        wait_until(lambda: outside.pins.level(pin) and outside.pins.level(FORWARD))
        return result

    pool = ThreadPoolExecutor()
    yield begin
    pool.shutdown(wait=False)


def seconds_to_stop(pins, pin, cause):
    began_s = time.monotonic()
    cause()
    wait_until(lambda: not pins.level(pin))
    took_s = max(time_s for time_s, which, _ in pins.changes if which == pin) - began_s
    print(f"GPIO {pin} fell after {took_s * 1000:.0f} ms")
    return took_s


def signal_group(daemon, number):
    return lambda: os.killpg(daemon.process.pid, number)


def has_ended(pid):
    with suppress(FileNotFoundError, ProcessLookupError):
        return Path(f"/proc/{pid}/stat").read_text().split()[2] == "Z"
    return True


@pytest.mark.slow
def test_nothing_moves_at_start_up_or_at_the_end(outside, start):
    daemon = start()
    assert daemon.state["fault"] is None

    assert daemon.end() == 0
    assert outside.pins.changes == []


@pytest.mark.slow
def test_a_run_longer_than_the_lease_is_unbroken(outside, start):
    result = start().run("fire --cards 10")

    motor = [change for change in outside.pins.changes if change[1] in (ENABLE, FORWARD, REVERSE)]
    off = [(ENABLE, 0), (REVERSE, 0), (FORWARD, 0)]
    forward = [(ENABLE, 1), (FORWARD, 1), (REVERSE, 1), *off]  # Both directions high is the brake.
    back = [(ENABLE, 1), (REVERSE, 1), (FORWARD, 1), *off]
    assert [change[1:] for change in motor] == forward + back
    assert motor[2][0] - motor[1][0] > 2 * LEASE_S
    assert result["state"]["fault"] is None


@WIRINGS
def test_a_killed_daemons_motor_stops_within_a_second(outside, start, begin_throw, wiring, pin):
    daemon = start(wiring)
    begin_throw(daemon, pin)

    assert seconds_to_stop(outside.pins, pin, signal_group(daemon, signal.SIGKILL)) < STOP_LIMIT_S


@WIRINGS
@pytest.mark.slow
def test_a_frozen_daemons_motor_stops_within_a_second_and_stays_off_when_it_wakes(
    outside, start, begin_throw, wiring, pin
):
    daemon = start(wiring)
    throw = begin_throw(daemon, pin)

    assert seconds_to_stop(outside.pins, pin, signal_group(daemon, signal.SIGSTOP)) < STOP_LIMIT_S

    time.sleep(LEASE_S)  # The freeze must be long enough for the daemon to notice it.
    seen = len(outside.pins.changes)
    os.killpg(daemon.process.pid, signal.SIGCONT)
    assert throw.result()["state"]["fault"] == "interrupted"
    assert not any(level for _, _, level in outside.pins.changes[seen:])
    assert not daemon.run("resume", "fire --cards 1")["unfinished"]


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGINT])
@pytest.mark.slow
def test_a_daemon_told_to_end_leaves_the_motor_low(outside, start, begin_throw, number):
    daemon = start()
    begin_throw(daemon)

    assert daemon.end(number) == 0
    assert [outside.pins.level(pin) for pin in (ENABLE, FORWARD, REVERSE)] == [0, 0, 0]
    assert "Traceback" not in daemon.log.read_text()


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGINT])
@pytest.mark.slow
def test_fire_with_no_daemon_leaves_the_motor_low_when_told_to_end(outside, home, number):
    (home / "config.toml").write_text(f"{outside.config}\n[odds]\n100 = 1")
    command = [*LAUNCHER, "fire", "--times", "2"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, process_group=0) as firing:
        wait_until(lambda: outside.pins.level(FORWARD))
        os.killpg(firing.pid, number)  # A terminal signals the whole group too.

        assert firing.stderr.read().strip() == ""
    assert firing.returncode == 128 + number
    assert [outside.pins.level(pin) for pin in (ENABLE, FORWARD, REVERSE)] == [0, 0, 0]


@pytest.mark.slow
def test_motor_off_lowers_what_a_killed_daemon_left_high(outside, start, begin_throw):
    daemon = start()
    assert launcher("motor-off").returncode == 3  # The daemon holds the pins.
    begin_throw(daemon)
    daemon.end(signal.SIGKILL)
    (daemon.home / "config.toml").write_text("half an edit")

    done = launcher("motor-off")

    assert (done.returncode, done.stderr) == (0, "")
    assert [outside.pins.level(pin) for pin in (ENABLE, FORWARD, REVERSE)] == [0, 0, 0]


@only("lgpio")
@pytest.mark.slow
def test_the_guard_owns_the_line_outlives_signals_and_ends_with_the_daemon(outside, start):
    daemon = start()
    guard = outside.pins.owner(ENABLE)
    assert outside.pins.owner(FORWARD) == daemon.process.pid != guard

    for number in signal.valid_signals() - {signal.SIGKILL, signal.SIGSTOP}:
        os.kill(guard, number)
    assert not daemon.run("fire --cards 1")["unfinished"]
    assert outside.pins.owner(ENABLE) == guard

    daemon.end(signal.SIGKILL)
    wait_until(lambda: has_ended(guard))


@only("lgpio")
@pytest.mark.slow
def test_the_watchdogs_sigabrt_to_daemon_and_guard_stops_the_motor(outside, start, begin_throw):
    daemon = start()
    begin_throw(daemon)

    def abort_both():
        for pid in (outside.pins.owner(ENABLE), daemon.process.pid):
            resource.prlimit(pid, resource.RLIMIT_CORE, (0, 0))
            os.kill(pid, signal.SIGSTOP)  # Stop it, so that it cannot act for the other.
        for pid in (outside.pins.owner(ENABLE), daemon.process.pid):
            os.kill(pid, signal.SIGABRT)
            os.kill(pid, signal.SIGCONT)

    assert seconds_to_stop(outside.pins, ENABLE, abort_both) < STOP_LIMIT_S


@only("lgpio")
@pytest.mark.parametrize("number", [signal.SIGKILL, signal.SIGSTOP])
@pytest.mark.slow
def test_a_lost_guard_stops_the_motor_and_is_replaced(outside, start, begin_throw, number):
    daemon = start("mosfet")
    throw = begin_throw(daemon, FORWARD)
    guard = outside.pins.owner(FORWARD)

    assert seconds_to_stop(outside.pins, FORWARD, lambda: os.kill(guard, number)) < STOP_LIMIT_S

    assert throw.result()["unfinished"]
    wait_until(lambda: "again" in daemon.log.read_text() and daemon.state["fault"] is None)
    assert [level for _, pin, level in outside.pins.changes if pin == FORWARD] == [1, 0]
    assert not daemon.run("fire --cards 1")["unfinished"]
    assert "Traceback" not in daemon.log.read_text()


@only("pigpio")
@pytest.mark.parametrize("fate", ["dies", "freezes"])
@pytest.mark.slow
def test_a_lost_pigpiod_is_a_fault_until_it_is_back(outside, start, begin_throw, fate):
    daemon, pigpiod = start(), outside.pins
    throw = begin_throw(daemon)

    pigpiod.die() if fate == "dies" else pigpiod.awake.clear()

    assert throw.result()["state"]["fault"] == "disconnected"
    assert daemon.send("fire")["error"]["code"] == "disconnected"
    assert daemon.run("stop")["state"]["fault"] == "stopped"
    pigpiod.restart() if fate == "dies" else pigpiod.awake.set()
    wait_until(lambda: daemon.send("resume")["ok"])
    assert [pigpiod.level(pin) for pin in (ENABLE, FORWARD)] == [0, 0]
    assert not daemon.run("fire --cards 1")["unfinished"]
    assert daemon.end() == 0
    assert "Traceback" not in daemon.log.read_text()


@pytest.mark.slow
def test_a_press_starts_the_motor_and_a_card_in_the_beam_stops_it(outside, make_daemon):
    config = outside.config.replace("pins.sensor = false", "motor.stall_ms = 2000")
    daemon = make_daemon(config, odds=1, mock=False)

    outside.pins.drive(BUTTON, 0)
    wait_until(lambda: outside.pins.level(FORWARD))
    outside.pins.drive(SENSOR, 0)
    time.sleep(0.2)  # This is the card's time in the beam.
    outside.pins.drive(SENSOR, 1)

    wait_until(lambda: not daemon.state["busy"])
    assert daemon.state["last"]["did"] == [{"do": "hit", "player": None, "cards": 1}]
    assert (daemon.state["fault"], outside.pins.level(FORWARD)) == (None, 0)


@pytest.mark.slow
def test_with_the_service_stopped_fire_uses_the_services_build(outside, pi, home, monkeypatch):
    pi.write("etc/launcher/config.toml", f'{outside.config}\nmachine.wiring = "mosfet"')
    monkeypatch.delenv("LAUNCHER_HOME")
    for name in ("XDG_STATE_HOME", "XDG_CONFIG_HOME"):
        monkeypatch.setenv(name, str(home))
    no_service = "import launcher.paths as h; h._service_runs = bool; import launcher.__main__"

    subprocess.run([sys.executable, "-c", no_service, "fire", "--cards", "1"], check=True)

    motor = [pin for _, pin, _ in outside.pins.changes if pin in (ENABLE, FORWARD, REVERSE)]
    assert motor == [FORWARD, FORWARD]


@pytest.mark.slow
def test_the_lid_cuts_the_motor_from_the_pin_librarys_thread(outside, start, begin_throw):
    throw = begin_throw(start())

    assert seconds_to_stop(outside.pins, ENABLE, lambda: outside.pins.drive(LID, 1)) < STOP_LIMIT_S
    assert throw.result()["state"]["fault"] == "lid-open"


@only("pigpio")
@pytest.mark.slow
def test_motor_off_ends_the_pulses_and_the_script_of_a_killed_daemon(outside, start):
    daemon = start()
    daemon.end(signal.SIGKILL)
    outside.pins.pulses_us[SERVO] = 1500
    assert len(outside.pins.scripts) == 1

    assert launcher("motor-off").returncode == 0
    assert (outside.pins.scripts, outside.pins.pulses_us) == ({}, {})
