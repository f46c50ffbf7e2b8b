"""The settings file in a backup: removing passwords from it, and merging it into the one here."""

import io
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field

import tomlkit

from launcher.admin.settings_file import Keys, with_keys
from launcher.config.printer import as_toml
from launcher.config.reader import fix_quotes_and_booleans, normal_key, parse_settings
from launcher.config.settings import Settings
from launcher.config.toml_syntax import parse_toml
from launcher.config.value_types import types_of
from launcher.errors import ConfigError
from launcher.limits import MAX_CALIBRATED_CONFIG_BYTES, MAX_CONFIG_BYTES
from launcher.text import read_text

# These sections describe one build, so they are restored together or not at all.
BUILD = ("machine", "pins", "motor", "finger", "inputs", "turntable")
_NAME = "config.toml"
# Cameras take passwords under any name and in any part of an address, so no name is looked for.
_LINE_WITH_A_PASSWORD = re.compile(
    r"""  :// .* [@?=\\]  # an address with a scheme, and a login, parameters or an escape
        | (?:^|["'\s]) [\w.-]+ : \S .* (?:@|\\u0040)  # USER:PASSWORD@HOST
        | \? [\w.-]+ =  # a query
        | source ["'\s]* = ["'\s]* [^"'\s/] [^"']* [@?=\\]  # any of those signs in the setting
    """,
    re.VERBOSE | re.IGNORECASE,
)
_LEFT_OUT = "# A line that may hold a password was left out of the backup."


@dataclass
class MergedSettings:
    """The file that a restore writes. `notes` say what was left out, and why."""

    data: bytes
    changed_sections: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    is_changed: bool = False
    is_another_build: bool = False


def settings_in(data: bytes) -> Settings:
    return parse_settings(_text(data), _NAME)


def sets_any_key(data: bytes) -> bool:
    """Whether the file, which must be usable, has more than comments."""
    return any(_keys(_text(data)).values())


def may_hold_password(source: str) -> bool:
    """Whether `camera.source` is an address with a login or parameters. No other key is secret."""
    return not source.startswith("/") and any(sign in source for sign in "@?=")


def for_backup(data: bytes) -> tuple[bytes, bool]:
    """Return the file without passwords, and whether `camera.source` had to be left out.

    Comments and files that cannot be parsed may hold passwords too.
    """
    try:
        text = _text(data)
    except ConfigError:
        text = data.decode(errors="replace").replace("\0", "")
    cleaned = "\n".join(
        _LEFT_OUT if _LINE_WITH_A_PASSWORD.search(line) else line for line in text.split("\n")
    )
    cleaned_data = data if cleaned == text else cleaned.encode()
    try:
        lacks_source = may_hold_password(parse_settings(text, _NAME).camera.source)
    except ConfigError:
        return cleaned_data, False
    keys = _keys(text)
    if lacks_source:
        del keys["camera"]["source"]
    with suppress(ValueError):
        if _non_empty(_keys(cleaned)) == _non_empty(keys):
            return cleaned_data, lacks_source
    # Removing whole lines took too much or too little, so the file is written from its keys.
    return _with_keys("", keys).encode(), lacks_source


def _non_empty(keys: Keys) -> Keys:
    return {section: values for section, values in keys.items() if values}


def with_defaults_stated(data: bytes, later: bytes) -> bytes:
    """The same settings, with each key that `later` adds written out at its default.

    A restore keeps the keys that a backup does not name, so only this can undo an added key.
    """
    try:
        text, added = _text(data), _keys(_text(later))
        values, stated = _keys(as_toml(settings_in(data))), _keys(text)
    except ConfigError:
        return data
    missing = {
        section: {key: values[section][key] for key in keys if key not in stated.get(section, ())}
        for section, keys in added.items()
        if section != "odds"
    }
    if "odds" in added and "odds" not in stated:
        missing["odds"] = values["odds"]
    return _with_keys(text, missing).encode() if any(missing.values()) else data


def merged(ours: bytes, theirs: bytes) -> MergedSettings:
    """Our file with the backup's keys put into it. Keys that the backup does not name stay."""
    if not sets_any_key(theirs):
        return MergedSettings(ours)
    text, notes = _usable_part(ours)
    before, wanted = parse_settings(text, _NAME), settings_in(theirs)
    result = MergedSettings(ours, notes=notes)
    if not notes and not any(_keys(text).values()):
        text = _text(theirs)  # With nothing here to keep, the backup's comments come back too.
    else:
        keys = _differing(_keys(_text(theirs)), before, wanted)
        if may_hold_password(before.camera.source) and keys.get("camera", {}).pop("source", None):
            notes.append("Not restored: camera.source, as the one here may hold a password.")
        build = {section: keys.pop(section) for section in BUILD if section in keys}
        is_set_up = any(getattr(before, name) != getattr(Settings(), name) for name in BUILD)
        result.is_another_build = is_set_up and before.machine.wiring != wanted.machine.wiring
        if result.is_another_build and build:
            notes.append(
                f"Not restored: {_names(build)}, as the backup's wiring is "
                f"{wanted.machine.wiring} and this build's is {before.machine.wiring}."
            )
            build = {}
        for part in (build, *({section: keys[section]} for section in keys)):
            try:
                parse_settings(with_part := _with_keys(text, part), "with the settings here")
                text = with_part
            except ConfigError as error:
                notes.append(f"Not restored: {_names(part)}, which would clash {error}.")
    after = parse_settings(text, _NAME)
    result.changed_sections = [
        name for name, old in vars(before).items() if old != vars(after)[name]
    ]
    with suppress(ConfigError):
        if text == _text(ours):
            return result
    result.data, result.is_changed = text.encode(), True
    return result


def _text(data: bytes) -> str:
    return fix_quotes_and_booleans(
        read_text(io.BytesIO(data), _NAME, MAX_CONFIG_BYTES, ConfigError)
    )


def _keys(text: str) -> Keys:
    return {
        normal_key(section): {normal_key(key): value for key, value in table.items()}
        for section, table in parse_toml(text).items()
    }


def _differing(keys: Keys, before: Settings, wanted: Settings) -> Keys:
    """Those of `keys` that `wanted` changes. The odds are one table, which is replaced whole."""
    differing: Keys = (
        {"odds": keys["odds"]} if "odds" in keys and before.odds != wanted.odds else {}
    )
    has_other_pins = before.machine.wiring != wanted.machine.wiring  # Default pins depend on it.
    for section in keys.keys() - {"odds"}:
        old, new = vars(getattr(before, section)), vars(getattr(wanted, section))
        for key, value in keys[section].items():
            if old[key] != new[key] or (section == "pins" and has_other_pins):
                differing.setdefault(section, {})[key] = value
    return dict(sorted(differing.items()))


def _names(keys: Keys) -> str:
    return ", ".join(f"{section}.{key}" for section in keys for key in keys[section])


def _with_keys(text: str, keys: Keys) -> str:
    """The text with those keys set. It keeps its comments, unless tomlkit would be too slow."""
    if any(keys.values()) and len(text) > MAX_CALIBRATED_CONFIG_BYTES:
        text = tomlkit.dumps(parse_toml(text))
    return with_keys(text, keys)


def _usable_part(data: bytes) -> tuple[str, list[str]]:
    """The file with each unusable line turned into a comment, and a note if there was one."""
    text = ""
    try:
        parse_settings(text := _text(data), _NAME)
    except ConfigError as error:
        lines = text.splitlines()
        usable = "".join(_bad_lines_as_comments(lines))
        try:
            parse_settings(usable, _NAME)
        except ConfigError:
            usable = "".join(f"# {line}\n" for line in lines)
        usable = "".join(char for char in usable if char.isprintable() or char in "\t\n")
        return usable, [f"Lines that could not be used are now comments ({error})."]
    return text, []


def _bad_lines_as_comments(lines: list[str]) -> Iterator[str]:
    heading = ""
    for line in lines:
        is_heading = line.lstrip().startswith("[")
        is_good = _holds_good_keys(line if is_heading else f"{heading}\n{line}")
        heading = line if is_heading else heading
        yield f"{line}\n" if is_good or line.lstrip()[:1] in ("", "#") else f"# {line}\n"


def _holds_good_keys(text: str) -> bool:
    """Whether each key is known and has a valid value, regardless of the other keys."""
    try:
        for section, values in _keys(text).items():
            if section != "odds":
                types = types_of(getattr(Settings(), section))
                for key, value in values.items():
                    types[key].read(value)
    except (ValueError, KeyError, AttributeError, TypeError):
        return False
    return True
