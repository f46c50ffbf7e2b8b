"""Calling, catching and dealing with one press, on a wired button or on a phone."""

import pytest

from launcher.table.seats import PHONE_TIMEOUT_S
from tests.support.table import hits

NO_SEAT_BUTTONS = "pins.seats = []"
ANA_HAS_ONE = "start red 5", "play red 1"


@pytest.fixture(params=["sim press", "push-button"])
def push(request):
    """Press a seat's button, or the big one, by wire or from a phone. Return any refusal's code."""

    def push(table, seat=""):
        result = table.send(f"{request.param} {seat}")
        if not result["ok"]:
            return result["error"]["code"]
        return next((e["code"] for e in result["events"] if e["type"] == "refused"), None)

    return push


def does(table):
    return {seat["name"]: seat["does"] for seat in table.seats}


def test_ruling_64_a_seat_calls_or_catches_except_on_turn(table, push):
    table.run("new extreme Ana Ben Cy --cards 2", *ANA_HAS_ONE)
    assert does(table) == {"Ana": "call", "Ben": "press", "Cy": "catch"}
    assert push(table, "Ana") is None
    assert (table.catchable, table.undo) == (None, "uno Ana")
    assert does(table) == {"Ana": None, "Ben": "press", "Cy": None}
    table.run("undo", "wait 1")
    push(table, "Cy")
    assert (table.landed, table.turn, table.undo) == ({"Ana": 4}, "Ben", "catch Ana")
    table.run("undo")
    push(table, "Ben")
    assert (table.catchable, table.hands["Ben"], table.turn) == (None, 4, "Cy")


@pytest.mark.parametrize(("seat", "landed"), [("Ben", {"Ana": 4}), ("", {"Ben": 2})])
def test_ruling_64_between_two_the_seat_catches_and_the_big_button_presses(
    table, push, seat, landed
):
    table.run("new extreme Ana Ben --cards 2", *ANA_HAS_ONE)
    push(table, seat)
    assert table.landed == landed


def test_ruling_64_between_two_a_catch_that_just_loses_the_race_costs_no_turn(table, push):
    table.run("new extreme Ana Ben --cards 2", *ANA_HAS_ONE)
    push(table, "Ana")
    assert (push(table, "Ben"), table.turn, table.landed) == ("too-late", "Ben", {})
    table.wait(1)
    assert (push(table, "Ben"), table.landed) == (None, {"Ben": 2})


def test_ruling_64_calling_twice_costs_no_hit_when_the_caller_is_on_turn_again(table, push):
    table.run("new extreme Ana Ben --cards 2", "start red 5", "play red skip")
    push(table, "Ana")
    table.wait(0.5)
    assert (push(table, "Ana"), table.landed) == ("too-soon", {})
    table.wait(1)
    assert (push(table, "Ana"), table.landed) == (None, {"Ana": 2})


def test_ruling_64_with_no_counts_the_last_player_calls_and_no_button_catches(make_table, push):
    table = make_table('machine.wiring = "button"\npins.sensor = false')
    table.run("new extreme Ana Ben Cy", *ANA_HAS_ONE)
    assert push(table, "Cy") == "out-of-turn"
    assert (push(table, "Ana"), table.called, table.sim.thrown) == (None, ["Ana"], 0)


def test_ruling_64_a_call_during_a_throw_counts(table):
    table.run("new extreme Ana Ben Cy --cards 2", "start red 5")
    throwing = table.begin("play red hit2")
    table.wait(0.1)
    table.run("sim press Ana")
    assert throwing.done() and (table.catchable, table.undo) == (None, "uno Ana")


def test_ruling_64_a_call_counts_however_fast_the_button_is_mashed(sit_down):
    table, family = sit_down("new extreme Ana Ben Cy --cards 2 --first Cy", "start red 5")
    table.run("play red 2 --uno", "play red 3 --uno")
    family.press(1, times=3)
    table.run("undo", "play red 3")
    family.press(1)
    assert (table.catchable, table.undo) == (None, "uno Ana")


def test_ruling_64_a_catch_starts_the_motor_within_a_second(table):
    table.run("new extreme Ana Ben Cy Dee --cards 2", *ANA_HAS_ONE, "wait 2")
    changes = table.record("forward")
    table.run("sim press Dee")
    assert changes[0][0] < 1000 and table.landed == {"Ana": 4}


def test_ruling_64_a_call_comes_before_a_question_unless_that_names_the_seat(table, push):
    table.run("new extreme Ana Ben Cy --cards 2", *ANA_HAS_ONE, "ask yes-no menu --while open")
    push(table, "Ana")
    assert table.catchable is None and table.question
    table.run("answer --cancel", "undo", "wait 1", "ask who menu --at-once")
    assert does(table)["Cy"] == "answer"
    push(table, "Cy")
    assert (table.catchable, table.question, table.landed) == ("Ana", None, {})


@pytest.mark.parametrize(
    "penalty", [["play red hit2"], ["hit Ben --times 2", "set --turn Cy"]], ids=["card", "hit"]
)
def test_ruling_66_the_victims_habit_throws_nothing_for_three_seconds(table, push, penalty):
    table.run("new extreme Ana Ben Cy", "start red 5", *penalty, "wait 2.5")
    assert [push(table, "Ben"), push(table)] == ["hits-done", "hits-done"]
    table.wait(1)
    assert (push(table), table.landed) == (None, {"Ben": 4, "Cy": 2})


def test_ruling_66_another_seat_works_at_once(table, push):
    table.run("new extreme Ana Ben Cy", "start red 5", "play red hit2")
    assert (push(table, "Cy"), table.landed) == (None, {"Ben": 4, "Cy": 2})


def test_ruling_66_the_table_is_told_that_the_hits_are_done(sit_down):
    _, family = sit_down("new casual Ana Ben", "catch Ben")
    family.press(2)
    assert family.said == ["The hits are done, so there is no need to press"]


@pytest.mark.parametrize("house", ["press-penalties", "press-penalties --house stack-hits"])
def test_ruling_66_hits_that_wait_for_presses_can_be_taken_quickly(table, push, house):
    table.run(f"new extreme Ana Ben Cy --house {house}", "start red 5", "play red hit2")
    for _ in range(3):
        push(table)
        table.wait(0.5)
    assert (table.landed, table.turn) == ({"Ben": 4}, "Cy")


def test_ruling_66_drumming_takes_one_turn_even_while_others_play(table, push):
    table.run("new extreme Ana Ben Cy", "start red 5")
    for line in ("status", "status", "play red 1", "status"):
        push(table)
        table.run(line, "wait 0.5")
    assert (table.landed, table.turn) == ({"Ana": 2}, "Cy")


def test_ruling_68_each_seat_may_have_one_press_waiting(sit_down):
    table, family = sit_down("new casual Ana Ben Cy", odds=20)
    table.begin("push-button Cy")
    family.wait(0.1)
    for button in (1, 2, 1, 1):
        family.press(button, then_s=0.45)
    family.wait(30)
    assert [e["player"] for e in family.events if e["type"] == "hit"] == ["Cy", "Ana", "Ben"]


@pytest.mark.parametrize("odds", [0, 2])
@pytest.mark.parametrize("times", [2, 12])
def test_ruling_68_a_quick_second_press_is_a_second_hit_but_mashing_adds_none(
    sit_down, odds, times
):
    _, family = sit_down("new casual Ana Ben", odds=odds)
    family.press(2, times)
    family.wait(5)
    assert [e["player"] for e in family.events if e["type"] == "hit"] == ["Ben", "Ben"]


@pytest.mark.parametrize("trouble", ["stop", "sim jam"])
def test_ruling_68_a_waiting_press_does_not_restart_a_throw_that_failed(sit_down, trouble):
    table, family = sit_down("new casual Ana Ben", odds=20)
    table.run("aim Ana")
    family.press(1)
    family.press(2)
    table.run(trouble, "wait 20")
    assert [e["player"] for e in family.events if e["type"] == "hit"] == ["Ana"]
    assert list(table.held_for) == ["Ana"]


def test_one_press_deals_the_next_round(table, push):
    table.run("new extreme Ana Ben --cards 1", "start red 5", "play red 1", "score Ben 5")
    assert does(table) == {"Ana": "deal", "Ben": "deal"}
    assert table.prompt == "Put the cards back, and press to deal. Ben starts."
    push(table, "Ben")
    assert (table.landed, table.undo) == ({"Ana": 1, "Ben": 1}, "deal")


def test_a_phone_counts_as_a_seat_button_until_it_goes(make_table):
    table = make_table(NO_SEAT_BUTTONS)
    table.run("new extreme Ana Ben", "start red 5", "phone ana")
    assert [seat["phone"] for seat in table.seats] == [True, False]
    assert (table.everybody_has_a_button, table.undo) == (False, "start red 5")
    table.run("phone Ben", f"wait {PHONE_TIMEOUT_S - 1}", "push-button Ana")
    assert table.landed == {"Ana": 2}
    table.wait(2)
    assert [seat["phone"] for seat in table.seats] == [True, False]
    assert table.run("phone Ben")["state"]["everybody_has_a_button"]
    assert not table.run("phone Ben --off")["state"]["everybody_has_a_button"]


def test_a_phone_stays_with_a_player_who_is_renamed(table):
    table.run("new casual Ana Ben", "phone Ben", "rename Ben Benno", "join Ben")
    assert [seat["name"] for seat in table.seats if seat["phone"]] == ["Benno"]


def test_a_phone_answers_who_for_its_seat(make_table):
    table = make_table(NO_SEAT_BUTTONS)
    table.run("new casual Ana Ben Cy", "phone Cy", "ask who menu --at-once")
    assert table.run("push-button Cy")["events"][0]["answer"] == "Cy"


def test_the_buzzer_warns_before_a_phones_press(table):
    table.run("new casual Ana Ben", "aim Ana", "wait 2")
    changes = table.record("buzzer", "forward")
    assert hits(table.run("push-button Ana")) == ["Ana"]
    assert changes[0][1:] == ("buzzer", True)


def test_one_press_deals_after_the_menu_has_taken_the_last_score(sit_down):
    table, family = sit_down("new extreme Ana Ben --cards 1", "start red 5", "play red 1")
    family.hold()
    family.choose("Count")
    family.count(12)
    family.wait_until_idle()
    family.wait(1)
    family.press(then_s=10)
    assert (table.scores["Ana"], table.landed, table.question) == (12, {"Ana": 1, "Ben": 1}, None)
