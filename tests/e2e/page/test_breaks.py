"""The table screen when people leave: a paused game, and a leaver's hand."""

import re

import pytest
from playwright.sync_api import expect

SCORING = ("new casual Ana Ben Cy Dee", "out Ana")


@pytest.mark.parametrize("game", ["casual", "extreme", "madone", "dealer"])
def test_a_paused_game_offers_come_back_to_each_who_left(daemon, phone, game):
    daemon.run(f"new {game} Ana Ben Cy", "leave Ben", "leave Cy")
    expect(phone.control("Come back Cy")).to_be_visible()
    expect(phone.page.locator(".crown")).to_have_count(0)
    expect(phone.page.locator(".big-button")).to_be_disabled()
    expect(phone.page.locator(".prompt")).to_have_text(daemon.state["prompt"])
    state = phone.do("Come back Ben")
    assert (list(state["hands"]), state["paused"], state["winner"]) == (["Ana", "Ben"], False, None)
    expect(phone.control("Come back Cy")).to_have_count(0)


def test_a_leavers_hand_is_entered_and_can_be_corrected(daemon, phone):
    daemon.run(*SCORING, "leave Dee")
    phone.tap("Dee On a break")
    expect(phone.page.locator(".big-button")).to_be_disabled()
    phone.do("Wild", "Enter 50 for Dee")
    phone.do("Dee ✓ 50", "Skip", "Enter 20 for Dee", "Make it 20")
    phone.do("4", "Enter 4 for Ben")
    assert phone.do("6", "Enter 6 for Cy")["scores"]["Ana"] == 30


def test_a_leavers_hand_comes_up_last_and_can_be_skipped(daemon, phone):
    daemon.run(*SCORING, "leave Ben", "score Cy 4", "score Dee 6")
    phone.shows(".progress", "Ben")
    assert phone.do("Skip hand")["scores"]["Ana"] == 10


@pytest.mark.parametrize(("leaver", "totals"), [("Ana", "absent"), ("Ben", "scores")])
def test_whoever_went_out_collects_though_one_of_two_has_left(daemon, phone, leaver, totals):
    daemon.run("new extreme Ana Ben --cards 1", "start red 1", "play red 2", f"leave {leaver}")
    assert phone.do("Wild", "Enter 50 for Ben")[totals]["Ana"] == 50
    expect(phone.control(re.compile(f"^Come back {leaver}"))).to_be_visible()
