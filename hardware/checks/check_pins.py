"""The diagrams use the pins that the software and the firmware use."""

from collections import defaultdict

import pytest

from checks.repository import RECOMMENDED, STALE, committed, firmware_numbers
from launcher.admin import builds
from launcher.config.settings import PinsSettings, Settings
from wiring import pin_table
from wiring.pin_table import SEATS, SIGNALS, signal_pins
from wiring.sheet import Sheet

# The Pi's header, from pin 1 to pin 40. A number is a GPIO.
HEADER = """
    3V3 5V  2 5V  3 GND  4 14  GND 15  17 18  27 GND  22 23  3V3 24  10 GND
    9 25  11 8  GND 7  0 1  5 GND  6 12  13 GND  19 16  26 20  GND 21
"""
ARDUINO_PINS = [f"D{n}" for n in range(14)] + [f"A{n}" for n in range(6)]
SINGLES = [signal for signal in SIGNALS if signal not in (*SEATS, "FINGER", "MENU")]
EACH_BUILD_ON_THE_PAGE = pytest.mark.parametrize(
    ("build", "sheets"), [("recommended", ["recommended", "extras"]), ("opened", ["pi"])]
)
# The diagrams' name for each part that the page offers.
DRAWN_AS = {
    "finger": "Finger",
    "turntable": "Turntable",
    "sensor": "Beam",
    "button": "Buttons",
    "menu": "Buttons",
    "motor": "Motor_driver",
    "lid": "Lid_switch",
    "buzzer": "Buzzer",
}


def drawn(sheet: str) -> dict[str, str]:
    return {signal: label for signal, (_, label) in signal_pins(sheet).items()}


def test_the_opened_toy_has_the_default_pins() -> None:
    defaults = {key.upper(): pin for key, pin in Settings().pins_in_use() if key != "seats"}
    defaults |= zip(SEATS, PinsSettings().seats, strict=True)
    defaults["MENU"] = 19  # It has no default, and this pin is free in every build.
    assert drawn("pi") == {signal: f"GPIO{pin}" for signal, pin in defaults.items()}


def test_the_optocoupler_build_has_the_default_pins() -> None:
    assert drawn("button") == {
        "FORWARD": f"GPIO{PinsSettings().forward}",
        "BUTTON": f"GPIO{PinsSettings().button}",
    }


def test_the_recommended_build_has_the_default_pins() -> None:
    used = {key.upper(): f"GPIO{pin}" for key, pin in RECOMMENDED.pins_in_use()}
    assert drawn("recommended") | {"BUTTON": drawn("extras")["BUTTON"]} == used


def test_its_extras_take_only_free_pins() -> None:
    assert Sheet("recommended").labels("Pi").keys() & Sheet("extras").labels("Pi").keys() == set()


def test_the_arduino_build_has_the_firmware_pins() -> None:
    pins = {signal: firmware_numbers("pins.h", f"PIN_{signal}")[0] for signal in SINGLES}
    pins |= zip(SEATS, firmware_numbers("pins.h", "PIN_SEATS"), strict=True)
    assert drawn("arduino") == {signal: ARDUINO_PINS[pin] for signal, pin in pins.items()}


@pytest.mark.parametrize("name", ["pi", "button", "recommended", "extras"])
def test_header_numbers_match_their_labels_and_only_the_finger_has_5_volts(name: str) -> None:
    sheet = Sheet(name)
    labels = sheet.labels("Pi")
    uses = [f"GPIO{use}" if use.isdigit() else use for use in HEADER.split()]
    assert labels == {pin: uses[int(pin) - 1] for pin in labels}
    fed = [sheet.net(("Pi", pin)) - {("Pi", pin)} for pin, use in labels.items() if use == "5V"]
    assert fed == ([{("Finger", "PLUS")}] if name == "recommended" else [])


def test_the_pin_table_is_current() -> None:
    assert committed("pins.md") == pin_table.render(), f"pins.md {STALE}"


@EACH_BUILD_ON_THE_PAGE
def test_the_page_shows_the_drawn_wiring(build: str, sheets: list[str]) -> None:
    """Each part's header pins on the page are the ones that the diagrams join to that part."""
    drawn_pins: dict[str, set[int]] = defaultdict(set)
    for sheet in map(Sheet, sheets):
        for terminal in sheet.terminals():
            drawn_pins[terminal[0]].update(map(int, sheet.pins_on("Pi", terminal)))
    shown = builds.as_json()[build]
    shown_pins = defaultdict(set, Buttons={*shown["seats"], shown["seats_ground"]})
    for part in shown["parts"]:
        shown_pins[DRAWN_AS[part["name"]]].update(part["wires"].values())
    assert shown_pins == {part: drawn_pins[part] for part in shown_pins}
    assert set().union(*shown_pins.values()) == drawn_pins["Pi"]


@EACH_BUILD_ON_THE_PAGE
def test_the_page_sets_the_drawn_pins(build: str, sheets: list[str]) -> None:
    offered = builds.BUILDS[build]
    pins = {key.upper(): pin for part in offered.parts for key, pin in part.gpios.items()}
    pins |= zip(SEATS, offered.seat_gpios, strict=True)
    assert {signal: f"GPIO{pin}" for signal, pin in pins.items()} == {
        signal: label for sheet in sheets for signal, label in drawn(sheet).items()
    }


def test_the_page_numbers_the_header_correctly() -> None:
    uses = HEADER.split()
    assert all(uses[pin - 1] == str(gpio) for gpio, pin in builds.HEADER_PIN_OF_GPIO.items())
