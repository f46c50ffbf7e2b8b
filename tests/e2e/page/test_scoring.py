"""Entering the hands at the end of a round."""

import re

import pytest
from playwright.sync_api import expect

CASUAL = ("new casual Ana Ben Cy Dee", "hit Dee", "out Ana")
ONE_CARD_EACH = ("new extreme Ana Ben Cy --cards 1", "start red 1", "play red 2")


def test_the_big_button_throws_only_at_the_hand_being_scored(daemon, phone):
    daemon.run(*CASUAL)
    state = phone.do(phone.seat("Cy"), phone.control(re.compile("^Press")))
    assert state["sim"]["landed"] == {"Ana": 0, "Ben": 0, "Cy": 2, "Dee": 2}
    phone.tap(phone.seat("Ben"))
    expect(phone.control("Press Ben")).to_be_visible()


def test_a_half_entered_hand_survives_a_reload(daemon, phone):
    daemon.run(*CASUAL)
    phone.tap(phone.seat("Cy"), "Wild", "7")
    phone.page.reload()
    assert phone.do("3", "Enter 60 for Cy")["entered"] == {"Cy": 60}

    phone.tap("Type points", "4")
    phone.page.reload()
    assert phone.do("2", "Enter 42 for Ben")["entered"] == {"Ben": 42, "Cy": 60}


def test_a_hand_from_an_earlier_round_does_not_come_back_with_a_reload(daemon, phone):
    daemon.run(*CASUAL)
    phone.tap("Wild")
    phone.page.goto("about:blank")
    daemon.run("score Ben 1", "score Cy 1", "score Dee 1", "out Ana")
    assert phone.join().do("3", "Enter 3 for Ben")["entered"] == {"Ben": 3}


@pytest.mark.parametrize(
    ("held", "question"),
    [(1, "Ben should hold 1 card, but you tapped 3."), (4, "4 cards, but you tapped 3.")],
)
def test_a_hand_of_the_wrong_size_is_entered_only_on_purpose(daemon, phone, held, question):
    daemon.run(*ONE_CARD_EACH, f"count Ben {held}")
    phone.tap("1", "2", "3", "Enter 6 for Ben")
    phone.shows(".question", question)
    phone.tap("Cancel")
    assert phone.sent == []
    assert phone.do("Enter 6 for Ben", "Enter 6 anyway")["entered"] == {"Ben": 6}
    assert phone.do("9", "Enter 9 for Cy")["scores"]["Ana"] == 15
