"""The bridge: it publishes the table's events and state, and forwards commands to the daemon."""

import asyncio
import json
import logging
import time
from collections.abc import Callable
from contextlib import aclosing
from functools import partial
from pathlib import Path
from typing import Any

from launcher.client.daemon import Daemon
from launcher.client.messages import DISCONNECTED
from launcher.client.stream import follow
from launcher.commands.parsing import parse_line
from launcher.commands.types import (
    Aim,
    Command,
    Done,
    Fire,
    MakeMove,
    New,
    Resume,
    Say,
    SetSound,
    Stop,
    Undo,
)
from launcher.config.settings import MqttSettings
from launcher.errors import LauncherError, NoAnswerError, UsageError
from launcher.limits import MAX_LINE_CHARS, MAX_WAITING_COMMANDS
from launcher.mqtt.broker import OFFLINE, ONLINE, STALE_AFTER_S, Broker, Delivery, Topics, is_stale
from launcher.mqtt.discovery import discovery
from launcher.paths import Home
from launcher.views.shapes import ErrorJson
from rules.games import GAMES
from rules.wording import Message, Translator

# These are listed one by one, so that a new command is not allowed by default.
_ALLOWED_COMMANDS = (MakeMove, New, Undo, Done, Fire, Aim, Stop, Resume, Say, SetSound)


class CommandForwarder:
    """Sends the broker's commands to the daemon in order, and refuses any that are old or repeated.

    `stop` is sent at once, and cancels the commands that are waiting.
    """

    def __init__(
        self, daemon: Daemon, translator: Translator, answer: Callable[[str], None]
    ) -> None:
        GAMES.leave_out_packages()  # An import that hung here would hold up `stop`.
        self._daemon, self._translator, self._answer = daemon, translator, answer
        self._one_at_a_time, self._stops = asyncio.Lock(), 0
        self._tasks: set[asyncio.Task[None]] = set()

    def forward(self, delivery: Delivery) -> None:
        if delivery.payload:  # An empty message only clears a retained one.
            self._tasks.add(task := asyncio.create_task(self._send_and_answer(delivery)))
            task.add_done_callback(self._tasks.discard)

    async def _send_and_answer(self, delivery: Delivery) -> None:
        # A line that is too long is cut, but stays long enough for the daemon to refuse it.
        line = delivery.payload.decode("utf-8-sig", "replace").strip()[: MAX_LINE_CHARS + 1]
        error: ErrorJson | None
        try:
            error = await self._send(line, delivery)
        except LauncherError as refused:
            error = {"code": refused.code, "message": self._translator.say(refused.message)}
        self._answer(json.dumps({"line": line, "ok": error is None, "error": error}))

    async def _send(self, line: str, delivery: Delivery) -> ErrorJson | None:
        command = _parse(line)
        if command and not isinstance(command, _ALLOWED_COMMANDS):
            raise UsageError(Message("error.usage.mqtt"))
        if isinstance(command, Stop):  # A late or repeated stop does no harm.
            self._stops += 1
            return (await asyncio.to_thread(self._daemon.send, "stop")).get("error")
        if delivery.retained:
            raise LauncherError(Message("error.stale.retained"), "stale")
        if delivery.may_be_a_repeat:
            raise LauncherError(Message("error.stale.repeat"), "stale")
        if len(self._tasks) > MAX_WAITING_COMMANDS:
            raise LauncherError(Message("error.busy.queue"), "busy")
        stops = self._stops
        async with self._one_at_a_time:
            if is_stale(delivery.unix_time_s) or stops != self._stops:
                raise LauncherError(Message("error.stale.late"), "stale")
            return await asyncio.to_thread(self._send_in_time, line, delivery)

    def _send_in_time(self, line: str, delivery: Delivery) -> ErrorJson | None:
        """Tell the daemon how much time is left, since the command may have to wait there too."""
        left_s = delivery.unix_time_s + STALE_AFTER_S - time.time()
        path = f"/api/command?within_ms={max(0, round(left_s * 1000))}"
        body = {"line": line, "lang": self._translator.language}
        try:
            return self._daemon.request("POST", path, body, timeout_s=None).get("error")
        except NoAnswerError:
            raise NoAnswerError(Message("shell.no-answer.command")) from None


def _parse(line: str) -> Command | None:
    """Return None for an unknown line. The daemon refuses it, unless it is a package's move."""
    try:
        return parse_line(line)[0]
    except UsageError:
        return None


STATE_FIELDS = (
    *("game", "title", "phase", "prompt", "turn", "direction", "top", "color"),
    *("hands", "counted", "scores", "winner", "fault", "busy"),
)
log = logging.getLogger(__name__)


class Bridge:
    """The bridge. After a break it publishes the retained topics again, but no missed event."""

    def __init__(self, home: Home, settings: MqttSettings, folder: Path, language: str) -> None:
        self._home, self._settings, self._language = home, settings, language
        self._topics, self._broker = Topics(settings.topic), Broker(settings, folder)
        self._translator = Translator(language, shell=False)
        answer = partial(self._broker.publish, self._topics.result)
        self._commands = CommandForwarder(Daemon(home, language), self._translator, answer)
        # Home Assistant publishes here when it starts, and then needs the retained topics again.
        self._birth_topic = f"{settings.discovery}/status"
        self._state: str | None = None  # It is None while there is no daemon.

    async def run(self) -> None:
        """Run until cancelled."""
        subscriptions = [self._birth_topic] if self._settings.discovery else []
        subscriptions += [self._topics.command] if self._settings.commands else []
        async with asyncio.TaskGroup() as tasks:
            tasks.create_task(
                self._broker.run(subscriptions, self._publish_retained, self._on_delivery)
            )
            tasks.create_task(self._follow_daemon())

    async def _follow_daemon(self) -> None:
        async with aclosing(follow(self._home, self._language)) as messages:
            async for message in messages:
                if message is DISCONNECTED:
                    log.warning("Waiting for the daemon")
                    self._state = None
                    self._publish_availability()
                elif message.name == "state":
                    self._on_state(message.data)
                elif message.name == "event" and self._broker.is_keeping_up:
                    event = message.data | {"event_type": message.data["type"]}
                    self._broker.publish(self._topics.event(event["type"]), json.dumps(event))

    def _on_state(self, state: dict[str, Any]) -> None:
        before, self._state = self._state, json.dumps({name: state[name] for name in STATE_FIELDS})
        if self._state != before and self._broker.is_keeping_up:
            self._broker.publish(self._topics.state, self._state, retain=True)
        if before is None:
            log.info("Following the table")
            self._publish_availability()

    def _publish_availability(self) -> None:
        word = OFFLINE if self._state is None else ONLINE
        self._broker.publish(self._topics.availability, word, retain=True)

    def _publish_retained(self) -> None:
        if self._settings.discovery:
            for topic, config in discovery(self._settings, self._translator):
                self._broker.publish(topic, json.dumps(config) if config else "", retain=True)
        if self._state is not None:
            self._broker.publish(self._topics.state, self._state, retain=True)
        self._publish_availability()

    def _on_delivery(self, delivery: Delivery) -> None:
        if delivery.topic == self._topics.command and self._settings.commands:
            self._commands.forward(delivery)
        elif delivery.topic == self._birth_topic and delivery.payload == ONLINE.encode():
            self._publish_retained()
