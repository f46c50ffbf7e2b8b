"""The menu as the voice really says it: in order, and with nothing that matters cut short."""

import pytest

from rules.wording import Message, languages
from tests.support.voice import Listener


def pick(family, value):
    family.await_question()
    for _ in range(15):
        if family.state["question"]["offered"] != value:
            family.press()
    family.hold()


def a_round(family, listen):
    """From start-up to the second deal. Yields what is heard at each step."""

    def deal():
        pick(family, "deal")
        family.lid("close")
        family.wait_until_idle()

    family.menu()
    yield listen()
    family.hold()
    if family.app.settings.pins.seats:
        family.press(1)
        family.press(2)
    family.hold()
    listen()
    family.wait_until_idle()
    deal()
    yield listen()
    family.menu()
    family.hold()
    listen()
    family.hold()
    family.wait_until_idle()
    family.await_question()
    yield listen()
    family.hold()
    family.count(21)
    listen()
    family.wait_until_idle()
    family.await_question()
    yield listen()
    deal()
    yield listen()


@pytest.mark.parametrize("config", ["", "pins.seats = []"])
def test_from_start_up_to_the_second_deal(sit_down, config):
    table, family = sit_down(config=config)
    menu, dealt, out, scored, dealt_again = a_round(family, Listener(table).heard)
    assert menu[-1] == "Menu. A game with new players? Hold for yes, or press for the next."
    assert dealt[-1] == dealt_again[-1] == "About to deal. Press to cancel."
    assert out == [
        "Player 1 is out. Press to cancel.",
        "Player 1 is out!",
        "Still to score: Player 2. Photograph or tap the cards on a phone. Or: Count the points "
        "with the buttons? Hold for yes, or press for the next.",
    ]
    assert scored[0] == "Player 1 scores 21 points."
    assert scored[-2:] == [
        "The scores. Player 1 has 21 and Player 2 has 0.",
        "Next. Deal the cards? Hold for yes, or press for the next.",
    ]
    assert table.landed == {"Player 1": 14, "Player 2": 14}


@pytest.mark.parametrize("language", languages())
def test_the_totals_and_a_long_chance_to_cancel_are_heard_to_the_end(sit_down, language):
    names = "Alexandra Bartholomew Josephine Konstantin"
    table, family = sit_down(
        f"new casual {names}", "out 1", "score 2 130", "score 3 99",
        config=f'table.language = "{language}"',
    )  # fmt: skip
    voice = Listener(table)
    family.menu()
    pick(family, "undo")
    about_to = family.wait_until_idle()
    assert [line.finished for line in voice.utterances if line.text == about_to] == [True]

    family.wait(1)
    family.hold()
    pick(family, "no-points")
    family.wait_until_idle()
    family.await_question()
    *_, totals, question = voice.utterances
    assert "130" in totals.text and "Konstantin" in totals.text and totals.finished
    assert question.text.startswith(family.translator.say(Message("menu.next")))


def test_lifting_the_lid_for_the_menu_is_not_told_off(sit_down):
    table, family = sit_down()
    voice = Listener(table)
    family.lid("open")
    family.wait(1)
    family.hold()
    family.wait(10)
    assert [line.split()[0] for line in voice.said] == ["Menu."]
