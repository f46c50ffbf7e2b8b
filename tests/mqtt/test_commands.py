import signal
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from launcher.mqtt.broker import STALE_AFTER_S
from tests.support.daemon import wait_until
from tests.support.packages import add_edition

BUTTON = "homeassistant/button/launcher/press/config"


@pytest.fixture
def start(daemon, broker, listener, make_bridge):
    def started(settings="commands = true"):
        listener.messages.clear()
        bridge = make_bridge(broker, settings)
        bridge.wait_for_log("Connected")
        listener.until("online")
        return bridge

    daemon.run("new casual Ana Ben")
    return started


def cards_thrown(daemon):
    return daemon.state["hands"]["Ben"] - 7


def test_they_are_off_until_turned_on(daemon, listener, start):
    bridge = start("")
    listener.publish("launcher/command", "hit Ben", qos=2)
    echoes = len(listener.texts("launcher/echo"))
    wait_until(lambda: len(listener.texts("launcher/echo")) > echoes + 1)
    assert (cards_thrown(daemon), set(listener.texts(BUTTON))) == (0, {""})
    bridge.end()

    start()
    wait_until(lambda: any(listener.texts(BUTTON)))
    assert listener.command("hit Ben") == {"line": "hit Ben", "ok": True, "error": None}
    assert listener.command("\ufeffhit Ben\r\n", qos=2)["ok"]
    assert cards_thrown(daemon) == 4


def test_say_is_announced_with_its_text_unchanged(listener, start):
    start()
    assert listener.command('say "Dinner is {ready}"')["ok"]
    [announced] = wait_until(lambda: listener.texts("launcher/event/announced"))
    assert "Dinner is {ready}" in announced
    assert not listener.command("say " + "x" * 201)["ok"]


def test_only_table_commands_are_taken(daemon, listener, start):
    start()
    seq = daemon.state["seq"]
    others = ["install", "sim lid open", "chairs 0 90", "settings", "wait 9", "answer yes"]
    for line in (*others, "hit " + "x" * 100_000, b"\xff\x00", '{"line": "fire"}'):
        assert listener.command(line)["error"]["code"] == "usage", line
    assert listener.command("hit Zoe")["error"]["code"] == "unknown-player"
    assert daemon.state["seq"] == seq


def test_one_that_is_retained_repeatable_or_from_before_never_throws(daemon, listener, start):
    bridge = start()
    assert "retained" in listener.command("hit Ben", retain=True)["error"]["message"]
    assert "QoS 1" in listener.command("hit Ben", qos=1)["error"]["message"]
    bridge.end(signal.SIGKILL)
    listener.until("offline")
    listener.publish("launcher/command", "hit Ana", qos=2)
    start()
    assert listener.command("stop", qos=1)["ok"]
    assert [result["line"] for result in listener.results(1)] == ["stop"]
    assert daemon.state["hands"] == {"Ana": 7, "Ben": 7}


def test_one_that_was_held_up_never_throws(daemon, listener, start):
    bridge = start()
    bridge.process.send_signal(signal.SIGSTOP)
    listener.publish("launcher/command", "hit Ben")
    time.sleep(STALE_AFTER_S + 0.1)  # The command must really grow old.
    bridge.process.send_signal(signal.SIGCONT)
    assert "too late" in listener.results(1)[0]["error"]["message"]
    assert cards_thrown(daemon) == 0


def test_one_is_not_kept_for_a_daemon_that_is_away(daemon, listener, start):
    start()
    daemon.end()
    assert listener.command("hit Ben")["error"]["code"] == "no-daemon"
    listener.until("offline")
    daemon.start()
    listener.until("online")
    assert cards_thrown(daemon) == 0


def test_stop_overtakes_and_drops_what_waits(daemon, listener, start):
    start()
    listener.publish("launcher/command", "fire --times 50 --cards 2")
    wait_until(lambda: daemon.state["busy"])
    for line in ("resume", "stop"):
        listener.publish("launcher/command", line)
    results = {result["line"]: result for result in listener.results(3)}
    assert (results["stop"]["ok"], results["resume"]["error"]["code"]) == (True, "stale")
    assert daemon.state["fault"] == "stopped"


def test_a_retained_stop_stops_when_it_is_sent_and_never_again(daemon, listener, start):
    bridge = start()
    assert listener.command("stop", retain=True)["ok"]
    assert daemon.state["fault"] == "stopped"
    daemon.run("resume")
    bridge.end()
    start()
    assert listener.command("hit Ben")["line"] == "hit Ben"
    assert (daemon.state["fault"], cards_thrown(daemon)) == (None, 2)


def test_one_that_waits_behind_somebody_elses_long_throw_is_dropped(daemon, listener, start):
    start()
    with ThreadPoolExecutor() as pool:
        pool.submit(daemon.send, "fire --cards 70")
        wait_until(lambda: daemon.state["busy"])
        assert "too late" in listener.command("fire")["error"]["message"]
    state = daemon.state
    assert (state["sim"]["thrown"], state["held"]) == (70, 0)


def test_the_client_imports_no_package(start, listener, site):
    """The daemon is running already, so only the client could meet this import."""
    add_edition(site, before="while True: pass")
    start()
    assert listener.command("hit Ben")["ok"]
    assert listener.command("stop")["ok"]
