"""What is said, and when, on virtual time."""

import re

import pytest

from launcher.voice.commentator import REMINDER_AFTER_S
from rules.wording import languages
from tests.support.voice import Listener

GAME = ("new extreme Ana Ben Cy --cards 3", "start red 5")


@pytest.fixture
def listen(make_table):
    def listen(*lines, config="", odds=2):
        table = make_table(config, odds=odds)
        voice = Listener(table)
        table.run(*lines)
        voice.heard()
        voice.effects.clear()
        return table, voice

    return listen


def urgent(kind, text, **more):
    return {"type": kind, "text": text, **more}


@pytest.mark.parametrize(
    ("lines", "said", "effects"),
    [
        (["play red 1"], [], []),
        (["play red skip"], ["Skip! Ben misses a turn."], []),
        (["play red reverse"], ["Reverse! Change of direction!"], []),
        (["play wild --color blue"], ["Wild! The colour is blue."], []),
        (["play red discard-all"], ["Discard All!"], []),
        (
            ["play red discard-all --with 1 --uno"],
            ["Discard All! Ana gets rid of 2 cards.", "Ana says UNO!"],
            ["call"],
        ),
        (
            ["play extreme-hit --color blue --at Cy"],
            ["Extreme Hit! 2 hits for Cy.", "The colour is blue."],
            ["hit", "hit"],
        ),
        (["play red hit2"], ["Hit 2! 2 hits for Ben."], ["hit", "hit"]),
        (["press"], ["A hit for Ana."], ["hit"]),
        (["count Ana 2", "play red 1 --uno"], ["Ana says UNO!"], ["call"]),
        (
            ["count Ana 2", "play red 1", "catch Ana"],
            ["Ana forgot to call UNO!", "2 hits for Ana."],
            ["call", "hit", "hit"],
        ),
        (["press", "undo"], ["Ana's press is taken back.", "Ana puts back 2 cards."], []),
    ],
)
def test_it_calls_each_move(listen, lines, said, effects):
    table, voice = listen(*GAME, *lines[:-1])

    table.run(lines[-1])

    assert (voice.heard(), voice.effects) == (said, effects)


def test_it_calls_the_end_with_the_winner_before_the_scores(listen):
    table, voice = listen("new casual Ana Ben --target 10")

    table.run("out Ben")
    assert voice.heard() == ["Ben is out!"]
    table.run("score Ana 20")

    scores = "The scores. Ben has 20 and Ana has 0."
    assert voice.heard() == ["Ben scores 20 points.", "Ben wins the game!", scores]
    assert voice.effects == ["call", "win"]


def test_blanks_are_marked_and_lines_vary(listen):
    table, voice = listen(*GAME, odds=0)
    heard = []

    for _ in range(3):
        table.run("press")
        heard.append(voice.heard())

    assert heard[0] == ["A hit for Ana.", "Nothing!"]
    assert ("Ben" in heard[1][0], "Cy" in heard[2][0]) == (True, True)
    assert len({blank for _, blank, *_ in heard}) == 3
    assert voice.effects == ["hit", "blank"] * 3


def test_an_event_with_no_line_of_its_own_has_its_text(listen):
    _, voice = listen(*GAME)

    voice.hear({"type": "juggled", "text": "Ana juggles."}, {"type": "blinked", "text": None})

    assert voice.heard() == ["Ana juggles."]


def test_a_hits_number_is_told_only_once_its_cards_are_down(listen):
    table, voice = listen(*GAME, odds=7)

    table.run("press")
    landed_s = table.loop.time()
    voice.heard()

    (told,) = (each for each in voice.utterances if "7" in each.text)
    assert told.began_s > landed_s - 0.01


@pytest.mark.parametrize("language", languages())
@pytest.mark.parametrize("trouble", ["sim jam", "sim lid open", "stop"])
def test_a_fault_does_not_tell_how_many_cards_it_holds(listen, language, trouble):
    table, voice = listen(*GAME, config=f'table.language = "{language}"', odds=9)
    throw = table.begin("press")
    table.wait(0.05)

    table.run(trouble)
    table.finish(throw)
    table.send("sim press")

    assert "9" in table.advice
    assert len(heard := voice.heard()) >= 2
    assert not re.search(r"\d", " ".join(heard))


def test_it_says_why_a_press_did_nothing_and_mashing_does_not_restart_it(listen):
    table, voice = listen(*GAME, "sim lid open", config="inputs.rearm_ms = 0")

    for _ in range(3):
        table.send("sim press")

    table.wait(10)
    assert voice.said.count("The lid is open: close it.") == 1
    assert voice.heard()[-1] == "The lid is open: close it."


@pytest.mark.parametrize(("open_s", "said"), [(2, []), (9, ["The lid is open: close it."])])
def test_only_a_lid_that_is_left_open_is_mentioned(listen, open_s, said):
    table, voice = listen(*GAME)

    table.run("sim lid open", f"wait {open_s}", "sim lid close", "wait 9")

    assert voice.heard() == said


def test_it_says_once_when_to_reload(listen):
    table, voice = listen("new casual Ana Ben", odds=8)

    while not table.reload:
        table.run("hit Ana")
    assert voice.heard()[-1].startswith("Time to reload.")
    table.run("hit Ben")

    assert "reload" not in " ".join(voice.heard())


def test_a_new_move_cuts_off_the_last_and_drops_what_waited(listen):
    table, voice = listen("new casual Ana Ben Cy --target 900", "out Ana", "score Ben 5")
    table.run("score Cy 5")
    table.wait(0.3)

    table.run("out Cy")
    now_s = table.loop.time()

    assert voice.heard() == ["Ana scores 10 points.", "Cy is out of cards!"]
    assert not voice.utterances[-2].finished
    assert voice.utterances[-1].began_s - now_s < 0.01


def test_a_call_that_has_waited_too_long_is_dropped(listen):
    table, voice = listen(*GAME)
    voice.hear(urgent("announced", "la " * 40))

    table.run("play red skip")

    assert voice.heard() == ["la " * 40]


def test_an_opener_is_dropped_once_the_cards_are_flying(listen):
    table, voice = listen(*GAME)
    voice.hear(urgent("announced", "la " * 10))

    table.run("press")

    assert voice.heard() == ["la " * 10]


@pytest.mark.parametrize("level", ["quiet", "caller"])
def test_it_says_what_a_program_tells_it_to(listen, level):
    table, voice = listen(*GAME, f"sound --level {level}")

    table.run('say "Dinner is ready"')

    assert voice.heard() == ["Dinner is ready"]


def test_a_question_goes_first_and_a_newer_one_cuts_it_off(listen):
    table, voice = listen(*GAME)

    voice.hear({"type": "juggled", "text": "Ana juggles."}, urgent("asked", "Is it Ana?"))
    table.wait(0.2)
    voice.hear(urgent("asked", "Is it Ben?"))

    assert voice.heard() == ["Is it Ana?", "Is it Ben?", "Ana juggles."]
    assert [each.finished for each in voice.utterances[-3:]] == [False, True, True]


@pytest.mark.parametrize("kind", ["announced", "fault", "refused", "juggled"])
def test_nothing_keeps_a_chance_to_cancel_waiting(listen, kind):
    table, voice = listen(*GAME)
    voice.hear(urgent(kind, "Something that takes a good while to say."))
    table.wait(0.2)

    voice.hear(urgent("asked", "Press to cancel."))
    table.wait(0.01)

    assert voice.said[-1] == "Press to cancel."


def test_an_answer_ends_its_question(listen):
    table, voice = listen(*GAME)
    voice.hear(urgent("asked", "Who is out?"))
    table.wait(0.2)

    voice.hear(urgent("answered", None))
    voice.heard()

    assert not voice.utterances[-1].finished


def test_a_stalled_table_is_reminded_once(listen):
    table, voice = listen(*GAME)
    table.wait(REMINDER_AFTER_S - 5)
    table.run("play red 1")
    table.wait(REMINDER_AFTER_S - 1)
    assert voice.heard() == []

    table.wait(2)
    assert re.fullmatch(r"[^.]*Ben\.", *voice.heard())
    table.run("aim Cy")
    table.wait(10 * REMINDER_AFTER_S)

    assert voice.heard() == []


@pytest.mark.parametrize("lines", [["new casual Ana Ben"], [*GAME, "stop"], ["new free"]])
def test_no_reminder_when_it_is_nobodys_move(listen, lines):
    table, voice = listen(*lines)

    table.wait(2 * REMINDER_AFTER_S)

    assert voice.heard() == []


@pytest.mark.parametrize(
    ("level", "said", "effects"),
    [("off", [], []), ("quiet", ["Who?", "The lid is open: close it."], ["tick"])],
)
def test_levels(listen, level, said, effects):
    table, voice = listen(*GAME, f"sound --level {level}")

    table.run("play red hit2")
    voice.hear(urgent("announced", None, effect="tick"), urgent("asked", "Who?"))
    table.run("sim lid open", "wait 4")

    assert (voice.heard(), voice.effects) == (said, effects)


def test_turning_it_off_stops_it_in_mid_sentence(listen):
    table, voice = listen(*GAME)
    table.run("play red skip", "wait 0.2", "sound --level off")

    assert (voice.heard(), voice.utterances[-1].finished) == (["Skip! Ben misses a turn."], False)


def test_the_level_and_volume_are_kept_until_the_file_changes(make_table, tmp_path):
    def sound_after(config, *lines):
        table = make_table(config, journal=tmp_path / "journal.sqlite")
        sound = table.run(*lines, "status")["state"]["sound"]
        table.close()
        return {key: sound[key] for key in ("level", "volume")}

    assert sound_after("", "sound --level QUIET --volume 0") == {"level": "quiet", "volume": 0}
    assert sound_after("") == {"level": "quiet", "volume": 0}
    assert sound_after("voice.volume = 30") == {"level": "quiet", "volume": 30}


@pytest.mark.parametrize("words", ["--level loud", "--volume 101", "--level off --volume -1"])
def test_a_bad_level_or_volume_changes_nothing(table, words):
    assert words.split()[-2] in table.refuse(f"sound {words}")


@pytest.mark.parametrize("language", languages())
def test_what_a_game_says_has_been_prepared(listen, language):
    table, voice = listen(*GAME, config=f'table.language = "{language}"', odds=0)
    moves = [
        "play red skip",
        "play red reverse",
        "press",
        "play red hit2",
        "play wild --color blue",
    ]
    heard = [text for move in moves if table.run(move) for text in voice.heard()]

    prepared = " ".join(voice.commentator.script.likely_texts(["Ana", "Ben", "Cy"], "UNO"))

    assert len(heard) >= len(moves)
    for sentence in re.split(r"(?<=[.!?]) ", " ".join(heard)):
        assert sentence in prepared


def test_house_rules_and_the_dealer_are_called(listen):
    table, voice = listen(
        "new extreme Ana Ben Cy --house jump-in --house seven-zero", "start red 7"
    )
    table.run("play red 7 --by Cy --at Ben")
    assert voice.heard() == ["Cy jumps in!", "Pass your hands: Cy to Ben and Ben to Cy."]
    table.run("new dealer Ana Ben", "deal")
    voice.heard()
    table.run("sim press Ben")
    assert voice.heard() == ["Ben draws a card."]
    table.run("score Ana -20")
    assert voice.heard() == ["Ana scores -20 points."]


def test_alcohol_free_madone_is_called_in_forfeits(listen):
    table, voice = listen("new madone Ana Ben --house alcohol-free", "start blue 5")
    table.run("play blue shot")
    assert voice.heard() == ["Forfeit! Ben faces 1 forfeit."]
