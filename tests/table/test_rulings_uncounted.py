"""Rulings 61 to 63: owed presses, calls and last cards where nobody counts the hands."""

import pytest

NONE = 'machine.wiring = "none"'
TWO_PRESSES = ["Ben: press the toy's button 2 times."]


@pytest.fixture
def unwired(make_table, home):
    return make_table(NONE, journal=home / "journal")


def test_ruling_61_owed_presses_outlast_other_commands_and_a_restart(unwired, make_table, home):
    unwired.run("new extreme Ana Ben Cy", "start red 5", "play red hit2", "uno Ana", "out Ana")
    unwired.run("leave Ben", "join Ben")
    unwired.close()
    table = make_table(NONE, journal=home / "journal")
    assert table.run("score Cy 5")["state"]["to_do_text"] == TWO_PRESSES
    assert table.run("score Ben 5")["state"]["to_do"] == []
    assert table.run("undo")["state"]["to_do_text"] == TWO_PRESSES


@pytest.mark.parametrize("line", ["play red 1", "done", "undo"])
def test_ruling_61_these_commands_end_the_owed_presses(unwired, line):
    unwired.run("new extreme Ana Ben Cy", "start red 5", "play red hit2", "press")
    assert unwired.to_do_text == TWO_PRESSES
    unwired.run(*["undo"] * (line == "undo"), line)
    assert unwired.to_do == []


def test_ruling_61_a_reported_press_is_not_asked_for_again(unwired):
    result = unwired.run("new extreme Ana Ben --house stack-hits", "start red 5", "press")
    assert (result["say"], unwired.to_do, unwired.turn) == ([], [], "Ben")
    result = unwired.run("play red hit2", "press")
    assert result["say"] == unwired.to_do_text == ["Ana: press the toy's button once."]


def test_ruling_62_a_call_protects_until_the_hand_changes(unwired):
    unwired.run("new extreme Ana Ben", "start red 5", "uno Ana", "play red 1")
    assert "was called" in unwired.refuse("catch Ana")
    unwired.run("press", "press")
    assert unwired.can["catch"] == ["Ana", "Ben"]


def test_ruling_62_a_player_can_be_caught_only_once_for_each_play(unwired):
    unwired.run("new extreme Ana Ben", "start red 5", "play red 1", "catch Ana")
    assert "already" in unwired.refuse("catch Ana")
    unwired.run("play red 2", "play red 3", "catch Ana")


def test_ruling_62_a_call_is_kept_under_a_camera(make_table):
    table = make_table("pins.seats = []")
    table.run("new extreme Ana Ben Cy", "start red 5", "play red 1 --seen", "uno Ana")
    assert "was called" in table.refuse("catch Ana")


@pytest.mark.parametrize("card", ["red 7", "red 7 --at Ben", "red 0"])
@pytest.mark.parametrize("build", ["", NONE])
def test_ruling_63_a_last_7_or_0_passes_no_hands(make_table, card, build):
    table = make_table(build)
    table.run("new extreme Ana Ben Cy --house seven-zero", "start red 5")
    events = table.run(f"play {card} --out")["events"]
    assert [event["type"] for event in events] == ["played", "went-out"]


def test_ruling_63_the_rules_for_a_last_card_apply(unwired):
    unwired.run("new extreme Ana Ben --edition classic", "start red 5")
    assert "last" in unwired.refuse("play red trade-hands --at Ben --out")
    unwired.run("new madone Ana Ben", "start blue 5", "play blue skip --out")
    assert (unwired.winner, unwired.top, unwired.to_do[0]["cards"]) == (None, "blue 5", 2)


def test_ruling_63_after_a_call_a_card_must_say_whether_it_is_the_last(unwired):
    unwired.run("new extreme Ana Ben --house seven-zero", "start red 5", "play red 1 --uno")
    assert unwired.run("play red 2")["state"]["questions"] == []
    assert "--out or --not-out" in unwired.refuse("play red 0")
    assert unwired.run("play red 3")["state"]["questions"] == [
        "Was that Ana's last card? Then: out Ana"
    ]


def test_ruling_63_a_count_of_0_is_out_but_waits_for_held_cards(table):
    table.run("new extreme Ana Ben Cy", "start red 5", "sim jam", "play red hit2")
    table.refuse("count Ana 0")
    table.run("sim clear", "resume", "count Ana 0")
    assert (table.went_out, table.hands["Ben"]) == ("Ana", 11)


def test_a_missed_card_acts_whoever_was_on_turn(table):
    table.run("new extreme Ana Ben Cy Dee", "start red 5", "play blue hit2 --by Ben --missed")
    assert (table.landed, table.turn, table.hands["Ben"]) == ({"Cy": 4}, "Dee", 6)
    table.run("play green reverse --by Ana --missed")
    assert (table.direction, table.turn) == ("right", "Dee")


def test_button_wiring_with_no_sensor_puts_nobody_out_on_a_guess(make_table):
    table = make_table('machine.wiring = "button"\npins.sensor = false')
    table.run("new extreme Ana Ben --cards 1", "start red 5", "play red 1")
    assert (table.counted, table.phase) == (False, "play")
