"""The diagrams draw, and no wire goes round a part that is there to stop the motor."""

import pytest
from wireviz import wireviz

from wiring.sheet import NAMES, Sheet, Terminal, source

SUPPLY = ("Supply", "PLUS")


@pytest.mark.parametrize("name", NAMES)
def test_the_diagram_draws(name: str) -> None:
    assert "<svg" in wireviz.parse(source(name), return_types="svg")


@pytest.mark.parametrize("name", NAMES)
def test_no_pin_is_left_unwired(name: str) -> None:
    sheet = Sheet(name)
    assert [end for end in sheet.terminals() if sheet.net(end) == {end}] == []


@pytest.mark.parametrize(
    ("name", "start", "end", "parts"),
    [
        ("button", SUPPLY, ("Toy", "BATTERY +"), ["F1", "S1"]),
        ("h-bridge", SUPPLY, ("Driver", "VIN"), ["F1", "S1"]),
        ("mosfet", SUPPLY, ("Driver", "VIN"), ["F1", "S1"]),
        ("servo", SUPPLY, ("Servo", "PLUS"), ["F2", "S1"]),
        ("recommended", SUPPLY, ("Turntable", "PLUS"), ["F2", "S6"]),
        ("recommended", ("Pi", "12"), ("Turntable", "SERVO"), ["R12"]),
        ("h-bridge", ("Driver_out", "AOUT1+BOUT1"), ("Motor", "PLUS"), ["S2"]),
        ("mosfet", ("Driver_out", "VIN"), ("Motor", "PLUS"), ["S2"]),
    ],
)
def test_fuses_and_switches_are_in_series(
    name: str, start: Terminal, end: Terminal, parts: list[str]
) -> None:
    sheet = Sheet(name)
    assert end in sheet.net(start)
    assert [part for part in parts if end in sheet.net(start, without=part)] == []


@pytest.mark.parametrize(
    ("name", "signal", "gate"),
    [
        ("button", ("Pi", "16"), ("Optocoupler", "1")),
        ("h-bridge", ("Controller", "ENABLE"), ("Driver", "nSLEEP")),
        ("mosfet", ("Controller", "FORWARD"), ("Driver", "GATE")),
    ],
)
def test_only_the_cut_off_drives_the_gate(name: str, signal: Terminal, gate: Terminal) -> None:
    sheet = Sheet(name)
    assert sheet.pins_on("Cutoff", signal) == ["IN"]
    assert sheet.pins_on("Cutoff", gate) == ["OUT"]
    assert sheet.pins_on(signal[0], gate) == []


@pytest.mark.parametrize("name", ["h-bridge", "mosfet", "servo", "recommended"])
def test_a_supply_shares_only_its_ground_with_the_controller(name: str) -> None:
    sheet, controller = Sheet(name), "Pi" if name == "recommended" else "Controller"
    labels = sheet.labels(controller)
    assert [labels[pin] for pin in sheet.pins_on(controller, ("Supply", "GND"))] == ["GND"]
    assert sheet.pins_on(controller, SUPPLY) == []
