"""The bill of materials lists the parts that are drawn, with the values that are drawn."""

import csv
import re

from checks.repository import committed
from cutoff import netlist
from wiring.sheet import NAMES, source

ROWS = list(csv.DictReader(committed("bom.csv").splitlines()))
DIAGRAMS = "\n".join(source(name) for name in NAMES)
# A diode is told from an Arduino's pin by the type that follows it.
REFERENCE = re.compile(r"\b(?:(?:BZ|PS|[CFMQRSU])\d+\b|D\d(?=.{0,9} 1N))")
VALUE = re.compile(r"\b([RC]\d+) ([\d.]+ [kMµn]?[ΩF])")


def test_it_lists_each_drawn_part_once() -> None:
    drawn = set(REFERENCE.findall(DIAGRAMS + committed("cutoff/cutoff.cir")))
    assert sorted(row["ref"] for row in ROWS if row["ref"]) == sorted(drawn)


def test_its_values_are_the_drawn_ones() -> None:
    parts = {row["ref"]: row["part"] for row in ROWS}
    drawn = [*netlist.values().items(), *VALUE.findall(DIAGRAMS)]
    assert [(ref, value) for ref, value in drawn if not parts[ref].startswith(value)] == []


def test_the_motors_supply_and_drivers_allow_the_same_stall_current() -> None:
    rows = {row["ref"]: row for row in ROWS}
    [supply_a] = re.findall(r"([\d.]+) A", rows["PS1"]["part"])
    for ref in ("PS1", "U2", "Q1"):
        assert f"stall current is under {supply_a} a" in rows[ref]["measure"].lower()
