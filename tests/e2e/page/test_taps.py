"""No tap is lost, and none lands on something else."""

import re
from itertools import product

import pytest
from playwright.sync_api import expect

from tests.e2e.page.layout import after_layout, boxes, overlap
from tests.e2e.page.phone import A_MOMENT_S, SMALLEST_PHONE

A_GAME = ("new extreme Ana Ben Cy", "start red 5")
SCORING = ("new casual Ana Ben Cy --target 100", "out Ana")
AT_ONCE_S = 0.15
SLOWLY_S = 0.6  # This is too slow to count as a double tap.
TEN = "Ana Ben Cy Dee Eve Fay Gus Hal Ida Jo"


def test_a_double_tap_fires_once_even_if_the_throw_is_over(daemon, phone):
    daemon.run("new casual Ana Ben Cy")
    ben, cy = phone.spot(phone.seat("Ben")), phone.spot(phone.seat("Cy"))
    phone.do(phone.seat("Ben"))
    phone.catch_up().tap_spot(ben, AT_ONCE_S)
    phone.tap_spot(cy, AT_ONCE_S)
    phone.shows(".news", "Cy gets 2 cards.")
    assert phone.sent == ["hit Ben", "hit Cy"]


def test_a_key_can_be_tapped_twice_in_a_hurry(daemon, phone):
    daemon.run(*SCORING)
    five = phone.spot("5")
    phone.tap_spot(five, 1)
    phone.tap_spot(five, AT_ONCE_S)
    assert phone.do("Enter 10 for Ben")["entered"] == {"Ben": 10}


@pytest.mark.parametrize(
    ("game", "taps"),
    [
        (A_GAME, ["Menu", "Table"]),
        (A_GAME, ["Menu", "End game"]),
        (A_GAME, ["Menu", "Players", "Ben 7 cards", "Leave"]),
        (A_GAME, ["Wild"]),
        (A_GAME, ["Extreme Hit", "Red"]),
        (["new casual Ana Ben"], ["Two hits"]),
        (["new casual Ana Ben"], ["Deal"]),
    ],
    ids=lambda words: words[-1],
)
def test_nothing_that_throws_or_removes_comes_up_under_a_finger(daemon, phone, game, taps):
    daemon.run(*game)
    phone.tap(*taps[:-1])
    spot = phone.spot(taps[-1])
    phone.tap(taps[-1])
    phone.catch_up().tap_spot(spot, SLOWLY_S)
    phone.catch_up()
    assert phone.sent == []


def test_the_tv_view_brings_up_no_seat_that_throws(daemon, phone):
    daemon.run("new casual Ana Ben")
    phone.open("TV view")
    phone.tap_spot(phone.spot(phone.seat("Ben")), SLOWLY_S)
    assert phone.catch_up().sent == []


def seat_under_a_notice(daemon, phone):
    daemon.run("new casual Ana Ben")
    far_seat = phone.spot(phone.seat("Ben"))
    daemon.run("out Ana")
    daemon.send("sim press Ana")
    daemon.run("undo")
    phone.shows(".notice", "Ana is out")
    phone.catch_up()
    return far_seat


@pytest.mark.parametrize("gap_s", [AT_ONCE_S, SLOWLY_S])
def test_two_taps_on_a_notice_do_not_reach_the_seat_beneath(daemon, phone, gap_s):
    spot = seat_under_a_notice(daemon, phone)
    phone.tap_spot(spot, 1)
    expect(phone.page.locator(".notice")).to_have_count(0)
    phone.tap_spot(spot, gap_s)
    assert phone.catch_up().sent == []


def test_a_notice_that_goes_by_itself_leaves_no_seat_under_the_finger(daemon, phone):
    spot = seat_under_a_notice(daemon, phone)
    phone.advance_clock(1)
    expect(phone.page.locator(".notice")).to_have_count(0)
    phone.tap_spot(spot, AT_ONCE_S)
    assert phone.catch_up().sent == []


def spot_on_both(phone, upper, lower):
    pairs = product(boxes(after_layout(phone), upper), boxes(phone, lower))
    one, other = next(pair for pair in pairs if overlap(*pair))
    phone.advance_clock(A_MOMENT_S)
    return [
        (max(one[near], other[near]) + min(one[far], other[far])) / 2
        for near, far in (("left", "right"), ("top", "bottom"))
    ]


def answer_over_a_seat(daemon, phone):
    daemon.run(f"new casual {TEN}", "ask yes-no menu.game")
    return spot_on_both(phone, ".table-question button", ".seat")


def test_an_answer_that_another_phone_gave_first_is_not_a_hit(daemon, phone, other_phone):
    spot = answer_over_a_seat(daemon, phone)
    other_phone.do("Yes")
    expect(phone.control("Yes")).to_have_count(0)
    phone.tap_spot(spot, AT_ONCE_S)
    assert phone.catch_up().sent == []
    phone.shows(".notices", "Someone was quicker")


def test_an_answer_counts_though_the_table_has_just_changed_beneath_it(daemon, phone):
    spot = answer_over_a_seat(daemon, phone)
    daemon.run("sim tray 90")
    phone.catch_up().tap_spot(spot, AT_ONCE_S)
    assert [line.split()[0] for line in phone.catch_up().sent] == ["answer"]


@pytest.mark.parametrize(("scrolled_px", "target"), [(0, "[data-move=catch]"), (999, ".seat")])
def test_cards_that_are_scrolled_out_of_sight_cost_no_tap(daemon, make_phone, scrolled_px, target):
    phone = make_phone(daemon, viewport=SMALLEST_PHONE).join()
    daemon.run(f"new madone {TEN} --cards 2", "start pink 1", "play pink action")
    daemon.run("play pass-hands --color pink --to left", "undo")
    dock = after_layout(phone).page.locator(".dock")
    dock.evaluate("(dock, y) => dock.scrollTo(0, y)", scrolled_px)
    spot = spot_on_both(phone, target, ".cards button")
    daemon.run("sim tray 90")
    phone.catch_up().tap_spot(spot, AT_ONCE_S)
    assert len(phone.catch_up().sent) == 1


def test_a_tap_meant_for_the_keypad_does_not_start_the_next_round(daemon, phone, other_phone):
    daemon.run("new extreme Ana Ben --cards 1", "start red 1", "play red 2")
    spot = phone.spot("Type points")
    other_phone.do("4", "Enter 4 for Ben")
    phone.catch_up().tap_spot(spot, AT_ONCE_S)
    assert phone.catch_up().sent == []


@pytest.mark.parametrize(
    ("game", "first"),
    [
        (A_GAME, "red Hit 2"),
        (A_GAME, "Press Ana"),
        ((*A_GAME, "play red hit2", "sim tray 0"), "blue Hit 2"),
    ],
    ids=["next card", "next press", "fault button"],
)
def test_a_move_that_appears_under_the_finger_ignores_a_quick_tap(daemon, phone, game, first):
    daemon.run(*game)
    spot = phone.spot(first)
    phone.do(first)
    phone.catch_up().tap_spot(spot, SLOWLY_S)
    assert len(phone.catch_up().sent) == 1
    phone.shows(".notices", "Tap again")
    phone.tap_spot(spot, SLOWLY_S)
    assert len(phone.catch_up().sent) == 2


@pytest.mark.parametrize("twice", ["Undo", "Ben"])
def test_a_hit_or_an_undo_can_be_repeated_briskly(daemon, phone, twice):
    daemon.run("new casual Ana Ben Cy", "hit Ana", "hit Cy")
    target = phone.seat(twice).or_(phone.control(twice))
    spot = phone.spot(target)
    phone.do(target)
    phone.catch_up().tap_spot(spot, SLOWLY_S)
    assert len(phone.catch_up().sent) == 2


def test_the_same_card_from_two_phones_at_once_is_played_once(daemon, phone, other_phone):
    daemon.run(*A_GAME)
    with other_phone.delayed_command("red 7"):
        phone.do("red 7")
    other_phone.shows(".notices", "Someone was quicker")
    assert daemon.state["hands"] == {"Ana": 6, "Ben": 7, "Cy": 7}


def test_just_after_another_phone_the_same_card_is_not_sent_but_the_next_is(
    daemon, phone, other_phone
):
    daemon.run(*A_GAME)
    seven, eight = phone.spot("red 7"), phone.spot("red 8")
    other_phone.do("red 7")
    phone.catch_up().tap_spot(seven, AT_ONCE_S)
    phone.shows(".notices", "Someone was quicker")
    phone.tap_spot(eight, AT_ONCE_S)
    phone.shows_picture("Top card: red 8")
    assert phone.sent == ["play red 8"]


def test_a_tap_does_not_land_on_a_card_that_has_just_taken_its_place(daemon, phone):
    daemon.run(*A_GAME)
    seven = phone.spot("red 7")
    daemon.run("play blue 5")
    phone.catch_up().tap_spot(seven, AT_ONCE_S)
    phone.shows(".notices", "Someone was quicker")
    assert phone.sent == []


def test_a_half_entered_wild_is_dropped_when_another_phone_finishes_it(daemon, phone):
    daemon.run(*A_GAME, "count Ana 2")
    phone.tap("Wild")
    daemon.run("uno Ana", "count Ben 3")
    expect(phone.catch_up().control("Blue")).to_be_visible()
    daemon.run("play wild --color blue")
    expect(phone.control("Blue")).to_have_count(0)


def test_a_card_tapped_just_after_another_phones_enter_counts(daemon, phone, other_phone):
    daemon.run(*SCORING)
    phone.tap(phone.seat("Cy"))
    wild = phone.spot("Wild")
    other_phone.do("4", "Enter 4 for Ben")
    phone.catch_up().tap_spot(wild, AT_ONCE_S)
    state = phone.do("Wild", "Enter 100 for Cy")
    assert (state["scores"]["Ana"], state["winner"]) == (104, "Ana")


def test_two_hands_entered_together_both_count(daemon, phone, other_phone):
    daemon.run(*SCORING)
    phone.tap("4")
    other_phone.tap(other_phone.seat("Cy"), "9")
    with phone.delayed_command("Enter 4 for Ben") as results:
        other_phone.do("Enter 9 for Cy")
    assert results[0]["state"]["scores"]["Ana"] == 13


def test_one_hand_from_two_phones_is_replaced_only_on_purpose(daemon, phone, other_phone):
    daemon.run(*SCORING)
    phone.tap("4")
    with phone.delayed_command("Enter 4 for Ben") as results:
        other_phone.do("9", "Enter 9 for Ben")
    assert results[0]["error"]["code"] == "stale"
    phone.tap("Enter 4 for Ben")
    phone.shows(".question", "Ben is already entered with 9 points.")
    assert phone.do("Make it 4")["entered"] == {"Ben": 4}


def test_cards_tapped_before_sleeping_are_not_in_the_next_round(daemon, phone):
    daemon.run(*SCORING)
    phone.tap("Wild")
    phone.sleep()
    daemon.run("score Ben 1", "score Cy 1", "out Ana")
    phone.wake()
    assert phone.do("3", "Enter 3 for Ben")["entered"] == {"Ben": 3}


def test_own_up_does_not_move_to_where_catch_was(daemon, phone, other_phone):
    daemon.run("new madone Ana Ben Cy --cards 2", "start pink 1", "play pink 2")
    catch, own_up = phone.spot("Catch Ana"), phone.spot("Own up Ana")
    other_phone.do("Mad! who?", other_phone.seat("Ana"))
    phone.catch_up().tap_spot(catch, SLOWLY_S)
    assert phone.spot("Own up Ana") == own_up
    assert (phone.sent, daemon.state["hands"]["Ana"]) == ([], 1)


@pytest.mark.parametrize("gap_s", [AT_ONCE_S, SLOWLY_S])
def test_save_or_leave_twice_does_it_once(daemon, phone, gap_s):
    daemon.run("new extreme Ana Ben Cy Dee", "start red 5")
    phone.tap(phone.seat("Ben"), "Cards in hand: one more")
    for *first, twice in (["Save: Cards in hand"], ["Leave", "Yes, leave"]):
        phone.tap(*first)
        spot = phone.spot(twice)
        phone.do(twice)
        phone.catch_up().tap_spot(spot, gap_s)
    assert phone.catch_up().sent == ["count Ben 8", "leave Ben"]


def test_a_neighbour_stays_chosen_when_somebody_else_leaves(daemon, phone):
    daemon.run("new casual Ana Cy Dee Eve Fay")
    phone.open("Players")
    phone.page.get_by_label("Name").fill("Gus")
    phone.page.get_by_label("Sits to the left of").select_option("Eve")
    daemon.run("leave Ana")
    assert list(phone.do("Join the game")["hands"]) == ["Cy", "Dee", "Eve", "Gus", "Fay"]


def test_a_question_outlasts_a_seat_button(daemon, phone):
    daemon.run("new casual Ana Ben Cy")
    phone.tap("Went out")
    daemon.run("sim press Cy")
    assert phone.do(phone.seat("Ben"))["went_out"] == "Ben"


def test_enter_in_a_box_starts_no_game(daemon, phone):
    phone.tap("New game")
    phone.add_players("Ana", "Ben")
    phone.tap(phone.page.get_by_text(re.compile("house rules")))
    phone.page.get_by_label("Play to").press("Enter")
    phone.page.get_by_label("Play to").fill("300")
    assert phone.do("Deal by hand")["target"] == 300
    assert len(phone.sent) == 1
