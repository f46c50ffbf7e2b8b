"""What programs can do at the table: give a penalty from outside the rules, and say something."""

import pytest

from launcher.limits import MAX_SAID_CHARS
from tests.support.table import hits


@pytest.mark.parametrize("game", ["extreme", "extreme --house press-penalties", "madone"])
def test_ruling_71_a_hit_in_a_refereed_game_is_counted_and_leaves_the_turn(table, game):
    table.run(f"new {game} Ana Ben Cy --cards 7")
    assert "Turn up a card" in table.refuse("hit Ana")
    table.run("start blue 5")
    assert hits(table.run("hit Ana --times 2")) == ["Ana", "Ana"]
    assert (table.hands["Ana"], table.turn, table.owes) == (11, "Ana", None)
    table.run("undo")
    assert (table.hands["Ana"], table.put_back) == (7, {"Ana": 4})


def test_ruling_71_with_no_wires_a_hit_is_added_to_what_people_owe(make_table):
    table = make_table('machine.wiring = "none"')
    table.run("new extreme Ana Ben Cy", "start red 5", "play red hit2", "hit Cy")
    assert [(task["player"], task["hits"]) for task in table.to_do] == [("Ben", 2), ("Cy", 1)]


@pytest.mark.parametrize(
    "text", ["Dinner is ready", "{player} <b>&amp; {drink} 100%", "menu.lapsed", "é" * 200]
)
def test_say_keeps_the_text_as_it_is(table, text):
    (event,) = table.run(f'say "{text}"')["events"]
    assert (event["type"], event["text"], table.undo) == ("announced", text, None)


def test_say_needs_no_quotes_and_does_not_wait_for_a_throw(table):
    table.begin("fire --cards 20")
    result = table.run("say Dinner is ready")
    assert (result["events"][0]["text"], result["state"]["busy"]) == ("Dinner is ready", True)


@pytest.mark.parametrize(
    ("text", "why"),
    [(" ", "1 to 200"), ("x" * (MAX_SAID_CHARS + 1), "201"), ("\x1b[2J", "control")],
)
def test_say_refuses_what_it_cannot_say(table, text, why):
    assert why in table.refuse(f'say "{text}"')
