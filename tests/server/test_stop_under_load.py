"""Whatever else a real daemon's clients are doing, one try at `stop` gets in and is answered."""

import json
import os
import resource
import select
import signal
import socket
import sys
import threading
from contextlib import ExitStack, suppress
from pathlib import Path

import pytest

from launcher.client import daemon as client
from launcher.errors import NoDaemonError
from launcher.limits import MAX_WAITING_COMMANDS, MAX_WAITS
from launcher.paths import Home
from launcher.server import connections
from launcher.server.connections import MAX_CONNECTIONS
from launcher.server.event_stream import MAX_STREAMS
from tests.support.daemon import TEST_TIMEOUT_S, wait_until

pytestmark = pytest.mark.slow

TOO_MANY = MAX_CONNECTIONS + 20
SLOW_THROWS = "machine.warning_ms = 20\n"
NO_RATE_LIMIT = "import launcher.server.access as a; a.REQUEST_BURST = 10**6"
STALLED_DISK = (
    "import asyncio, launcher.journal.journal as j; j.Journal.sync = lambda *_: asyncio.sleep(3600)"
)


class Clients:
    """Raw connections to one of a daemon's sockets."""

    def __init__(self, daemon, family, held):
        self.daemon, self._family, self._held = daemon, family, held
        self._head = f"HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer {daemon.token}\r\n"

    def post(self, line):
        body = json.dumps({"line": line})
        length = f"Connection: close\r\nContent-Length: {len(body)}"
        return f"POST /api/command {self._head}{length}\r\n\r\n{body}"

    def get(self, path):
        return f"GET {path} {self._head}Connection: close\r\n\r\n"

    def open(self, request=""):
        connection = self._held.enter_context(socket.socket(self._family))
        unix = self._family == socket.AF_UNIX
        connection.connect(
            str(self.daemon.home / "socket") if unix else ("127.0.0.1", self.daemon.port)
        )
        connection.settimeout(TEST_TIMEOUT_S)
        with suppress(ConnectionError):
            connection.sendall(request.encode())
        return connection

    def send(self, line):
        return answer(self.open(self.post(line)))

    def begin_throw(self):
        throw = self.open(self.post("fire --cards 100"))
        wait_until(lambda: self.daemon.state["sim"]["motor"])
        return throw


def answer(connection):
    with connection.makefile("rb") as reply:
        return json.loads(reply.read().partition(b"\r\n\r\n")[2])


def assert_stopped(result):
    state = result["state"]
    assert (result["ok"], state["fault"], state["sim"]["motor"]) == (True, "stopped", False)


def open_files(daemon):
    return [int(path.name) for path in Path(f"/proc/{daemon.process.pid}/fd").iterdir()]


@pytest.fixture(params=[socket.AF_UNIX, socket.AF_INET], ids=["unix", "tcp"])
def start(request, make_daemon):
    def start(*changes):
        code = "; ".join([NO_RATE_LIMIT, *changes, "import launcher.__main__"])
        daemon = make_daemon(SLOW_THROWS, program=[sys.executable, "-c", code])
        return Clients(daemon, request.param, held)

    with ExitStack() as held:
        yield start


def test_every_stream_wait_and_queued_command_fits_beside_the_new_connections():
    held = MAX_STREAMS + MAX_WAITS + MAX_WAITING_COMMANDS
    assert held + connections._NEW_CONNECTIONS < MAX_CONNECTIONS < 1024 / 4


def test_every_load_at_once_neither_keeps_stop_out_nor_drops_the_throws_client(start):
    clients = start()
    throw = clients.begin_throw()
    half_sent = clients.post("status")
    for request in (
        clients.post("wait 3600"),
        clients.post("fire"),
        clients.get("/api/events"),
        half_sent[:20],
        half_sent[:-3],
        "",
    ):
        for number in range(TOO_MANY):
            clients.open(request)
            if number % 10 == 0:  # This gives the daemon time to refuse some of them.
                assert clients.send("status")["state"]

    assert_stopped(clients.send("stop"))
    assert answer(throw)["unfinished"]
    assert "Traceback" not in clients.daemon.log.read_text()


def test_clients_that_never_read_are_dropped_before_one_that_is_being_served(start):
    small = "import launcher.server.connections as c; c.MAX_CONNECTIONS = 40"
    large = "import launcher.server.api as p; p.explain = lambda *_: 'x' * 1_500_000"
    clients = start(small, large)
    waiter = clients.open(clients.post("wait 3600"))
    for _ in range(42):
        clients.open(clients.get("/api/rules")).recv(1)

    assert clients.send("stop")["ok"]
    assert select.select([waiter], [], [], 0)[0] == []


def test_waits_are_limited_and_end_with_their_clients(start):
    clients = start()
    waiters = [clients.open(clients.post("wait 3600")) for _ in range(MAX_WAITS)]
    assert clients.send("wait 0")["error"]["code"] == "busy"

    for waiter in waiters:
        waiter.close()

    wait_until(lambda: clients.send("wait 0")["ok"])
    assert "Traceback" not in clients.daemon.log.read_text()


def test_streams_that_come_together_are_still_limited(start):
    clients = start()
    os.kill(clients.daemon.process.pid, signal.SIGSTOP)
    streams = [clients.open(clients.get("/api/events")) for _ in range(2 * MAX_STREAMS)]
    os.kill(clients.daemon.process.pid, signal.SIGCONT)

    assert sum(stream.recv(12).endswith(b"200") for stream in streams) <= MAX_STREAMS


def test_history_is_read_for_one_client_at_a_time_and_not_for_those_who_have_gone(start):
    slow = (
        "import sys, time, launcher.journal.history as h; h.past_games = lambda *_, **__: "
        "(print('reading', file=sys.stderr) or time.sleep(1) for _ in [1])"
    )
    clients = start(slow)
    first = clients.open(clients.get("/api/history"))
    wait_until(lambda: "reading" in clients.daemon.log.read_text())
    for _ in range(20):
        clients.open(clients.get("/api/history")).close()

    assert clients.send("stop")["ok"]
    assert first.recv(12).endswith(b"200")
    assert clients.open(clients.get("/api/history?limit=0")).recv(12).endswith(b"200")
    assert clients.daemon.log.read_text().count("reading") <= 2


def test_stop_gets_in_and_is_answered_though_every_command_waits_for_the_disk(start):
    clients = start(STALLED_DISK)
    clients.begin_throw()
    for _ in range(TOO_MANY):
        clients.open(clients.post("sim tray 100"))

    assert_stopped(clients.send("stop"))


def test_a_stop_in_the_midst_of_a_backlog_is_run_and_files_stay_few(start):
    clients = start("import resource as r; r.setrlimit(r.RLIMIT_NOFILE, (256, 256))")
    os.kill(clients.daemon.process.pid, signal.SIGSTOP)
    for _ in range(300):
        clients.open()
    stop = clients.open(clients.post("stop"))
    for _ in range(300):
        clients.open()
    os.kill(clients.daemon.process.pid, signal.SIGCONT)

    assert_stopped(answer(stop))
    assert clients.send("status")["ok"]
    assert max(open_files(clients.daemon)) < 256 - 64


def test_with_no_file_left_a_connection_on_either_socket_is_dropped(start):
    clients = start("import launcher.server.connections as c; c.REQUEST_DEADLINE_S = 3600")
    daemon = clients.daemon
    clients.begin_throw()
    with ExitStack() as held:
        for _ in range(10):
            held.enter_context(socket.create_connection(("127.0.0.1", daemon.port)))
        daemon.http("GET", "/api/state")
        files = open_files(daemon)
        first_free = min(set(range(len(files) + 1)) - set(files))
        resource.prlimit(daemon.process.pid, resource.RLIMIT_NOFILE, (first_free - 2,) * 2)

        assert_stopped(clients.send("stop"))


@pytest.fixture
def listener(home):
    with socket.socket(socket.AF_UNIX) as listener:
        listener.bind(str(home / "socket"))
        listener.listen(0)
        listener.settimeout(TEST_TIMEOUT_S)
        yield listener


def test_the_command_sends_stop_again_if_it_is_dropped(home, listener):
    def drop_one_then_answer():
        listener.accept()[0].close()
        with listener.accept()[0] as connection:
            connection.recv(1000)
            connection.sendall(b'HTTP/1.0 200 OK\r\n\r\n{"ok": true, "events": []}')

    threading.Thread(target=drop_one_then_answer, daemon=True).start()

    assert client.Daemon(Home.at(str(home))).send("stop")["ok"]


def test_a_backlog_that_stays_full_is_reported_as_no_answer(home, listener, monkeypatch):
    monkeypatch.setattr(client, "TIMEOUT_S", 0.05)
    with socket.socket(socket.AF_UNIX) as ahead:
        ahead.connect(str(home / "socket"))
        with pytest.raises(NoDaemonError, match="did not answer"):
            client.Daemon(Home.at(str(home))).send("stop")


def test_a_daemon_of_an_older_release_is_named(home, listener):
    def answer():
        with listener.accept()[0] as connection:
            connection.recv(1000)
            connection.sendall(b'HTTP/1.0 200 OK\r\n\r\n{"ok": true}')

    threading.Thread(target=answer, daemon=True).start()

    with pytest.raises(NoDaemonError, match="older release"):
        client.Daemon(Home.at(str(home))).send("stop")
