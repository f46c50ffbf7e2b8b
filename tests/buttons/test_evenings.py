"""Whole evenings on the pins alone, going by what is said."""

import pytest

from launcher.cli.main import run
from launcher.commands.parsing import parse_words
from launcher.limits import MENU_BUTTON
from launcher.table.requests import CommandRequest
from rules.wording import languages

BIG_ONLY = "pins.seats = []\n"
BARE = "pins = { seats = [], servo = false, lid = false }\n"
CASUAL = "new casual Ana Ben Cy --cards 2"


def deal(family, button=0):
    family.choose("Deal the cards?", button)
    assert family.said[-1] == "Close the lid to go on. Press to cancel."
    family.lid("close")
    assert family.wait_until_idle() == "About to deal. Press to cancel."


def test_two_rounds_with_seat_buttons(sit_down):
    table, family = sit_down()
    family.menu()
    family.choose("new players")
    for button in (4, 1, 2):
        family.press(button)
    family.hold()
    family.wait_until_idle()
    deal(family)
    assert family.said == [
        "The lid is open: close it.",
        "Menu. A game with new players? Hold for yes, or press for the next.",
        "Who is playing? Each press your own button. Then hold the one that opened the menu.",
        "Player 4. Anybody else? If not, hold the button that opened the menu.",
        "Player 1 and Player 4. Anybody else? If not, hold the button that opened the menu.",
        "Player 1, Player 2 and Player 4. Anybody else? If not, hold the button that opened the "
        "menu.",
        "Starting a game for 3 players. Press to cancel.",
        "Next. Deal the cards? Hold for yes, or press for the next.",
        "Close the lid to go on. Press to cancel.",
        "About to deal. Press to cancel.",
    ]
    assert table.landed == {"Player 1": 7, "Player 2": 7, "Player 4": 7}
    assert [seat["chair"] for seat in table.seats] == [1, 2, 4]

    family.press(2, then_s=5)
    for entry, button, about_to in [
        ("two hits", 4, "Two hits for Player 4."),
        ("Catch", 1, "Catching Player 1."),
    ]:
        family.menu(2)
        family.choose(entry, 2)
        assert family.said[-1].endswith("? Press their button.")
        family.press(button)
        family.lid("close")
        assert family.wait_until_idle() == f"{about_to} Press to cancel."
    assert table.landed == {"Player 1": 11, "Player 2": 9, "Player 4": 11}

    family.menu(2)
    family.choose("Somebody is out?", 2)
    family.press(2)
    assert family.wait_until_idle() == "Player 2 is out. Press to cancel."
    family.choose("Count the points", 2)
    family.count(47, 2)
    assert family.wait_until_idle() == "Player 1 holds 47 points. Press to cancel."
    assert family.said[-1].startswith("How many points does Player 4 hold?")
    family.count(120, 2)
    family.wait_until_idle()
    assert table.scores == {"Player 1": 0, "Player 2": 167, "Player 4": 0}
    deal(family, 2)
    assert table.landed == {"Player 1": 18, "Player 2": 16, "Player 4": 18}
    assert table.sim.thrown == 21 + 2 + 4 + 4 + 21
    assert not [event for event in family.events if event["type"] == "refused"]


def test_the_next_evening_with_the_big_button_alone(sit_down, home):
    journal = home / "journal.sqlite"
    last_time = f"{CASUAL} --target 60 --house lowest-wins", "out Ana", "score Ben 9", "score Cy 9"
    sit_down(*last_time, "new free", journal=journal)[0].close()
    table, family = sit_down(config=BIG_ONLY, journal=journal)
    family.menu()
    assert family.said[-1].startswith("Menu. A new game for Ana, Ben and Cy?")
    family.hold()
    family.wait_until_idle()
    assert (table.target, table.house, table.rounds) == (60, ["lowest-wins"], [])
    deal(family)

    family.menu()
    family.choose("one hit")
    family.choose("Cy?")
    family.lid("close")
    family.wait_until_idle()
    assert table.landed == {"Ana": 2, "Ben": 2, "Cy": 4}

    family.menu()
    family.choose("is out")
    family.choose("Ben?")
    family.wait_until_idle()
    family.choose("Skip the points?")
    family.wait_until_idle()
    deal(family)
    assert table.landed == {"Ana": 4, "Ben": 4, "Cy": 6}

    family.menu()
    family.choose("is out")
    family.choose("Ana?")
    family.wait_until_idle()
    family.choose("Count")
    for points in (61, 5):
        family.count(points)
        family.wait_until_idle()
    assert (table.winner, table.question) == ("Ana", None)

    family.menu()
    family.choose("Take back Cy's score of 5?")
    family.wait_until_idle()
    assert (table.winner, table.entered) == (None, {"Ben": 61})
    family.menu()
    family.choose("Hear the scores?")
    assert family.said[-1] == "Ana has 0, Ben has 0 and Cy has 0."
    assert table.sim.thrown == 6 + 2 + 6


def test_a_last_hit_2_and_a_miscounted_hand(sit_down):
    table, family = sit_down("new casual Ana Ben", "out Ana")
    family.menu()
    family.lid("close")
    family.choose("two hits")
    assert family.wait_until_idle() == "Two hits for Ben. Press to cancel."
    family.choose("Count")
    family.count(31)
    family.press()
    family.count(21)
    family.wait_until_idle()
    assert (table.landed, table.scores) == ({"Ben": 4}, {"Ana": 21, "Ben": 0})


def test_a_first_game_with_the_big_button_alone_asks_how_many(sit_down):
    table, family = sit_down(config=BIG_ONLY + 'table.language = "de"')
    family.menu()
    family.hold()
    family.press()
    family.hold()
    assert family.wait_until_idle() == "Ein Spiel für 3 Personen beginnt. Drücken bricht ab."
    assert list(table.hands) == ["Spieler 1", "Spieler 2", "Spieler 3"]


def test_a_chair_keeps_last_times_name_and_no_two_names_are_alike(sit_down):
    table, family = sit_down('new casual Ana "Player 3" Cy --chairs 1,2,4')
    family.menu()
    family.choose("new players")
    for button in (1, 2, 3):
        family.press(button)
    family.hold()
    family.wait_until_idle()
    assert list(table.hands) == ["Ana", "Player 3", "Player 11"]


def test_one_player_is_no_game(sit_down):
    table, family = sit_down()
    family.menu()
    family.hold()
    family.press(1, times=2)
    family.hold()
    assert (family.said[-1], table.game) == ("A game needs at least two players.", "free")


@pytest.mark.parametrize("chairs", ["", "--chairs 1,2,4", "--chairs 2,3,1"])
@pytest.mark.parametrize("config", ["", "turntable.seat_angles_deg = [0, 50, 120, 200, 260]"])
def test_the_same_players_sit_where_they_sat(sit_down, config, chairs):
    table, family = sit_down(f"""new casual "Mary Ann" O'Neil 李 {chairs}""", config=config)
    seats, game = table.seats, table.marks["game"]
    family.menu()
    family.choose("A new game for")
    family.wait_until_idle()
    assert table.seats == seats and table.marks["game"] != game


@pytest.mark.parametrize(("heard", "game"), [("Casual", "casual"), ("MadOne", "madone")])
def test_after_a_refereed_game_it_asks_which_game(sit_down, heard, game):
    table, family = sit_down("new madone Ana Ben", "new free")
    family.menu()
    family.hold()
    family.choose(heard)
    family.wait_until_idle()
    assert (table.game, list(table.hands)) == (game, ["Ana", "Ben"])


@pytest.mark.parametrize(("presses", "game"), [(0, "casual"), (1, "dealer")])
def test_after_the_dealer_it_offers_casual_play_too(sit_down, presses, game):
    table, family = sit_down("new dealer Ana Ben", "new free")
    family.menu()
    family.hold()
    for _ in range(presses):
        family.press()
    family.hold()
    family.wait_until_idle()
    assert (table.game, list(table.hands)) == (game, ["Ana", "Ben"])


def test_cards_that_must_be_drawn_by_hand(sit_down):
    half_a_circle = "turntable = { travel_deg = 180, gear_ratio = 1 }"
    table, family = sit_down("new casual Ana Ben Cy Dee", config=half_a_circle)
    family.press(4, then_s=2)
    assert table.fault == "out-of-reach"
    family.menu(4)
    family.lid("close")
    family.choose("drawn by hand", 4)
    family.wait_until_idle()
    assert (table.fault, table.hands["Dee"], table.sim.thrown) == (None, 9, 0)


def test_with_no_game_it_says_how_many_to_draw_by_hand(sit_down):
    _, family = sit_down(config="turntable = { travel_deg = 180, gear_ratio = 1, seats = 4 }")
    family.press(4, then_s=2)
    assert "draw 2 cards by hand" in family.said[-1]


def test_a_fault_that_holds_no_cards(sit_down):
    table, family = sit_down("sim tray 0", "fire", "sim tray 50")
    assert (table.fault, table.held) == ("no-cards", 0)
    family.menu()
    family.lid("close")
    family.choose("Go on playing?")
    family.wait_until_idle()
    assert (table.fault, table.sim.thrown) == (None, 0)


def test_a_reload(sit_down):
    table, family = sit_down(CASUAL, "hit Ana --times 50")
    assert table.reload
    family.menu()
    family.choose("back in the tray")
    family.wait_until_idle()
    assert not table.reload


def test_with_only_the_big_button_and_a_menu_button_a_round_can_be_finished(sit_down):
    table, family = sit_down(
        CASUAL, config="pins = { seats = [], servo = false, lid = false, menu = 19 }"
    )
    family.press(MENU_BUTTON)
    family.choose("is out", MENU_BUTTON)
    family.choose("Cy?", MENU_BUTTON)
    family.wait_until_idle()
    family.choose("Skip", MENU_BUTTON)
    family.wait_until_idle()
    family.choose("Deal", MENU_BUTTON)
    family.wait_until_idle()
    for _ in range(3):
        assert family.said[-1].startswith("Turn the Launcher to")
        family.wait(1)
        family.press(then_s=3)
    assert (table.fault, len(table.rounds), table.deal_to) == (None, 1, ["Ben", "Cy", "Ana"])


def test_sim_makes_every_gesture(table):
    asked = table.run("sim lid open", "sim press --hold 1.2")["events"]
    assert [event["offered"] for event in asked] == ["new-players"]
    table.run("sim press --hold 1.2", "sim press 1", "sim press --button 3", "sim press --hold 1.2")
    table.run("wait 8", "sim press --times 2", "sim press --hold 1.2")
    assert list(table.hands) == ["Player 1", "Player 3"]
    assert "only one of a seat" in table.refuse("sim press 1 --button 1")


@pytest.mark.parametrize("language", languages())
@pytest.mark.parametrize("config", ["", BARE])
def test_the_card_has_at_most_eight_short_lines(home, capsys, language, config):
    (home / "card.toml").write_text(config)
    assert run(["buttons", "--lang", language, "--config", str(home / "card.toml")]) == 0
    lines = capsys.readouterr().out.splitlines()
    assert len(lines) == (7 if config else 8) and all(
        15 < len(line) <= 80 and " " in line for line in lines
    )
    if language == "en":
        assert ("lift the lid" in lines[2], "their button" in lines[5]) == (not config,) * 2


@pytest.mark.parametrize("name", ["R&B", "Ann,Lee", "and", "\u2013Ben", "#1", 'O"Neil'])
def test_an_odd_name_is_one_player_in_every_gesture(sit_down, name):
    table, family = sit_down("new casual Ana Ben --cards 2")
    table.finish(table.app.table.run(CommandRequest(*parse_words(["rename", "Ben", name]))))
    family.menu()
    family.choose("A new game for")
    family.wait_until_idle()
    deal(family)
    family.menu()
    family.choose("is out")
    family.press(1)
    family.wait_until_idle()
    family.choose("Count")
    family.count(12)
    family.wait_until_idle()
    assert table.scores == {"Ana": 12, name: 0}
