"""The state that the server sends is the view's, whatever was formatted before."""

import pytest

from launcher.server.state_formatter import StateFormatter
from launcher.views import state as state_view
from rules.games import GAMES
from rules.wording import Message, Translator


@pytest.fixture
def formatter(table):
    return StateFormatter(table.app.view)


def test_each_reader_gets_the_views_state(table, formatter):
    app = table.app
    lines = ("new extreme Ana Ben", "start red 5", "play blue 1", "status", "sim tray 7", "press")
    for line in (*lines, "settings --drink sip", "sim lid open", "undo"):
        now = table.finish(app.table.run(app.request(line))).state
        for translator in (Translator(), Translator("de"), Translator(shell=False), Translator()):
            expected = state_view.View(app.settings, None).state(now, translator)
            assert table.finish(formatter.state(now, translator)) == expected
            assert formatter.state_without_waiting(now, translator) == expected


def test_a_games_offers_are_found_once_and_the_rest_is_never_stale(table, formatter, mocker):
    def state():
        return table.finish(formatter.state(table.app.table.snapshot(), Translator()))

    game_json = mocker.spy(state_view, "game_json")
    table.run("new extreme Ana Ben")
    assert state() == state()
    table.sim.set_tray(3)  # Neither this nor a package's failure changes `seq`.
    assert state()["sim"]["tray"] == 3
    mocker.patch.object(type(GAMES), "warnings", [Message("prompt.free")])
    assert len(state()["warnings"]) == 1
    assert game_json.call_count == 1
