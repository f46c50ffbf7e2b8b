"""A package that hangs does not delay `stop`, and the next daemon starts without it."""

import json
import signal
import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress

import pytest

from launcher.errors import NoDaemonError
from tests.support.daemon import LAUNCHER, TEST_TIMEOUT_S, DaemonProcess, launcher, wait_until
from tests.support.packages import add_edition, register

pytestmark = pytest.mark.slow

BEGIN = ("new extreme Ana Ben --edition odd", "start red 5")
# `hang` hangs on the thread that the file `trap` names, and creates the file `caught`.
HANG = """
import ctypes, os, pathlib, threading, time
from typing import NamedTuple
home = pathlib.Path(os.environ["LAUNCHER_HOME"])
def hang():
    name = threading.current_thread().name
    assert name != "web"
    while (home / "trap").exists() and (home / "trap").read_text() in name:
        (home / "caught").touch()
        {how}
class Own(NamedTuple):
    odd: int = 0
    def after_turn(self): return self
    def after_leaving(self): return self
    def renamed(self, old, new): return self
    def to_data(self): return self._asdict()
    def from_data(self, data): return Own(**data)
{where}
"""
HOUSE_RULE = """
from rules.kit import Expansion, HouseRule
RULE = HouseRule("odd", games=("extreme",), after_move=lambda *_: hang() or [])
EXPANSION = Expansion([], {"en": {"house.odd.title": "Odd", "house.odd.text": "Odd."}}, [RULE])
"""
LOOPS, SLEEPS, KEEPS_THE_GIL = "pass", "time.sleep(3600)", "ctypes.PyDLL(None).sleep(3600)"
OWN = "BOOK = replace(BOOK, own=Own()); Own."
PLACES = {
    "action": "",
    "prompt": "BOOK = replace(BOOK, prompt=lambda game: hang())",
    "die": f"{OWN}die = property(lambda own: hang())",
    "to_data": f"{OWN}to_data = lambda own: hang() or own._asdict()",
    "from_data": f"{OWN}from_data = lambda own, data: hang() or Own(**data)",
    "import": "hang()",
}


def with_limits(seconds, *more):
    limits = "w.CALL_LIMIT_S = w.STARTING_CALL_LIMIT_S"
    lines = [f"import launcher.server.watchdog as w; {limits} = {seconds}", *more]
    return [sys.executable, "-c", "\n".join([*lines, "import launcher.__main__"])]


WITH_LONG_LIMITS = with_limits(3600, "w.LOOP_LIMIT_S = 3600")
WITH_SHORT_LIMITS = with_limits(2)


@pytest.fixture
def install(site):
    def install(place="action", how=LOOPS):
        action = "hang(); return ()" if place == "action" else "return ()"
        add_edition(site, before=HANG.format(how=how, where=PLACES[place]), action=action)

    return install


@pytest.fixture
def send_in_background():
    def send(daemon, line):
        with suppress(NoDaemonError):
            daemon.send(line)

    pool = ThreadPoolExecutor()
    yield lambda daemon, line: pool.submit(send, daemon, line)
    pool.shutdown(wait=False)


@pytest.fixture
def make_it_hang(send_in_background):
    """Return once the package has hung, on a thread with `thread` in its name."""

    def make_it_hang(daemon, line, thread=""):
        (daemon.home / "trap").write_text(thread)
        send_in_background(daemon, line)
        wait_until((daemon.home / "caught").exists)

    return make_it_hang


@pytest.fixture
def systemd(home):
    with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as notices:
        notices.bind(str(home / "notify"))
        notices.settimeout(TEST_TIMEOUT_S)
        yield notices


def as_a_service(home):
    return {"NOTIFY_SOCKET": str(home / "notify"), "WATCHDOG_USEC": "10000000"}


def assert_set_aside(daemon):
    state, record = daemon.state, daemon.home / "hung-packages" / "odd.txt"
    assert state["game"] == "free"
    (warning,) = (text for text in state["warnings"] if "package odd is set aside" in text)
    assert str(record) in warning
    assert 'odd_cards.py", line' in record.read_text()
    return record


@pytest.mark.parametrize("how", [LOOPS, SLEEPS])
@pytest.mark.parametrize("place", ["action", "prompt", "die"])
def test_stop_ends_a_throw_while_a_state_hangs(install, make_daemon, make_it_hang, place, how):
    install(place, how)
    daemon = make_daemon(program=WITH_LONG_LIMITS)
    daemon.run(*BEGIN)
    with closing(daemon.client.ask("GET", "/api/events", None, TEST_TIMEOUT_S)):
        make_it_hang(daemon, "fire --cards 100", thread="packages")
        result = daemon.run("stop")
        state = result["state"]
        assert (state["fault"], state["sim"]["motor"]) == ("stopped", False)
        assert (state["edition"], state["sim"]["thrown"] < 100) == ("odd", True)
        assert json.loads(daemon.http("POST", "/api/command", {"line": "stop"}).body)["ok"]


def test_stop_is_answered_while_the_table_hangs(install, make_daemon, make_it_hang):
    install()
    daemon = make_daemon(program=WITH_LONG_LIMITS)
    daemon.run(*BEGIN)
    make_it_hang(daemon, "play red odd", thread="Main")
    state = daemon.run("stop")["state"]
    assert (state["fault"], state["top"]) == ("stopped", "red 5")
    for options in ([], ["--lang", "de"]):
        assert launcher(*options, "stop").returncode == 0


@pytest.mark.parametrize("how", [LOOPS, KEEPS_THE_GIL])
@pytest.mark.parametrize("thread", ["Main", "packages"])
def test_the_service_ends_and_starts_without_the_game_until_the_record_is_deleted(
    install, make_daemon, make_it_hang, systemd, home, thread, how
):
    install(how=how)
    daemon = make_daemon(program=WITH_SHORT_LIMITS, env=as_a_service(home))
    daemon.run(*BEGIN)
    make_it_hang(daemon, "play red odd", thread)
    daemon.process.communicate(timeout=TEST_TIMEOUT_S)
    assert daemon.process.returncode == 1

    record = assert_set_aside(daemon.start())
    daemon.run("fire")
    daemon.end()
    record.unlink()
    (home / "trap").unlink()
    state = daemon.start().state
    assert (state["edition"], state["phase"], state["warnings"]) == ("odd", "play", [])


@pytest.mark.parametrize("place", ["to_data", "die", "prompt"])
def test_a_hang_outside_any_move_is_blamed_on_the_package(
    install, make_daemon, make_it_hang, place
):
    install(place)
    daemon = make_daemon(program=WITH_SHORT_LIMITS)
    make_it_hang(daemon, BEGIN[0])
    assert "http://" in daemon.process.stdout.readline()
    assert_set_aside(daemon)


def test_with_no_service_it_starts_itself_again_and_stays_stopped(
    install, make_daemon, make_it_hang
):
    install()
    daemon = make_daemon(program=with_limits(4))
    daemon.run(*BEGIN)
    make_it_hang(daemon, "play red odd", thread="Main")
    daemon.run("stop")
    assert "http://" in daemon.process.stdout.readline()
    assert_set_aside(daemon)
    assert daemon.state["fault"] == "stopped"


def test_a_house_rule_that_hangs_is_set_aside_and_delays_no_stop(site, make_daemon, make_it_hang):
    (site / "odd_cards.py").write_text(HANG.format(how=SLEEPS, where=HOUSE_RULE))
    register(site, "odd", "odd_cards:EXPANSION")
    daemon = make_daemon(program=with_limits(4))
    daemon.run("new extreme Ana Ben --house odd", "start red 5")
    make_it_hang(daemon, "play red 1", thread="Main")
    assert daemon.run("stop")["state"]["fault"] == "stopped"
    assert "http://" in daemon.process.stdout.readline()
    assert_set_aside(daemon)


@pytest.mark.parametrize("place", ["import", "from_data"])
def test_a_start_that_hangs_is_made_again_without_the_package(install, make_daemon, home, place):
    install(place)
    daemon = make_daemon(program=WITH_SHORT_LIMITS)
    daemon.run(*BEGIN)
    daemon.end()
    (home / "trap").write_text("")
    assert_set_aside(daemon.start())


def test_stacks_from_a_computer_that_slept_blame_nobody(install, make_daemon, home):
    install()
    (home / "hung-packages").mkdir()
    (home / "hung-packages/odd.txt").write_text('  File "selectors.py", line 1 in select\n')
    assert make_daemon().run(*BEGIN)["state"]["warnings"] == []


def test_a_hung_web_loop_ends_the_pings(make_daemon, systemd, home):
    patches = """
import time, launcher.server.api as api
api.instructions_json = lambda *_: time.sleep(3600)
w.LOOP_LIMIT_S = 2
w.Watchdog._restart = lambda *_: w.notify_systemd("HUNG") or time.sleep(3600)
age_calls = w.Watchdog._age_calls
w.Watchdog._age_calls = lambda self: w.notify_systemd("CHECK") or age_calls(self)
"""
    program = with_limits(1, patches)
    with closing(DaemonProcess(home, program=program, env=as_a_service(home))) as daemon:
        daemon.start()
        while systemd.recv(99) != b"WATCHDOG=1":
            pass
        with closing(daemon.client.ask("GET", "/api/buttons", None, TEST_TIMEOUT_S)):
            heard = list(iter(lambda: systemd.recv(99), b"HUNG"))
    assert heard[-9:] == [b"CHECK"] * 9


def test_ctrl_c_stops_a_throw_while_a_state_hangs(install, make_daemon, home):
    install()
    daemon = make_daemon(program=WITH_LONG_LIMITS)
    daemon.run(*BEGIN)
    (home / "trap").write_text("packages")
    with (
        closing(daemon.client.ask("GET", "/api/events", None, TEST_TIMEOUT_S)),
        subprocess.Popen([*LAUNCHER, "fire", "--cards", "100"]) as fire,
    ):
        wait_until((home / "caught").exists)
        fire.send_signal(signal.SIGINT)
        fire.wait(TEST_TIMEOUT_S)
    (home / "trap").unlink()
    assert daemon.state["fault"] == "stopped"


def test_the_shell_leaves_out_a_package_that_hung_the_daemon(install, make_daemon, home):
    install("import")
    (home / "trap").write_text("")
    make_daemon(program=WITH_SHORT_LIMITS)
    assert "hung-packages" in launcher("rules", "extreme").stderr
    assert "hung-packages" in launcher("doctor").stdout
