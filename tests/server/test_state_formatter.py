"""The text that is sent is the view's JSON, however much of it was worded before."""

import json

import pytest

from launcher.server.state_formatter import StateFormatter
from rules.games import GAMES
from rules.wording import Message, Translator


@pytest.fixture
def texts(table):
    return StateFormatter(table.app.view)


def test_each_result_is_the_views_for_each_reader(table, texts):
    app = table.app
    lines = ("new extreme Ana Ben", "start red 5", "play blue 1", "status", "sim tray 7", "press")
    for line in (*lines, "settings --drink sip", "sim lid open", "undo"):
        result = table.finish(app.table.run(app.request(line)))
        for wording in (Translator(), Translator("de"), Translator(shell=False), Translator()):
            text = table.finish(texts.result(result, wording))
            assert text == json.dumps(app.view.result(result, wording))
            assert texts.result_at_once(result, wording) == text


def test_a_state_is_worded_once_until_something_changes(table, texts, mocker):
    def state():
        return json.loads(table.finish(texts.state(table.app.table.snapshot(), Translator())))

    worded = mocker.spy(table.app.view, "state")
    assert state() == state()
    assert worded.call_count == 1
    table.sim.set_tray(3)  # neither this nor a package's failing is counted by `seq`
    assert state()["sim"]["tray"] == 3
    mocker.patch.object(type(GAMES), "warnings", [Message("prompt.free")])
    assert len(state()["warnings"]) == 1
