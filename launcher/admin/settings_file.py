"""Changing some keys of the settings file, and nothing else in it."""

import itertools
import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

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


def save_changes(path: Path, changes: Keys, *, source: Path | None = None) -> None:
    """Change keys of the file. With `source`, write a changed copy of that file instead."""
    text = with_keys(_text_to_rewrite(source or path), changes)
    parse_settings(text, f"{path} was left alone")
    try:
        replace_file(path, text.encode())
    except OSError as error:
        raise ConfigError(f"Cannot write {path}, so it was left alone: {error.strerror}") from None


def keep_copy(path: Path, beside: Path) -> None:
    """Copy settings that the owner wrote by hand, before the page replaces some of them."""
    copies = (beside.with_name(f"before-setup-{number}.toml") for number in itertools.count(1))
    copy = next(each for each in copies if not each.exists())
    try:
        if text := read_config_text(path):
            replace_file(copy, text.encode(), secret=True)
    except OSError as error:
        raise ConfigError(
            f"Cannot write {copy}, so nothing was changed: {error.strerror}"
        ) from None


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
    """The text with those keys set, and its comments kept. A value of None takes its key out.

    The odds are replaced as a whole.
    """
    import tomlkit  # The daemon needs this only just before it restarts.

    for section, values in keys.items():
        for place, (key, value) in enumerate(values.items()):
            # tomlkit mixes up dotted keys after a change, so the text is parsed for each key.
            document = tomlkit.parse(text)
            name = _as_spelled(document, section)
            if section == "odds" and place == 0:
                document.pop(name, None)
            if value is None:
                table = document.get(name, {})
                table.pop(_as_spelled(table, key), None)
            else:
                table = document.setdefault(name, tomlkit.table())
                table[_as_spelled(table, key)] = value
            text = tomlkit.dumps(document)
    return text


def _as_spelled(table: Mapping[str, Any], key: str) -> str:
    """The key as the file spells it, such as `Card-MS` for `card_ms`."""
    return next((theirs for theirs in table if normal_key(theirs) == key), key)
