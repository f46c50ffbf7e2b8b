"""The rulings on people, numbered as in docs/rulings.md."""

import pytest

from launcher.journal.history import past_games
from launcher.journal.spreadsheet import as_csv
from tests.support.table import hits

FIVE_CHAIRS = "turntable.seat_angles_deg = [0, 40, 90, 200, 270]"


@pytest.fixture
def table(make_table, home):
    return make_table(FIVE_CHAIRS, journal=home / "journal")


def seats(table, field):
    return {seat["name"]: seat[field] for seat in table.seats}


def test_ruling_40_each_chair_has_its_own_angle_and_button(table):
    table.run("new casual Ana Ben Cy --chairs 5,1,4", "sim press Cy")
    assert seats(table, "button") == seats(table, "chair") == {"Ben": 1, "Cy": 4, "Ana": 5}
    assert (table.landed, table.angle) == ({"Cy": 2}, 200)
    assert [chair["player"] for chair in table.chairs] == ["Ben", None, None, "Cy", "Ana"]


def test_ruling_40_the_first_named_starts_and_play_follows_the_chairs(table):
    table.run("new extreme Ana Ben Cy --chairs 4,2,5", "start red 5")
    assert [table.run("play red 1")["state"]["turn"] for _ in range(3)] == ["Cy", "Ben", "Ana"]


@pytest.mark.parametrize(
    ("chairs", "words"),
    [("1,2", "3 different"), ("1,2,2", "3 different"), ("1,2,6", "no chair 6"), ("a", "such as")],
)
def test_ruling_40_impossible_chairs_are_refused(table, chairs, words):
    assert words in table.refuse(f"new casual Ana Ben Cy --chairs {chairs}")


def test_ruling_40_with_no_calibration_the_chairs_are_spread_evenly(make_table):
    table = make_table()
    table.run("new casual Ana Ben Cy --chairs 1,2,4")
    assert seats(table, "angle") == {"Ana": 0, "Ben": 90, "Cy": 270}


def test_ruling_40_a_newcomer_takes_a_free_chair_or_squeezes_in(table):
    table.run("new casual Ana Ben Cy --chairs 1,2,4", "join Dee --after Ben")
    table.run("join Eli --after Ana")
    assert seats(table, "chair") == {"Ana": 1, "Eli": None, "Ben": 2, "Dee": 3, "Cy": 4}
    table.run("move Cy --chair 5")
    assert seats(table, "button") == {"Ana": 1, "Eli": 4, "Ben": 2, "Dee": 3, "Cy": 5}


def test_ruling_40_whoever_moves_keeps_their_hand_turn_and_penalty(table):
    table.run("new madone Ana Ben Cy", "start blue 1", "play blue take2", "move Ben --with Cy")
    assert (list(table.hands), table.turn) == (["Ana", "Cy", "Ben"], "Ben")
    table.run("press")
    assert (table.landed, table.hands["Ben"], table.turn) == ({"Ben": 2}, 10, "Ana")


def test_ruling_40_the_game_follows_its_chairs_through_undo_and_restart(table, make_table, home):
    table.run("new casual Ana Ben Cy --chairs 1,3,5", "join Dee --after Cy", "count Ana 3")
    table.run("chairs 10 60 120 180 250", "undo")
    moved = {"Ana": 10, "Ben": 120, "Cy": 250, "Dee": 310}
    assert seats(table, "angle") == moved
    table.close()
    table = make_table(FIVE_CHAIRS, journal=home / "journal")
    assert (seats(table, "angle"), table.calibrated_chairs) == (moved, [10, 60, 120, 180, 250])
    table.close()
    table = make_table("turntable.seat_angles_deg = [0, 90, 180, 270]", journal=home / "journal")
    assert seats(table, "angle") == {"Ana": 0, "Ben": 180, "Cy": 270, "Dee": 315}


@pytest.mark.parametrize("angles", ["90", "0 200 100 300", "0 400", "0 nan", "0 x", "0 0"])
def test_ruling_40_chairs_go_once_round_the_table(table, angles):
    assert "once round" in table.refuse(f"chairs {angles}")


def test_ruling_40_the_last_lineup_is_remembered(table, make_table, home):
    table.run("new casual Ana Ben --chairs 2,5", "new free")
    table.close()
    table = make_table(FIVE_CHAIRS, journal=home / "journal")
    assert table.lineup == {"game": "casual", "players": ["Ana", "Ben"], "chairs": [2, 5]}


def test_ruling_41_whoever_leaves_stays_in_the_history(table):
    table.run("new casual Ana Ben Cy", "points Ben 380", "points Ana 90", "leave Ben", "leave Ana")
    games = list(past_games(table.app.table.journal))
    assert games[0]["scores"] == {"Ana": 90, "Ben": 380, "Cy": 0}
    assert ",Ben,380," in as_csv(games)


def test_ruling_41_a_break_costs_no_points_chair_drinks_or_colour(table):
    table.run("new madone Ana Ben Cy", "start blue 1", "play blue shot", "press", "count Ben 3")
    colors = seats(table, "color")
    table.run("leave Ben", "join Dee --after Cy", "join BEN")
    assert (table.drinks["Ben"], table.hands["Ben"], seats(table, "chair")["Ben"]) == (1, 3, 2)
    assert seats(table, "color") == colors | {"Dee": 3}


def test_ruling_41_a_game_of_two_goes_on_after_a_break(table):
    table.run("new casual Ana Ben", "points Ben 50", "leave Ben")
    assert "paused" in table.refuse("hit Ana")
    table.run("join Ben")
    assert (table.winner, table.scores) == (None, {"Ana": 0, "Ben": 50})


def test_ruling_41_a_new_name_cannot_be_that_of_somebody_on_a_break(table):
    table.run("new casual Ana Ben Cy", "leave Cy", "rename Ana ANA")
    assert "both be called" in table.refuse("rename Ben cy")


def test_ruling_42_a_corrected_total_decides_the_winner_afresh(table):
    table.run("new casual Ana Ben --target 100", "out Ana", "score Ben 120", "points Ben 130")
    assert (table.winner, table.rounds) == ("Ben", [{"Ana": 120, "Ben": 130}])
    table.run("points Ben 0", "points Ana 12")
    assert (table.winner, table.phase, table.deal_to) == (None, "play", ["Ben", "Ana"])


def test_ruling_42_under_lowest_wins_a_newcomer_starts_level_with_the_highest(table):
    table.run("new casual Ana Ben --house lowest-wins", "out Ana", "score Ben 70", "join Cy")
    assert table.scores == {"Ana": 0, "Ben": 70, "Cy": 70}


@pytest.mark.parametrize(
    "line", ["set --top red\\ hit2", "rename Ben Bo", "points Ben 9", "move Ben --chair 5"]
)
def test_ruling_43_corrections_throw_nothing_and_can_be_undone(table, line):
    table.run("new extreme Ana Ben Cy", "start red 5")
    before = table.app.table.game
    table.run(line)
    assert table.app.table.game != before
    table.run("undo")
    assert (table.app.table.game, table.sim.thrown) == (before, 0)


@pytest.mark.parametrize(
    ("line", "ends"),
    [("set --turn Cy", True), ("set --top b3", True), ("set --direction r", False)],
)
def test_ruling_43_a_new_top_card_or_turn_ends_a_stack_and_a_catch(table, line, ends):
    table.run("new madone Ana Ben Cy --cards 2", "start blue 1", "play blue take2", line)
    assert (table.owes is None, table.catchable is None) == (ends, ends)


@pytest.mark.parametrize("line", ["set", "set --top wild", "set --top r5 --color blue"])
def test_ruling_43_set_refuses_an_impossible_table(table, line):
    table.run("new extreme Ana Ben", "start red 5")
    table.refuse(line)


def test_ruling_43_held_cards_follow_a_new_name_and_a_new_chair(table):
    table.run("new extreme Ana Ben Cy", "start red 5", "stop", "play red hit2")
    table.run("rename Ben Bo", "rename Cy Ben", "move Bo --chair 5", "points Bo 3")
    assert table.held_for == {"Bo": 4}
    table.refuse("set --turn Ana")
    assert hits(table.run("resume")) == ["Bo", "Bo"]
    assert (table.landed, table.hands["Bo"]) == ({"Bo": 4}, 11)
    table.run(*["undo"] * 4)
    assert table.hands == {"Ana": 6, "Ben": 11, "Cy": 7}
    assert table.run("undo")["state"]["put_back"] == {"Ben": 4}


def test_cards_to_return_after_undos_add_up_and_last_until_play_goes_on(table):
    table.run("new madone Ana Ben Cy", "start blue 1", "press", "keep")
    table.run("play pass-hands --color blue --to left", "undo", "undo", "undo", "count Cy 4")
    assert table.put_back == {"Ana": 1}
    assert table.give_back == {"Ben": "Ana", "Cy": "Ben", "Ana": "Cy"}
    table.run("done")
    assert (table.put_back, table.give_back) == ({}, {})


def test_only_the_counts_that_would_be_accepted_are_offered_beneath_a_card(table):
    table.run("new madone Ana Ben --cards 4", "start blue 1", "play blue roll", "roll pink")
    assert table.can["beneath"]["pink 3"] == [0, 1, 2]
    assert table.can["beneath"]["pink skip"] == [0, 1]


@pytest.mark.parametrize(
    ("line", "changed"),
    [
        ("count Cy 3", {"entry"}),
        ("sim tray 9", set()),
        ("play red skip", {"entry", "turn"}),
        ("play red discard-all --with 6", {"entry", "turn", "round"}),
        ("new extreme Ana Cy", {"entry", "turn", "round", "game"}),
    ],
)
def test_a_revision_changes_only_when_its_part_of_the_game_does(table, line, changed):
    before = table.run("new extreme Ana Cy", "start red 5", "play red skip", "count Ana 7")
    marks = table.run(line)["state"]["marks"]
    assert {name for name in marks if marks[name] != before["state"]["marks"][name]} == changed


@pytest.mark.parametrize(
    "lines", [["play red 1"], ["play red discard-all --with 6", "score Ben 5"]]
)
def test_ruling_42_a_mistyped_total_does_not_cost_the_round(table, lines):
    table.run("new extreme Ana Ben Cy", "start red 5", *lines, "points Ana 50")
    before = table.app.table.game
    assert table.run("points Ana 5000")["state"]["winner"] == "Ana"
    table.run("points Ana 50")
    assert table.app.table.game == before


def test_held_cards_are_not_for_a_newcomer_who_takes_an_old_name(table):
    table.run("new casual Ana Ben Cy", "stop", "hit Ben", "rename Ben Bo", "join Ben", "catch Ben")
    table.run("resume", "undo", "undo", "undo")
    assert (table.hands, table.put_back["Ben"]) == ({"Ana": 7, "Ben": 9, "Cy": 7}, 4)


def test_cards_to_put_back_follow_a_renamed_player(table):
    table.run("new casual Ana Ben", "rename Ben Bo", "hit Bo", "undo", "undo", "rename Ben Benny")
    assert table.put_back == {"Benny": 2}
