"""What the table keeps through undos, new games and restarts."""

import time

import pytest

from launcher.journal.history import past_games

WON = ("new casual Ana Ben --house first-out", "out Ana")


@pytest.fixture
def restart(make_table, home):
    tables = []

    def start(config="", odds=12):
        if tables:
            tables.pop().close()
        tables.append(make_table(config, odds, journal=home / "journal"))
        return tables[0]

    return start


def winners(table):
    return [game["winner"] for game in past_games(table.app.table.journal)]


@pytest.mark.parametrize("new", ["new free", "new extreme Cy Dee"])
def test_undo_asks_before_it_goes_back_into_a_finished_game(restart, new):
    restart().run(*WON, new)
    table = restart()
    assert [table.send("undo")["error"]["code"] for _ in range(3)] == ["confirm"] * 3
    table.run("undo --yes")
    table = restart()
    assert "Ana's win" in table.refuse("undo")
    assert winners(table) == ["Ana"]
    assert table.run("undo --yes")["state"]["winner"] is None


def test_only_a_fresh_win_is_undone_without_a_question(table, mocker):
    assert table.run(*WON, "undo")["state"]["winner"] is None
    table.run("out Ana")
    mocker.patch("time.time", return_value=time.time() + 3600)
    assert table.send("undo")["error"]["code"] == "confirm"


def test_a_mistaken_new_game_is_undone_without_a_question(table):
    table.run("new casual Ana Ben", "out Ana", "score Ben 9", "new free", "undo")
    assert table.scores["Ana"] == 9


def test_a_childs_limit_is_stored_with_the_name(restart):
    restart().run("new casual Ana Ben", "gentle Ben --most 2", "new free", "new free")
    restart('machine.wiring = "none"').run("new casual Ana Ben", "new madone Cy Dee")
    table = restart()
    table.run("new casual Ana BEN", "hit BEN")
    assert table.landed == {"BEN": 2}
    table.run("gentle BEN --off", "new free")
    assert restart().run("new casual Ana Ben")["state"]["gentle"] == {}


def test_undoing_a_limit_brings_back_the_one_before(table):
    table.run("new casual Ana Ben", "gentle Ben --most 2", "gentle Ben --most 5", "undo")
    table.run("gentle Ana", "undo", "new casual Ana Ben")
    assert table.gentle == {"Ben": 2}


def test_a_restart_keeps_what_is_to_be_put_back(restart):
    restart(odds=7).run("new casual Ana Ben", "hit Ben", "undo")
    table = restart()
    assert table.put_back == {"Ben": 7}
    table.run("done")
    assert restart().put_back == {}


def test_the_odds_change_in_a_game_that_has_its_own(table):
    table.run("new casual Ana Ben --odds wild")
    assert "Wild" in table.run("settings --follow off")["say"][0]
    assert "Mild" in table.run("settings --odds mild")["say"][0]
    assert max(step.get("cards", 0) for step in table.run("hit Ben --times 30")["did"]) <= 4


def test_each_deal_announces_a_new_round(table):
    table.run("new dealer Ana Ben --cards 1", "deal")
    rounds = [table.run("deal")["events"][0]["round"] for _ in range(2)]
    assert (rounds, table.round) == ([2, 3], 3)


def test_a_card_after_an_option_needs_no_quotes(table):
    table.run("new extreme Ana Ben", "set --top red hit 2 --turn Ben")
    assert (table.top, table.turn) == ("red hit2", "Ben")


def test_a_mistaken_correction_of_a_name_takes_no_childs_limit_away(table):
    table.run("new casual Ana Kid", "gentle Kid --most 2", "new casual Ana Kit")
    table.run("rename Kit Kid", "rename Kid Kit", "new casual Ana Kid")
    assert table.gentle == {"Kid": 2}
