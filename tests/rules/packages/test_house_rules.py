"""A package adds a house rule to a game that exists, and play is safe if it fails or goes."""

import re
import shutil
from pathlib import Path

import pytest

from rules.explain import explain
from rules.games import GAMES, find_rulebook
from rules.wording import Translator
from tests.support.family import Family
from tests.support.packages import add_edition, add_example, add_rule, forget_packages, register

SNAP = ("new extreme Ana Ben Cy --house snap", "start red 5")
ODD = ("new extreme Ana Ben Cy --house odd", "start red 5")


@pytest.mark.parametrize("edition", ["standard", "modern", "boomerang"])
def test_snap_hits_the_next_player_in_any_edition(site, make_table, edition):
    add_example(site)
    table = make_table()
    table.run(f"{SNAP[0]} --edition {edition}", SNAP[1])

    assert table.run("play red 5")["say"] == ["Snap!"]
    assert table.run("play red 6")["say"] == []
    assert (table.hands, table.warnings) == ({"Ana": 6, "Ben": 8, "Cy": 7}, [])
    assert table.run("undo", "undo")["state"]["hands"]["Ben"] == 7


def test_a_game_that_did_not_choose_the_rule_is_as_usual(site, make_table):
    add_example(site)

    state = make_table().run("new extreme Ana Ben", "start red 5", "play red 5")["state"]

    assert state["hands"] == {"Ana": 6, "Ben": 7}


def test_it_is_offered_to_the_page_even_in_a_later_packages_edition(site):
    add_example(site)
    add_edition(site, "zany")

    for edition in ("standard", "zany"):
        offered = explain(find_rulebook("extreme", edition), Translator())["house_rules"]
        assert "twin" in offered["snap"]
    assert "snap" not in find_rulebook("madone").house_rules


def test_it_is_saved_and_waits_while_its_package_is_missing(site, make_table, home):
    def restart(before=None):
        if before:
            before.close()
        forget_packages()
        return make_table(journal=home / "journal")

    info = add_example(site)
    table = restart()
    table.run(*SNAP)
    shutil.move(info, home / "uninstalled")

    table = restart(table)
    assert (table.game, len(table.warnings)) == ("free", 1)
    shutil.move(home / "uninstalled", info)

    table = restart(table)
    assert (table.run("play red 5")["say"], table.warnings) == (["Snap!"], [])


def test_a_rule_can_refuse_a_move_which_is_then_not_offered(site, make_table):
    add_rule(site, "if move.card.face == '3': raise refusal('odd')\n    return []")
    table = make_table()
    table.run(*ODD)

    assert table.refuse("play red 3") == "Too odd"
    assert ("red 3" in table.can["play"], "red 4" in table.can["play"]) == (False, True)
    assert table.warnings == []


def test_a_rule_can_change_the_turn(site, make_table):
    add_rule(site, "game.turn = game.turn and game.after(game.turn); return []")

    events = make_table().run(*ODD, "play red 3")["events"]

    assert [event["player"] for event in events if event["type"] == "turn"] == ["Cy"]


@pytest.mark.parametrize(
    "body",
    [
        "game.turn = 'Cy'; 1 / 0",
        "raise SystemExit",
        "return None",
        "game.turn = 'Nobody'; return []",
        "game.house = (); return []",
        "game.own = 5; return []",
        "return [Hit('Ana', 101)]",
        "return [Throw('Ana', 5)]",
        "raise refusal('has-no-text')",
    ],
)
def test_the_game_goes_on_without_a_rule_that_fails(site, make_table, body):
    add_rule(site, body)
    table = make_table()

    state = table.run(*ODD, "play red 3")["state"]

    assert (state["turn"], state["hands"]) == ("Ben", {"Ana": 6, "Ben": 7, "Cy": 7})
    assert "The package rule is set aside" in state["warnings"][0]
    assert table.send(ODD[0])["error"]["code"] == "set-aside"
    table.run("new extreme Ana Ben")


@pytest.mark.parametrize(
    ("rule", "problem"),
    [
        ({"fields": "games=('casual',)"}, "must be among"),
        ({"fields": "games=()"}, "must be among"),
        ({"fields": "games='extreme'"}, "must be a tuple"),
        ({"fields": "games=('extreme',), excludes=('jump-in',)"}, "error.no-choice.odd"),
        ({"name": "jump-in"}, "is taken"),
        ({"name": "nobody"}, "the name nobody is taken"),
        ({"name": "Odd"}, "not a valid name"),
    ],
)
def test_a_rule_that_cannot_be_loaded_adds_nothing(site, rule, problem):
    usual = GAMES.loaded["extreme"]["standard"].house_rules
    add_rule(site, **rule)

    assert problem in GAMES.load()[0].problem
    assert find_rulebook("extreme").house_rules == usual


def test_it_is_chosen_in_the_buttons_menu(site, make_table):
    add_example(site)
    table = make_table()
    table.run("new extreme Ana Ben Cy")
    family = Family(table.app)

    family.menu()
    for words in ("Another game", "UNO Extreme", "on: Snap", "Start with these rules"):
        family.choose(words)
    family.wait_until_idle()

    assert (table.game, table.house) == ("extreme", ["snap"])


def test_the_manuals_rule_works_as_a_package(site, make_table):
    manual = (Path(__file__).parents[3] / "docs/games.md").read_text("utf-8")
    example = re.search(r"## Add a house rule.*?```python\n(.*?)```", manual, re.DOTALL)[1]
    (site / "double_cards.py").write_text(example)
    register(site, "double", "double_cards:EXPANSION")
    table = make_table()

    table.run("new extreme Ana Ben --house double", "start red 5", "press")

    assert (table.landed, table.turn, table.warnings) == ({"Ana": 4}, "Ben", [])
