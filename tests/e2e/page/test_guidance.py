"""The page tells players what happened and what to do next."""

import re

import pytest
from playwright.sync_api import expect

from launcher.commands.quoting import join_words
from tests.e2e.page.layout import LONG_NAMES
from tests.e2e.page.phone import SMALLEST_PHONE, TELEVISION

SIX = "Ana Ben Cy Dee Eve Fay"


def test_it_is_plain_whose_hand_is_being_scored(daemon, phone):
    daemon.run(f"new extreme {SIX} --cards 3", "start red 1", "count Ana 1", "play red 2")
    phone.tap(phone.seat("Fay"), "5", "Skip")
    phone.shows(".progress", "Fay 2 of 3 cards")
    expect(phone.seat("Fay")).to_have_attribute("aria-current", "true")
    phone.do("0", "Enter 25 for Fay")
    state = phone.do("Type points", "1", "0", "4", "Enter 104 for Ben")
    assert state["entered"] == {"Fay": 25, "Ben": 104}


def test_what_to_put_back_stays_until_it_is_done(daemon, phone, other_phone):
    daemon.run("new madone Ana Ben Cy", "start pink 1", "play pink action", "press")
    other_phone.open("Rules")
    phone.do("Undo")
    phone.shows(".instruction", "Who was last?")
    expect(phone.seat("Ben")).to_contain_text("Return 1")
    other_phone.shows(".put-back", "Ben puts back 1 card.")
    other_phone.do("Done")
    expect(phone.page.locator(".put-back, .badge.task")).to_have_count(0)


def test_passing_hands_and_undoing_it_say_who_gives_to_whom(daemon, phone):
    daemon.run("new madone Ana Ben Cy", "start pink 1")
    phone.do("Pass Hands", "Blue", "To the left")
    expect(phone.seat("Ana")).to_have_accessible_name(re.compile("gives their hand to Ben"))
    phone.do("Undo")
    expect(phone.seat("Ben").locator(".badge")).to_have_text("Ana")
    phone.shows(".put-back", "Ben to Ana")


def test_a_call_goes_with_a_discard_all(daemon, phone):
    daemon.run("new extreme Ana Ben --cards 4", "start red 1")
    state = phone.do("red Discard All", "2 + UNO!")
    assert (state["hands"]["Ana"], state["catchable"]) == (1, None)


def test_the_discard_after_a_roll_offers_only_what_is_allowed(daemon, phone):
    daemon.run("new madone Ana Ben --cards 4", "start pink 1", "play pink roll", "roll blue")
    phone.shows(".prompt", "Tap the card that goes on top.")
    phone.tap("blue Take 2")
    phone.shows(".question", "Blue Take 2 goes on top.")
    expect(phone.page.locator(".options button")).to_have_text(["0", "1", "1 + Mad!"])
    assert phone.do("1 + Mad!")["catchable"] is None


def test_a_new_round_and_a_tie_are_announced(daemon, phone):
    daemon.run("new casual Ana Ben Cy --house lowest-wins --target 50", "out Ana", "score Ben 0")
    phone.catch_up()
    events = daemon.run("score Cy 60")["events"]
    said = {event["type"]: event["text"] for event in events}
    phone.shows(".news", said["tied"])
    phone.shows(".news", said["round-started"])


def test_the_rules_are_those_in_force(daemon, phone):
    def steps(*house):
        daemon.run(" ".join(["new extreme Ana Ben", *(f"--house {rule}" for rule in house)]))
        phone.open("Rules")
        return phone.page.locator(".glossary").inner_text()

    assert steps() != steps("next-after-extreme")


def test_names_that_begin_alike_stay_apart(daemon, make_phone):
    names = "Alexandra Alexander 'Grandma Josephine' 'Grandma Johanna' Maximilian Maximiliane Cy"
    daemon.run(f"new casual {names}", "out Alexandra")
    daemon.run(*(f"score {seat} 20" for seat in range(2, 8)), "out Alexander", "score 1 300")
    daemon.run(*(f"score {seat} 0" for seat in range(3, 8)))
    phone = make_phone(daemon, viewport=SMALLEST_PHONE).join()
    seats = phone.page.locator(".seat .name")
    expect(seats).to_have_count(7)
    assert len(set(seats.all_inner_texts())) == 7
    assert seats.evaluate_all("names => names.every(one => one.scrollWidth <= one.clientWidth)")
    phone.open("Scores")
    labels = phone.page.locator(".chart g text").all_text_contents()
    assert len({label for label in labels if label.startswith("Al")}) == 2


def test_points_are_never_a_bare_number_on_a_seat(daemon, phone):
    for players in ("Ana Ben", SIX):
        daemon.run(f"new extreme {players} --cards 2")
        assert re.fullmatch(r"Ana\s2(\s0 pts)?", phone.catch_up().seat("Ana").inner_text())


def test_advice_can_be_read_across_a_room(daemon, make_phone):
    television = make_phone(daemon, viewport=TELEVISION).join()
    television.open("TV view")
    daemon.run("sim lid open")
    advice = television.page.locator(".fault p").first
    assert advice.evaluate("advice => parseFloat(getComputedStyle(advice).fontSize)") >= 32


def test_a_television_shows_all_that_is_to_be_given_back(daemon, make_phone):
    television = make_phone(daemon, viewport=TELEVISION, locale="de").join()
    television.tap("Menü", "TV-Ansicht")
    daemon.run(join_words(["new", "madone", *LONG_NAMES]), "start pink 1")
    daemon.run("play pass-hands --color pink --to left", "undo")
    words = television.catch_up().page.locator(".put-back p")
    assert words.evaluate("words => words.scrollHeight <= words.clientHeight")


def test_a_discard_after_a_roll_says_how_many_cards_went(daemon, phone):
    daemon.run("new madone Ana Ben", "start pink 1", "play pink roll", "roll blue")
    phone.do("blue 4", "2")
    phone.shows(".news", "3 cards")


@pytest.mark.parametrize("screen", [None, "Past games"])
def test_undo_asks_before_it_goes_back_into_a_finished_game(daemon, phone, screen):
    daemon.run("new casual Ana Ben --target 50", "out Ana", "score Ben 60", "new casual Cy Dee")
    if screen:
        phone.open(screen)
    phone.tap("Undo")
    phone.shows(".question", "Go back into the finished game of Casual?")
    phone.tap("Cancel")
    assert list(daemon.state["hands"]) == ["Cy", "Dee"]
    assert phone.do("Undo", "Yes, undo")["winner"] == "Ana"
    assert phone.sent == ["undo", "undo", "undo --yes"]
