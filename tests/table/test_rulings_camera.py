"""The rulings for a game with a camera, numbered as in docs/rulings.md."""

import pytest

from launcher.cli.render import top_card
from rules.wording import Message, Translator
from tests.support.table import hits

EXTREME = "new extreme Ana Ben Cy", "start red 5"
MADONE = "new madone Ana Ben Cy", "start pink 5"


@pytest.mark.parametrize(
    "lines",
    [
        ("start wild --color any",),
        ("start red 5", "play wild --color any"),
        ("start red 5", "set --top wild --color any", "set --turn Cy"),
    ],
)
def test_ruling_44_every_card_fits_until_a_coloured_one_sets_the_colour(table, lines):
    result = table.run(EXTREME[0], *lines)
    assert "color-called" not in [event["type"] for event in result["events"]]
    assert table.color is None
    assert "[wild, any colour]" in top_card(table.state)
    assert {"red 1", "yellow 2", "green skip", "blue 9", "wild"} <= set(table.can["play"])
    table.run("play blue 9")
    assert table.color == "blue"
    table.refuse("play red 1")


def test_ruling_44_a_stack_must_still_be_answered_and_only_a_wild_has_any_colour(table):
    table.run(*MADONE)
    table.refuse("play pink 1 --color any")
    table.run("play take5 --color any")
    table.refuse("play blue 9")
    table.run("press", "play blue 9")


@pytest.mark.parametrize("language", ["de", "fr", "es"])
def test_ruling_44_any_colour_works_in_every_language(make_table, language):
    table = make_table(f'table.language = "{language}"')
    table.run(*EXTREME, f"play wild --color {Translator(language).say(Message('color.any'))}")
    assert (table.top, table.color) == ("wild", None)


def test_ruling_45_a_catch_is_unchecked_only_while_the_camera_enters_cards(make_table):
    table = make_table("pins.seats = []")
    table.run(*EXTREME, "count Ana 2", "play red 1 --seen")
    assert table.catchable is None
    table.run("play red 2 --seen")
    assert hits(table.run("catch Ana")) == ["Ana", "Ana"]
    assert table.turn == "Cy"
    table.run("play red 3")
    table.refuse("catch Ana")


@pytest.mark.parametrize(("seats", "phones"), [("[5, 6, 12]", []), ("[5]", ["Ben", "Cy"])])
def test_ruling_65_with_a_button_for_everybody_ruling_4_holds(make_table, seats, phones):
    table = make_table(f"pins.seats = {seats}")
    table.run(*EXTREME, *(f"phone {name}" for name in phones), "count Ana 2", "play red 1 --seen")
    assert table.catchable == "Ana"
    table.run("play red 2 --seen")
    assert "too late" in table.refuse("catch Ana")


def test_ruling_45_only_a_player_with_an_uncertain_count_can_be_declared_out(table):
    table.run(*EXTREME, "play red discard-all --seen", "play red 1 --seen")
    assert table.can["out"] == table.in_doubt == ["Ana"]
    assert "still holds 6 cards" in table.refuse("out Ben")
    table.run("out Ana")
    assert (table.phase, table.hands["Ana"]) == ("score", 0)
    table.refuse("out Ana")
    table.run("score Ben 5", "score Cy 5")
    assert table.in_doubt == []


def test_ruling_45_does_not_apply_without_a_camera(table):
    table.run(*EXTREME, "play red discard-all", "play red discard-all")
    assert table.send("out Ana")["error"]["code"] == "wrong-game"
    assert (table.can["catch"], table.turn) == ([], "Cy")


def test_ruling_45_an_uncertain_count_stays_uncertain_when_the_hand_is_passed(table):
    table.run(*MADONE, "play pink roll --seen", "roll blue", "play blue 3 --seen")
    table.run("play pass-hands --color any --to right --seen", "rename Cy Cyd")
    assert table.in_doubt == ["Cyd"]
    table.run("out Cyd")
    assert table.winner == "Cyd"


def test_ruling_45_a_count_or_leaving_ends_the_uncertainty_after_missed_cards(table):
    table.run(*EXTREME, 'set --top "blue 8" --seen', "count Ana 3", "leave Ben")
    assert table.in_doubt == ["Cy"]


@pytest.mark.parametrize(("game", "card"), [(EXTREME, "red hit2"), (MADONE, "pink take2")])
def test_ruling_45_a_card_seen_and_then_entered_is_one_play_and_a_third_entry_is_another(
    table, game, card
):
    before = table.run(*game, f"play {card} --seen")["state"]
    again = table.run(f"play {card}")
    assert (again["did"], table.hands, table.turn) == ([], before["hands"], before["turn"])
    assert "second entry" in table.undo_text
    table.run(f"play {card}")
    assert table.turn != before["turn"]


def test_ruling_45_a_phone_adds_the_colour_to_a_wild_that_was_seen(table):
    table.run(*EXTREME, "play wild --color any --seen", "play wild --color blue")
    assert (table.color, table.turn) == ("blue", "Ben")


def test_ruling_45_after_another_turn_the_same_card_is_a_new_play(table):
    table.run(*EXTREME, "play red 1 --seen", "press", "play red 1")
    assert table.hands["Cy"] == 6
