"""The types of value that a setting can hold, and `setting`, which declares one."""

import math
import re
from collections.abc import Callable
from dataclasses import dataclass, field, fields
from typing import Any, TypeVar

from launcher.limits import FULL_TRAY_CARDS
from rules.odds import PRESETS

T = TypeVar("T")
FIRST_PIN, LAST_PIN = 2, 27


@dataclass(frozen=True)
class ValueType:
    """A reader for one type of value. `allowed` completes its error, "Use ..."."""

    allowed: str
    convert: Callable[[Any], Any]

    def read(self, value: Any) -> Any:
        try:
            return self.convert(value)
        except (ValueError, OverflowError):
            raise ValueError(f"use {self.allowed}") from None


def setting(
    default: T, kind: ValueType, about: str, *, live: bool = False, own_command: bool = False
) -> T:
    """Declare a setting as a field of its section.

    Anybody at the table can change a `live` setting, so pins and motor limits must not be live.
    A live setting gets an option of `settings` and a page control, unless it has an `own_command`.
    """
    metadata = {"kind": kind, "about": about, "live": live, "own_command": own_command}
    return field(default=default, metadata=metadata)


def types_of(section: Any) -> dict[str, ValueType]:
    """The type of each setting in a section, by its key."""
    return {one.name: one.metadata["kind"] for one in fields(section)}


def _require(condition: object, value: T) -> T:
    if not condition:
        raise ValueError
    return value


def _as_number(value: Any) -> float:
    _require(isinstance(value, int | float | str) and not isinstance(value, bool), value)
    return _require(math.isfinite(float(value)), float(value))


def number(low: float, high: float) -> ValueType:
    return ValueType(
        f"a number from {low:g} to {high:g}",
        lambda value: _require(low <= _as_number(value) <= high, _as_number(value)),
    )


def whole(low: int, high: int) -> ValueType:
    def convert(value: Any) -> int:
        found = number(low, high).convert(value)
        return _require(found.is_integer(), int(found))

    return ValueType(f"a whole number from {low} to {high}", convert)


def choice(*words: str) -> ValueType:
    def convert(value: Any) -> str:
        word = str(value).strip().lower().replace("_", "-")
        return _require(word in words, word)

    return ValueType("one of " + ", ".join(f'"{word}"' for word in words), convert)


def text(allowed: str, pattern: str) -> ValueType:
    def convert(value: Any) -> str:
        _require(isinstance(value, str) and value.strip(" \u00a0").isprintable(), value)
        return _require(re.fullmatch(pattern, value.strip()), str(value.strip()))

    return ValueType(allowed, convert)


def list_of(kind: ValueType, most: int) -> ValueType:
    def convert(values: Any) -> tuple[Any, ...]:
        _require(isinstance(values, list) and len(values) <= most, values)
        return tuple(map(kind.convert, values))

    return ValueType(f"a list of up to {most}, each {kind.allowed}", convert)


def _flag(value: Any) -> bool:
    return choice("true", "false").convert(value) == "true"  # type: ignore[no-any-return]


def split_address(address: str) -> tuple[str, int]:
    """Read HOST:PORT, where an IPv6 host is in brackets."""
    found = re.fullmatch(r"(?:\[([0-9a-fA-F:]+)\]|([A-Za-z0-9.-]+)):([0-9]{1,5})", address.strip())
    if not found or int(found[3]) > 65535:
        raise ValueError
    return found[1] or found[2], int(found[3])


def split_server(server: str, usual_port: int) -> tuple[str, int]:
    """Like `split_address`, but the port may be left out."""
    has_port = re.search(r":[0-9]+$", server)
    host, port = split_address(server if has_port else f"{server}:{usual_port}")
    host.encode("idna")  # This refuses names such as "a..b", as a DNS look-up would.
    return _require(port, (host, port))


def _server(value: Any) -> str:
    if server := str(_require(isinstance(value, str), value)).strip():
        split_server(server, 1)
    return server


def _address(value: Any) -> str:
    if value != "":
        split_address(str(value))
    return str(value).strip()


FLAG = ValueType("true or false", _flag)
PIN = ValueType(
    f"a GPIO (BCM) number from {FIRST_PIN} to {LAST_PIN}", whole(FIRST_PIN, LAST_PIN).convert
)
OPTIONAL_PIN = ValueType(
    f"{PIN.allowed}, or false if it is not fitted",
    lambda value: None if str(value).strip().lower() == "false" else PIN.convert(value),
)
ADDRESS = ValueType('"HOST:PORT", such as "0.0.0.0:8080"', _address)
SERVER = ValueType('"HOST" or "HOST:PORT", with no mqtt:// and no password', _server)
ODDS_CARDS = whole(0, FULL_TRAY_CARDS)
ODDS_WEIGHT = number(0, 1e9)
ODDS_PRESET = choice(*PRESETS)
