"""Ruling 70: the presets keep a real toy's rhythm, and a table of weights has no memory."""

from collections import defaultdict
from math import sqrt
from random import Random
from statistics import mean, stdev

import pytest

from launcher.config.overrides import SettingsOverrides
from launcher.config.reader import parse_settings
from launcher.errors import ConfigError
from rules.effects import Hit
from rules.odds import Odds

SHARES = {1: 0.18, 2: 0.41, 3: 0.24, 4: 0.09, 5: 0.08}
MEAN_CARDS = {1: 4.7, 2: 5.4, 3: 4.7, 4: 5.1, 5: 7.2}
STANDARD_ERRORS = 3.5


def throws_by_press(hits):
    """The sizes of the throws, by the number of presses since the throw before."""
    throws, presses = defaultdict(list), 0
    for cards in hits:
        presses += 1
        if cards:
            throws[presses].append(cards)
            presses = 0
    return throws


def assert_the_toys_rhythm(throws):
    assert throws.keys() == SHARES.keys()
    total = sum(map(len, throws.values()))
    for press, share in SHARES.items():
        error = sqrt(share * (1 - share) / total)
        assert len(throws[press]) / total == pytest.approx(share, abs=STANDARD_ERRORS * error)


def planned_hits(table, count):
    planner = table.app.table.planner
    return [planner.hits(Hit(None), None, None, None, None)[0].cards for _ in range(count)]


def press(table, line="press"):
    table.sim.refill()
    return sum(step.get("cards", 0) for step in table.run(line)["did"])


def press_until_four_blanks(table, line="press"):
    blanks = 0
    while blanks < 4:
        blanks = 0 if press(table, line) else blanks + 1


def test_ruling_70_ten_thousand_default_hits_are_the_real_toys(make_table):
    hits = planned_hits(make_table("sim.seed = 1", odds=None), 10_000)

    assert_the_toys_rhythm(throws := throws_by_press(hits))
    for press_number, sizes in throws.items():
        error = stdev(sizes) / sqrt(len(sizes))
        assert mean(sizes) == pytest.approx(MEAN_CARDS[press_number], abs=STANDARD_ERRORS * error)
    assert set(hits) == set(range(14))


@pytest.mark.parametrize(("name", "per_hit", "most"), [("mild", 0.7, 4), ("wild", 3.3, 13)])
def test_mild_and_wild_keep_the_rhythm(make_table, name, per_hit, most):
    table = make_table("sim.seed = 1", odds=None)
    table.run(f"settings --odds {name}")

    hits = planned_hits(table, 10_000)

    assert_the_toys_rhythm(throws_by_press(hits))
    assert (mean(hits), max(hits)) == (pytest.approx(per_hit, abs=0.1), most)


def test_a_table_of_weights_has_no_memory(make_table):
    hits = planned_hits(make_table("sim.seed = 1\n[odds]\n0 = 3\n2 = 1", odds=None), 10_000)

    throws = throws_by_press(hits)
    assert max(throws) > 15
    assert len(throws[1]) / hits.count(2) == pytest.approx(0.25, abs=0.03)


def test_the_simulated_toy_keeps_the_rhythm(make_table):
    table = make_table('sim.seed = 1\nmachine.wiring = "button"', odds=None)

    assert throws_by_press(press(table) for _ in range(150)).keys() == SHARES.keys()


def test_a_games_own_odds_remember_blanks_at_a_table_with_weights(make_table):
    table = make_table("sim.seed = 1", odds=0)
    table.run("new casual Ana Ben --odds mild")

    assert max(throws_by_press(press(table, "hit Ana") for _ in range(100))) == 5


@pytest.mark.parametrize("first", ["status", "new casual Ana Ben"])
def test_the_fifth_press_throws_after_a_restart(make_table, home, first):
    for seed in range(1, 6):
        config, journal = f"sim.seed = {seed}", home / f"journal-{seed}"
        table = make_table(config, odds=None, journal=journal)
        table.run(first)
        press_until_four_blanks(table)
        table.close()

        assert press(make_table(config, odds=None, journal=journal))


def test_undo_forgets_no_blank(make_table):
    table = make_table("sim.seed = 1", odds=None)
    table.run("new casual Ana Ben")
    press_until_four_blanks(table, "hit Ana")

    table.run("undo", "undo")
    assert press(table, "hit Ana")


def test_undoing_the_fifth_press_makes_the_next_one_the_fifth(make_table, home):
    table = make_table("sim.seed = 1", odds=None, journal=home / "journal")
    table.run("new casual Ana Ben")
    press_until_four_blanks(table, "hit Ana")
    assert press(table, "hit Ana")
    table.close()
    table = make_table("sim.seed = 2", odds=None, journal=home / "journal")

    for _ in range(10):
        table.run("undo")
        assert press(table, "hit Ben")


def test_a_burst_is_never_blank_and_leaves_the_blanks_alone():
    odds = Odds("usual", Random(1), blanks=3)

    assert (min(odds.burst() for _ in range(500)), odds.blanks) == (1, 3)


def test_the_file_can_name_a_preset_but_not_beside_weights():
    assert parse_settings('[odds]\npreset = "mild"', "file").odds == "mild"
    with pytest.raises(ConfigError, match="both a preset and weights"):
        parse_settings('[odds]\npreset = "mild"\n3 = 1', "file")
    with pytest.raises(ConfigError, match=r"odds\.preset cannot be 'huge'"):
        parse_settings('[odds]\npreset = "huge"', "file")


@pytest.mark.parametrize(("file", "odds"), [("", "mild"), ("[odds]\n3 = 1", {3: 1})])
def test_odds_chosen_at_the_table_under_release_0_3_last_until_the_file_changes(file, odds):
    weights = (200, 4, 7, 14, 16, 16, 14, 11, 9, 4, 2, 2, 1)
    old_default = {str(cards): weight for cards, weight in enumerate(weights)}
    stored = {"odds": {"value": "mild", "instead_of": old_default}}

    assert SettingsOverrides(parse_settings(file, "file"), stored).settings.odds == odds
