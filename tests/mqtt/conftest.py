"""A real mosquitto on loopback, a client that listens to it, and the real `launcher mqtt`."""

import json
import os
import signal
import socket
import subprocess
from contextlib import ExitStack, closing

import pytest

from tests.support.daemon import LAUNCHER, QUICK, TEST_TIMEOUT_S, wait_until
from tests.support.tools import missing, require_tool


class Mosquitto:
    """A restart keeps the port, and forgets all that was retained."""

    def __init__(self, folder, config):
        program = require_tool("mosquitto", "mosquitto")
        with socket.create_server(("127.0.0.1", 0)) as free:
            self.port = free.getsockname()[1]
        path = folder / "mosquitto.conf"
        # Started by root, it would otherwise become a user who cannot read the test's files.
        path.write_text(f"user root\nlistener {self.port} 127.0.0.1\n{config}\n")
        self._command = [program, "-c", path]
        self.start()

    def start(self):
        self.process = subprocess.Popen(self._command, stderr=subprocess.DEVNULL)
        wait_until(self._answers)

    def _answers(self):
        assert self.process.poll() is None
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", self.port)) == 0

    def close(self):
        self.process.kill()
        self.process.wait()


class Listener:
    """A client that subscribes to every topic."""

    def __init__(self, port):
        from paho.mqtt.client import CallbackAPIVersion, Client

        self.messages, self.client = [], Client(CallbackAPIVersion.VERSION2)
        subscribed = []
        self.client.on_subscribe = lambda *_: subscribed.append(True)
        self.client.on_message = lambda _, __, message: self.messages.append(message)
        self.client.connect("127.0.0.1", port)
        self.client.subscribe("#")
        self.client.loop_start()
        wait_until(lambda: subscribed)

    def texts(self, topic):
        return [message.payload.decode() for message in [*self.messages] if message.topic == topic]

    def data(self, topic):
        return list(map(json.loads, self.texts(topic)))

    def until(self, availability):
        wait_until(lambda: self.texts("launcher/availability")[-1:] == [availability])

    def publish(self, topic, payload, **flags):
        self.client.publish(topic, payload, **flags).wait_for_publish(TEST_TIMEOUT_S)

    def results(self, count):
        wait_until(lambda: len(self.data("launcher/result")) >= count)
        return self.data("launcher/result")

    def command(self, line, **flags):
        count = len(self.data("launcher/result"))
        self.publish("launcher/command", line, **flags)
        return self.results(count + 1)[count]

    def close(self):
        self.client.disconnect()
        self.client.loop_stop()


class BridgeProcess:
    """`launcher mqtt`, with these settings besides the broker's address."""

    def __init__(self, home, port, settings):
        self.log, self.config = home / "mqtt.log", home / "mqtt.toml"
        self.config.write_text(f'{QUICK}\n[mqtt]\nbroker = "127.0.0.1:{port}"\n{settings}')
        with self.log.open("w") as log:
            command = [*LAUNCHER, "--config", self.config, "mqtt"]
            self.process = subprocess.Popen(command, stdout=log, stderr=log)

    def wait_for_log(self, words, times=1):
        wait_until(lambda: self.log.read_text().count(words) >= times)

    def end(self, number=signal.SIGTERM):
        self.process.send_signal(number)
        return self.process.wait(TEST_TIMEOUT_S)

    def close(self):
        self.end(signal.SIGKILL)
        assert "Traceback" not in self.log.read_text()


@pytest.fixture
def parts(monkeypatch):
    monkeypatch.setenv("PATH", f"{os.environ['PATH']}:/usr/sbin")  # Debian puts mosquitto there.
    try:
        import paho.mqtt  # noqa: F401
    except ImportError:
        missing("paho-mqtt", "pip install paho-mqtt")
    with ExitStack() as stack:
        yield lambda part: stack.enter_context(closing(part))


@pytest.fixture
def make_broker(parts, tmp_path):
    return lambda config="allow_anonymous true": parts(Mosquitto(tmp_path, config))


@pytest.fixture
def broker(make_broker):
    return make_broker()


@pytest.fixture
def make_listener(parts, broker):
    return lambda: parts(Listener(broker.port))


@pytest.fixture
def listener(make_listener):
    return make_listener()


@pytest.fixture
def make_bridge(parts, home):
    return lambda broker, settings="": parts(BridgeProcess(home, broker.port, settings))
