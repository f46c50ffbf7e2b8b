"""Cards that were not entered on the page: missed ones, and those that a camera saw."""

import pytest

A_GAME = ("new extreme Ana Ben Cy", "start blue 5")


def test_a_missed_card_leaves_its_hand_and_its_penalty_is_thrown(daemon, phone):
    daemon.run(*A_GAME)
    phone.tap("Other card", "red Hit 2")
    phone.shows(".question", "with any penalty")
    state = phone.do(phone.seat("Ben"))
    assert (state["top"], state["turn"]) == ("red hit2", "Ana")
    assert state["hands"] == {"Ana": 7, "Ben": 6, "Cy": 11}


def test_a_missed_card_asks_for_all_that_it_needs(daemon, phone):
    daemon.run(*A_GAME)
    state = phone.do("Other card", "Extreme Hit", phone.seat("Cy"), "Green", phone.seat("Ben"))
    assert (state["color"], state["sim"]["landed"]["Ben"]) == ("green", 4)
    state = phone.do("Other card", "red Discard All", phone.seat(state["turn"]), "2")
    assert sum(state["hands"].values()) == 21 - 1 + 4 - 3


@pytest.mark.parametrize(("counted", "taps"), [(1, []), (3, ["Last card"])])
def test_a_missed_last_card_ends_the_round_whatever_the_count_says(daemon, phone, counted, taps):
    daemon.run(*A_GAME, f"count Ben {counted}")
    state = phone.do("Other card", "red 9", *taps, phone.seat("Ben"))
    assert (state["went_out"], state["phase"]) == ("Ben", "score")


@pytest.mark.parametrize("taps", [["Ana"], ["Only put it on top", "Cy"]], ids=["played", "on top"])
def test_a_missed_reverse_turns_the_direction(daemon, phone, taps):
    daemon.run(*A_GAME)
    state = phone.do("Other card", "red Reverse", *taps[:-1], phone.seat(taps[-1]))
    assert (state["direction"], state["turn"]) == ("right", "Cy")


def test_a_card_that_the_table_has_dealt_with_is_only_put_on_top(daemon, phone):
    daemon.run(*A_GAME)
    state = phone.do("Other card", "red Hit 2", "Only put it on top", phone.seat("Cy"))
    assert (state["top"], state["turn"], state["sim"]["thrown"]) == ("red hit2", "Cy", 0)

    phone.tap("Other card", "Wild", "Only put it on top", "Green", "Anticlockwise")
    state = phone.do(phone.seat("Ben"))
    assert (state["top"], state["color"], state["direction"]) == ("wild", "green", "right")


def test_a_wild_has_no_colour_and_a_doubtful_hand_can_go_out(daemon, phone):
    daemon.run("new extreme Ana Ben Cy", "start red 5", "play red discard-all --seen")
    daemon.run("play wild --color any --seen")
    phone.shows_picture("Top card: Wild")
    assert "null" not in phone.page.locator("body").inner_html()
    assert phone.do("Went out", phone.seat("Ana"))["went_out"] == "Ana"
