"""A wiring diagram as WireViz reads it, so that a wire can be followed from end to end."""

from collections.abc import Iterator
from pathlib import Path

from wireviz import wireviz

FOLDER = Path(__file__).parent
COMMON = FOLDER / "common.yml"
NAMES = sorted(path.stem for path in FOLDER.glob("*.yml") if path != COMMON)

Terminal = tuple[str, str]  # a part, and one of its pins


def source(name: str) -> str:
    return "\n".join(path.read_text(encoding="utf-8") for path in (COMMON, FOLDER / f"{name}.yml"))


class Sheet:
    """Parts drawn in line, such as fuses and switches, conduct. Boards do not."""

    def __init__(self, name: str) -> None:
        harness = wireviz.parse(source(name), return_types="harness")
        self._parts = harness.connectors
        # A mate is a plug, or a part's own leg, with no wire between.
        joins = [join for cable in harness.cables.values() for join in cable.connections]
        self._wires: list[set[Terminal]] = [
            {(join.from_name, str(join.from_pin)), (join.to_name, str(join.to_pin))}
            for join in [*joins, *harness.mates]
        ]

    def terminals(self) -> Iterator[Terminal]:
        return ((name, str(pin)) for name, part in self._parts.items() for pin in part.pins)

    def labels(self, part: str) -> dict[str, str]:
        """Each pin's label. A pin that has none is its own."""
        pins = [str(pin) for pin in self._parts[part].pins]
        return dict(zip(pins, self._parts[part].pinlabels or pins, strict=True))

    def net(self, start: Terminal, *, without: str = "") -> set[Terminal]:
        """Everything joined to `start`, once the part `without` has been taken out."""
        wires = [wire for wire in self._wires if all(part != without for part, _ in wire)]
        net = {start}
        while more := {end for wire in wires if wire & net for end in wire} - net:
            net |= more
        return net

    def pins_on(self, part: str, start: Terminal) -> list[str]:
        """The pins of `part` that are joined to `start`."""
        return sorted(pin for name, pin in self.net(start) if name == part)
