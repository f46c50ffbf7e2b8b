"""The messages from which Home Assistant makes a device and its entities."""

from collections.abc import Iterator
from importlib import import_module
from typing import Any

from launcher.config.settings import MqttSettings
from launcher.mqtt.broker import Topics
from rules.events import EVENTS
from rules.wording import Message, Translator

Config = dict[str, Any]
_SENSORS = ("title", "turn", "top", "color", "winner", "prompt")
_TRIGGERS = ("hit", "turn", "called", "caught", "won", "fault")
_BUTTONS = ("press", "undo", "stop", "resume")
_MAX_STATE_CHARS = 255  # This is Home Assistant's limit.


def discovery(
    settings: MqttSettings, translator: Translator
) -> Iterator[tuple[str, Config | None]]:
    """Yield each topic and its config. With commands off, None removes the buttons."""
    topics = Topics(settings.topic)
    node = settings.topic.replace("/", "_")
    name = "Launcher" if settings.topic == MqttSettings.topic else f"Launcher ({settings.topic})"
    device = {"device": {"identifiers": [f"launcher-{node}"], "name": name}}

    def topic(component: str, key: str) -> str:
        return f"{settings.discovery}/{component}/{node}/{key}/config"

    def entity(component: str, key: str, **config: Any) -> tuple[str, Config]:
        return topic(component, key), {
            "name": translator.say(Message(f"mqtt.{key}")),
            "unique_id": f"launcher-{node}-{key}",
            "availability_topic": topics.availability,
            **device,
            **config,
        }

    for key in _SENSORS:
        value = f"{{{{ (value_json.{key} or 'unknown')[:{_MAX_STATE_CHARS}] }}}}"
        yield entity("sensor", key, state_topic=topics.state, value_template=value)
    for key, kind in (("fault", "problem"), ("busy", "running")):
        value = f"{{{{ 'ON' if value_json.{key} else 'OFF' }}}}"
        yield entity(
            "binary_sensor", key, state_topic=topics.state, value_template=value, device_class=kind
        )
    yield entity("event", "event", state_topic=topics.event("+"), event_types=_event_types())
    for kind in _TRIGGERS:
        trigger = {"automation_type": "trigger", "type": kind, "subtype": "table"}
        yield topic("device_automation", kind), {**trigger, "topic": topics.event(kind), **device}
    for line in _BUTTONS:
        where, config = entity("button", line, command_topic=topics.command, payload_press=line)
        yield where, config if settings.commands else None


def _event_types() -> list[str]:
    for module in ("rules.games", "launcher.table.events"):
        import_module(module)  # Importing a module registers its events.
    return sorted(EVENTS)
