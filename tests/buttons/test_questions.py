"""A client's questions and announcements."""

import pytest

GAME = "new extreme Ana Ben Cy", "start red 5"
WHO = "ask who menu.two-hits.who"


def endings(family):
    return [(e["answer"], e["why"]) for e in family.events if e["type"] == "answered"]


@pytest.mark.parametrize(
    ("line", "touches", "answer"),
    [
        (WHO, "3", "Cy"),
        (WHO, ". . . . _", "Ben"),
        (f"{WHO} --option cy --option Ben", "1 _", "Ben"),
        ("ask which menu.game --option 'red 5' --option wild", ". _", "wild"),
        ("ask how-many menu.game --least 1 --most 3", ". . _", 3),
        ("ask how-many menu.game --least 1 --most 3", ". . . _", 1),
        ("ask how-many menu.game --most 42", ". . . . _ . . . . _", 41),
        ("ask how-many menu.game --least 5 --most 99", "_ _", 5),
        ("ask yes-no menu.game", "_", "yes"),
        ("ask yes-no menu.game", "2", "no"),
    ],
)
def test_the_buttons_answer_and_throw_nothing(sit_down, line, touches, answer):
    """`.` is a press of the big button, `_` a hold, and a number that seat's button."""
    table, family = sit_down(*GAME)
    table.run(line)
    for touch in touches.split():
        family.hold() if touch == "_" else family.press(int(touch.replace(".", "0")))
    assert family.said[-1].lower() == f"{answer}. press to cancel.".lower() and not endings(family)
    family.wait(3)
    assert endings(family) == [(answer, "answered")]
    assert (table.sim.thrown, table.turn, table.question) == (0, "Ana", None)


def test_a_press_during_the_reading_back_asks_again(sit_down):
    table, family = sit_down(*GAME)
    table.run(WHO)
    family.press(3, times=2)
    assert family.said[-1] == family.said[0] == "Who gets two hits? Press their button."
    family.press(2)
    table.run("answer ana")
    assert endings(family) == [("Ana", "answered")]


def test_a_second_hand_does_not_disturb_the_reading_back(sit_down):
    table, family = sit_down(*GAME)
    table.run(WHO)
    table.pin("button").drive(False)
    family.press(3, then_s=3.1)
    assert endings(family) == [("Cy", "answered")]


def test_at_once_skips_the_reading_back(sit_down):
    table, family = sit_down(*GAME)
    table.run(f"{WHO} --at-once")
    family.press(2)
    assert endings(family) == [("Ben", "answered")]


def test_a_button_that_was_down_already_answers_nothing(sit_down):
    table, family = sit_down(*GAME)
    table.run("ask yes-no menu.game --at-once")
    table.pin("button").drive(False)
    family.wait(0.5)
    table.run("answer --cancel", "ask yes-no menu.next --at-once")
    family.wait(2)
    assert endings(family) == [(None, "cancelled")]


def test_a_chance_to_cancel(sit_down):
    table, family = sit_down(*GAME)
    table.run("ask cancel menu.two-hits.doing --text player=Ben --seconds 2", "wait 2.1")
    table.run("ask cancel menu.deal.doing", "sim press", "wait 5")
    assert endings(family) == [("yes", "answered"), (None, "cancelled")]
    assert (family.said[0], table.sim.thrown) == ("Two hits for Ben. Press to cancel.", 0)


@pytest.mark.parametrize(
    ("more", "line", "why"),
    [
        ("", "play red 1", "outdated"),
        ("", "stop", "cancelled"),
        ("", "count Ben 3", "lapsed"),
        ("--while round", "play red 1", "lapsed"),
        ("--while round", "new casual Dee Eli", "outdated"),
        ("--while open", "new free", "lapsed"),
    ],
)
def test_how_a_question_goes_away(sit_down, more, line, why):
    table, family = sit_down(*GAME)
    table.run(f"{WHO} {more}", line, "wait 21")
    assert (endings(family), table.question) == ([(None, why)], None)


def test_mashing_cannot_keep_a_question_open_or_cut_a_chance_short(sit_down):
    table, family = sit_down(*GAME)
    table.run("ask how-many menu.game")
    family.press(times=178, then_s=0.92)
    family.hold()
    family.wait(5)
    assert endings(family) == [(None, "lapsed")]


def test_one_question_at_a_time_and_an_answer_names_its_own(sit_down):
    table, _ = sit_down(*GAME)
    first = table.run(WHO)["events"][0]["question"]
    assert table.send(WHO)["error"]["code"] == "busy"
    assert (
        table.refuse("answer Dee") == "'Dee' is not an answer to this question: say Ana, Ben or Cy"
    )
    table.run(f"answer Ben --question {first}", "ask how-many menu.game --most 5")
    assert table.send(f"answer 1 --question {first}")["error"]["code"] == "stale"
    for wrong in ("6", "two", "²", "9" * 1900):
        assert table.send(f"answer {wrong}")["error"]["code"] == "bad-answer"
    assert table.run("answer 5")["events"][0]["answer"] == 5


def test_a_question_does_not_wait_for_a_throw_or_join_its_events(sit_down):
    table, _ = sit_down(*GAME)
    firing = table.begin("fire --cards 20")
    table.wait(0.5)
    assert table.run(WHO)["state"]["busy"]
    assert "asked" not in {event["type"] for event in table.finish(firing)["events"]}
    assert table.question["offered"] == "Ana"


def test_each_listener_hears_its_own_language(sit_down):
    table, family = sit_down(config='table.language = "de"')
    table.run("announce undo.play --text player={card} --card 'card=red 5' --effect tick")
    table.run("announce points --number count=1", "announce --effect tick")
    assert [(e["text"], e["effect"]) for e in family.events[1:]] == [
        ("1 Punkt", None),
        (None, "tick"),
    ]
    assert "{card}" in family.said[0] and "rot" in family.said[0].lower()
    table.run("ask which menu.game --option 'red 5' --option color.blue")
    assert table.question["options"] == [
        {"value": "red 5", "text": "Red 5"},
        {"value": "color.blue", "text": "Blue"},
    ]


@pytest.mark.parametrize(
    ("line", "why"),
    [
        ("ask yes-no no.such", "no message 'no.such'"),
        ("ask yes-no prompt.turn", "also needs player"),
        ("ask yes-no prompt.turn --text Ana", "NAME=VALUE"),
        ("announce points --number count=many", "not a whole number"),
        ("announce undo.start --card card=joker", "No game has a card"),
        ("announce undo.start --message card=prompt.turn", "also needs player"),
        ("ask which menu.game", "--option from 1 to 12"),
        ("ask which menu.game " + " ".join(f"--option {n}" for n in range(13)), "1 to 12"),
        ("ask how-many menu.game --least 30", "--least cannot"),
        ("ask yes-no menu.game --seconds 121", "121"),
        (WHO, "game"),
        ("announce", "give a message"),
        ("announce --effect ../tick", "effect's name"),
        ("answer", "either"),
        ("answer yes", "no longer open"),
    ],
)
def test_a_bad_line_is_refused(table, line, why):
    assert why in table.refuse(line)
