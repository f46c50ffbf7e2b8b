"""The builds that the page offers, and the settings that each one writes."""

from itertools import combinations

import pytest

from launcher.admin.builds import BUILDS, Choice, choice_of, read_choice
from launcher.admin.calibrate import STEPS
from launcher.admin.settings_file import with_keys
from launcher.config.reader import parse_settings
from rules.wording import Translator

OWN_FILE = """\
# Mine
[machine]
backend = "serial"
wiring = "mosfet"
[pins]
Forward = 10
lid = false
seats = [2, 3]
[motor]
max_run_ms = 900  # It gets hot.
"""


def every_choice():
    for name, build in BUILDS.items():
        optional = [part.name for part in build.parts if part.is_optional]
        for count in range(len(optional) + 1):
            for parts in combinations(optional, count):
                yield from {Choice(name, parts, seats) for seats in (0, len(build.seat_gpios))}


@pytest.mark.parametrize("before", ["", OWN_FILE, 'machine.wiring = "none"\npins.button = 4'])
def test_every_choice_gives_usable_settings_that_read_back_and_keep_the_limits(before):
    old = parse_settings(before, "before")
    for choice in every_choice():
        text = with_keys(before, choice.keys(old))
        settings = parse_settings(text, "after")
        assert choice_of(settings) == choice
        assert (settings.motor, text.count("#")) == (old.motor, before.count("#"))


def test_a_chosen_library_for_the_pins_is_kept():
    before = 'machine.backend = "lgpio"\n'
    text = with_keys(before, Choice("opened", seats=2).keys(parse_settings(before, "before")))
    assert parse_settings(text, "after").machine.backend == "lgpio"


def test_the_page_has_words_for_every_build_part_and_wire():
    wanted = set()
    for name, build in BUILDS.items():
        wanted |= {f"build.{name}", f"build.{name}.text"}
        for part in build.parts:
            wanted |= {f"wiring.{name}", f"part.{part.name}", f"part.{part.name}.text"}
            wanted |= {f"wire.{wire}" for wire in part.wires()}
    wanted |= {f"step.{step}{end}" for step in ("inputs", *STEPS) for end in ("", ".text")}
    assert [each for each in wanted if not Translator().knows(f"setup.{each}")] == []


def test_the_opened_toy_always_has_its_lid_and_its_buzzer():
    pins = read_choice("opened", [], 0).pins()
    assert (pins.lid, pins.buzzer, pins.sensor) == (22, 16, None)


@pytest.mark.parametrize(
    "text", [OWN_FILE, "pins.lid = false", 'machine.wiring = "finger"\npins.finger = 19']
)
def test_a_build_of_the_owners_own_is_not_taken_for_one_of_these(text):
    assert choice_of(parse_settings(text, "own")) is None


@pytest.mark.parametrize(
    "sent",
    [
        ("mosfet", [], 0),
        (["opened"], [], 0),
        ("opened", ["lid"], 0),
        ("opened", {"sensor": 4}, 0),
        ("opened", [], 11),
        ("opened", [], True),
        ("no-wires", [], 1),
    ],
)
def test_anything_else_is_refused(sent):
    with pytest.raises(ValueError, match="must be"):
        read_choice(*sent)
