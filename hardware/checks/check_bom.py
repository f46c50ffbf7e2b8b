"""The bill of materials lists the drawn parts, with their values, and prices each build."""

import csv
import re
from decimal import ROUND_HALF_UP, Decimal

import pytest

from checks.repository import committed
from cutoff import netlist
from wiring.sheet import NAMES, source

ROWS = list(csv.DictReader(committed("bom.csv").splitlines()))
PRICE = "estimated price of the line (EUR)"
GUIDE = committed("../docs/build.md")
DIAGRAMS = "\n".join(source(name) for name in NAMES)
# A diode is told from an Arduino's pin by the type that follows it.
REFERENCE = re.compile(r"\b(?:(?:BZ|PS|[CFMQRSU])\d+\b|D\d(?=.{0,9} 1N))")
VALUE = re.compile(r"\b([RC]\d+) ([\d.]+ [kMµn]?[ΩF])")


def rows_for(*builds: str) -> list[dict[str, str]]:
    return [row for row in ROWS if set(builds) & set(row["builds"].split())]


def listed(name: str) -> dict[str, str]:
    """The recommended build's row with that reference, or whose part begins with those words."""
    column = "ref" if REFERENCE.fullmatch(name) else "part"
    [row] = [row for row in rows_for("recommended") if row[column].startswith(name)]
    return row


def cost_eur(rows: list[dict[str, str]]) -> str:
    return str(sum((Decimal(row[PRICE]) for row in rows), Decimal()).quantize(1, ROUND_HALF_UP))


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


def test_everything_but_the_toys_own_motor_has_a_price() -> None:
    assert [row["ref"] for row in ROWS if not Decimal(row[PRICE]) > 0] == ["M1"]


def test_the_guides_costs_are_the_lists_sums() -> None:
    ladder = re.findall(r"^\|.*\| €(\d+) \|(?:.*\|)?(.*)\|$", GUIDE, re.MULTILINE)
    extras = [(cost, build) for build, cost in re.findall(r"\((`[\w-]+`), €(\d+)\)", GUIDE)]
    priced = set()
    for cost, cell in ladder + extras:
        builds = re.findall(r"`(.*?)`", cell)
        assert cost == cost_eur(rows_for(*builds)), cell
        priced.update(builds)
    assert priced == {build for row in ROWS for build in row["builds"].split()}
    assert f"a Pi, at €{cost_eur([row for row in ROWS if 'Raspberry' in row['part']])}," in GUIDE


def test_the_recommended_build_is_at_most_22_lines_and_120_euros() -> None:
    rows = rows_for("recommended")
    assert len(rows) <= 22
    assert sum(Decimal(row[PRICE]) for row in rows) <= 120


@pytest.mark.parametrize(
    ("sheet", "builds"), [("recommended", ["recommended"]), ("extras", ["buttons", "beam"])]
)
def test_a_build_lists_what_its_sheet_draws(sheet: str, builds: list[str]) -> None:
    drawn = set(REFERENCE.findall(committed(f"wiring/{sheet}.yml")))
    assert {row["ref"] for row in rows_for(*builds)} - {""} == drawn
