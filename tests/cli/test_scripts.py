from random import Random

import pytest

from launcher.commands.parsing import click_command, declarations, parse_line
from launcher.commands.quoting import join_words, split_line
from launcher.errors import UsageError

CLEAN = """# An evening
new extreme "Mary Ann" Zoë O'Brien

start red 5   # it's Mary Ann's turn
play red 1 --by 'Mary Ann'
"""
ORDINARY_WORDS = """Ana Ben Cy 1 2 0 -1 99 1e9 nan red blue pink 5 wild hit2 take5 roll +2 left open
extreme madone casual classic stack-hits"""
AWKWARD_WORDS = ["--", *"-'\"\\#²٣\x00\ufffd", "{0}", "%s", "9" * 1500, '""']
SAVED_AS = {
    "clean": CLEAN.encode(),
    "crlf": CLEAN.replace("\n", "\r\n").encode(),
    "bom": CLEAN.encode("utf-8-sig"),
    "utf-16": CLEAN.encode("utf-16"),
    "utf-16 with no mark": CLEAN.encode("utf-16-le"),
    "windows": CLEAN.encode("cp1252"),
    "spaces": CLEAN.replace(" ", "\u00a0 ").replace("\n", "\t\n ").encode(),
    "capitals": CLEAN.replace("play red 1 --by", "Play RED 1 --BY")
    .replace("new e", "NEW E")
    .encode(),
    "phone": CLEAN.replace(' "', " \u201c")
    .replace('"', "\u201d")
    .replace(" '", " \u2018")
    .replace("Ann'", "Ann\u2019")
    .replace("--", "\u2014")
    .encode(),
}


@pytest.mark.parametrize("data", SAVED_AS.values(), ids=SAVED_AS)
def test_a_script_as_people_save_it_reads_like_a_clean_one(cli, home, data):
    (home / "script").write_bytes(data)
    done = cli("--mock", "--json", "run", home / "script")
    assert (done.status, [result["line"] for result in done.objects]) == (0, [2, 4, 5])
    assert done.objects[-1]["state"]["hands"] == {"Mary Ann": 6, "Zoë": 7, "O'Brien": 7}


@pytest.mark.parametrize(
    ("script", "status", "results"),
    [
        ("undo\nstatus", 1, 1),
        ('new "oops\nstatus', 2, 1),
        (f"{'x' * 3000}\nstatus", 2, 1),
        ("sim tray 1\nfire --cards 2\nstatus", 1, 2),
        ("sim stick\nfire --cards 2\nstatus", 0, 3),
    ],
    ids=["refused", "unreadable", "too long", "cards not thrown", "a fault after the last card"],
)
def test_a_script_halts_at_a_refusal_or_at_cards_that_were_not_thrown(
    cli, home, script, status, results
):
    (home / "script").write_text(script)
    done = cli("--mock", "--json", "run", home / "script")
    assert (done.status, len(done.objects)) == (status, results)


def test_a_script_past_the_limit_is_refused_before_any_of_it_runs(cli, home):
    (home / "script").write_text("fire\n" * 2_000_000)
    done = cli("--mock", "run", home / "script")
    assert (done.status, done.out) == (2, "")


def test_a_script_cannot_send_codes_to_the_terminal(cli, home):
    (home / "script").write_text("new casual \x1b]0;x\x07 Ben\nfire --\x1b]0;y\x07")
    done = cli("--mock", "run", "--keep-going", home / "script")
    assert "\x1b" not in done.out + done.err


def test_any_words_survive_being_joined_and_split():
    chance = Random(1)
    letters = "ab '\"\\#\t\n\u2018\u2019\u201c\u201d\u201e\u00a0é-"
    for _ in range(3000):
        words = ["".join(chance.choices(letters, k=chance.randrange(6))) for _ in range(3)]
        assert split_line(join_words(words)) == words


def test_a_plain_line_splits_as_it_does_with_a_comment_after_it():
    chance, plain = Random(1), [chr(n) for n in range(128) if chr(n) not in "'\"\\#"]
    for _ in range(1000):
        line = "".join(chance.choices(plain, k=12))
        assert split_line(line) == split_line(f"{line} # and so on")


@pytest.mark.parametrize("name", ["stop", "status", "undo", "reload", "sim clear"])
def test_a_command_that_takes_nothing_is_refused_anything_more(name):
    assert parse_line(name.upper())[0] == parse_line(f"{name} --")[0]
    with pytest.raises(UsageError, match="now"):
        parse_line(f"{name} now")


@pytest.mark.parametrize(
    "seed", [0, *(pytest.param(seed, marks=pytest.mark.slow) for seed in (1, 2, 3))]
)
def test_any_line_is_done_or_refused_with_nothing_changed(table, seed):
    chance = Random(seed)
    options = [
        o for c in declarations() for p in click_command(c).params for o in p.opts if "-" in o
    ]
    words = [*ORDINARY_WORDS.split(), *AWKWARD_WORDS, *chance.sample(options, 15)]
    accepted = 0
    for number in range(2500):
        if number % 40 == 0:
            game = chance.choice(["extreme", "madone", "casual"])
            for line in ("sim lid close", "sim take", "resume --skip", f"new {game} Ana Ben Cy"):
                table.send(line)
            table.send("start blue 5")
        line = " ".join(
            [chance.choice(list(declarations())), *chance.choices(words, k=chance.randrange(4))]
        )
        before, result = table.state, table.send(line)
        accepted += result["ok"]
        assert result["ok"] or (result["error"]["message"] and result["state"] == before), line
        assert not result["state"]["sim"]["motor"]
    assert accepted > 100  # Otherwise refusing everything would pass.
