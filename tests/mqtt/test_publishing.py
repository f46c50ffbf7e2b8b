import json
import signal
import time

import pytest

from launcher.mqtt.bridge import STATE_FIELDS
from tests.support.daemon import wait_until

EVENT_CONFIG = "homeassistant/event/launcher/event/config"


@pytest.fixture
def bridge(daemon, broker, listener, make_bridge):
    started = make_bridge(broker)
    listener.until("online")
    wait_until(lambda: listener.texts("launcher/state"))
    return started


def hit(daemon, listener):
    """The numbers of all the hits that are heard, up to a new one."""
    (n,) = (event["n"] for event in daemon.run("hit Ben")["events"] if event["type"] == "hit")
    wait_until(lambda: n in [event["n"] for event in listener.data("launcher/event/hit")])
    return [event["n"] for event in listener.data("launcher/event/hit")]


def test_events_and_state_are_published_and_only_state_is_retained(
    daemon, bridge, listener, make_listener
):
    daemon.run("new casual Ana Ben")
    hit(daemon, listener)
    (event,) = listener.data("launcher/event/hit")
    assert (event["event_type"], event["player"]) == ("hit", "Ben")
    expected = {name: daemon.state[name] for name in STATE_FIELDS}
    wait_until(lambda: listener.data("launcher/state")[-1] == expected)
    told = {
        m.topic.rpartition("/")[2] for m in listener.messages if "launcher/event/" in m.topic[:15]
    }
    assert told <= set(listener.data(EVENT_CONFIG)[0]["event_types"])

    late = make_listener()
    wait_until(lambda: late.texts("launcher/echo"))  # It follows the retained messages.
    retained = {message.topic for message in late.messages if message.retain}
    assert {t for t in retained if t.startswith("launcher/")} == {
        "launcher/state",
        "launcher/availability",
    }
    assert {t.split("/")[1] for t in retained if t.startswith("homeassistant/")} == {
        *("sensor", "binary_sensor", "event", "device_automation")
    }


def test_discovery_is_sent_again_when_home_assistant_starts(bridge, listener):
    wait_until(lambda: listener.texts(EVENT_CONFIG))
    listener.messages.clear()
    listener.publish("homeassistant/status", "online")
    listener.until("online")
    assert listener.texts(EVENT_CONFIG) and listener.texts("launcher/state")


@pytest.mark.parametrize(("number", "status"), [(signal.SIGTERM, 0), (signal.SIGKILL, -9)])
def test_it_is_offline_however_it_ends(bridge, listener, make_listener, number, status):
    assert bridge.end(number) == status
    listener.until("offline")
    make_listener().until("offline")


def test_it_is_offline_while_the_daemon_is_away(daemon, bridge, listener):
    daemon.run("new casual Ana Ben")
    daemon.end(signal.SIGKILL)
    listener.until("offline")
    daemon.start()
    listener.until("online")
    assert len(hit(daemon, listener)) == 1


def test_a_broker_that_is_back_gets_the_state_and_no_old_event(
    daemon, broker, bridge, make_listener
):
    broker.close()
    bridge.wait_for_log("Waiting for 127.0.0.1")
    daemon.run("new casual Ana Ben", "hit Ben --times 3")
    bridge.process.send_signal(signal.SIGSTOP)  # The listener must connect first.
    broker.start()
    listener = make_listener()
    bridge.process.send_signal(signal.SIGCONT)
    listener.until("online")
    wait_until(lambda: listener.texts("launcher/state") and listener.texts(EVENT_CONFIG))
    assert json.loads(listener.texts("launcher/state")[0])["game"] == "casual"
    assert len(hit(daemon, listener)) == 1


def test_events_do_not_pile_up_in_a_link_that_has_stalled(daemon, broker, bridge, listener):
    daemon.run("new casual Ana Ben")
    broker.process.send_signal(signal.SIGSTOP)
    bridge.wait_for_log("it is slow")
    daemon.run("hit Ben --times 3")
    time.sleep(0.2)  # Nothing shows when the bridge has dropped these events.
    broker.process.send_signal(signal.SIGCONT)
    bridge.wait_for_log("Connected", times=2)
    assert len(hit(daemon, listener)) == 1
