"""The table's settings change at once, are kept, and never reach a pin or a limit."""

from dataclasses import fields

import pytest

from launcher.commands.parsing import click_command
from launcher.config.overrides import SettingsOverrides
from launcher.config.settings import Settings
from rules.odds import PRESETS

NOT_FOR_THE_TABLE = [
    (f"{name}.{field.name}", field.default)
    for name in ("machine", "pins", "motor", "inputs", "page")
    for field in fields(getattr(Settings(), name))
] + [("turntable.speed_deg_s", 150.0), ("turntable.max_pulse_us", 2500), ("voice.piper", "")]


def hit_sizes(table, hits=40):
    sizes = set()
    for _ in range(hits):
        table.run("sim tray 100")
        sizes |= {step["cards"] for step in table.run("press")["did"] if step["do"] == "hit"}
    return sizes


def test_no_pin_or_limit_can_be_chosen():
    choices = SettingsOverrides(Settings(), {})
    for key, value in NOT_FOR_THE_TABLE:
        with pytest.raises(KeyError):
            choices.set({key: value})
    assert choices.stored == {}


def test_a_journal_cannot_change_a_pin_or_a_limit_either():
    stored = {
        "motor.max_run_ms": {"value": 3000, "instead_of": 2000},
        "pins.forward": {"value": 9, "instead_of": 23},
    }
    assert SettingsOverrides(Settings(), stored).settings == Settings()


@pytest.mark.parametrize("lines", [["status"], ["new casual Ana Ben"]])
def test_the_next_hit_has_the_new_odds(make_table, lines):
    table = make_table("sim.seed = 1", odds=20)
    table.run(*lines, "settings --odds mild")
    assert {0} < hit_sizes(table) <= {0, 1, 2, 3, 4}
    assert table.state["settings"]["odds_offered"] == [*PRESETS, "own"]
    table.run("settings --odds own")
    assert hit_sizes(table, 3) == {20}


def test_every_preset_can_be_typed():
    (odds,) = (one for one in click_command("settings").params if one.name == "odds")
    assert list(odds.type.choices) == [*PRESETS, "own"]


def test_the_toys_own_odds_are_not_offered(make_table):
    table = make_table('machine.wiring = "button"')
    assert table.state["settings"]["odds_offered"] == []
    assert "toy picks" in table.refuse("settings --odds wild")


def test_cards_are_typed_in_the_new_language_and_drinks_have_the_new_word(table):
    table.run("new madone Ana Ben")
    table.refuse("start blau 5")
    assert table.run("settings --language de-AT --drink sip")["say"] == [
        "Language: Deutsch. Odds: Your own. "
        "The Launcher turns to the player whose turn it is. A Shot costs 1 sip."
    ]
    table.run("start blau 5")
    assert table.drinks_word == "sips"


def test_it_stops_following_the_turn_and_changing_that_moves_nothing(table):
    table.run("new extreme Ana Ben Cy", "start red 5", "settings --follow off", "play red 6")
    table.run("wait 3", "settings --follow on", "wait 3")
    assert (table.turn, table.facing) == ("Ben", "Ana")
    table.run("play red 7", "wait 3")
    assert table.facing == "Cy"


@pytest.mark.parametrize("bad", ["--language tlh", "--drink ''", f"--drink {'x' * 21}"])
def test_one_bad_value_changes_nothing(table, bad):
    table.refuse(f"settings --odds wild --follow off {bad}")


def test_choices_are_kept_until_the_file_changes_that_key(make_table, home):
    table = make_table(odds=20, journal=home / "journal")
    chosen = table.run("settings --language fr --odds mild --follow off --drink gage")["state"]
    table.close()
    table = make_table(odds=20, journal=home / "journal")
    assert table.state["settings"] == chosen["settings"]
    assert 20 not in hit_sizes(table, 3)
    table.close()
    table = make_table('table.language = "es"', odds=3, journal=home / "journal")
    assert table.state["settings"] == chosen["settings"] | {"language": "es", "odds": "own"}
