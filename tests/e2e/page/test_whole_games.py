"""Whole games, played by tapping."""

import json
import re
import signal
import subprocess

from playwright.sync_api import expect

from tests.support.daemon import LAUNCHER, wait_until


def restart(daemon, *phones):
    daemon.end(signal.SIGKILL)
    for phone in phones:
        phone.shows(".connection-banner", "Offline")
    daemon.start()


def test_a_refereed_round_on_two_phones_across_a_restart(daemon, phone, other_phone):
    phone.tap("New game")
    phone.choose("Game", "UNO Extreme")
    phone.add_players("Ana", "Ben", "Cy")
    phone.tap(phone.page.get_by_text("Edition and house rules"))
    phone.page.get_by_label("Cards each").fill("3")
    phone.do("Start, and deal to everyone")
    wait_until(lambda: daemon.state["sim"]["landed"] == {"Ana": 3, "Ben": 3, "Cy": 3})

    other_phone.do("Green", "green 5")
    phone.shows_picture("Top card: green 5")
    expect(phone.control("red 5")).to_be_visible()
    expect(phone.control("red 6")).to_have_count(0)
    phone.do("green Hit 2")
    expect(other_phone.seat("Ben")).to_have_accessible_name(re.compile("7 cards"))
    other_phone.do("Wild", "Blue")
    phone.shows_picture("Top card: Wild, blue")

    restart(daemon, phone, other_phone)
    state = phone.do("Extreme Hit", "Red", phone.seat("Ben"))
    assert (state["hands"], state["color"]) == ({"Ana": 1, "Ben": 11, "Cy": 2}, "red")
    expect(other_phone.control("Catch Ana")).to_be_visible()
    phone.tap("UNO! who?")
    phone.shows(".question", "Who calls UNO?")
    phone.do(phone.seat("Ana"))
    expect(other_phone.control("Catch Ana")).to_have_count(0)
    other_phone.do("Press Cy")
    phone.shows_picture("The Launcher faces Ana")
    phone.do("red 9")

    other_phone.tap(other_phone.seat("Cy"), "Wild", "7")
    phone.do("5", "5", "Skip", "9", "Erase the last entry", "Enter 30 for Ben", "Enter 30 anyway")
    state = other_phone.do("Enter 57 for Cy", "Enter 57 anyway")
    assert (state["scores"], state["phase"]) == ({"Ana": 87, "Ben": 0, "Cy": 0}, "start")
    phone.open("Scores")
    phone.shows_picture("Scores over 1 round")
    phone.shows(".standings li:first-child", "Ana87")


def test_a_casual_game_on_two_phones_across_a_restart(daemon, phone, other_phone):
    phone.tap("New game")
    expect(phone.page.get_by_role("radio", name="Casual")).to_be_checked()
    phone.add_players("Ben", "Ana", "Cy")
    phone.tap(phone.chair(1), phone.chair(2), phone.page.get_by_text("Edition and house rules"))
    phone.page.get_by_label("Play to").fill("100")
    assert list(phone.do("Deal by hand")["hands"]) == ["Ana", "Ben", "Cy"]

    phone.do(phone.seat("Ben"))
    other_phone.shows(".news", "Ben gets 2 cards.")
    state = other_phone.do("Two hits", other_phone.seat("Cy"))
    assert state["sim"]["landed"] == {"Ana": 0, "Ben": 2, "Cy": 4}

    restart(daemon, phone, other_phone)
    assert phone.do("Catch", phone.seat("Ben"))["last"]["say"] == ["Ben forgot to call UNO."]
    other_phone.do("Went out", other_phone.seat("Ana"))
    assert phone.do("Out on a Hit?", phone.seat("Cy"))["last"]["line"] == "hit Cy --times 2"
    phone.do(phone.seat("Cy"), "Wild", "Enter 50 for Cy")
    expect(other_phone.seat("Cy")).to_contain_text("✓ 50")
    other_phone.do("Extreme Hit", "3", "Enter 53 for Ben")
    phone.shows(".prompt", "Ana wins!")

    phone.open("Past games")
    phone.shows(".sheet", "Most winsAna1 win of 1")
    with phone.page.expect_download() as saved:
        phone.tap("Save as JSON")
    assert json.loads(saved.value.path().read_text())["games"][0]["scores"]["Ana"] == 103
    with phone.page.expect_download() as saved:
        phone.tap("Save as CSV")
    assert ",Ana,103," in saved.value.path().read_text()

    state = other_phone.do("Play again", "Deal by hand")
    assert (state["scores"], state["target"]) == ({"Ana": 0, "Ben": 0, "Cy": 0}, 100)


def test_a_madone_game_with_a_stack_a_backfire_and_a_roll(daemon, make_phone):
    phone = make_phone(daemon, reduced_motion="no-preference").join()
    phone.tap("New game")
    phone.choose("Game", "MadOne")
    phone.add_players("Ana", "Ben", "Cy")
    phone.tap("Deal by hand")
    phone.shows(".notices", "Say who is youngest")
    phone.choose("Who is youngest?", "Ben")
    phone.do("Deal by hand")
    assert phone.do("pink 3")["turn"] == "Ben"

    phone.do("pink Take 2")
    phone.shows_picture("2 cards waiting for Cy")
    expect(phone.control("pink 3")).to_have_count(0)
    phone.do("Take 5", "Blue")
    phone.shows_picture("7 cards waiting for Ana")
    phone.do("Backfire", "Green")
    phone.shows_picture("7 cards waiting for Cy")
    assert phone.do("Take 7 cards Cy")["hands"] == {"Ana": 7, "Ben": 7, "Cy": 14}

    phone.do("green Action")
    phone.shows(".instruction", "Who was last?")
    phone.do(phone.seat("Ana"))
    phone.shows(".news", "Ana takes 1 drink.")
    phone.do("Press Cy")
    phone.do("Keep Cy")

    phone.do("green Roll")
    phone.do("yellow")
    phone.shows_picture("The die shows yellow")
    assert phone.do("yellow 4", "4")["hands"]["Ana"] == 1
    expect(phone.control("Own up Ana")).to_be_visible()
    phone.do("Mad! Ana")
    phone.do("yellow Shot")
    assert phone.do("Take 1 drink Cy")["drinks"] == {"Ana": 1, "Ben": 0, "Cy": 1}
    phone.do("yellow 10")
    phone.shows(".prompt", "Ana wins!")


def test_the_die_shows_the_face_that_was_rolled(daemon, phone):
    daemon.run("new madone Ana Ben", "start pink 1", "play pink roll")
    face = phone.do("Roll the die")["last"]["say"][0].removeprefix("Ana rolls ").rstrip(".")
    phone.shows_picture(f"The die shows {face}")
    phone.do("Undo")
    phone.do("+2")
    phone.shows_picture("The die shows +2")


def test_after_a_draw_the_page_asks_whose_card_it_is(daemon, phone):
    daemon.run("new madone Ana Ben Cy", "start pink 1", "press")
    assert phone.do("pink 2", phone.seat("Ana"))["hands"] == {"Ana": 8, "Ben": 8, "Cy": 8}
    phone.do("Press Ben")
    assert phone.do("Take 5", phone.seat("Cy"), "Blue")["hands"] == {"Ana": 8, "Ben": 9, "Cy": 7}


def test_passing_hands_owning_up_and_catching(daemon, phone):
    daemon.run("new madone Ana Ben Cy", "start pink 1", "count Ana 2")
    assert phone.do("Pass Hands", "Blue", "To the right")["hands"] == {"Ana": 8, "Ben": 8, "Cy": 1}
    assert phone.do("Own up Cy")["hands"]["Cy"] == 3
    daemon.run("count Ben 2", "play blue 2")
    assert phone.do("Catch Ben")["hands"]["Ben"] == 3


def test_an_edition_and_house_rules_are_chosen_played_and_explained(daemon, phone):
    phone.tap("New game")
    phone.choose("Game", "UNO Extreme")
    phone.add_players("Ana", "Ben")
    phone.choose("Who starts?", "Ben")
    phone.tap(phone.page.get_by_text("Edition and house rules"))
    phone.choose("Edition", "Modern")
    phone.choose("House rules", "Stack hits")
    phone.do("Deal by hand")
    phone.do("red 1")
    phone.do("Hit 4", "Red")
    phone.shows_picture("4 hits waiting for Ana")
    phone.open("Rules")
    phone.shows(".rules", "A Hit card can be answered with another")
    phone.shows(".glossary", "Attack-Attack")


def test_names_are_remembered(daemon, phone):
    phone.tap("New game")
    phone.add_players("Ana", "Ben", "Cy")
    phone.do("Deal by hand")
    assert phone.do("Menu", "End game", "Yes, end it")["phase"] == "idle"
    phone.page.reload()
    phone.tap("New game", "Ana plays", "Ana plays")
    assert list(phone.do("Deal by hand")["hands"]) == ["Ben", "Cy", "Ana"]


def test_the_table_is_told_to_reload(daemon, phone):
    daemon.run("new extreme Ana Ben --cards 50", "start red 1")
    phone.do("red Discard All", "12")
    assert not phone.do("Reload Tap when done")["reload"]
    phone.shows(".news", "13 cards back in the tray.")


def test_a_card_is_played_from_the_keyboard(daemon, phone):
    daemon.run("new extreme Ana Ben", "start red 1")
    phone.catch_up().control("Wild").press("Enter")
    phone.catch_up()
    for _ in ("Cancel", "Red", "Yellow"):
        phone.page.keyboard.press("Tab")
    phone.page.keyboard.press("Enter")
    phone.shows_picture("Top card: Wild, yellow")


def test_the_demo_can_be_watched(make_phone):
    command = [*LAUNCHER, "--json", "demo", "--mute", "--seed", "1", "--listen", "127.0.0.1:0"]
    phone = make_phone(None, reduced_motion="no-preference")
    with subprocess.Popen(
        command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True
    ) as demo:
        try:
            phone.page.goto(next(line for line in demo.stderr if "http://" in line).split()[-1])
            pile = phone.page.locator(".pile")
            first = pile.get_attribute("aria-label", timeout=90_000)  # A deal comes first.
            expect(pile).not_to_have_attribute("aria-label", first)
        finally:
            demo.kill()
