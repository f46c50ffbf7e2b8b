"""The example package works wherever a built-in game does, and uses only public names."""

import ast
import subprocess
import sys
import tomllib
from random import Random

import pytest

from launcher.cli.completion import suggestions
from rules import kit, new_game
from rules.explain import explain
from rules.games import GAMES, find_rulebook
from rules.odds import Odds
from rules.packages.loading import GROUP, find_packages
from rules.simulation import play_game
from rules.wording import Translator
from tests.support.daemon import launcher
from tests.support.family import Family
from tests.support.packages import EXAMPLE, EXAMPLE_TARGETS, add_edition, add_example, register
from tests.support.voice import Listener

WEATHER = ("new weather Ana Ben", "start teal sun")
PUBLIC = """
    EXTREME USUAL_HANDLERS Call Card Catch Consequences Deal Draft Expansion Face Game HiddenCards
    Hit HouseRule Message Move News OwnState Play Player Press Rulebook Start Syntax Throw end_turn
    number_faces pass_hands penalize refusal reverse skip usual_bot win
"""


@pytest.fixture
def example(site):
    add_example(site)


def test_the_public_names_are_pinned_and_documented():
    assert sorted(kit.__all__) == sorted(PUBLIC.split())
    manual = (EXAMPLE.parents[1] / "docs/games.md").read_text("utf-8")
    assert [name for name in kit.__all__ if f"`{name}" not in manual] == []
    assert all(getattr(kit, name) for name in kit.__all__)


def test_the_example_uses_only_the_public_names():
    project = tomllib.loads((EXAMPLE / "pyproject.toml").read_text())["project"]
    assert tuple(project["entry-points"][GROUP].values()) == EXAMPLE_TARGETS
    used = set()
    for path in EXAMPLE.rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.ImportFrom) and node.module not in sys.stdlib_module_names:
                used |= {f"{node.module}.{alias.name}" for alias in node.names}
            elif isinstance(node, ast.Attribute) and ast.unparse(node.value) == "kit":
                used.add(f"rules.kit.{node.attr}")
    assert "rules.kit.Expansion" in used
    assert used <= {"rules.kit", *(f"rules.kit.{name}" for name in kit.__all__)}


@pytest.mark.parametrize("junk", [b"[launcher.games]\nno equals sign\n", b"\xff\xfe[x]"])
def test_a_malformed_distribution_does_not_hide_the_others(site, junk):
    (register(site, "malformed") / "entry_points.txt").write_bytes(junk)
    (site / "empty-1.dist-info").mkdir()
    add_example(site)
    assert tuple(package.target for package in find_packages()) == EXAMPLE_TARGETS


def test_of_two_versions_only_the_first_on_the_path_is_used(site, monkeypatch):
    register(site, "twice", "later:EXPANSION")
    register(site / "first", "Twice", "earlier:EXPANSION")
    monkeypatch.syspath_prepend(site / "first")
    assert [(one.name, one.target) for one in find_packages()] == [("twice", "earlier:EXPANSION")]


def imported_by(*arguments):
    command = [sys.executable, "-v", "-m", "launcher", *arguments]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    lines = [line for line in done.stderr.splitlines() if line.startswith("import '")]
    return {line.split("'")[1] for line in lines}, done.stdout


@pytest.mark.slow
def test_status_does_not_look_for_packages(example, make_daemon):
    make_daemon().run(*WEATHER)
    modules, shown = imported_by("status")
    assert "rules.wording" in modules
    assert not [name for name in modules if name.startswith(("rules.packages", "family_games"))]
    assert "[teal sun]" in shown


def test_a_boomerang_hits_whoever_played_before(example, make_table):
    table = make_table()
    table.run("new extreme Ana Ben Cy --edition boomerang", "start red 5")
    state = table.run("play red boomerang")["state"]
    assert (state["hands"], state["turn"]) == ({"Ana": 6, "Ben": 7, "Cy": 9}, "Ben")


def test_weather_is_played_to_its_end(example, make_table):
    table = make_table()
    table.run("new weather Ana Ben --cards 2", "start teal sun")
    assert table.run("bask")["say"] == ["Ana basks in the sun."]
    assert table.run("play teal rain")["state"]["hands"] == {"Ana": 4, "Ben": 1}
    assert table.send("bask")["error"]["message"] == "There is no Sun to bask in"
    assert "teal with sun, cloud" in table.send("play pink 5")["error"]["message"]
    state = table.run("press", "play rainbow purple")["state"]
    assert (state["winner"], state["hands"]["Ana"], state["warnings"]) == ("Ben", 5, [])


def test_a_catch_costs_two_cards_in_a_game_with_no_hits(example, make_table):
    table = make_table(odds=9)
    table.run("new weather Ana Ben --cards 2", "start teal fog", "play teal sun", "catch Ana")
    assert table.hands == {"Ana": 3, "Ben": 2}


def test_a_small_deck_is_not_dealt_to_more_players_than_it_has_cards_for(site, make_table):
    add_edition(site, before="BOOK = replace(BOOK, faces=number_faces({1: 5}))")
    result = make_table().send("new extreme Ana Ben Cy --edition odd")
    assert result["error"]["code"] == "bad-count"


@pytest.mark.parametrize("players", [2, 5, 10])
def test_bots_finish_both_games_under_every_house_rule_with_no_problem(example, players):
    chance, names = Random(players), [f"P{number}" for number in range(players)]
    games = [new_game("weather", names)] * 5
    for rule in find_rulebook("extreme").house_rules:
        target = None if rule == "first-out" else 1
        games.append(new_game("extreme", names, edition="boomerang", house=[rule], target=target))
    assert all(play_game(game, Odds("usual", chance), chance).winner for game in games)
    assert [package.problem for package in GAMES.load()] == [None] * len(EXAMPLE_TARGETS)


def test_other_languages_have_what_is_given_and_english_for_the_rest(example):
    boomerang = explain(find_rulebook("extreme", "boomerang"), Translator("de"))
    assert boomerang["faces"][-1]["title"] == "Bumerang"
    assert boomerang["note"] == "Adds a Boomerang of each colour."
    assert Translator("fr").knows("color.teal")


def test_rules_explains_a_game_with_no_numbers(example):
    shown = launcher("rules", "weather").stdout
    assert "orange, purple, teal" in shown
    assert "  sun               While it is on top" in shown


def test_completion_offers_it(example, make_table):
    state = make_table().run(*WEATHER)["state"]
    assert suggestions(["new"], "we", state) == ["weather"]
    assert suggestions(["new", "extreme", "--edition"], "b", state) == ["boomerang"]
    assert suggestions([], "bas", state) == ["bask"]
    assert suggestions(["play", "teal"], "r", state) == ["rain"]


def test_the_voice_calls_it(example, make_table):
    table = make_table()
    table.run(*WEATHER)
    voice = Listener(table, "de")
    table.run("bask")
    assert "Ana basks in the sun." in voice.heard()
    table.run("play rainbow purple")
    assert any("purple" in line for line in voice.heard())
    table.run("new extreme Ana Ben --edition boomerang", "start red 5", "play red boomerang")
    assert any("Bumerang" in line for line in voice.heard())


@pytest.mark.parametrize(
    ("heard", "started"),
    [("Weather", ["weather", "standard"]), ("Boomerang", ["extreme", "boomerang"])],
)
def test_the_buttons_menu_starts_it(example, make_table, heard, started):
    table = make_table()
    table.run("new casual Ana Ben", "new free")
    family = Family(table.app)
    family.menu()
    family.choose("A new game for Ana and Ben")
    family.choose(heard)
    family.wait_until_idle()
    assert [table.game, table.edition] == started


@pytest.mark.parametrize("wiring", ["none", "finger"])
def test_with_no_counts_the_players_say_who_is_out(example, make_table, wiring):
    table = make_table(f'machine.wiring = "{wiring}"')
    table.run(*WEATHER)
    assert table.run("play teal rain")["say"][-1] == "Ben: take 2 cards from the deck."
    table.run("out Ana")
    assert table.winner == "Ana"


@pytest.mark.parametrize("leaver", ["Ana", "Ben", "Cy"])
def test_leaving_during_the_scoring_changes_nobodys_points(example, make_table, leaver):
    table = make_table()
    table.run("new extreme Ana Ben Cy --edition boomerang --target 60", "start red 5")
    table.run("count Ana 1", "play red 7", "score Ben 50", f"leave {leaver}")
    state = table.run("score Cy 10")["state"]
    points = state["scores"] | state["absent"]
    assert (points["Ana"], state["winner"], state["warnings"]) == (60, "Ana", [])
