"""The caller names each action card, and its remarks are true, kind and not repeated."""

import re
from functools import cache

import pytest

from rules.games import GAMES
from rules.wording import Message, Translator, languages
from rules.wording.catalogue import catalogue
from tests.support.voice import Listener

CASUAL = "new casual Ana Ben"
EXTREME = ("new extreme Ana Ben Cy", "start red 5")


class Evening:
    """A table that can be restarted with other odds, and what its voice says."""

    def __init__(self, make_table, journal):
        self._make_table, self._journal = make_table, journal
        self.table, self.said = None, []

    def restart(self, odds, config=""):
        if self.table:
            self.table.close()
        self.table = self._make_table(config, odds, journal=self._journal)
        self.voice = Listener(self.table)
        return self

    def run(self, *lines):
        """Run the lines, and return the kinds of remark that were spoken."""
        heard = []
        for line in lines:
            self.table.sim.refill()
            self.table.run(line)
            heard += self.voice.heard()
        self.said += heard
        self.last = " ".join(heard)
        return [kind for text in heard if (kind := kind_of(text))]


def pattern(text):
    return re.sub(r"\\\{\w+\\\}", r"\\w+", re.escape(text))


@cache
def variants(name, language="en"):
    texts = catalogue(language).texts
    return [texts[key] for key in texts if re.fullmatch(rf"remark\.{name}(\.\d+)?", key)]


def is_among(text, name, language="en"):
    return any(re.fullmatch(pattern(one), text) for one in variants(name, language))


def kind_of(text):
    kinds = ("record", "revenge", "leader", "blanks", "last-card")
    return next((k for k in kinds if any(is_among(text, k, one) for one in languages())), None)


@pytest.fixture
def evening(make_table, home):
    return Evening(make_table, home / "journal")


def action_cards():
    seen = set()
    for game in ("extreme", "madone"):
        for book in GAMES.loaded[game].values():
            for face in book.faces:
                if not face.name.isdigit() and (game, face.name) not in seen:
                    seen.add((game, face.name))
                    yield pytest.param(book, face, id=f"{game}-{face.name}")


@pytest.mark.parametrize(("book", "face"), list(action_cards()))
def test_every_action_card_is_named_first(table, book, face):
    table.run(f"new {book.name} Ana Ben Cy --edition {book.edition}", "start blue 5")
    voice = Listener(table)
    card = f"{face.name} --color blue" if face.wild else f"blue {face.name}"
    options = {"at": " --at Cy", "to": " --to left"}

    table.run(f"play {card}" + "".join(options.get(need, "") for need in face.needs))

    assert voice.heard()[0].startswith(f"{Translator().say(Message(f'face.{face.name}'))}!")


@pytest.mark.parametrize("language", languages())
def test_a_run_of_blanks_is_counted_aloud(evening, language):
    evening.restart(0, f'table.language = "{language}"').run(CASUAL)

    assert evening.run("hit Ana", "hit Ben") == []
    assert evening.run("hit Ana") == ["blanks"]
    assert is_among(evening.said[-1], "blanks", language)
    assert "3" in evening.said[-1]


def test_a_run_of_blanks_is_true_after_an_undo_and_a_restart(evening):
    evening.restart(0).run(CASUAL, "hit Ana", "hit Ben", "undo")
    assert evening.run("hit Ben") == []
    evening.restart(2).run("hit Ana", "undo")

    assert (evening.restart(0).run("hit Ana"), "3" in evening.last) == (["blanks"], True)
    evening.restart(2).run("hit Ana")
    assert evening.restart(0).run("hit Ana", "hit Ana") == []


def test_a_record_must_beat_every_hit_that_stands(evening):
    assert evening.restart(7).run(CASUAL, "hit Ana", "hit Ben") == []
    assert evening.restart(9).run("hit Ana") == ["record"]
    assert evening.restart(8).run("hit Ana", "undo", "undo") == []
    assert evening.run("hit Ben") == ["record"]
    assert evening.restart(9).run(CASUAL, "hit Ana") == []


@pytest.mark.parametrize("build", ["pins.sensor = false", 'machine.wiring = "finger"'])
def test_no_record_is_claimed_once_a_hit_was_not_counted(evening, build):
    evening.restart(2).run(CASUAL, "hit Ana")

    assert evening.restart(12, build).run("press") == []
    assert evening.restart(8).run("hit Ana") == []


def test_a_hit_that_a_fault_split_counts_whole(evening):
    evening.restart(2).run(CASUAL, "hit Ana")
    table = evening.restart(12).table
    throw = table.begin("hit Ana")
    while table.hands["Ana"] < 7 + 2 + 3:
        table.wait(0.02)
    table.run("stop")
    table.finish(throw)

    assert evening.restart(11).run("resume", "hit Ben") == []
    assert evening.restart(13).run("hit Ben") == ["record"]


BEN_ATTACKS_ANA = ("play red 1", "play extreme-hit --color red --at Ana")


def test_revenge_outlasts_a_restart_and_is_taken_once(evening):
    assert evening.restart(2).run(*EXTREME, *BEN_ATTACKS_ANA) == []

    assert evening.restart(2).run("play red hit2") == ["revenge"]
    assert "Ana" in evening.said[-1]
    assert evening.run("play red 2", "play red hit2") == []


def test_an_attack_that_was_undone_is_not_avenged(evening):
    evening.restart(2).run(*EXTREME, *BEN_ATTACKS_ANA, "undo")

    assert evening.run("play red 2", "play red 3", "play red hit2") == []


def test_a_last_card_is_mentioned_only_once_nobody_can_catch_it(evening):
    evening.restart(2).run("new extreme Ana Ben --cards 4", "start red 5", "count Ana 2")
    assert evening.run("play red skip") == []
    evening.run("undo")

    assert evening.run("play red 1") == []
    assert evening.run("play red 2") == ["last-card"]
    assert "Ana" in evening.last


def test_a_guessed_last_card_is_not_mentioned(evening):
    evening.restart(2, 'machine.wiring = "finger"')

    assert evening.run("new extreme Ana Ben --cards 2", "start red 5", "play red 1") == []
    assert (evening.run("play red 2"), evening.table.hands["Ana"]) == ([], 1)


@pytest.mark.parametrize("house", ["", "--house lowest-wins"])
def test_a_change_of_leader_comes_after_the_scores(evening, house):
    assert evening.restart(2).run(f"{CASUAL} --target 500 {house}", "out Ana", "score Ben 20") == []
    assert evening.run("out Ben", "score Ana 5") == []

    assert evening.restart(2).run("out Ben", "score Ana 50") == ["leader"]
    assert ("Ben" in evening.said[-1], "The scores" in evening.said[-2]) == (True, True)


def test_no_remark_comes_twice_in_a_round(evening):
    evening.restart(0).run(CASUAL, *["hit Ana"] * 3)
    for _ in range(4):
        evening.run("undo", "hit Ana")
    evening.run(*["press --by Ana"] * 12)
    for name in ("opener", "lucky"):
        said = [text for text in evening.said if is_among(text, name)]
        assert len(said) == len(set(said)) == len(variants(name))
    assert evening.said[-2:] == ["A hit for Ana.", "Nothing!"]

    evening.restart(0).run("hit Ana")
    said = [re.sub(r"\d+", "N", text) for text in evening.said if is_among(text, "blanks")]
    assert len(said) == len(set(said)) == len(variants("blanks"))
    assert evening.run("out Ana", "score Ben 5", "hit Ana") == ["blanks"]


def test_a_gentle_player_is_never_teased(evening):
    evening.restart(6).run(*EXTREME, "gentle Ben --most 9", *BEN_ATTACKS_ANA)

    assert evening.restart(9).run("play red hit2") == []
    assert evening.said[-2:] == ["9 cards!", "9 cards!"]
    evening.run(CASUAL, "press --by Ben", "press --by Ben")
    assert is_among(evening.said[-2], "opener.gentle")
    evening.run(*EXTREME, "count Ben 2", "play red 1", "play red 2", "catch Ben")
    assert "Oops, Ben! Next time, say UNO." in evening.last


def test_every_listener_hears_the_same(evening):
    page = Listener(evening.restart(0).table)

    evening.run(CASUAL, *["hit Ana"] * 5)

    assert page.said == evening.said


def test_a_quiet_voice_makes_no_remarks(evening):
    evening.restart(0).run(CASUAL, "sound --level quiet")

    assert (evening.run(*["hit Ana"] * 4), evening.last) == ([], "")


def test_after_the_scores_it_says_that_a_press_deals(evening):
    evening.restart(2).run("new extreme Ana Ben --cards 1", "start red 5", "play red 1")

    evening.run("score Ben 5")
    assert evening.said[-1] == "Put the cards back, and press to deal. Ben starts."
    evening.run(CASUAL, "out Ana", "score Ben 5")
    assert "press to deal" not in evening.last


def test_a_voice_that_restarts_repeats_no_exclamation_until_the_next_round(evening):
    evening.restart(0).run(CASUAL, *["press --by Ana"] * 8)
    evening.restart(0).run(*["press --by Ana"] * 8)
    said = [text for text in evening.said if is_among(text, "lucky")]
    assert len(said) == len(set(said)) > 0

    evening.run("out Ana", "score Ben 5", "press --by Ana")
    assert any(is_among(text, "lucky") for text in evening.said[-2:])
