"""What mashing, leaning, second thoughts and other people cannot do."""

from collections import Counter
from random import Random

import pytest

from tests.support.children import BUILDS, CASUAL, GAMES, REFEREED, play_about, play_with_a_child
from tests.support.runs import short_or_long


def commands_from(table, mocker):
    """Grows by each request that reaches the table, with its time and the next event's number."""
    requests, inner = [], table.app.table
    run = inner.run

    async def noted(request):
        requests.append((request, table.loop.time(), inner.bus.next_event))
        return await run(request)

    mocker.patch.object(inner, "run", noted)
    return requests


@pytest.mark.parametrize("config", BUILDS)
def test_mashing_is_only_ever_plain_presses(sit_down, mocker, config):
    made = set()
    for seed in range(short_or_long(4, 100)):
        table, family = sit_down(*GAMES[seed % 4], config=config, odds=seed % 2)
        requests = commands_from(table, mocker)
        play_about(table, Random(seed), longest_s=0.9, lifts_the_lid=True)
        made |= {request.line.split()[0] for request, _, _ in requests}
        assert "asked" not in {event["type"] for event in family.events}, seed
    assert made == {"press"}


@pytest.mark.parametrize("config", BUILDS[:2])
def test_whatever_leaning_does_was_said_first_with_time_to_cancel(sit_down, mocker, config):
    gestures = 0
    for seed in range(short_or_long(8, 200)):
        table, family = sit_down(*GAMES[seed % 4], config=config, odds=seed % 2)
        requests, heard_s = commands_from(table, mocker), {}
        table.app.table.bus.listeners.append(
            lambda news, _, at=heard_s, now=table.loop.time: at.update(
                (one.n, now()) for one in news
            )
        )
        play_about(table, Random(seed), longest_s=6, lifts_the_lid=True)
        for request, at_s, next_event in requests:
            if request.button is None:
                gestures += 1
                asked = [e for e in family.events if e["type"] == "asked" and e["n"] < next_event]
                assert asked[-1]["text"].endswith("Press to cancel."), seed
                assert at_s - heard_s[asked[-1]["n"]] > 3.99, seed
    assert gestures


@pytest.mark.parametrize("game", ["extreme --target 60", "madone", "casual --target 60"])
@pytest.mark.parametrize(
    "config",
    [*BUILDS, "pins = { lid = false, menu = 19 }", 'machine.wiring = "finger"'],
)
def test_a_small_child_only_ever_plays(sit_down, mocker, config, game):
    for seed in range(short_or_long(1, 30)):
        table, family = sit_down(f"new {game} Ana Ben Cy --cards 3", config=config, odds=seed % 2)
        requests, before = commands_from(table, mocker), table.state
        by_adults = play_with_a_child(table, Random(f"{seed} {config} {game}"))
        by_child = Counter(request.line.split()[0] for request, _, _ in requests) - by_adults
        assert table.winner and by_child["press"], seed
        assert set(by_child) <= {"press", "uno", "catch", "deal", "score"}, seed
        assert (table.marks["game"], table.gentle) == (before["marks"]["game"], {}), seed
        assert "undone" not in {event["type"] for event in family.events}, seed


@pytest.mark.parametrize("lines", GAMES[:2])
def test_leaning_with_the_lid_shut_is_one_hit_and_no_menu(sit_down, lines):
    table, family = sit_down(*lines)
    family.hold(seconds=30)
    assert (table.sim.thrown, family.said) == (2, [])


@pytest.mark.parametrize("config", BUILDS)
def test_one_long_lean_changes_nothing_but_its_hit(sit_down, config):
    table, family = sit_down(CASUAL, config=config)
    if table.settings.pins.lid:
        family.lid("open")
    family.hold(seconds=50)
    family.wait(20)
    assert family.said[-1:] == (["The menu is closed."] if table.settings.pins.lid else [])
    assert table.undo == (CASUAL if table.settings.pins.lid else "press")


def test_a_plain_press_throws_as_it_goes_down(sit_down):
    table, family = sit_down(CASUAL, "aim Ana")
    changes = table.record("forward")
    family.hold(seconds=2)
    assert changes[0] == (table.settings.inputs.debounce_ms, "forward", True)


def test_a_child_on_their_own_button_does_not_take_the_next_players_press(sit_down):
    table, family = sit_down(*REFEREED)
    family.hold(3)
    family.press(1, then_s=3)
    assert (table.landed, table.question) == ({"Ana": 2}, None)


def test_a_short_press_with_the_lid_open_is_refused_as_ever(sit_down):
    _, family = sit_down("sim lid open")
    family.press()
    assert [(e["type"], e["code"]) for e in family.events] == [("refused", "lid-open")]


def test_a_press_begun_with_the_lid_open_throws_nothing_when_it_shuts(sit_down):
    table, family = sit_down("sim lid open")
    table.pin("button").drive(False)
    family.wait(0.2)
    family.lid("close")
    table.pin("button").drive(True)
    family.wait(5)
    assert table.sim.thrown == 0


def about_to_deal(sit_down):
    table, family = sit_down(CASUAL)
    family.menu()
    family.lid("close")
    family.choose("Deal")
    return table, family


def test_a_press_cancels_and_mashing_on_throws_nothing(sit_down):
    table, family = about_to_deal(sit_down)
    family.press(times=20)
    family.wait(10)
    assert (family.said[-1], table.sim.thrown, table.undo) == ("Cancelled.", 0, CASUAL)


def test_a_press_just_too_late_for_its_question_throws_nothing(sit_down):
    table, family = sit_down(CASUAL)
    family.menu()
    family.lid("close")
    while table.question:
        family.wait(0.3)
    family.press(then_s=2)
    assert table.sim.thrown == 0
    family.press(then_s=2)
    assert table.sim.thrown == 2


def test_closing_the_lid_long_afterwards_deals_nothing(sit_down):
    table, family = sit_down(CASUAL)
    family.menu()
    family.choose("Deal")
    family.wait(125)
    family.lid("close")
    family.wait(10)
    assert (table.sim.thrown, table.held) == (0, 0)


@pytest.mark.parametrize(
    "line", ["stop", "hit Ana", "undo", "rename Ana Anna", "sound --level off"]
)
def test_a_gesture_is_dropped_if_the_table_moves_on(sit_down, line):
    table, family = about_to_deal(sit_down)
    table.run(line)
    thrown, undo = table.sim.thrown, table.undo
    assert table.question is None
    family.wait(10)
    assert (table.sim.thrown, table.undo) == (thrown, undo)


def test_a_gesture_that_waited_its_turn_is_checked_again(sit_down):
    table, family = about_to_deal(sit_down)
    family.wait(3.5)
    table.begin("aim Cy")
    later = table.begin("new casual Dee Eli")
    table.finish(later)
    family.wait(10)
    assert (table.sim.thrown, family.events[-1].get("code")) == (0, "stale")


def test_no_gesture_undoes_a_stop(sit_down):
    table, family = sit_down(CASUAL, "sim lid open", "deal")
    family.menu()
    family.choose("drawn by hand")
    family.wait(3.3)
    table.app.table.machine.stop()  # The server's thread does this, ahead of the command.
    for _ in range(5):
        family.hold()
        family.wait(5)
    assert (table.fault, table.held, table.question) == ("stopped", 6, None)


def test_a_press_between_two_questions_throws_nothing(sit_down):
    table, family = sit_down(CASUAL, "out Ana")
    family.menu()
    family.lid("close")
    family.choose("Skip")
    family.wait_until_idle()
    family.wait(1)
    assert table.question is None
    family.press(then_s=15)
    assert (table.sim.thrown, table.question["offered"]) == (0, "deal")


def test_a_press_is_a_hit_again_once_a_phone_has_moved_between_two_questions(sit_down):
    table, family = sit_down(CASUAL, "out Ana")
    family.menu()
    family.lid("close")
    family.choose("Skip")
    family.wait_until_idle()
    table.run("new free", "wait 1")
    family.press(then_s=3)
    assert table.sim.thrown == 2


@pytest.mark.parametrize("silence", ["sound --level off", "sound --volume 0"])
def test_with_the_voice_off_no_menu_opens(sit_down, silence):
    table, family = sit_down(CASUAL, silence)
    family.menu()
    assert table.question is None


def test_a_table_that_cannot_hear_the_menu_presses_its_way_out(sit_down):
    table, family = sit_down(CASUAL)
    family.menu()
    family.lid("close")
    offers = len(table.question["options"])
    family.press(times=2 * offers, then_s=1)
    assert (table.sim.thrown, family.said[-1]) == (0, "The menu is closed.")
    family.press(then_s=3)
    assert table.sim.thrown == 2
