"""What the table tells its listeners."""

import ast
import json
from pathlib import Path
from random import Random

import pytest

from launcher.demo.bot_players import BotPlayers
from launcher.views.events import event_json
from rules import new_game
from rules.wording import Translator, languages


def listen(table):
    heard = []
    table.app.table.bus.listeners.append(lambda events, changed: heard.extend(events))
    return heard


def types(result):
    return [event["type"] for event in result["events"]]


def test_a_hit_is_told_before_its_cards_and_without_their_number(table):
    result = table.run("new extreme Ana Ben Cy", "start red 5", "play red hit2")
    one_hit = ["hit", "card-landed", "card-landed", "thrown"]
    assert types(result) == ["played", "penalized", "turn", "aimed", *one_hit, *one_hit]
    assert result["events"][0] | {"n": 0} == {
        **{"n": 0, "type": "played", "player": "Ana", "card": "red hit2", "color": "red"},
        **{"beneath": 0, "text": "Ana plays red Hit 2."},
    }
    assert result["events"][4].keys() == {"n", "type", "player", "text"}


@pytest.mark.parametrize("game", ["extreme", "madone", "casual"])
def test_the_feed_has_every_results_events_and_words_them_in_every_language(make_table, game):
    table, results = make_table("sim.seed = 1", odds=None), []
    heard = listen(table)
    to_play = new_game(game, ["Ana", "Ben", "Cy"], target=None if game == "madone" else 150)
    BotPlayers(table, to_play, Random(2), lambda line, result: results.append(result)).play()

    told = [event for result in results for event in result["events"]]
    of_commands = [one for one in heard if one.event.type not in ("refused", "remark")]
    assert told == [event_json(numbered, Translator()) for numbered in of_commands]
    assert [numbered.n for numbered in heard] == list(range(1, len(heard) + 1))
    for language in languages():
        for numbered in heard:
            text = json.loads(json.dumps(event_json(numbered, Translator(language))))["text"] or ""
            assert not {"?", "{"} & set(text), text
            assert "event." not in text


def test_commands_in_one_breath_are_heard_one_by_one(table):
    table.run("new extreme Ana Ben Cy", "start red 5")
    turns = []
    table.app.table.bus.listeners.append(lambda *_: turns.append(table.turn))
    for task in [table.begin(f"play red {number}") for number in (1, 2, 3)]:
        table.finish(task)
    assert turns == ["Ben", "Cy", "Ana"]


def test_a_listener_that_fails_holds_up_nobody(table, caplog):
    table.app.table.bus.listeners.append(lambda *_: 1 / 0)
    heard = listen(table)
    table.run("new casual Ana Ben", "hit Ben")
    assert (table.landed, heard[-1].event.type) == ({"Ben": 2}, "thrown")
    assert "ZeroDivisionError" in caplog.text


def test_a_fault_is_told_once_and_so_is_its_end(table):
    assert types(table.run("sim lid open")) == ["fault"]
    assert types(table.run("sim jam")) == []
    assert table.run("stop")["events"][0]["fault"] == "stopped"
    assert types(table.run("sim lid close", "resume")) == ["fault-cleared"]


def test_a_refused_button_is_on_the_feed_and_not_in_the_throw_that_it_interrupted(table):
    table.run("new extreme Ana Ben", "start red 5")
    heard, throw = listen(table), table.begin("hit Ana --times 5")
    table.wait(0.1)
    assert not table.send("sim press Ben")["ok"]
    assert "refused" not in types(table.finish(throw))
    (refused,) = (one.event for one in heard if one.event.type == "refused")
    assert (refused.player, refused.code) == ("Ben", "busy")


def test_an_undo_is_worded_for_players_and_for_the_shell(table):
    table.run("new extreme Ana Ben", "start red 5", "play red hit2")
    heard = listen(table)
    assert table.undo_text == "Ana's red Hit 2"
    assert table.run("undo")["say"] == ["Undone: play red hit2"]
    assert event_json(heard[0], Translator(shell=False))["text"] == "Ana's red Hit 2 is taken back."


def test_the_table_knows_nothing_of_the_simulator_or_of_words():
    for path in Path(__file__).parents[2].glob("launcher/table/*.py"):
        imports = [
            n for n in ast.walk(ast.parse(path.read_text())) if isinstance(n, ast.ImportFrom)
        ]
        assert not [
            n for n in imports if n.module.startswith(("launcher.machine.sim", "launcher.views"))
        ]
