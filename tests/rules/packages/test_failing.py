"""A faulty package is named and set aside, and everything else keeps working."""

import json
import shutil
from random import Random

import pytest

from rules import Refusal, new_game
from rules.games import GAMES
from rules.odds import Odds
from rules.simulation import play_game
from rules.wording import Translator
from tests.support.daemon import launcher
from tests.support.packages import add_edition, add_example, register

BEGIN = ("new extreme Ana Ben --edition odd", "start red 5")


def with_move(name="hop", handler="return ()", body=""):
    return f"""
        @dataclass(frozen=True)
        class Hop(Move):
            syntax = Syntax("{name}")
            offered = "yes"
            {body}
        def hop(game, book, move):
            {handler}
        BOOK = replace(BOOK, handlers={{**BOOK.handlers, Hop: hop}})
        WORDS |= {{"help.hop": "Hop.", "undo.hop": "the hop"}}
    """


def with_own(method):
    return f"""
        from typing import NamedTuple
        class Own(NamedTuple):
            odd: int = 0
            def after_turn(self): return self
            def after_leaving(self): return self
            def renamed(self, old, new): return self
            def to_data(self): return self._asdict()
            def from_data(self, data): return Own(**data)
        Own.{method}
        BOOK = replace(BOOK, own=Own())
    """


def changed(fields):
    return {"before": f"BOOK = replace(BOOK, {fields})"}


def problem(state):
    (warning,) = state["warnings"]
    assert warning.startswith("The package odd is set aside: ")
    return warning


AT_LOADING = {
    "No module named 'nowhere'": {"before": "import nowhere"},
    "SyntaxError": {"before": "def ("},
    "SystemExit: 3": {"before": "sys.exit(3)"},
    "KeyboardInterrupt": {"before": "raise KeyboardInterrupt"},
    "GeneratorExit": {"before": "raise GeneratorExit"},
    "ValueError: a [2Jb": {"before": r"raise ValueError('a\n\x1b[2Jb')"},
    "has no attribute 'EXPANSION'": {"after": "del EXPANSION"},
    "is a Rulebook, not an Expansion": {"after": "EXPANSION = BOOK"},
    "a str, which is not a Rulebook": {"before": "BOOK = 'odd'"},
    "classic edition of extreme already": changed("edition='classic'"),
    "game.free.title is taken": changed("name='free', edition='standard'"),
    "no standard edition": changed("name='other'"),
    "has no referee": changed("name='casual'"),
    "'Odd one' is not a valid name": changed("edition='Odd one'"),
    "with no name twice": changed("faces=BOOK.faces * 2"),
    "no handler for Deal": changed("handlers={}"),
    "no handler for GoOut": changed(
        "handlers={move: do for move, do in BOOK.handlers.items() if move.__name__ != 'GoOut'}"
    ),
    "too few for two hands of 500": changed("hand_size=500"),
    "at most 240 cards": changed("faces=(Face('1', 1, 100),)"),
    "`inks` must be for just these: ['teal']": changed("colors=('red', 'teal')"),
    "the ink of teal": changed("colors=('red', 'teal'), inks={'teal': 'red; top: 0'}"),
    "the face 1 has an invalid field": changed("faces=(Face('1', 1, 9, drawing='<svg>'),)"),
    "missing texts: face.odd.text": {"before": "del WORDS['face.odd.text']"},
    "must have English": {"after": "EXPANSION = Expansion([BOOK], {'de': WORDS})"},
    "the message face.skip is taken": {"before": "WORDS['face.skip'] = 'Mine'"},
    "voice.hit.9 must begin with": {"before": "WORDS['voice.hit.9'] = 'Mine'"},
    "unknown style loud": {"before": "WORDS['face.odd'] = '{x:loud}'"},
    "face.odd must be a text": {"before": "WORDS['face.odd'] = 5"},
    "help.stop is taken": {"before": with_move("stop")},
    "help.status is taken": {"before": with_move("status")},
    "the command mad is taken": {"before": with_move("mad")},
    "its own sample": {"before": with_move(body="def sample(*_): sys.exit()")},
    "may have one field": {"before": with_move(body="height: int = 0")},
    "not JSON serializable": {"before": with_own("to_data = lambda self: {'odd': {1}}")},
}


@pytest.mark.parametrize("expected", AT_LOADING)
def test_a_package_that_cannot_be_loaded_adds_nothing(site, make_table, expected):
    add_edition(site, **AT_LOADING[expected])
    add_edition(site, "sound")
    table = make_table()
    assert expected in problem(table.run("status")["state"])
    assert {book.package.name for e in GAMES.values() for book in e.values() if book.package} == {
        "sound"
    }
    assert not Translator().knows("edition.odd.title")
    table.run("new extreme Ana Ben --edition sound", "start red 5", "play red sound", "stop")


def test_a_move_named_as_a_tool_is_set_aside(site, make_table):
    add_edition(site, before=with_move("doctor").replace(".hop", ".doctor"))
    assert "the command doctor is taken" in problem(make_table().run("status")["state"])


def test_of_two_packages_that_clash_the_first_by_name_stays(site, make_table):
    add_edition(site)
    register(site, "early", "odd_cards:EXPANSION")
    assert "is taken" in problem(make_table().run(*BEGIN)["state"])


IN_AN_ACTION = {
    "ZeroDivisionError": "1 / 0",
    "SystemExit": "sys.exit()",
    "KeyboardInterrupt": "raise KeyboardInterrupt",
    "CancelledError": "raise __import__('asyncio').CancelledError",
    "RecursionError": "return action(game, player, move)",
    "not iterable": "return None",
    "returned 'h'": "return 'hit'",
    "assign a new one": "game.hands[player] = 0",
    "keep it in `own`": "game.mine = 1; return ()",
    "at most 100 hits": "return [Hit(player, 60), Hit(player, 60)]",
    "times=-1": "return [Hit(player, -1)]",
    "times=1.5": "return [Hit(player, 1.5)]",
    "player='Nobody'": "return [Hit('Nobody')]",
    "player=None": "return [Hit(None)]",
    "at most 200 items": "return [News(Message('face.odd'))] * 201",
    "at most 120 cards": "return [Throw(player, 121)]",
    "needs `draws_exactly`": "return [Throw(player, 1)]",
    "missing texts: news.odd": "return [News(Message('news.odd'))]",
    "missing texts: error.odd": "raise refusal('odd')",
    "'plain' is not a Message": "return [News('plain')]",
    "not at the table": "game.turn = 'Nobody'; return ()",
    "the turn with None": "game.turn = None; return ()",
    "set `phase`": "game.phase = 'nap'; return ()",
    "set `step`": "game.step = 2; return ()",
    "set `name`": "game.name = 'madone'; return ()",
    "set `seats`": "game.seats = {}; return ()",
    "set `hands`": "game.set_hand(player, 'many'); return ()",
    "set `own`": "game.own = 5; return ()",
    "below zero": "game.set_hand(player, -1); return ()",
    "took away": "game.scores = {}; return ()",
    "a card or a colour": "game.color = 'mauve'; return ()",
}


@pytest.mark.parametrize("expected", IN_AN_ACTION)
def test_a_card_that_goes_wrong_is_refused_and_the_game_goes_on(site, make_table, expected):
    add_edition(site, action=IN_AN_ACTION[expected])
    table = make_table()
    before = table.run(*BEGIN)["state"]
    assert expected in problem(before)  # Finding the offers has already tried the card.
    assert "red odd" not in before["can"]["play"]
    result = table.send("play red odd")
    assert (result["error"]["code"], result["state"]) == ("set-aside", before)
    assert table.send(BEGIN[0])["error"]["code"] == "set-aside"
    table.run("play red 7", "press", "undo", "new extreme Ana Ben", "stop")


@pytest.mark.parametrize(
    ("before", "line", "expected"),
    [
        (with_move(handler="sys.exit('bye')"), "hop", "SystemExit: bye"),
        (with_move(handler="return Hit('Ana')"), "hop", "instead of a list"),
        (with_move(handler="game.own = 1; return []"), "hop", "set `own`"),
        (with_own("renamed = None"), "rename Ana Anna", "not callable"),
        (with_own("after_leaving = lambda self: Own({1})"), "leave Ana", "not JSON"),
        (
            with_move(handler="return [Throw('Ana', 120)] * 2")
            + "    BOOK = replace(BOOK, draws_exactly=True)",
            "hop",
            "at most the deck",
        ),
    ],
)
def test_a_handler_or_its_state_that_goes_wrong_changes_nothing(
    site, make_table, before, line, expected
):
    add_edition(site, before=before)
    table = make_table()
    earlier = table.run(*BEGIN)["state"]
    result = table.send(line)
    assert result["error"]["code"] == "set-aside"
    assert expected in problem(result["state"])
    assert result["state"] | {"warnings": []} == earlier | {"warnings": []}


def test_a_real_ctrl_c_inside_a_package_is_not_its_fault(site, make_table):
    add_edition(site, before="import signal", action="signal.default_int_handler(2, None)")
    with pytest.raises(KeyboardInterrupt):
        make_table().run(*BEGIN)
    assert GAMES.warnings == []


def test_an_offer_that_goes_wrong_is_not_made_in_other_games(site, make_table):
    add_edition(site, before=with_move(handler="1 / 0"))
    state = make_table().run("new extreme Ana Ben", "start red 5")["state"]
    assert (state["can"]["hop"], state["warnings"]) == (False, [])


def test_an_implied_move_that_goes_wrong_leaves_the_state_readable(site, make_table):
    implied = "    BOOK = replace(BOOK, implied_moves={'play': Hop()})"
    add_edition(site, before=with_move(handler="1 / 0") + implied)
    assert make_table().run(*BEGIN)["state"]["can"]["play_next"] == []


@pytest.mark.parametrize("prompt", ["1 / 0", "sys.exit()", "'Go'", "Message('prompt.odd')"])
def test_the_usual_prompt_replaces_one_that_goes_wrong(site, make_table, prompt):
    add_edition(site, **changed(f"prompt=lambda game: {prompt}"))
    state = make_table().run(*BEGIN)["state"]
    assert "Ana" in state["prompt"]
    assert problem(state)


@pytest.mark.parametrize(
    "choice", ["1 / 0", "sys.exit()", "None", "Catch('Ana')", "Start(Card('red', '0'))"]
)
def test_a_bot_that_goes_wrong_is_named(site, choice):
    add_edition(site, **changed(f"bot=lambda *_: {choice}"))
    game = new_game("extreme", ["Ana", "Ben"], edition="odd")
    with pytest.raises(Refusal, match="The package odd has a fault"):
        play_game(game, Odds("usual", Random(1)), Random(1))


@pytest.mark.slow
def test_the_shell_names_it_with_no_traceback_and_clean_json(site):
    add_edition(site, "noisy", before="print('hello'); sys.exit()")
    add_edition(site, **changed("bot=lambda *_: 1 / 0"))
    explained = launcher("--json", "rules", "extreme")
    assert json.loads(explained.stdout)["ok"]
    assert "The package noisy is set aside: SystemExit" in explained.stderr
    for tool in ("simulate", "demo"):
        done = launcher(tool, "--edition", "odd")
        assert done.returncode == 1
        assert "The package odd has a fault" in done.stderr
        assert "Traceback" not in done.stderr


@pytest.mark.slow
def test_the_doctor_names_what_failed_in_the_daemon_and_what_it_has_not_loaded(site, make_daemon):
    add_edition(site, "broken", before="import nowhere")
    add_edition(site, action="1 / 0")
    daemon = make_daemon()
    daemon.run(*BEGIN)
    add_example(site)
    checks = json.loads(launcher("--json", "doctor").stdout)["checks"]
    found = [(c["status"], c["detail"]) for c in checks if c["check"] == "package"]
    assert found == [
        ("warn", "broken is set aside: ModuleNotFoundError: No module named 'nowhere'"),
        ("warn", "odd is set aside: ZeroDivisionError: division by zero"),
        ("warn", "launcher-family-games is newer than the daemon: extreme --edition boomerang"),
        ("warn", "launcher-family-games is newer than the daemon: extreme --house snap"),
        ("warn", "launcher-family-games is newer than the daemon: weather"),
    ]
    assert launcher("stop").returncode == 0
    assert 'odd_cards.py", line' in daemon.log.read_text()


@pytest.mark.parametrize("how", ["removed", "broken", "cannot read"])
@pytest.mark.slow
def test_a_stored_game_is_kept_without_its_package_and_comes_back(site, make_daemon, how):
    def install(**more):
        return add_edition(site, action="game.own = Own(7); return ()", **more)

    info = install(before=with_own("spare = None"))
    daemon = make_daemon(env={"PYTHONDONTWRITEBYTECODE": "1"})
    played = daemon.run(*BEGIN, "play red odd")["state"]
    daemon.end()
    shutil.rmtree(info)
    if how == "broken":
        install(before="sys.exit()")
    elif how == "cannot read":
        install(before=with_own("from_data = lambda own, data: sys.exit() if data['odd'] else own"))
    assert daemon.start().state["game"] == "free"
    assert any("It is kept" in warning for warning in daemon.state["warnings"])
    (past,) = daemon.client.get("/api/history")["games"]
    assert (past["edition"], past["understood"]) == ("odd", False)
    daemon.run("fire", "stop", "resume")
    daemon.end()
    shutil.rmtree(info, ignore_errors=True)
    install(before=with_own("spare = None"))
    back = daemon.start().state
    assert [back[key] for key in ("top", "hands", "turn")] == ["red odd", played["hands"], "Ben"]
    assert daemon.run("undo")["state"]["top"] == "red 5"
