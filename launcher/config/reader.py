"""Reading `Settings` from a TOML file. Every error names the file, the key and the fix."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from difflib import get_close_matches
from pathlib import Path
from typing import Any

from launcher.config import toml_syntax
from launcher.config.settings import Settings, usual_pins
from launcher.config.toml_syntax import parse_toml
from launcher.config.value_types import ODDS_CARDS, ODDS_PRESET, ODDS_WEIGHT, ValueType, types_of
from launcher.errors import ConfigError
from launcher.limits import MAX_CONFIG_BYTES
from launcher.text import read_text
from rules.angles import in_clockwise_order

# This maps curly quotes and special spaces to plain ones.
_TO_ASCII = str.maketrans("\u201c\u201d\u201e\u2018\u2019\u00a0\u202f\u3000", '"""\'\'   ')
_MOTOR_KEYS = ("forward", "reverse", "enable")
_PULLED_UP_PINS = (2, 3)
_PINS_OF_ONE_PWM_CHANNEL = ({12, 18}, {13, 19})


def load_settings(path: Path, *, required: bool = False) -> Settings:
    """Read a settings file. One that is missing gives the defaults, unless it is `required`."""
    return parse_settings(read_config_text(path, required=required), str(path))


def read_config_text(path: Path, *, required: bool = False) -> str:
    """Read the file's text, with a phone's or a word processor's curly quotes made straight."""
    try:
        with path.open("rb") as stream:
            text = read_text(stream, str(path), MAX_CONFIG_BYTES, ConfigError)
    except OSError as error:
        if isinstance(error, FileNotFoundError | NotADirectoryError) and not required:
            return ""
        raise ConfigError(f"Cannot read {path}: {error.strerror}") from None
    return fix_quotes_and_booleans(text)


def fix_quotes_and_booleans(text: str) -> str:
    try:
        parse_toml(text)
    except ValueError:
        text = text.translate(_TO_ASCII)
        return re.sub(r"(?i)=[ \t]*(true|false)\b", lambda found: found[0].lower(), text)
    return text


def parse_settings(text: str, source: str) -> Settings:
    try:
        settings = _settings(_document(text))
        if conflict := next(_conflicts(settings), None):
            raise ConfigError(conflict)
    except ConfigError as error:
        raise ConfigError(f"{source}: {error}") from None
    except ValueError as error:
        raise ConfigError(f"{source} is not valid TOML: {str(error)[-200:]}") from None
    return settings


def _document(text: str) -> dict[str, Any]:
    try:
        document = parse_toml(text)
    except ValueError as error:
        if explanation := toml_syntax.syntax_error(text, error, _kind_of):
            raise ConfigError(explanation) from None
        raise
    if explanation := toml_syntax.misread_path(text, _kind_of):
        raise ConfigError(explanation)
    return document


def _kind_of(path: str) -> ValueType:
    name, _, key = normal_key(path).partition(".")
    sections = vars(Settings())
    if name not in sections:
        raise _unknown(name, name, sections)
    if not key:
        raise ConfigError(f"{name} is a section: write [{name}] with its keys below")
    if name == "odds":
        return ODDS_PRESET if key == "preset" else ODDS_WEIGHT
    kinds = types_of(sections[name])
    if key not in kinds:
        raise _unknown(f"{name}.{key}", key, kinds)
    return kinds[key]


def normal_key(key: str) -> str:
    return re.sub(r"[\s-]+", "_", key.strip().lower())


def _entries(table: Any, where: str) -> dict[str, Any]:
    if not isinstance(table, dict):
        raise ConfigError(f"{where} is a section: write [{where}] with its keys below")
    entries: dict[str, Any] = {}
    for key, value in table.items():
        if normal_key(key) in entries:
            raise ConfigError(f"{where}.{key[:60]} is given twice: keep one".lstrip("."))
        entries[normal_key(key)] = value
    return entries


def _settings(document: dict[str, Any]) -> Settings:
    defaults = Settings()
    sections: dict[str, Any] = {}
    for name, table in _entries(document, "").items():
        if name not in vars(defaults):
            raise _unknown(name, name, vars(defaults))
        entries = _entries(table, name)
        sections[name] = (
            _odds(table) if name == "odds" else _section(getattr(defaults, name), name, entries)
        )
    settings = replace(defaults, **sections)
    pins = _entries(_entries(document, "").get("pins", {}), "pins")
    settings = replace(settings, pins=_section(usual_pins(settings.machine.wiring), "pins", pins))
    return settings if "seats" in pins else _without_clashing_seats(settings)


def _without_clashing_seats(settings: Settings) -> Settings:
    """Cut the default list of seat buttons short at the first pin that has another use."""
    taken = {pin for key, pin in settings.pins_in_use() if key != "seats"}
    seats = settings.pins.seats
    end = next((n for n, pin in enumerate(seats) if pin in taken), len(seats))
    return replace(settings, pins=replace(settings.pins, seats=seats[:end]))


def _section(defaults: Any, name: str, entries: dict[str, Any]) -> Any:
    kinds = types_of(defaults)
    for key in entries.keys() - kinds.keys():
        raise _unknown(f"{name}.{key}", key, kinds)
    return replace(defaults, **{k: _value(kinds[k], f"{name}.{k}", v) for k, v in entries.items()})


def _value(kind: ValueType, key: str, value: Any) -> Any:
    try:
        return kind.read(value)
    except ValueError as fix:
        _, at, shown = repr(value).rpartition("@")  # An address may have a password before the @.
        raise ConfigError(f"{key} cannot be {'...@' if at else ''}{shown[:60]}: {fix}") from None


def _odds(table: dict[str, Any]) -> str | dict[int, float]:
    if "preset" in (entries := _entries(table, "odds")):
        if len(entries) > 1:
            raise ConfigError("odds has both a preset and weights: keep one or the other")
        return str(_value(ODDS_PRESET, "odds.preset", entries["preset"]))
    odds = {
        _value(ODDS_CARDS, "a key of odds", cards): _value(
            ODDS_WEIGHT, f"odds.{cards[:60]}", weight
        )
        for cards, weight in table.items()
    }
    if len(odds) < len(table):
        raise ConfigError("odds gives one number of cards twice: keep one")
    if not any(odds.values()):
        raise ConfigError("odds has no weight above 0: add a line such as 3 = 1")
    return odds


def _unknown(path: str, key: str, known: Iterable[str]) -> ConfigError:
    sections = [name for name, section in vars(Settings()).items() if hasattr(section, key)]
    if sections and sections != ["odds"]:
        fix = f"move it under [{sections[0]}]"
    elif close := get_close_matches(key, known, n=1):
        fix = f"did you mean {close[0]}?"
    else:
        fix = f"use one of {', '.join(known)}"
    return ConfigError(f"unknown key {path[:60]}: {fix}")


def _conflicts(settings: Settings) -> Iterator[str]:
    if not settings.has_wires:
        yield from _conflicts_with_no_wires(settings)
    if settings.has_finger:
        yield from _conflicts_with_a_finger(settings)
    if settings.pins.menu and settings.machine.backend == "serial":
        yield "the Arduino's firmware has no menu button: take out pins.menu"
    if settings.mqtt.password_file and not settings.mqtt.username:
        yield "mqtt.password_file needs mqtt.username: add it"
    if settings.mqtt.ca_file and not settings.mqtt.tls:
        yield "mqtt.ca_file needs mqtt.tls = true, or nothing would be encrypted: add it"
    users: dict[int, str] = {}
    for key, pin in settings.pins_in_use():
        if pin in users:
            yield f"pins.{users[pin]} and pins.{key} are both on GPIO {pin}: give each its own"
        users[pin] = key
        if key in _MOTOR_KEYS and pin in _PULLED_UP_PINS and settings.machine.backend != "serial":
            yield (
                f"pins.{key} cannot be GPIO {pin}: the Pi's fixed pull-up there would run the "
                "motor at power-on. Use another"
            )
    motor, turntable = settings.motor, settings.turntable
    if turntable.min_pulse_us >= turntable.max_pulse_us:
        yield "turntable.min_pulse_us must be below max_pulse_us; to swap them, set reversed"
    if motor.stall_ms < 1.5 * motor.card_ms:
        yield f"motor.stall_ms must be at least 1.5 times card_ms: use {2 * motor.card_ms}"
    if motor.max_run_ms < motor.stall_ms:
        yield f"motor.max_run_ms must be at least stall_ms ({motor.stall_ms}): raise it"
    if turntable.seat_angles_deg and not in_clockwise_order(turntable.seat_angles_deg):
        yield "turntable.seat_angles_deg must go once round the table: list 2 or more, clockwise"


def _conflicts_with_no_wires(settings: Settings) -> Iterator[str]:
    parts = (key for key, usual in vars(usual_pins("none")).items() if not usual)
    fitted = [f"pins.{key}" for key in parts if getattr(settings.pins, key)]
    fitted += ["machine.backend"] * (settings.machine.backend != "auto")
    if fitted:
        yield f'machine.wiring = "none" opens no pins or ports: take out {", ".join(fitted)}'


def _conflicts_with_a_finger(settings: Settings) -> Iterator[str]:
    finger, pins, backend = settings.finger, settings.pins, settings.machine.backend
    if backend == "serial":
        yield (
            'the Arduino\'s firmware drives no finger: take out machine.backend = "serial" and '
            "put the servo on the Pi, or choose another machine.wiring"
        )
    if finger.up_us == finger.down_us:
        yield "finger.up_us and down_us are the same: take both out, and run `launcher calibrate`"
    if settings.motor.toy_ms < finger.travel_ms:
        yield f"motor.toy_ms must be at least finger.travel_ms ({finger.travel_ms}): raise it"
    on_kernel_pwm = backend != "pigpio" and settings.turntable.pulses == "hardware"
    if on_kernel_pwm and {pins.finger, pins.servo} in _PINS_OF_ONE_PWM_CHANNEL:
        yield "pins.finger and pins.servo share a PWM channel: put them on 13 and 18"
