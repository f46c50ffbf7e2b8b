import json
import signal
import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from tests.support.daemon import LAUNCHER, launcher, wait_until


@pytest.mark.slow
def test_the_real_cli_and_the_buttons_pin_play_on_a_real_daemon(daemon):
    for line in ("new extreme Ana Ben Cy", "start red 5", "sim press"):
        assert launcher(*line.split()).returncode == 0

    state = json.loads(launcher("play", "red", "hit2", "--json").stdout)["state"]

    assert state["sim"]["landed"] == {"Ana": 2, "Ben": 0, "Cy": 4}
    assert state["hands"] == {"Ana": 9, "Ben": 6, "Cy": 11}
    assert state["turn"] == "Ana"


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGKILL])
def test_a_restart_continues_the_game_and_can_undo(daemon, number):
    before = daemon.run("new extreme Ana Ben Cy", "start red 5", "play red hit2")["state"]
    daemon.end(number)

    after = daemon.start().state

    for field in ("seq", "hands", "turn", "top", "fault", "angle"):
        assert after[field] == before[field]
    assert after["sim"]["thrown"] == 0
    assert daemon.run("undo")["did"] == [{"do": "put-back", "player": "Ben", "cards": 4}]


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGINT])
@pytest.mark.slow
def test_a_signal_in_mid_throw_ends_cleanly_and_holds_the_cards(make_daemon, number):
    daemon = make_daemon(odds=100)
    daemon.run("new extreme Ana Ben", "start red 5")
    with ThreadPoolExecutor() as pool:
        pressing = pool.submit(daemon.send, "press")
        wait_until(lambda: daemon.state["hands"]["Ana"] > 8)
        assert daemon.end(number) == 0
        assert pressing.result()["error"]["code"] == "no-daemon"

    state = daemon.start().state

    assert state["fault"] == "interrupted"
    assert state["hands"]["Ana"] + state["held"] == 107
    assert "Traceback" not in daemon.log.read_text()


def test_a_second_daemon_says_that_one_is_running(daemon):
    second = launcher("daemon", "--mock", "--listen", "127.0.0.1:0")

    assert (second.returncode, "already running" in second.stderr) == (1, True)
    assert daemon.state["game"] == "free"


def test_a_port_in_use_is_named():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        done = launcher("daemon", "--mock", "--listen", f"127.0.0.1:{taken.getsockname()[1]}")

    assert done.returncode == 2
    assert "Address already in use" in done.stderr


@pytest.mark.slow
def test_a_home_too_deep_for_a_socket_still_works(home, monkeypatch):
    monkeypatch.setenv("LAUNCHER_HOME", str(home / ("deep" * 30)))
    command = [*LAUNCHER, "daemon", "--mock", "--listen", "127.0.0.1:0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
        try:
            process.stdout.readline()
            assert launcher("status").returncode == 0
        finally:
            process.terminate()


def test_status_and_stop_answer_in_mid_throw(daemon):
    with ThreadPoolExecutor() as pool:
        firing = pool.submit(daemon.send, "fire --cards 100")
        wait_until(lambda: daemon.state["sim"]["motor"])

        stopped = daemon.send("stop", seq=-1)["state"]

        assert (stopped["fault"], stopped["sim"]["motor"]) == ("stopped", False)
        assert firing.result()["unfinished"]


def test_ctrl_c_on_a_throwing_command_stops_the_launcher(daemon):
    with subprocess.Popen([*LAUNCHER, "fire", "--cards", "100"]) as firing:
        wait_until(lambda: daemon.state["sim"]["thrown"])
        firing.send_signal(signal.SIGINT)

    assert (firing.returncode, daemon.state["fault"]) == (130, "stopped")


def test_watch_follows_the_table_until_the_daemon_goes(daemon):
    with subprocess.Popen([*LAUNCHER, "watch", "--json"], stdout=subprocess.PIPE) as watcher:
        first = json.loads(watcher.stdout.readline())["state"]
        daemon.run("new casual Ana Ben")
        second = json.loads(watcher.stdout.readline())["state"]
        daemon.end()

    assert (first["game"], second["game"], watcher.returncode) == ("free", "casual", 3)


def test_systemd_hears_that_it_is_ready_and_alive(make_daemon, home):
    with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as systemd:
        systemd.bind(str(home / "notify"))
        systemd.settimeout(30)
        make_daemon(env={"NOTIFY_SOCKET": str(home / "notify"), "WATCHDOG_USEC": "150000"})

        assert [systemd.recv(99) for _ in range(3)] == [b"READY=1", b"WATCHDOG=1", b"WATCHDOG=1"]


@pytest.mark.slow
def test_a_daemon_that_has_started_collects_garbage_but_skips_its_imports(make_daemon):
    tell = "signal.signal(signal.SIGUSR1, lambda *_: print(gc.isenabled(), len(gc.get_objects())))"
    program = [sys.executable, "-uc", f"import gc, signal; {tell}; import launcher.__main__"]
    daemon = make_daemon(program=program)
    daemon.run("status")
    daemon.process.send_signal(signal.SIGUSR1)
    is_enabled, objects = daemon.process.stdout.readline().split()
    assert (is_enabled, int(objects) < 10_000) == ("True", True)


PRINTS_LATE_IMPORTS = """
import sys

def print_import(event, arguments):
    if event == "import" and arguments[0].startswith(("launcher", "rules", "anyio", "segno")):
        if sys.getswitchinterval() < 0.001:  # The daemon lowers this once it has started.
            print(arguments[0], flush=True)

sys.addaudithook(print_import)
import launcher.__main__
"""


@pytest.mark.slow
def test_once_it_has_started_no_loop_waits_for_an_import(make_daemon):
    daemon = make_daemon(program=[sys.executable, "-c", PRINTS_LATE_IMPORTS])
    daemon.run("new extreme Ana Ben", "start red 5", "sim press", "sim lid open")
    assert daemon.run("sim press --hold 1.5")["state"]["question"]
    daemon.run("stop")
    for path in (
        "/",
        "/api/history",
        "/api/rules",
        "/api/buttons",
        "/api/page.svg",
        "/static/icon.svg",
    ):
        assert daemon.http("GET", path).status == 200
    with closing(
        daemon.client.ask("GET", "/api/events?after=0&state=1&lines=1", None, 30)
    ) as stream:
        assert b"200" in stream.recv(20)
    daemon.process.terminate()
    assert daemon.process.stdout.read() == ""


def test_a_route_that_crashes_is_logged_and_keeps_the_pages_headers(make_daemon):
    breaks = "from launcher.server import api; api.explain = None; import launcher.__main__"
    daemon = make_daemon(program=[sys.executable, "-c", breaks])
    response = daemon.http("GET", "/api/rules")
    assert (response.status, response.headers["x-content-type-options"]) == (500, "nosniff")
    wait_until(lambda: "TypeError" in daemon.log.read_text())
