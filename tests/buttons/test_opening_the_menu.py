"""The ways into the menu, who may answer it, and letting a phone join from it."""

import pytest

from launcher.errors import ConfigError
from launcher.limits import MENU_BUTTON
from launcher.pairing import MOST_FROM_ONE_ADDRESS, MOST_WAITING, WAIT_S
from rules.refusal import Refusal
from tests.support.table import settings_from

WITH_MENU_BUTTON = "pins = { lid = false, menu = 19 }"
ANA_HAS_ONE = "new extreme Ana Ben Cy --cards 2", "start red 5", "play red 1"
ANA_IS_OUT = "new extreme Ana Ben --cards 1", "start red 5", "play red 1"


def offered(table):
    return [option["value"] for option in table.question["options"]]


def test_ruling_69_only_the_button_that_opened_the_menu_answers_and_nothing_is_thrown(sit_down):
    table, family = sit_down(*ANA_HAS_ONE, config=WITH_MENU_BUTTON)
    family.press(MENU_BUTTON)
    for button in (0, 1, 2, 3):
        family.press(button)
        family.hold(button)
    assert (table.question["offered"], table.sim.thrown) == ("catch", 0)
    family.hold(MENU_BUTTON)
    family.press(1)  # The culprit cannot cancel her catch, and the next player cannot end it.
    assert table.send("push-button Ben")["error"]["code"] == "menu-open"
    family.wait_until_idle()
    assert table.landed == {"Ana": 4}


def test_ruling_69_a_throw_that_a_program_asks_for_closes_the_menu_first(sit_down):
    table, family = sit_down(config=WITH_MENU_BUTTON)
    family.press(MENU_BUTTON)
    table.run("fire")
    kinds = [event["type"] for event in family.events]
    assert kinds.index("answered") < kinds.index("card-landed")


def test_ruling_69_between_rounds_a_hold_opens_a_menu_that_only_scores_and_deals(sit_down):
    table, family = sit_down(*ANA_IS_OUT, config="pins.lid = false")
    table.app.pairing.ask("192.0.2.1")
    family.hold(2)
    assert offered(table) == ["count", "no-points", "scores", "nothing"]
    family.choose("Skip", 2)
    family.wait_until_idle()
    family.wait(1)
    family.hold(2)
    assert (offered(table), table.sim.thrown) == (["deal", "scores", "nothing"], 0)


def test_ruling_69_a_hold_between_rounds_does_not_deal(sit_down):
    table, family = sit_down(*ANA_IS_OUT, "score Ben 5")
    family.hold()
    assert (table.question["offered"], table.sim.thrown) == ("deal", 0)


def test_ruling_69_a_press_begun_between_rounds_takes_no_turn_in_the_next(sit_down):
    table, family = sit_down(*ANA_IS_OUT, "score Ben 5")
    table.pin("button").drive(False)
    table.run("wait 0.2", "start red 5")
    table.pin("button").drive(True)
    family.wait(3)
    assert table.sim.thrown == 0


def test_a_menu_opened_from_a_seat_can_start_a_game(sit_down):
    table, family = sit_down()
    family.menu(3)
    family.choose("new players", 3)
    family.press(1)
    family.press(3)
    family.hold(3)
    family.wait_until_idle()
    assert list(table.hands) == ["Player 1", "Player 3"]


def test_an_arduino_has_no_menu_button():
    with pytest.raises(ConfigError, match="no menu button"):
        settings_from('pins.menu = 19\nmachine.backend = "serial"')


@pytest.mark.parametrize("voice", ["status", "sound --level off"])
def test_one_yes_lets_in_the_phone_on_offer_and_not_a_strangers(sit_down, voice):
    table, family = sit_down("new casual Ana Ben", voice, config=WITH_MENU_BUTTON)
    pairing = table.app.pairing
    stranger, own = pairing.ask("192.0.2.1"), pairing.ask("192.0.2.2")
    family.press(MENU_BUTTON)
    assert pairing.menu_status(own.code) == "other"
    family.press(MENU_BUTTON)
    assert family.said[-1] == f"Let in the phone that shows {' '.join(own.code)}?"
    assert pairing.menu_status(own.code) == "this"
    latecomer = pairing.ask("192.0.2.3")
    family.hold(MENU_BUTTON)
    assert pairing.menu_status(own.code) == "accepted"
    family.wait_until_idle()
    assert [phone.admitted for phone in (stranger, own, latecomer)] == [False, True, False]
    assert (table.sim.thrown, table.undo, table.question) == (0, "new casual Ana Ben", None)


def test_a_menu_that_nobody_hears_only_admits_phones(sit_down):
    table, family = sit_down("new casual Ana Ben", "sound --level off")
    phone = table.app.pairing.ask("192.0.2.1")
    family.menu()
    assert offered(table) == [f"admit-{phone.code}", "nothing"]


def test_a_yes_to_the_wrong_phone_can_be_cancelled(sit_down):
    table, family = sit_down()
    stranger = table.app.pairing.ask("192.0.2.1")
    family.menu()
    family.hold()
    family.press(then_s=20)
    assert not stranger.admitted and table.app.pairing.menu_status(stranger.code) is None


def test_the_shell_lets_a_phone_in_by_its_code(table):
    phone = table.app.pairing.ask("192.0.2.1")
    table.refuse("admit 1")
    table.run(f'admit "{" ".join(phone.code)}"')
    assert phone.admitted


def test_requests_to_join_are_limited_and_expire(table):
    pairing = table.app.pairing
    for number in range(MOST_WAITING):
        pairing.ask(f"192.0.2.{number // MOST_FROM_ONE_ADDRESS}")
    with pytest.raises(Refusal):
        pairing.ask("192.0.2.99")
    assert len(set(pairing.waiting_codes())) == MOST_WAITING
    table.wait(WAIT_S + 1)
    assert pairing.waiting_codes() == []
