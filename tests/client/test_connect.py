"""`launcher.connect()`. These also run on Windows, from tests/e2e/windows/."""

import asyncio
import subprocess
import sys
import tempfile
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from itertools import islice
from pathlib import Path
from typing import get_type_hints

import gpiozero
import pytest

import launcher
from launcher import LauncherError, NoDaemonError, RefusedError, connect
from launcher.client import mock
from launcher.views import shapes
from tests.support.daemon import QUICK, TEST_TIMEOUT_S, DaemonProcess

TWO_CARDS_A_HIT = QUICK + "[odds]\n2 = 1\n"


@pytest.fixture(scope="module")
def shared_daemon():
    with (
        tempfile.TemporaryDirectory(prefix="launcher-") as folder,
        closing(DaemonProcess(Path(folder))) as daemon,
    ):
        yield daemon.start()
        daemon.end()


@pytest.fixture(params=["local", "remote", "mock"])
def open_table(request, monkeypatch):
    if request.param == "mock":
        return lambda **more: connect(mock=True, settings=TWO_CARDS_A_HIT, **more)
    daemon = request.getfixturevalue("shared_daemon")
    if request.param == "remote":
        return lambda **more: connect(daemon.address, token=daemon.token, **more)
    monkeypatch.setenv("LAUNCHER_HOME", str(daemon.home))
    return connect


def types(events):
    return [event.type for event in events]


def test_it_behaves_the_same_everywhere(open_table):
    with open_table() as table:
        table.run("new extreme Zoë Ana")
        started, from_now = table.run("start red 5"), table.events(timeout=0)
        looked = table.run("status")

        hit = table.run("press", seq=started.state.seq)
        assert hit.did[-1] == {"do": "hit", "player": "Zoë", "cards": 2}
        assert sum(step.cards for step in hit.did) == 2
        assert table.state().hands == hit.state.hands == {"Ana": 7, "Zoë": 9}
        assert (hit.unfinished, table.state()["sim"]["landed"]["Zoë"]) == (False, 2)

        for line, seq, code in [
            ("play blue 7", None, "no-match"),
            ("play red 7", started.state.seq, "stale"),
            ("daemon", None, "usage"),
            ("x" * 1_000_000, None, "usage"),
        ]:
            with pytest.raises(RefusedError) as refusal:
                table.run(line, seq=seq)
            assert refusal.value.code == code

        assert "card-landed" in types(hit.events)
        assert list(from_now) == hit.events
        for before in (started, looked, started.events[-1], started.events[-1].n):
            assert list(table.events(after=before, timeout=0)) == hit.events
        assert list(table.events(after=hit, timeout=0.05)) == []
        assert types(table.events(after=hit.events[-1].n + 99, timeout=0)) == ["behind"]

        asked = table.run("ask yes-no prompt.free --seconds 60")
        assert list(table.events(after=asked, timeout=0.05)) == []
        table.run("answer yes")
        asked = table.run("ask yes-no prompt.free --seconds 1")
        assert next(table.events(after=asked, timeout=TEST_TIMEOUT_S))["why"] == "lapsed"

        with ThreadPoolExecutor() as threads:
            waiting = threads.submit(list, table.events())
            table.close()
            assert waiting.result(TEST_TIMEOUT_S) == []
        with pytest.raises(NoDaemonError, match="closed"):
            table.state()

    with open_table(language="de") as table:
        table.run("new extreme Ana Ben")
        assert table.run("start rot 5").state.top == "red 5"
        assert table.state()["language"] == "de"


def test_the_pages_link_and_the_environment_each_lead_to_a_remote(shared_daemon, monkeypatch):
    link = shared_daemon.client.get("/api/page")["address"]
    monkeypatch.setenv("LAUNCHER_TOKEN", "an-older-token")
    assert connect(link).state()
    monkeypatch.setenv("LAUNCHER_URL", f"127.0.0.1:{shared_daemon.port}")
    with pytest.raises(LauncherError, match="needs its token") as error:
        connect()
    assert error.value.code == "no-token"
    monkeypatch.setenv("LAUNCHER_TOKEN", shared_daemon.token)
    assert connect().state()


@pytest.mark.slow
def test_events_go_on_through_a_restart_and_a_gap_is_reported(daemon):
    table = connect()
    events = table.events(timeout=TEST_TIMEOUT_S)
    first = table.run("new casual Ana Ben").events
    assert list(islice(events, len(first))) == first

    assert daemon.end() == 0
    with pytest.raises(NoDaemonError):
        next(table.events(after=first[-1], timeout=0))
    with ThreadPoolExecutor() as threads:
        waiting = threads.submit(next, events)
        daemon.start()
        second = table.run("hit Ana").events
        assert [waiting.result(), *islice(events, len(second) - 1)] == second

    daemon.close()  # This kills it.
    with pytest.raises(NoDaemonError, match="No daemon"):
        connect()
    daemon.start()
    assert next(events).type == "behind"
    assert table.run("hit Ben").events[0] == next(events)


def test_mocks_share_nothing_and_leave_nothing_behind(home, shared_daemon, monkeypatch):
    (home / "config.toml").write_text("not settings")
    monkeypatch.setenv("LAUNCHER_URL", shared_daemon.client.get("/api/page")["address"])
    threads, daemons_seq = set(threading.enumerate()), shared_daemon.state["seq"]

    async def play():
        with connect(mock=True) as one, connect(mock=True) as other:
            one.run("new extreme Ana Ben")
            one.run("deal")
            one.run("wait 3600")
            return one.state()["sim"]["thrown"], other.state()["sim"]["thrown"]

    assert asyncio.run(play()) == (14, 0)
    assert set(threading.enumerate()) <= threads
    assert gpiozero.Device.pin_factory is None
    assert [path.name for path in home.iterdir()] == ["config.toml"]
    assert shared_daemon.state["seq"] == daemons_seq


def test_a_mock_reports_events_that_it_no_longer_keeps(monkeypatch):
    monkeypatch.setattr(mock, "KEPT_EVENTS", 2)
    with connect(mock=True, settings=TWO_CARDS_A_HIT) as table:
        events = table.events(timeout=0)
        table.run("fire")
        assert types(events) == ["behind"]


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ({"mock": True, "url": "localhost"}, "private"),
        ({"mock": True, "settings": "pins.bottun = 4"}, "bottun"),
        ({"mock": True, "language": "xx"}, "xx"),
        ({"settings": ""}, "only a mock"),
        ({"token": "abc"}, "give its url"),
        ({"url": ""}, "should look like"),
        ({"url": "http://localhost:port/?token=secret"}, "should look like"),
        ({"url": "https://localhost/?token=secret"}, "plain HTTP"),
        ({"url": "localhost", "token": "secret\r\nmore"}, "no token"),
    ],
)
def test_bad_arguments_are_named_without_the_token(arguments, words):
    with pytest.raises(LauncherError, match=words) as error:
        connect(**arguments)
    assert "secret" not in str(error.value)


def test_the_public_names_are_these():
    assert {name: getattr(launcher, name).__name__ for name in launcher.__all__} == {
        name: name
        for name in (
            *("connect", "Client", "Result", "Step", "State", "Event"),
            *("LauncherError", "RefusedError", "NoDaemonError", "NoAnswerError"),
        )
    }
    assert not hasattr(launcher, "Daemon")
    for ours, of_the_api in ((launcher.State, shapes.StateJson), (launcher.Step, shapes.StepJson)):
        assert get_type_hints(ours).items() <= get_type_hints(of_the_api).items()


def test_importing_the_package_imports_nothing_else():
    program = "import launcher, sys; print([m for m in sys.modules if 'launcher' in m])"
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert done.stdout.strip() == "['launcher']"
