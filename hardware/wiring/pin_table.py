"""Prints pins.md: where the diagrams put each signal."""

from collections import ChainMap

from wiring.sheet import Sheet

SEATS = [f"SEAT {number}" for number in range(1, 11)]
DRIVES = ["FINGER", "FORWARD", "REVERSE", "ENABLE", "SERVO"]
SIGNALS = [*DRIVES, "SENSOR", "LID", "BUZZER", "BUTTON", "MENU", *SEATS]
# Each column's heading, and the sheets that it is read from.
COLUMNS = {
    "Recommended": ("recommended", "extras"),
    "Opened toy": ("pi",),
    "Optocoupler": ("button",),
    "Arduino": ("arduino",),
}


def signal_pins(name: str) -> dict[str, tuple[str, str]]:
    """The controller's pin and its label, for each signal on a sheet."""
    sheet, controller = Sheet(name), "Arduino" if name == "arduino" else "Pi"
    ends = {pin: (part, pin) for part, pin in sheet.terminals() if pin in SIGNALS}
    if name == "button":
        ends["FORWARD"] = ("Cutoff", "IN")
    found = {}
    for signal, end in ends.items():
        pins = sheet.pins_on(controller, end)
        if len(pins) != 1:
            raise ValueError(f"{name}.yml: {signal} must reach one pin, and reaches {pins}")
        found[signal] = pins[0], sheet.labels(controller)[pins[0]]
    return found


def render() -> str:
    builds = [ChainMap(*map(signal_pins, names)) for names in COLUMNS.values()]
    lines = [
        "# Pins",
        "",
        "Written by `make -C hardware` from the wiring diagrams. Header pins are in brackets.",
        "With a MOSFET, reverse and enable stay free.",
        "",
        f"| Signal | {' | '.join(COLUMNS)} |",
        "|---|---|---|---|---|",
    ]
    for signal in SIGNALS:
        cells = [_cell(*pins[signal]) if signal in pins else "" for pins in builds]
        lines.append(f"| {signal.lower()} | {' | '.join(cells)} |")
    return "\n".join(lines) + "\n"


def _cell(pin: str, label: str) -> str:
    return pin if pin == label else f"{label} ({pin})"


if __name__ == "__main__":
    print(render(), end="")
