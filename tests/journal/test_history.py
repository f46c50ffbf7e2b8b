"""Leavers, unfinished games and the CSV."""

import csv

import pytest

from launcher.journal.history import Standings, past_games, winner_of
from launcher.journal.spreadsheet import as_csv, separator_for


def latest(table):
    return next(past_games(table.app.table.journal))


def csv_rows(table, *columns):
    rows = csv.DictReader(as_csv([latest(table)]).splitlines())
    return [tuple(row[column] for column in columns) for row in rows]


def test_a_leaver_is_marked_and_never_ranks_above_the_winner(table):
    table.run("new casual Ana Ben Cy Dee --house lowest-wins --target 100", "points Cy 40")
    table.run("leave Ana", "out Cy", "score Ben 120", "score Dee 60")
    game = latest(table)
    assert (game["finished"], game["ranking"]) == (True, ["Cy", "Dee", "Ben", "Ana"])
    assert csv_rows(table, "player", "won", "left", "finished") == [
        ("Ben", "no", "no", "yes"),
        ("Cy", "yes", "no", "yes"),
        ("Dee", "no", "no", "yes"),
        ("Ana", "no", "yes", "yes"),
    ]


def test_a_game_that_all_but_one_left_is_unfinished(table):
    table.run("new casual Ana Ben Cy", "points Ana 430", "leave Ana", "leave Ben")
    game = latest(table)
    assert (game["winner"], game["finished"]) == (None, False)
    assert game["ranking"] == ["Ana", "Cy", "Ben"]
    assert set(csv_rows(table, "won", "finished")) == {("no", "no")}
    assert Standings(table.app.table.journal).read() == []


@pytest.mark.parametrize(
    ("ending", "winner"),
    [
        ({"target": 500, "scores": {"Cy": 20}}, None),
        ({"target": 500, "scores": {"Cy": 510}}, "Cy"),
        ({"target": None, "went_out": None}, None),
        ({"target": None, "went_out": "Cy"}, "Cy"),
    ],
)
def test_a_stored_win_by_the_last_player_counts_only_if_it_was_played_out(ending, winner):
    stored = {"players": ["Cy"], "absent": {"Ana": 430}, "winner": "Cy"}
    assert winner_of(stored | ending) == winner


@pytest.mark.parametrize("written_with", ",;")
@pytest.mark.parametrize("split_on", ",;|\t")
def test_no_name_becomes_a_formula_however_the_file_is_split(table, written_with, split_on):
    names = ["a;=2+2", "b,+2", "c; @SUM(1)", 'd;"=1"', "e|-1", "=1;=2", "f,\uff1d1", '"=3']
    table.run("new casual Ana Ben")
    game = latest(table) | {"players": names}
    lines = as_csv([game], written_with).splitlines()
    cells = [cell for row in csv.reader(lines, delimiter=split_on) for cell in row]
    assert not [cell for cell in cells if cell.lstrip(' "').startswith(tuple("=+-@\uff1d"))]


def test_ordinary_names_and_negative_points_are_written_as_they_are(table):
    table.run('new dealer Jean-Luc "Ana + Ben"', "score Jean-Luc -4")
    assert csv_rows(table, "player", "score") == [("Jean-Luc", "-4"), ("Ana + Ben", "0")]


@pytest.mark.parametrize(
    ("separator", "locales"),
    [
        (";", "de de-AT de-CH de_DE.UTF-8 fr fr-CA fr-CH es es-ES es-AR it pt-BR sr-Latn-RS en-DE"),
        (",", "en en-US en-GB es-MX ES-us es-419 ja zh-Hans-CN xx"),
    ],
)
def test_the_separator_is_that_of_the_locales_excel(separator, locales):
    assert {separator_for(locale) for locale in locales.split()} == {separator}


def test_the_routes_take_a_locale_and_can_leave_out_the_standings(daemon):
    daemon.run("new casual Ana Ben --house first-out", "out Ana")
    get = daemon.client.get
    assert get("/api/history?limit=0")["standings"][0]["name"] == "Ana"
    assert list(get("/api/history?standings=0")) == ["games", "warnings"]
    assert b"id,played," in daemon.http("GET", "/api/history.csv").body
    assert b";Ana;0;0;yes;no;yes" in daemon.http("GET", "/api/history.csv?locale=de-AT").body
    assert daemon.http("GET", "/api/history.csv?locale=%3D1").status == 400
