"""The connection to the MQTT broker. It reconnects by itself, and queues no message."""

import asyncio
import logging
import math
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from paho.mqtt.client import Client, MQTTMessage
from paho.mqtt.enums import CallbackAPIVersion, MQTTProtocolVersion
from paho.mqtt.reasoncodes import ReasonCode
from paho.mqtt.subscribeoptions import SubscribeOptions

from launcher.config.settings import MqttSettings
from launcher.errors import ConfigError
from launcher.mqtt.tls import tls_context
from launcher.platforms import system
from launcher.text import printable, read_text

ONLINE, OFFLINE = "online", "offline"


class Topics:
    """The topics of one Launcher, as docs/api.md lists them. `root` is the setting `mqtt.topic`."""

    def __init__(self, root: str) -> None:
        self.root = root
        self.availability = f"{root}/availability"
        self.state = f"{root}/state"
        self.command = f"{root}/command"
        self.result = f"{root}/result"
        self.echo = f"{root}/echo"

    def event(self, kind: str) -> str:
        return f"{self.root}/event/{kind}"


KEEPALIVE_S = 10
ECHO_EVERY_S = 1.0
STALE_AFTER_S = 4.0
_MAX_RETRY_S = 10
_MAX_PASSWORD_BYTES = 4096
log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Delivery:
    """A message from the broker. It reached the broker after `unix_time_s`."""

    topic: str
    payload: bytes
    retained: bool
    may_be_a_repeat: bool
    unix_time_s: float


def is_stale(unix_time_s: float) -> bool:
    """This uses the wall clock, since a laptop's other clocks stop while it sleeps."""
    return abs(time.time() - unix_time_s) > STALE_AFTER_S


class Broker:
    """A client of the broker. paho has its own thread, but all of this runs on the asyncio loop.

    A link can stall for a while and then deliver old messages. To tell their age, this sends the
    time to itself through the broker every second. What arrives after that echo is younger than it.
    """

    def __init__(self, settings: MqttSettings, folder: Path) -> None:
        self._settings, self._topics = settings, Topics(settings.topic)
        self._is_connected, self._echoed_s, self._problem = False, -math.inf, ""
        self._client = client = Client(
            CallbackAPIVersion.VERSION2,
            f"launcher-{settings.topic}",
            protocol=MQTTProtocolVersion.MQTTv5,
        )
        client.will_set(self._topics.availability, OFFLINE, retain=True)
        client.reconnect_delay_set(1, _MAX_RETRY_S)
        if settings.username:
            password = settings.password_file and _password(folder / settings.password_file)
            client.username_pw_set(settings.username, password or None)
        if settings.tls:
            client.tls_set_context(tls_context(settings, folder))

    @property
    def is_keeping_up(self) -> bool:
        return self._is_connected and not is_stale(self._echoed_s)

    def publish(self, topic: str, payload: str, *, retain: bool = False) -> None:
        """Publish with QoS 0, so that paho queues nothing while the broker is unreachable."""
        if self._is_connected:
            self._client.publish(topic, payload, qos=0, retain=retain)

    async def run(
        self,
        subscriptions: list[str],
        on_ready: Callable[[], None],
        on_delivery: Callable[[Delivery], None],
    ) -> None:
        """Run until cancelled. `on_ready` is called for each connection, once it works."""
        client, soon = self._client, asyncio.get_running_loop().call_soon_threadsafe
        self._subscriptions = subscriptions
        self._on_ready, self._on_delivery = on_ready, on_delivery
        client.on_connect = lambda _, __, flags, reason, more: soon(self._on_connect, reason)  # type: ignore[assignment]
        client.on_connect_fail = lambda *_: soon(self._on_disconnect, sys.exception())  # type: ignore[assignment]
        client.on_disconnect = lambda *_: soon(self._on_disconnect, None)  # type: ignore[assignment]
        client.on_message = lambda _, __, message: soon(self._on_message, message)  # type: ignore[assignment]
        # With a clean start, the broker keeps no command for us while we are disconnected.
        client.connect_async(*self._settings.address, KEEPALIVE_S, clean_start=True)
        client.loop_start()
        try:
            while True:
                await asyncio.sleep(ECHO_EVERY_S)
                if self._is_connected and not self.is_keeping_up:
                    self._report(f"it is slow, or does not let this user read {self._topics.echo}")
                self._send_echo()
        finally:
            self.publish(self._topics.availability, OFFLINE, retain=True)
            client.on_disconnect = client.on_connect_fail = None
            client.disconnect()
            client.loop_stop()

    def _on_connect(self, reason: ReasonCode) -> None:
        if reason.is_failure:
            self._report(f"it says {str(reason).lower()}")
            return
        self._is_connected, self._echoed_s = True, -math.inf
        # With these options a message arrives as it was sent, so its flags can be believed, and
        # nothing arrives that the broker had retained from before.
        as_sent = SubscribeOptions(
            qos=2, retainAsPublished=True, retainHandling=SubscribeOptions.RETAIN_DO_NOT_SEND
        )
        self._client.subscribe(
            [(topic, as_sent) for topic in (self._topics.echo, *self._subscriptions)]
        )
        self._send_echo()

    def _on_disconnect(self, error: Any) -> None:
        was_connected, self._is_connected = self._is_connected, False
        if error or was_connected or not self._problem:
            self._report(str(error or "it has hung up"))

    def _on_message(self, message: MQTTMessage) -> None:
        if message.topic != self._topics.echo:
            may_be_a_repeat = bool(message.dup) or message.qos == 1
            payload, retained = bytes(message.payload), bool(message.retain)
            self._on_delivery(
                Delivery(message.topic, payload, retained, may_be_a_repeat, self._echoed_s)
            )
        elif not message.retain:
            with suppress(ValueError):
                self._on_echo(int(message.payload[:20]) / 1000)

    def _on_echo(self, unix_time_s: float) -> None:
        was_keeping_up, self._echoed_s = self.is_keeping_up, unix_time_s
        if self.is_keeping_up and not was_keeping_up:
            self._problem = ""
            log.info("Connected to %s", self._settings.broker)
            self._on_ready()

    def _send_echo(self) -> None:
        self.publish(self._topics.echo, str(round(time.time() * 1000)))

    def _report(self, problem: str) -> None:
        if problem != self._problem:
            self._problem = problem
            log.warning("Waiting for %s: %s", self._settings.broker, printable(problem))


def _password(path: Path) -> str:
    try:
        with path.open("rb") as file:
            text = read_text(file, str(path), _MAX_PASSWORD_BYTES, ConfigError)
        if system.is_world_readable(path):
            log.warning("Anybody may read %s: use `chmod 600` on it", path)
    except OSError as error:
        raise ConfigError(f"Cannot read mqtt.password_file, {path}: {error.strerror}") from None
    if len(lines := text.strip("\n").split("\n")) != 1 or not lines[0]:
        raise ConfigError(f"{path} must hold the password on one line, and nothing else")
    return lines[0]
