"""The three builds that the page offers: their parts, their wires and their settings.

These are the only pins that the page can set. `make -C hardware check` compares them with the
wiring diagrams, so this imports nothing but the settings.
"""

from dataclasses import dataclass, fields, replace
from typing import Any

from launcher.config.settings import PinsSettings, Settings, usual_pins

HEADER_PIN_OF_GPIO = {
    4: 7, 5: 29, 6: 31, 7: 26, 8: 24, 9: 21, 12: 32, 13: 33, 16: 36, 17: 11, 18: 12,
    19: 35, 20: 38, 21: 40, 22: 15, 23: 16, 24: 18, 25: 22, 26: 37, 27: 13,
}  # fmt: skip
BUTTONS_GROUND = 39


@dataclass(frozen=True)
class Part:
    """A part that is wired to the Pi's header."""

    name: str
    gpios: dict[str, int]  # These are keys of [pins].
    supply: dict[str, int]  # These are header pins, by "5v", "3v3" or "ground".
    is_optional: bool = False

    def wires(self) -> dict[str, int]:
        """Each wire's header pin, by what the wire carries."""
        is_single = len(self.gpios) == 1
        signals = {"signal" if is_single else key: gpio for key, gpio in self.gpios.items()}
        return {name: HEADER_PIN_OF_GPIO[gpio] for name, gpio in signals.items()} | self.supply


@dataclass(frozen=True)
class Build:
    wiring: str
    parts: tuple[Part, ...] = ()
    seat_gpios: tuple[int, ...] = ()


_TURNTABLE = Part("turntable", {"servo": 18}, {"ground": 14}, is_optional=True)
_BUTTON = Part("button", {"button": 17}, {"ground": BUTTONS_GROUND})
_MENU = Part("menu", {"menu": 19}, {"ground": BUTTONS_GROUND}, is_optional=True)

BUILDS = {
    "recommended": Build(
        "finger",
        (
            Part("finger", {"finger": 13}, {"5v": 4, "ground": 34}),
            _TURNTABLE,
            Part("sensor", {"sensor": 27}, {"3v3": 17, "ground": 25}, is_optional=True),
            _BUTTON,
            _MENU,
        ),
        seat_gpios=(5, 6, 12, 20, 21, 26, 4, 7, 8, 9),
    ),
    "no-wires": Build("none"),
    # The lid and the buzzer protect people, so the page cannot leave them out.
    "opened": Build(
        "h-bridge",
        (
            Part("motor", {"forward": 23, "reverse": 24, "enable": 25}, {"3v3": 1, "ground": 20}),
            _TURNTABLE,
            Part("sensor", {"sensor": 27}, {"3v3": 17, "ground": 9}, is_optional=True),
            Part("lid", {"lid": 22}, {"ground": 25}),
            Part("buzzer", {"buzzer": 16}, {"ground": 34}),
            _BUTTON,
            _MENU,
        ),
        seat_gpios=PinsSettings().seats,
    ),
}


@dataclass(frozen=True)
class Choice:
    """A build, with the optional parts that are fitted and the number of seat buttons."""

    build: str
    parts: tuple[str, ...] = ()
    seats: int = 0

    def pins(self) -> PinsSettings:
        build = BUILDS[self.build]
        gpios: dict[str, Any] = {"seats": build.seat_gpios[: self.seats]}
        for part in build.parts:
            is_fitted = not part.is_optional or part.name in self.parts
            gpios |= part.gpios if is_fitted else dict.fromkeys(part.gpios)
        return replace(usual_pins(build.wiring), **gpios)

    def keys(self, old: Settings) -> dict[str, dict[str, Any]]:
        """The keys to put into the file that holds the settings `old`. None takes a key out."""
        wiring = BUILDS[self.build].wiring
        chosen, usual = vars(self.pins()), vars(usual_pins(wiring))
        pins = dict.fromkeys(field.name for field in fields(PinsSettings))
        for key, value in chosen.items():
            if value != usual[key]:
                pins[key] = list(value) if key == "seats" else value or False
        # No build has an Arduino, but the owner's choice of pigpio or lgpio stays.
        backend = {"backend": None} if old.machine.backend == "serial" else {}
        return {"machine": {"wiring": wiring, **backend}, "pins": pins}


def as_json() -> dict[str, Any]:
    """What the page needs to offer each build and to draw its wiring."""
    return {
        name: {
            "parts": [
                {"name": part.name, "optional": part.is_optional, "wires": part.wires()}
                for part in build.parts
            ],
            "seats": [HEADER_PIN_OF_GPIO[gpio] for gpio in build.seat_gpios],
            "seats_ground": BUTTONS_GROUND,
        }
        for name, build in BUILDS.items()
    }


def read_choice(build: object, parts: object, seats: object) -> Choice:
    """Check what the page sent. Raise ValueError for anything that no build offers."""
    if not isinstance(build, str) or build not in BUILDS:
        raise ValueError(f"build must be one of {', '.join(BUILDS)}")
    optional = [part.name for part in BUILDS[build].parts if part.is_optional]
    if not isinstance(parts, list) or any(name not in optional for name in parts):
        raise ValueError(f"parts must be a list of this build's optional parts: {optional}")
    most = len(BUILDS[build].seat_gpios)
    if type(seats) is not int or not 0 <= seats <= most:
        raise ValueError(f"seats must be a whole number from 0 to {most}")
    return Choice(build, tuple(name for name in optional if name in parts), seats)


def choice_of(settings: Settings) -> Choice | None:
    """The build that these settings describe, or None if the owner has made one of their own."""
    pins = settings.pins
    for name, build in BUILDS.items():
        if build.wiring == settings.machine.wiring and settings.machine.backend != "serial":
            fitted = [
                part.name
                for part in build.parts
                if part.is_optional and all(getattr(pins, key) for key in part.gpios)
            ]
            choice = Choice(name, tuple(fitted), len(pins.seats))
            return choice if choice.pins() == pins else None
    return None
