"""Aiming moves whoever sits in that place, and nobody else."""

import pytest
from playwright.sync_api import expect

from tests.support.daemon import QUICK

FOUR_CHAIRS = f"{QUICK}turntable.seat_angles_deg = [0, 80, 200, 270]"
SEATED = {"Ana": 0, "Ben": 80, "Cy": 200, "Dee": 270}


@pytest.fixture
def daemon(make_daemon):
    return make_daemon(FOUR_CHAIRS)


def aim(phone, *taps):
    """Make these changes and save them. Returns the aimed chairs, and everybody's angle."""
    phone.open("Aim the chairs")
    phone.tap(*taps, "Save the chairs")
    phone.shows(".notices", "The chairs are saved.")
    expect(phone.control("Save the chairs")).to_be_disabled()
    state = phone.daemon.state
    return state["calibrated_chairs"], {seat["name"]: seat["angle"] for seat in state["seats"]}


def test_with_more_players_than_chairs_each_player_can_be_aimed_at(daemon, phone):
    daemon.run("new casual Ana Ben Cy Dee Eve")
    chairs, angles = aim(phone, "Chair 2, Ben", "10° clockwise")
    assert angles == {"Ana": 0, "Ben": 82, "Cy": 144, "Dee": 216, "Eve": 288}
    assert chairs == list(angles.values())


def test_a_fifth_chair_goes_to_the_newcomer_and_moves_nobody(daemon, phone):
    daemon.run("new casual Ana Ben Cy Dee", "join Eve --after Ana")
    assert aim(phone, "Chairs: one more") == ([0, 40, 80, 200, 270], {**SEATED, "Eve": 40})
    expect(phone.control("Chair 2, Eve")).to_be_visible()
    daemon.run(*(f"hit {name}" for name in ("Ben", "Cy", "Eve")))
    landed = daemon.state["sim"]["landed"]
    assert {name for name in landed if landed[name]} == {"Ben", "Cy", "Eve"}


def test_a_chair_is_added_while_others_are_nudged(daemon, phone):
    daemon.run("new casual Ana Ben Cy Dee", "join Eve --after Ana")
    nudge_ben = ("Chair 3, Ben", *["10° anticlockwise"] * 3)
    chairs, angles = aim(phone, "Chairs: one more", *["10° anticlockwise"] * 2, *nudge_ben)
    assert (chairs, angles) == ([0, 20, 50, 200, 270], {**SEATED, "Eve": 20, "Ben": 50})
    expect(phone.control("Chair 2, Eve")).to_be_visible()


def test_a_newcomer_between_two_chairs_can_be_aimed_at(daemon, phone):
    daemon.run("new casual Ana Ben Cy Dee", "join Eve --after Ana")
    assert aim(phone, "Eve", "10° clockwise") == ([0, 80, 200, 270], {**SEATED, "Eve": 50})


def test_of_two_newcomers_side_by_side_the_chosen_one_gets_the_chair(daemon, phone):
    daemon.run("new casual Ana Ben Cy Dee", "join Eve --after Ana", "join Gus --after Eve")
    chairs, angles = aim(phone, "Gus", "Chairs: one more")
    assert (chairs, angles) == ([0, 60, 80, 200, 270], {**SEATED, "Eve": 40, "Gus": 60})


def test_a_spare_chair_goes_into_the_widest_gap(daemon, phone):
    daemon.run("new casual Ana Ben Cy Dee")
    assert aim(phone, "Chairs: one more") == ([0, 80, 140, 200, 270], SEATED)


def test_the_chair_that_is_taken_away_is_a_free_one(daemon, phone):
    daemon.run("new casual Ana Cy Dee --chairs 1,3,4")
    chairs, angles = aim(phone, "Chairs: one fewer", "Chair 2, Cy", "2° clockwise")
    assert (chairs, angles) == ([0, 202, 270], {"Ana": 0, "Cy": 202, "Dee": 270})


def test_with_no_game_a_new_chair_leaves_the_aimed_ones_alone(phone):
    assert aim(phone, "Chairs: one more") == ([0, 80, 140, 200, 270], {})


def test_chairs_that_were_never_aimed_are_spread_evenly(make_daemon, make_phone):
    phone = make_phone(make_daemon()).join()
    assert aim(phone, "Chairs: one more") == ([0, 72, 144, 216, 288], {})
