"""Rulings 57 to 60: people who leave and come back, and aiming at them."""

import pytest

FOUR_CHAIRS = "turntable.seat_angles_deg = [0, 90, 180, 270]"


def angles(table):
    return {seat["name"]: seat["angle"] for seat in table.seats}


def test_ruling_57_a_break_ends_in_the_same_chair_with_the_same_hand(table):
    table.run("new extreme Ana Ben Cy Dee", "start red 5", "count Ben 25")
    before = (table.seats, table.hands)
    table.run("leave Ben", "join ben")
    assert (table.seats, table.hands, table.deal_to) == (*before, [])


def test_ruling_57_with_their_chair_taken_they_sit_after_the_same_neighbour(table):
    table.run("new casual Ana Ben Cy Dee", "leave Ben", "join Eve --after Ana", "join Ben")
    assert list(table.hands) == ["Ana", "Ben", "Eve", "Cy", "Dee"]


def test_ruling_57_in_a_later_round_the_hand_is_new(table):
    table.run("new casual Ana Ben Cy", "count Cy 25", "leave Cy", "out Ana", "score Ben 5")
    assert table.run("join Cy")["state"]["hands"]["Cy"] == 7


def test_ruling_57_a_name_and_a_total_are_corrected_during_a_break(table):
    table.run("new casual Ana Ben Cy", "leave Ben", "rename Ben Bea", "points be 40")
    assert table.absent == {"Bea": 40}
    table.run("join Bea")
    assert (list(table.scores.items())[1], table.absent) == (("Bea", 40), {})


@pytest.mark.parametrize("leaver", ["Ana", "Ben", "Cy"])
@pytest.mark.parametrize("house", ["", "--house lowest-wins"])
def test_ruling_58_leaving_during_the_scoring_changes_nobodys_points(table, leaver, house):
    table.run(f"new casual Ana Ben Cy {house}", "out Ana", "score Ben 50", f"leave {leaver}")
    assert table.unscored == ["Cy"]
    table.run("score Cy 10")
    wanted = {"Ana": 0, "Ben": 50, "Cy": 10} if house else {"Ana": 60, "Ben": 0, "Cy": 0}
    assert table.scores | table.absent == table.rounds[0] == wanted


def test_ruling_58_whoever_went_out_can_win_after_leaving(table):
    table.run("new casual Ana Ben --target 50", "out Ana", "leave Ana", "score Ben 50")
    assert (table.winner, table.paused) == ("Ana", False)
    assert "over" in table.refuse("join Ana")


def test_ruling_58_a_hand_put_down_during_play_counts_only_if_it_is_taken_up(table):
    table.run("new casual Ana Ben Cy", "leave Cy", "out Ana")
    assert "left before" in table.refuse("score Cy 5")
    assert table.run("join Cy")["state"]["unscored"] == ["Ben", "Cy"]


def test_ruling_59_with_one_player_left_the_game_pauses(table):
    table.run("new extreme Ana Ben", "start red 5", "play red 1", "leave Ana")
    assert (table.paused, table.winner, table.can["play"]) == (True, None, [])
    for line in ("play red 2", "press", "leave Ben"):
        assert "paused" in table.refuse(line)
    table.run("join Ana", "play red 2")
    assert table.hands == {"Ana": 6, "Ben": 6}


def test_ruling_59_leaving_early_does_not_win_with_the_lowest_total(table):
    table.run("new casual Ana Ben Cy --house lowest-wins --target 50", "points Ana 5", "leave Cy")
    assert table.run("out Ana", "score Ben 60")["state"]["winner"] == "Ana"


def test_ruling_60_adding_a_chair_moves_nobody_else(make_table):
    table = make_table(FOUR_CHAIRS)
    table.run("new casual Ana Ben Cy Dee", "join Eve --after Ana")
    buttons = [seat["button"] for seat in table.seats]
    table.run("chairs 0 30 90 180 270")
    assert angles(table) == {"Ana": 0, "Eve": 30, "Ben": 90, "Cy": 180, "Dee": 270}
    assert [seat["button"] for seat in table.seats] == buttons


@pytest.mark.parametrize("third", [180, 200])
def test_ruling_60_aiming_works_with_more_players_than_chairs(make_table, third):
    table = make_table(FOUR_CHAIRS)
    table.run("new casual Ana Ben Cy Dee Eve", f"chairs 0 90 {third} 270")
    assert angles(table) == {"Ana": 0, "Ben": 90, "Cy": third, "Dee": 270, "Eve": 315}


def test_ruling_60_a_newcomer_between_two_chairs_can_be_aimed_at(make_table):
    table = make_table(FOUR_CHAIRS)
    table.run("new casual Ana Ben Cy Dee", "join Eve --after Ana", "move Eve --angle 20")
    table.run("chairs 0 100 180 270", "leave Eve", "join Eve")
    assert angles(table)["Eve"] == 20
    assert "already sits" in table.refuse("move Eve --angle 100")


def test_ruling_60_after_a_chair_is_added_nobody_loses_their_button(make_table):
    table = make_table(FOUR_CHAIRS)
    table.run("new casual Ana Ben Cy Dee", "chairs 0 45 90 180 270", "join Eve --after Ana")
    table.run("leave Cy", "join Cy")
    buttons = {seat["name"]: seat["button"] for seat in table.seats}
    assert buttons == {"Ana": 1, "Ben": 2, "Cy": 3, "Dee": 4, "Eve": 5}
