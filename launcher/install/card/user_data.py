"""Reading cloud-init's `user-data`, and adding one command to it without rewriting the rest.

The command goes in `bootcmd`, which runs at every boot. cloud-init marks `runcmd` as done before it
runs it, so a power cut at the wrong moment would lose that for good.
"""

import json
from typing import Any

import yaml

from launcher.errors import LauncherError
from launcher.install.card_files import BOOT, SCRIPT

COMMAND = f"if [ -f {BOOT}/{SCRIPT} ]; then sh {BOOT}/{SCRIPT}; fi"
_KEY = "bootcmd"
_WRITE_AGAIN = "write the card again with Raspberry Pi Imager"


def decode(data: bytes) -> str:
    """The text without any byte order mark, which would make cloud-init ignore the whole file."""
    try:
        text = data.decode(json.detect_encoding(data))
    except UnicodeError:
        raise LauncherError(f"user-data is not UTF-8 text: {_WRITE_AGAIN}") from None
    if text.split(maxsplit=1)[:1] != ["#cloud-config"]:
        raise LauncherError(f"user-data does not start with #cloud-config: {_WRITE_AGAIN}")
    return text


def parse(text: str) -> dict[str, Any]:
    try:
        settings = yaml.safe_load(text)
    except (yaml.YAMLError, ValueError, RecursionError) as error:
        # The error's own text quotes the line, which may hold a password.
        mark = getattr(error, "problem_mark", None)
        where = f" at line {mark.line + 1}" if mark else ""
        raise LauncherError(f"user-data is not valid YAML{where}: {_WRITE_AGAIN}") from None
    if not isinstance(settings, dict | None):
        raise LauncherError(f"user-data does not hold settings: {_WRITE_AGAIN}")
    return settings or {}


def with_command(text: str) -> str:
    """The text with Launcher's command added, unless it is there already."""
    before = parse(text)
    commands = before.get(_KEY) or []
    if isinstance(commands, list):
        if COMMAND in commands:
            return text
        changed = _insert(text)
        if _parses_as(changed, {**before, _KEY: [COMMAND, *commands]}):
            return changed
    raise LauncherError(f"Cannot add to `{_KEY}` in user-data: make it a plain list of commands")


def _parses_as(text: str, settings: dict[str, Any]) -> bool:
    try:
        return parse(text) == settings
    except LauncherError:
        return False


def _insert(text: str) -> str:
    """Insert the command where the parser says that the list, or else the settings, begin."""
    item, newline = json.dumps(COMMAND), "\r\n" if "\r\n" in text else "\n"

    def first_in(node: yaml.CollectionNode, entry: str) -> str:
        start = node.start_mark.index
        if node.flow_style:
            return f"{text[: start + 1]}{entry}, {text[start + 1 :]}"
        return f"{text[:start]}{entry}{newline}{' ' * node.start_mark.column}{text[start:]}"

    root = yaml.compose(text, yaml.SafeLoader)
    if not isinstance(root, yaml.MappingNode):  # The file has only comments.
        return f"{text}{newline}{_KEY}:{newline}- {item}{newline}"
    commands = {key.value: value for key, value in root.value}.get(_KEY)
    if commands is None:
        block = f"{newline}{' ' * root.start_mark.column}- {item}"
        return first_in(root, f"{_KEY}: [{item}]" if root.flow_style else f"{_KEY}:{block}")
    if isinstance(commands, yaml.SequenceNode):
        return first_in(commands, item if commands.flow_style else f"- {item}")
    return f"{text[: commands.start_mark.index]} [{item}]{text[commands.end_mark.index :]}"
