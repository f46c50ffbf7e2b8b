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


def require_writable(path: Path) -> None:
    """Better known before the owner's ten minutes than after them."""
    target = path.resolve()
    folder = next(parent for parent in target.parents if parent.exists())
    if not os.access(folder, os.W_OK) or (target.exists() and not os.access(target, os.W_OK)):
        raise ConfigError(
            f"You may not change {path}: for the service's, run `sudo adduser $USER launcher` "
            "and log in again; or name another with --config"
        )
    _text_to_rewrite(path)


def save_changes(path: Path, changes: Mapping[str, Mapping[str, Any]]) -> None:
    text = _text_to_rewrite(path)
    for section, keys in changes.items():
        for key, value in keys.items():
            text = _with_value(text, section, key, value)
    parse_settings(text, f"{path} was left alone")
    try:
        replace_file(path, text.encode())
    except OSError as error:
        raise ConfigError(f"Cannot write {path}, so it was left alone: {error.strerror}") from None


def _text_to_rewrite(path: Path) -> str:
    """tomlkit keeps comments, but is slow, and quadratic in blank lines."""
    text = read_config_text(path)
    most_bytes, most_lines = MAX_CALIBRATED_CONFIG_BYTES, MAX_CALIBRATED_CONFIG_LINES
    if len(text.encode()) > most_bytes or text.count("\n") > most_lines:
        raise ConfigError(
            f"{path} is too long to rewrite: shorten it to {most_bytes // 1024} KiB "
            f"and {most_lines:,} lines"
        )
    parse_settings(text, str(path))  # it may have been edited since it was loaded
    return text


def _with_value(text: str, section: str, key: str, value: Any) -> str:
    document = tomlkit.parse(text)
    table = document.setdefault(_as_spelled(document, section), tomlkit.table())
    table[_as_spelled(table, key)] = value
    return tomlkit.dumps(document)


def _as_spelled(table: Mapping[str, Any], key: str) -> str:
    return next((theirs for theirs in table if normal_key(theirs) == key), key)
