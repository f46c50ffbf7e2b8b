"""Builds that cannot count what the toy throws: no wires, and a finger with no sensor."""

import subprocess
import sys
from random import Random

import pytest

from launcher.cli import render
from launcher.cli.main import run
from launcher.config.printer import as_toml
from launcher.config.reader import parse_settings
from launcher.errors import ConfigError
from launcher.install.boot_config import lines_for
from rules import new_game
from tests.support.table import settings_from
from tests.support.uncounted import People
from tests.support.voice import Listener

NONE, FINGER = 'machine.wiring = "none"\n', 'machine.wiring = "finger"\n'
BUTTON = 'machine.wiring = "button"\npins.sensor = false\n'
NEW_BUILDS = pytest.mark.parametrize("build", [NONE, FINGER], ids=["none", "finger"])
PLAYERS = ["Ana", "Ben", "Cy", "Dee"]


@NEW_BUILDS
@pytest.mark.parametrize(
    ("edition", "house", "target"),
    [
        ("classic", ["seven-zero"], 1),
        ("modern", ["stack-hits", "press-penalties"], 100),
        ("standard", ["seven-zero", "jump-in", "first-out"], None),
    ],
)
def test_a_whole_game_of_uno_extreme_refuses_no_true_move(
    make_table, build, edition, house, target
):
    table = make_table(f"{build}sim.seed = 1", odds=None)
    game = new_game("extreme", PLAYERS, edition=edition, house=house, target=target)
    people = People(table, game, Random(1))
    people.play()
    assert (table.winner, table.scores) == (people.hidden.game.winner, people.hidden.game.scores)
    assert people.worst_guess > 1


@NEW_BUILDS
@pytest.mark.parametrize("seed", [1, 2])
def test_a_whole_game_of_madone_refuses_no_true_move(make_table, build, seed):
    table = make_table(build, odds=None)
    people = People(table, new_game("madone", PLAYERS), Random(seed))
    people.play()
    assert (table.winner, table.drinks) == (people.hidden.game.winner, people.hidden.game.drinks)


@NEW_BUILDS
def test_no_move_is_refused_on_a_count_and_going_out_is_on_the_tables_word(make_table, build):
    table = make_table(build, odds=0)
    table.run("new extreme Ana Ben --cards 1 --edition classic", "start red 5")
    table.run("play red trade-hands --at Ben", "play red discard-all --with 9", "uno Ben")
    assert "Ana" in table.run("play red 1 --uno")["say"][0]
    assert (table.phase, table.catchable, table.counted) == ("play", None, False)
    assert table.can["out"] == table.in_doubt == table.called == ["Ana", "Ben"]
    assert table.can["catch"] == table.can["uno"] == []
    assert table.can["beneath"] == {}
    assert "beneath" in table.refuse("play red discard-all --with 500")
    table.run("out Ben")
    assert not any(map(str.isdigit, table.refuse("uno Ana") + table.refuse("catch Ana")))
    table.run("score Ana 5")
    assert (table.phase, table.counted) == ("start", False)


@NEW_BUILDS
def test_madone_leaves_its_last_card_rule_to_the_table(make_table, build):
    table = make_table(build)
    table.run("new madone Ana Ben --cards 1", "start blue 1", "play blue roll", "roll blue")
    table.run("play blue skip")
    assert (table.top, table.winner, table.questions) == ("blue skip", None, [])
    assert table.run("own-up Ben")["say"][-1] == "Ben: take 2 cards from the deck."
    assert "Ben" in table.run("catch Ben")["say"][0]
    assert table.run("out Ana")["state"]["winner"] == "Ana"


@pytest.mark.parametrize(
    ("lines", "said"),
    [
        (["new extreme Ana Ben Cy", "deal"], "Ana, Ben and Cy: take 7 cards each from the deck."),
        (["new dealer Ana Ben --cards 5", "deal"], "Ana and Ben: take 5 cards each from the deck."),
        (["new dealer Ana Ben", "draw Ben --cards 3"], "Ben: take 3 cards from the deck."),
        (["new dealer Ana Ben", "press"], "Take 1 card from the deck."),
        (["new casual Ana Ben", "hit Ben --times 2"], "Ben: press the toy's button 2 times."),
        (["new madone Ana Ben", "start blue 1", "press"], "Ana: take 1 card from the deck."),
        (
            ["new extreme Ana Ben Cy --edition classic", "start red 1", "play all-hit red"],
            "Ben and Cy: press the toy's button once each.",
        ),
        (
            ["new extreme Ana Ben --edition classic", "start red 1", "play hit-fire red"],
            "Ben: press the toy's button until cards come.",
        ),
        (
            [
                "new extreme Ana Ben --edition classic --house press-penalties",
                *("start red 1", "play hit-fire red", "press"),
            ],
            "Ben: press the toy's button until cards come.",
        ),
    ],
)
def test_people_are_told_what_to_do_and_play_goes_on(make_table, lines, said):
    table = make_table(NONE)
    result = table.run(*lines)
    assert result["say"][-1] == said
    assert (result["unfinished"], table.fault, table.held, table.owes) == (False, None, 0, None)


def test_a_finger_with_a_sensor_counts(make_table):
    table = make_table(FINGER + "pins.sensor = 27", odds=5)
    table.run("new extreme Ana Ben", "deal", "start red 5", "press")
    assert (table.counted, table.hands) == (True, {"Ana": 12, "Ben": 7})


@NEW_BUILDS
def test_no_guess_is_shown_as_a_count(make_table, build):
    table = make_table(build, odds=9)
    table.run("new extreme Ana Ben", "start red skip", "play red skip", "play red reverse")
    results = [table.run("press") for _ in range(12)] + [table.run("undo")]
    assert not table.reload  # by the guesses, the tray is empty
    shown = [line for result in results for line in render.event_lines(result["events"])]
    shown += render.table(table.state)
    assert not [line for line in shown if "9" in line or "|" in line or "7 cards" in line]
    assert "any cards" in results[-1]["events"][-1]["text"]


def test_a_game_goes_on_under_other_wiring_and_is_counted_from_its_next_round(make_table, home):
    def rewired(table, config):
        table.close()
        return make_table(config, journal=home / "journal")

    table = make_table(journal=home / "journal")
    table.run("new extreme Ana Ben --cards 3", "start red 5", "play red 1", "sim jam", "press")
    table = rewired(table, NONE)
    assert "2 cards for Ben" in table.advice
    table.run("resume --by-hand", "undo", "undo")
    assert (table.counted, table.top) == (False, "red 5")
    table.run("press", "stop")
    table = rewired(table, "")
    table.run("resume", "play red 2", "press", "play red 3", "press", "play red 4", "press")
    assert (table.counted, table.phase) == (False, "play")
    table.run("out Ben", "score Ana 9")
    assert table.counted


def test_a_held_press_of_the_finger_is_left_to_people_when_the_wires_go(make_table, home):
    table = make_table(FINGER, journal=home / "journal")
    table.run("new extreme Ana Ben", "start red 5", "play red hit2")
    assert table.fault == "needs-turning"
    table.close()
    table = make_table(NONE, journal=home / "journal")
    assert table.run("press")["say"] == ["Ben: press the toy's button 2 times."]
    assert table.fault is None


def test_a_held_press_that_becomes_a_throw_spares_a_gentle_player(make_table, home):
    table = make_table(journal=home / "journal")
    table.run("new extreme Ana Ben", "gentle Ben --most 1", "start red 5")
    table.close()
    table = make_table(FINGER, journal=home / "journal")
    table.run("play red hit2")
    table.close()
    table = make_table(odds=5, journal=home / "journal")
    table.run("resume")
    assert table.landed == {"Ben": 2}


def test_no_wires_is_one_key_and_opens_nothing():
    settings = settings_from(NONE)
    assert (settings.pins_in_use(), lines_for(settings)) == ([], [])
    assert parse_settings(as_toml(settings), "printed") == settings == settings_from().unwired()
    with pytest.raises(ConfigError, match=r"take out pins\.lid, pins\.seats, machine\.backend"):
        settings_from(NONE + 'machine.backend = "lgpio"\npins.lid = 22\npins.seats = [5]')


@pytest.mark.parametrize(
    ("words", "fails", "said"),
    [
        ("fire", True, "press its own button"),
        ("aim --angle 90", True, "turn it by hand"),
        ("calibrate", False, "nothing to calibrate"),
        ("motor-off", False, "nothing can be left running"),
        ("doctor --move --inputs", None, "no wires"),
    ],
)
def test_the_tools_know_that_there_are_no_wires(home, capsys, words, fails, said):
    (home / "config.toml").write_text(NONE)
    status = run(words.split())
    assert fails in (None, bool(status))
    assert said in "".join(capsys.readouterr())


def test_a_daemon_with_no_wires_needs_no_pi_and_no_pin_library(make_daemon, home):
    program = (
        "import sys; sys.modules.update(gpiozero=None, pigpio=None, lgpio=None, serial=None);"
        "sys.argv.append('--no-wires'); from launcher.cli.main import main; main()"
    )
    daemon = make_daemon("", mock=False, program=[sys.executable, "-c", program])
    said = daemon.run("new extreme Ana Ben", "start red 5", "play red hit2")["say"]
    assert said == ["Ben: press the toy's button 2 times."]
    doctor = subprocess.run([sys.executable, "-m", "launcher", "doctor"], capture_output=True)
    assert b"no wires" in doctor.stdout and b"pin library" not in doctor.stdout


@pytest.mark.parametrize("level", ["caller", "quiet"])
def test_the_voice_says_who_must_press_and_no_number_of_cards(make_table, level):
    table = make_table(f'{NONE}voice.level = "{level}"')
    voice = Listener(table)
    table.run("new extreme Ana Ben Cy", "deal")
    assert "Ana, Ben and Cy: take 7 cards each from the deck." in voice.heard()
    table.run("start red 5", "play red hit2")
    said = voice.heard()
    assert said[-1] == "Ben: press the toy's button 2 times."
    assert not [line for line in said if "cards" in line]


@pytest.mark.parametrize("kind", ["who", "how-many", "yes-no", "cancel", "cancel --by-hold"])
def test_with_no_wires_a_question_sends_people_to_a_phone(make_table, kind):
    table = make_table(NONE)
    voice = Listener(table)
    table.run("new casual Ana Ben")
    voice.heard()
    table.run(f"ask {kind} camera.play.slowest")
    how = "You can cancel" if "cancel" in kind else "Answer"
    assert table.question["text"] == " ".join(voice.heard()) == f"Who was last? {how} on a phone."
