"""The rulings that every game shares, numbered as in docs/rulings.md."""

import pytest

from tests.support.table import hits

GAMES = pytest.mark.parametrize("game", ["extreme", "madone"])


@GAMES
def test_ruling_1_left_is_clockwise_in_the_order_of_the_names(table, game):
    table.run(f"new {game} Ana Ben Cy Dee", "start blue 1", "play blue 2")
    assert (table.turn, table.direction) == ("Ben", "left")
    assert [seat["angle"] for seat in table.seats] == [0, 90, 180, 270]


@pytest.mark.parametrize(("game", "card"), [("extreme", "reverse"), ("madone", "direction")])
def test_ruling_2_with_two_players_a_reverse_skips(table, game, card):
    table.run(f"new {game} Ana Ben", "start blue 1", f"play blue {card}")
    assert (table.turn, table.direction) == ("Ana", "right")


@GAMES
@pytest.mark.parametrize(
    "lines", [["play blue 2 --uno"], ["uno Ana", "play blue 2"], ["play blue 2", "uno Ana"]]
)
def test_ruling_3_a_call_with_before_or_after_the_play_saves_a_player(table, game, lines):
    table.run(f"new {game} Ana Ben Cy --cards 2", "start blue 1", *lines)
    assert table.catchable is None
    table.refuse("catch Ana")


def test_ruling_3_a_call_lasts_for_one_turn_and_must_be_on_ones_own(make_table):
    table = make_table(odds=0)
    table.run("new extreme Ana Ben --cards 2", "start blue 1")
    table.refuse("uno Ben")
    table.run("uno Ana", "press", "press", "play blue 2")
    assert table.catchable == "Ana"


@pytest.mark.parametrize("line", ["play blue 3", "press", "count Ana 2"])
def test_ruling_4_the_chance_to_catch_ends(table, line):
    table.run("new extreme Ana Ben Cy --cards 2", "start blue 1", "play blue 2", f"{line}")
    table.refuse("catch Ana")


def test_ruling_4_hits_that_fire_by_themselves_are_nobodys_turn(make_table):
    table = make_table(odds=0)
    table.run("new extreme Ana Ben Cy --cards 2", "start blue 1", "play blue hit2")
    assert hits(table.run("catch Ana")) == ["Ana", "Ana"]
    assert table.turn == "Cy"
    table.refuse("catch Ana")


@pytest.mark.parametrize(
    ("card", "catchable"), [("blue hit2", None), ("extreme-hit --color red --at Ben", "Ana")]
)
def test_ruling_4_a_pressed_hit_2_is_a_turn_and_a_pressed_extreme_hit_is_not(
    table, card, catchable
):
    table.run("new extreme Ana Ben Cy --cards 2 --house press-penalties", "start blue 1")
    table.run(f"play {card}", "press")
    assert table.catchable == catchable


def test_ruling_5_the_launcher_follows_the_turn_and_a_press_on_the_way_throws_on_arrival(table):
    table.run("new extreme Ana Ben", "start blue 1", "wait 3")
    started_s = table.loop.time()
    table.run("play blue 2")
    assert (table.loop.time(), table.facing) == (started_s, "Ben")
    table.run("wait 0.3", "sim press")
    assert table.landed == {"Ben": 2}


def test_ruling_5_a_setting_stops_the_launcher_following_the_turn(make_table):
    table = make_table("turntable.follow = false")
    table.run("new extreme Ana Ben", "start blue 1", "play blue 2", "wait 3")
    assert table.sim.platter.angle_deg == 0


def test_ruling_6_a_card_sticking_out_counts_and_nothing_moves(table):
    table.run("new extreme Ana Ben Cy", "start red 5", "sim stick", "play red hit2")
    assert (table.hands["Ben"], table.held, table.fault) == (10, 2, "card-in-slot")
    pins = table.record("forward", "reverse", "servo")
    table.refuse("resume")
    table.run("wait 5", "sim take", "wait 5")
    assert [level for _, _, level in pins if level] == []
    table.run("resume")
    assert table.landed == {"Ben": 5}


def test_ruling_7_only_resume_clears_a_stop(table):
    table.run("new extreme Ana Ben Cy", "start red 5", "stop", "play red hit2")
    for line in ("press", "sim press", "fire", "aim Cy", "play red 1"):
        assert "stopped" in table.refuse(line)
    table.run("resume")
    assert (table.landed, table.fault) == ({"Ben": 4}, None)


@pytest.mark.parametrize("line", ["undo", "new casual Dee Eli", "leave Ben"])
def test_ruling_7_held_cards_that_are_no_longer_owed_are_dropped(table, line):
    table.run("new extreme Ana Ben Cy", "start red 5", "sim lid open", "play red hit2", line)
    table.run("sim lid close", "resume")
    assert (table.held, table.fault, table.state["sim"]["thrown"]) == (0, None, 0)


def test_ruling_7_the_rest_of_a_fire_is_not_held_and_the_rest_of_a_deal_is(table):
    assert table.run("sim tray 1", "fire --cards 3")["unfinished"]
    assert (table.fault, table.held) == ("no-cards", 0)
    table.run("resume", "new extreme Ana Ben", "sim tray 10", "deal")
    assert (table.held, table.hands) == (4, {"Ana": 7, "Ben": 3})
    table.run("sim tray 50", "resume")
    assert table.hands == table.landed == {"Ana": 7, "Ben": 7}


def test_ruling_8_undo_goes_back_through_new_and_never_fires(table):
    table.run(
        "new extreme Ana Ben Cy", "start red 5", "play red hit2", "fire", "new madone Dee Eli"
    )
    table.run("undo")
    assert table.hands == {"Ana": 6, "Ben": 11, "Cy": 7}
    assert table.run("undo")["did"] == [{"do": "put-back", "player": "Ben", "cards": 4}]
    table.run("undo", "undo")
    assert (table.game, table.state["sim"]["thrown"]) == ("free", 6)
    table.refuse("undo")


def test_ruling_8_undo_keeps_cards_that_landed_for_an_earlier_move(table):
    table.run("new extreme Ana Ben Cy", "start red 5", "stop", "play red hit2", "count Cy 3")
    table.run("resume", "undo")
    assert table.hands == {"Ana": 6, "Ben": 11, "Cy": 7}


def test_ruling_8_undo_holds_again_what_a_leave_dropped(table):
    table.run("new extreme Ana Ben Cy", "start red 5", "sim lid open", "play red hit2")
    table.run("leave Ben", "sim lid close", "undo")
    assert (table.held, table.landed) == (4, {})


@GAMES
def test_ruling_9_a_newcomer_sits_midway_and_the_others_stay(table, game):
    table.run(f"new {game} Ana Ben Cy --cards 5", "start blue 1", "join Dee --after Ana", "deal")
    assert [(s["name"], s["angle"], s["button"]) for s in table.seats] == [
        ("Ana", 0, 1), ("Dee", 60, 4), ("Ben", 120, 2), ("Cy", 240, 3),
    ]  # fmt: skip
    assert (table.hands["Dee"], table.scores["Dee"], table.landed) == (5, 0, {"Dee": 5})


def test_ruling_9_joining_before_the_start_card_does_not_change_who_starts(table):
    table.run("new extreme Ana Ben", "join Cy", "start red 5")
    assert table.turn == "Ana"


def test_ruling_9_a_leaver_no_longer_owes_their_penalty(table):
    table.run("new madone Ana Ben Cy", "start blue 1", "play blue take2", "leave Ben")
    assert (table.owes, table.turn) == (None, "Cy")


def test_ruling_18_the_table_is_told_to_reload(make_table):
    table = make_table(odds=45)
    table.run("new extreme Ana Ben", "deal", "start red 5", "play red 1", "play red 2", "press")
    assert not table.reload
    table.run("press")
    assert table.reload
    tray = table.sim.shooter.tray
    assert table.run("reload")["say"] == ["2 cards back in the tray."]
    assert (table.reload, table.sim.shooter.tray) == (False, tray + 2)


def test_ruling_30_with_every_card_in_a_hand_the_held_ones_can_be_skipped(table):
    table.run("new madone Ana Ben --cards 59", "start blue 1", "sim tray 1", "press", "press")
    assert "skip the held cards" in table.advice
    table.run("resume --skip", "keep")
    assert (table.hands, table.fault, table.turn) == ({"Ana": 60, "Ben": 59}, None, "Ana")


@GAMES
def test_ruling_9_when_the_dealer_leaves_the_same_player_starts(table, game):
    table.run(f"new {game} Ana Ben Cy Dee", "leave Dee")
    assert table.dealer == "Cy"
    assert table.run("start blue 1")["state"]["turn"] == "Ana"
