"""A phone is let in by its own knock, and by nothing else that hands do to the buttons."""

from itertools import combinations
from random import Random

import pytest

from launcher.pairing import CODES, MOST_WAITING, WAIT_S, Pairing
from rules import Refusal
from tests.support.children import BUILDS, CASUAL, GAMES, play_about
from tests.support.runs import short_or_long

NO_LID = "pins = { lid = false, seats = [] }"


def asks(table, address="phone"):
    visitor = table.app.pairing.ask(address)
    table.wait(1)
    return visitor


def begin(table, family):
    if table.settings.pins.lid:
        family.lid("open")
    family.hold(seconds=6.5)


def knock(family, code, then_s=4):
    for digit in code:
        family.hold()
        family.press(times=int(digit))
    family.wait(then_s)


@pytest.mark.parametrize("config", BUILDS)
@pytest.mark.parametrize("voice", ["caller", "off"])
def test_the_knock_lets_in_its_own_phone_and_leaves_the_game_as_it_was(sit_down, config, voice):
    table, family = sit_down(CASUAL, f"sound --level {voice}", config=config)
    stranger, meant = asks(table, "next door"), asks(table)
    before = table.hands, table.undo
    begin(table, family)
    knock(family, meant.code)
    assert (meant.admitted, stranger.admitted) == (True, False)
    assert (table.hands, table.undo, table.question) == (*before, None)
    assert table.sim.thrown == sum(table.put_back.values()) == (2 if "lid" in config else 0)


@pytest.mark.parametrize("lines", GAMES)
def test_the_starter_build_is_knocked_on_whatever_is_being_played(sit_down, lines):
    table, family = sit_down(*lines, config='machine.wiring = "finger"')
    meant, before = asks(table), (table.turn, table.undo, table.held)
    begin(table, family)
    knock(family, meant.code)
    assert (meant.admitted, table.turn, table.undo, table.held) == (True, *before)


def test_one_miscount_is_nobodys_code():
    assert len(CODES) > 2 * MOST_WAITING
    for one, other in combinations(CODES, 2):
        assert sum(a != b for a, b in zip(one, other, strict=True)) > 1


def test_a_slip_lets_nobody_in_throws_no_more_and_can_be_tried_again(sit_down):
    table, family = sit_down(config=NO_LID)
    meant = asks(table)
    begin(table, family)
    knock(family, f"1{meant.code[1:]}", then_s=9)
    assert (meant.admitted, meant.knocked, table.sim.thrown) == (False, None, 2)
    begin(table, family)
    knock(family, meant.code)
    assert meant.admitted


def test_a_phone_that_asks_in_mid_knock_is_not_the_one_meant(sit_down):
    table, family = sit_down()
    asks(table)
    begin(table, family)
    late = asks(table, "next door")
    knock(family, late.code)
    assert (late.admitted, late.knocked) == (False, None)


def test_nor_is_one_that_is_given_the_code_of_a_phone_that_has_gone(sit_down):
    table, family = sit_down()
    door, meant = table.app.pairing, asks(table)
    begin(table, family)
    door.reject_all()
    while (late := door.ask("next door")).code != meant.code:
        door.reject_all()
    knock(family, meant.code)
    assert not late.admitted


def test_going_on_pressing_is_no_knock(sit_down):
    table, family = sit_down()
    meant = asks(table)
    begin(table, family)
    knock(family, meant.code, then_s=2)
    family.press(then_s=10)
    assert not meant.admitted


def test_with_a_lid_switch_the_lid_must_be_open(sit_down):
    table, family = sit_down("new extreme Ana Ben")  # Before the start card, a press is refused.
    meant = asks(table)
    family.hold(seconds=6.5)
    assert meant.knocked is None


@pytest.mark.parametrize("config", BUILDS)
def test_neither_mashing_nor_leaning_lets_anybody_in(sit_down, config):
    knocks = 0
    for seed in range(short_or_long(4, 200)):
        table, family = sit_down(*GAMES[seed % 4], config=config, odds=0)
        strangers = [table.app.pairing.ask(str(n)) for n in range(MOST_WAITING)]
        play_about(table, Random(seed), longest_s=(2, 12, 12, 12)[seed % 4], lifts_the_lid=True)
        assert not any(stranger.admitted for stranger in strangers), seed
        knocks += sum("asking to join" in words for words in family.said)
    assert knocks or "seats" not in config


def test_asking_changes_nothing_at_the_table_and_a_lean_costs_no_press(sit_down):
    table, family = sit_down("sound --level off", config=NO_LID)
    before = table.state
    asks(table)
    assert (table.state, family.events) == (before, [])
    begin(table, family)
    family.press(then_s=3)
    assert table.sim.thrown == 4


@pytest.mark.parametrize("leans", [2, 3])
def test_leaning_again_at_once_does_not_swallow_the_next_players_presses(sit_down, leans):
    table, family = sit_down("sound --level off", config=NO_LID)
    asks(table)
    begin(table, family)
    for _ in range(leans - 1):
        family.hold()
    family.wait(4)
    for _ in range(3):
        family.press(then_s=4)
    assert table.sim.thrown == 8


def test_there_is_time_to_read_each_digit(sit_down):
    table, family = sit_down(config=NO_LID)
    meant = asks(table)
    begin(table, family)
    for digit in meant.code:
        knock(family, digit, then_s=6)
    assert (meant.admitted, table.sim.thrown) == (True, 2)


@pytest.mark.parametrize("in_mid_hold", [True, False])
def test_a_programs_question_keeps_the_buttons(sit_down, in_mid_hold):
    table, family = sit_down(CASUAL)
    meant, question = asks(table), "ask how-many menu.out.who"
    if in_mid_hold:
        table.run("sound --level off", "sim lid open")
        hand = table.loop.create_task(table.sim.press(0, 6.5))
        table.run("wait 2", question)
        table.finish(hand)
        table.wait(1)
    else:
        begin(table, family)
        table.run(question)
    family.press()
    assert (table.question["offered"], meant.knocked) == (1, None)


def test_the_shell_lets_in_by_the_code_and_the_mock_can_knock(table):
    first, second = asks(table), asks(table)
    table.refuse("admit 111")
    table.run(f"admit {'-'.join(first.code)}")
    assert (first.admitted, second.admitted) == (True, False)
    table.run("sim lid open", "sim press --hold 6.5")
    for digit in second.code:
        table.run("sim press --hold 1.2", f"sim press --times {digit}")
    table.run("wait 4")
    assert second.admitted


def test_requests_are_limited_and_expire(table):
    now_s = 0
    door = Pairing(lambda: now_s, table.app.table)
    first, _ = door.ask("a"), door.ask("a")
    with pytest.raises(Refusal):
        door.ask("a")
    codes = {door.ask(str(n)).code for n in range(MOST_WAITING - 2)}
    with pytest.raises(Refusal):
        door.ask("b")
    now_s = WAIT_S + 1
    assert door.look(first.ticket) is None
    assert not door.admit(first.code, shown_by_s=now_s)
    assert not {door.ask(str(n)).code for n in range(MOST_WAITING)} & {first.code, *codes}
