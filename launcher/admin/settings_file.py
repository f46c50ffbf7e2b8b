"""Changing some keys of the settings file, and nothing else in it."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import tomlkit

from launcher.config.reader import normal_key, parse_settings, read_config_text
from launcher.errors import ConfigError
from launcher.files import replace_file
from launcher.limits import MAX_CALIBRATED_CONFIG_BYTES, MAX_CALIBRATED_CONFIG_LINES

Keys = dict[str, dict[str, Any]]  # The values of settings, by section and key.


def require_writable(path: Path) -> None:
    """Raise unless the file can be rewritten, before the owner spends time calibrating."""
    target = path.resolve()
    folder = next(parent for parent in target.parents if parent.exists())
    if not os.access(folder, os.W_OK) or (target.exists() and not os.access(target, os.W_OK)):
        raise ConfigError(
            f"You may not change {path}: for the service's, run `sudo adduser $USER launcher` "
            "and log in again; or name another with --config"
        )
    _text_to_rewrite(path)


def save_changes(path: Path, changes: Keys) -> None:
    text = with_keys(_text_to_rewrite(path), changes)
    parse_settings(text, f"{path} was left alone")
    try:
        replace_file(path, text.encode())
    except OSError as error:
        raise ConfigError(f"Cannot write {path}, so it was left alone: {error.strerror}") from None


def _text_to_rewrite(path: Path) -> str:
    """Read the file, unless it is too long for tomlkit, which is quadratic in blank lines."""
    text = read_config_text(path)
    most_bytes, most_lines = MAX_CALIBRATED_CONFIG_BYTES, MAX_CALIBRATED_CONFIG_LINES
    if len(text.encode()) > most_bytes or text.count("\n") > most_lines:
        raise ConfigError(
            f"{path} is too long to rewrite: shorten it to {most_bytes // 1024} KiB "
            f"and {most_lines:,} lines"
        )
    parse_settings(text, str(path))  # It may have been edited since it was loaded.
    return text


def with_keys(text: str, keys: Keys) -> str:
    """The text with those keys set, and its comments kept. The odds are replaced as a whole."""
    for section, values in keys.items():
        for place, (key, value) in enumerate(values.items()):
            # tomlkit mixes up dotted keys after a change, so the text is parsed for each key.
            document = tomlkit.parse(text)
            name = _as_spelled(document, section)
            if section == "odds" and place == 0:
                document.pop(name, None)
            table = document.setdefault(name, tomlkit.table())
            table[_as_spelled(table, key)] = value
            text = tomlkit.dumps(document)
    return text


def _as_spelled(table: Mapping[str, Any], key: str) -> str:
    """The key as the file spells it, such as `Card-MS` for `card_ms`."""
    return next((theirs for theirs in table if normal_key(theirs) == key), key)
