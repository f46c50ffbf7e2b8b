"""Passing the table's events and state on to the broker."""

import asyncio
import json
import logging
from contextlib import aclosing
from functools import partial
from pathlib import Path
from typing import Any

from launcher.client.daemon import Daemon
from launcher.client.messages import LOST
from launcher.client.stream import follow
from launcher.config.settings import MqttSettings
from launcher.mqtt.broker import Broker, Delivery
from launcher.mqtt.commands import Commands
from launcher.mqtt.discovery import discovery
from launcher.mqtt.topics import OFFLINE, ONLINE, Topics
from launcher.paths import Home
from rules.wording import Translator

STATE_FIELDS = (
    *("game", "title", "phase", "prompt", "turn", "direction", "top", "color"),
    *("hands", "counted", "scores", "winner", "fault", "busy"),
)
log = logging.getLogger(__name__)


class Bridge:
    """What is retained is said again to a broker that is back. Events are told now or never."""

    def __init__(self, home: Home, settings: MqttSettings, folder: Path, language: str) -> None:
        self._home, self._settings, self._language = home, settings, language
        self._topics, self._broker = Topics(settings.topic), Broker(settings, folder)
        self._wording = Translator(language, shell=False)
        answer = partial(self._broker.publish, self._topics.result)
        self._commands = Commands(Daemon(home, language), self._wording, answer)
        self._birth_topic = f"{settings.discovery}/status"
        self._state: str | None = None  # while there is a daemon

    async def run(self) -> None:
        """Until cancelled."""
        wanted = [self._birth_topic] if self._settings.discovery else []
        wanted += [self._topics.command] if self._settings.commands else []
        async with asyncio.TaskGroup() as both:
            both.create_task(self._broker.run(wanted, self._introduce, self._hear))
            both.create_task(self._follow_the_table())

    async def _follow_the_table(self) -> None:
        async with aclosing(follow(self._home, self._language)) as messages:
            async for message in messages:
                if message is LOST:
                    log.warning("Waiting for the daemon")
                    self._state = None
                    self._publish_availability()
                elif message.name == "state":
                    self._take_state(message.data)
                elif message.name == "event" and self._broker.is_keeping_up:
                    event = message.data | {"event_type": message.data["type"]}
                    self._broker.publish(self._topics.event(event["type"]), json.dumps(event))

    def _take_state(self, state: dict[str, Any]) -> None:
        before, self._state = self._state, json.dumps({name: state[name] for name in STATE_FIELDS})
        if self._state != before and self._broker.is_keeping_up:
            self._broker.publish(self._topics.state, self._state, retain=True)
        if before is None:
            log.info("Following the table")
            self._publish_availability()

    def _publish_availability(self) -> None:
        word = OFFLINE if self._state is None else ONLINE
        self._broker.publish(self._topics.availability, word, retain=True)

    def _introduce(self) -> None:
        if self._settings.discovery:
            for topic, config in discovery(self._settings, self._wording):
                self._broker.publish(topic, json.dumps(config) if config else "", retain=True)
        if self._state is not None:
            self._broker.publish(self._topics.state, self._state, retain=True)
        self._publish_availability()

    def _hear(self, delivery: Delivery) -> None:
        if delivery.topic == self._topics.command and self._settings.commands:
            self._commands.take(delivery)
        elif delivery.topic == self._birth_topic and delivery.payload == ONLINE.encode():
            self._introduce()
