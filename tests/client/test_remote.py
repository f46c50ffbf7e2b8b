"""The shell and `connect()` against a daemon's TCP address, and against other servers."""

import json
import socket
import subprocess
import threading
from contextlib import ExitStack
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from launcher import NoAnswerError, NoDaemonError
from launcher.cli.main import run
from launcher.client.client import Client
from launcher.client.daemon import Daemon, Remote
from launcher.commands.tools import REMOTE_TOOLS, TOOLS
from launcher.server.access import REQUEST_BURST, RateLimit
from tests.support.daemon import LAUNCHER, launcher


@pytest.fixture
def cli(capsys):
    return lambda line: (run(line.split()), "".join(capsys.readouterr()))


@pytest.fixture
def remote(server, monkeypatch, tmp_path):
    """The daemon, as from a computer that has none of its own."""
    monkeypatch.setenv("LAUNCHER_HOME", str(tmp_path))
    monkeypatch.setenv("LAUNCHER_URL", server.address)
    monkeypatch.setenv("LAUNCHER_TOKEN", server.token)
    return server


@pytest.fixture
def fake_server():
    """Starts a server that gives every request these bytes. It has `url` and `requests`."""

    def start(reply):
        class Handler(BaseHTTPRequestHandler):
            def do_POST(self):
                self.rfile.read(int(self.headers["content-length"]))
                server.requests.append(self.headers)
                self.wfile.write(reply)

        server = servers.enter_context(HTTPServer(("127.0.0.1", 0), Handler))
        server.url, server.requests = f"http://127.0.0.1:{server.server_port}", []
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        servers.callback(server.shutdown)
        return server

    with ExitStack() as servers:
        yield start


@pytest.fixture
def dead_url():
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        yield f"127.0.0.1:{held.getsockname()[1]}"


def test_the_shell_plays_on_a_remote_daemon(remote, cli, tmp_path, monkeypatch):
    with subprocess.Popen([*LAUNCHER, "watch", "--json"], stdout=subprocess.PIPE) as watch:
        assert json.loads(watch.stdout.readline())["state"]["game"] == "free"
        assert cli("new casual Ana Ben")[0] == 0
        assert json.loads(watch.stdout.readline())["state"]["game"] == "casual"
        watch.kill()
    (tmp_path / "script").write_text("hit Ana\n")
    assert cli(f"run {tmp_path / 'script'}")[0] == 0
    assert launcher("console", input="hit Ben\n").returncode == 0
    assert remote.state["sim"]["landed"] == {"Ana": 2, "Ben": 2}
    assert "Ana 0, Ben 0" in cli("history")[1]
    assert remote.token in cli("page")[1]
    assert cli("page --new-token")[0] == cli("console --mock-daemon")[0] == 2

    assert cli("--mock fire")[0] == 0
    assert remote.state["sim"]["thrown"] == 4
    monkeypatch.delenv("LAUNCHER_URL")
    assert "Ana" in cli(f"status --url {remote.address}")[1]
    monkeypatch.delenv("LAUNCHER_TOKEN")
    for command in ("status", "stop", "watch", "history", "rules", "buttons"):
        status, said = cli(f"{command} --url {remote.address}")
        assert (status, "set LAUNCHER_TOKEN" in said) == (1, True), command


def test_a_quick_script_is_paced_to_what_a_daemon_takes(mocker):
    clock = mocker.patch("launcher.client.daemon.time")
    clock.perf_counter.return_value = 0.0

    def sleep(seconds):
        clock.perf_counter.return_value += seconds

    clock.sleep = sleep
    mocker.patch("socket.create_connection")
    remote, limit = Remote("localhost"), RateLimit()
    for _ in range(2 * REQUEST_BURST):
        remote.connect(1)
        assert limit.allows("me", clock.perf_counter())


@pytest.mark.parametrize("command", ["fire", "aim 1", "--lang de fire", "console", "history"])
def test_a_remote_that_is_down_is_not_replaced_by_local_pins(cli, dead_url, monkeypatch, command):
    monkeypatch.setenv("GPIOZERO_PIN_FACTORY", "mock")  # Without the remote, these would be used.
    monkeypatch.setenv("LAUNCHER_URL", dead_url)
    status, said = cli(command)
    assert (status, f"Cannot reach {dead_url}" in said) == (3, True)


def test_tools_that_are_local_say_so(cli, dead_url):
    local = {name for names in TOOLS.values() for name in names} - set(REMOTE_TOOLS)
    for name in local:
        status, said = cli(f"{name} --url {dead_url}")
        assert (status, "works only on this computer" in said) == (2, True), name
    assert cli(f"install --help --url {dead_url}")[0] == 0
    assert cli(f"--mock fire --url {dead_url}") == (2, "Give --mock or --url, not both\n")


@pytest.mark.parametrize("command", ["simulate --games 1", "demo --cards 1 --players 2"])
def test_bots_play_here_whatever_daemon_is_named(cli, fake_server, monkeypatch, command):
    server = fake_server(b"")
    monkeypatch.setenv("LAUNCHER_URL", server.url)
    assert (cli(f"{command} --target 1 --seed 1")[0], server.requests) == (0, [])


def test_no_proxy_or_redirect_gets_the_token(fake_server, monkeypatch):
    elsewhere = fake_server(b"")
    monkeypatch.setenv("http_proxy", elsewhere.url)
    monkeypatch.setenv("no_proxy", "")
    named = fake_server(f"HTTP/1.0 307 Moved\r\nLocation: {elsewhere.url}\r\n\r\n".encode())
    with pytest.raises(NoDaemonError, match="not a Launcher"):
        Daemon(Remote(named.url, "secret")).send("fire")
    assert [headers["authorization"] for headers in named.requests] == ["Bearer secret"]
    assert not elsewhere.requests


@pytest.mark.parametrize("rest", [b"200 OK\r\n\r\n<html>", b"200 OK\r\n\r\n{}", b"404 No\r\n\r\n"])
def test_another_server_is_named_as_that(fake_server, rest):
    with pytest.raises(NoDaemonError, match="not a Launcher"):
        Daemon(Remote(fake_server(b"HTTP/1.0 " + rest).url)).send("fire")


def test_a_reply_is_whole_at_its_length_though_its_connection_stays_open(mocker):
    ours, theirs = socket.socketpair()
    with ours, theirs:
        theirs.sendall(b"HTTP/1.1 200 OK\r\ncontent-length: 2\r\n\r\n{}")
        mocker.patch.object(Remote, "connect", return_value=(ours, ""))
        assert Daemon(Remote("localhost")).get("/api/state") == {}


@pytest.mark.parametrize("reply", [b"", b'HTTP/1.0 200 OK\r\n\r\n{"ok": tr'])
def test_a_command_whose_answer_is_lost_is_not_sent_again(fake_server, reply):
    server = fake_server(reply)
    with pytest.raises(NoAnswerError, match="may have taken the command"):
        Client(Daemon(Remote(server.url))).run("fire")
    assert len(server.requests) == 1


def test_a_stop_is_sent_again_under_one_key_so_that_it_acts_once(fake_server):
    server = fake_server(b"")
    with pytest.raises(NoAnswerError):
        Daemon(Remote(server.url)).send("stop")
    first, *others = (headers["idempotency-key"] for headers in server.requests)
    assert first
    assert set(others) == {first}


def test_the_shell_does_not_repeat_what_was_refused_as_bad_usage(fake_server, cli, monkeypatch):
    refusal = {"ok": False, "error": {"code": "usage", "message": "No"}, "events": []}
    server = fake_server(b"HTTP/1.0 409 No\r\n\r\n" + json.dumps(refusal).encode())
    monkeypatch.setenv("LAUNCHER_URL", server.url)
    assert (cli("fire"), len(server.requests)) == ((2, "No\n"), 1)
