import ast
from pathlib import Path

import pytest

import rules
from rules import Card, Refusal
from rules.cards import card_name
from rules.games import GAMES, find_rulebook
from rules.parsing.names import find_player, new_name
from rules.parsing.spelling import read_card, read_points

EXTREME, MADONE = find_rulebook("extreme"), find_rulebook("madone")
BOOKS = [book for editions in GAMES.values() for book in editions.values() if book.deck]
MODERN = next(book for book in BOOKS if "hit4" in book.face)


@pytest.mark.parametrize(
    ("book", "card", "spellings"),
    [
        (EXTREME, "red 5", ["Red5", "r5", "5 red", "RED  5", "red-5", "r \uff15"]),
        (EXTREME, "blue hit2", ["blue hit 2", "b+2", "+2 blue", "Hit2 Blue", "blue hit"]),
        (EXTREME, "red hit2", ["red 2x", "RED 2X", "r2x", "2x red", "red x2", "red 2 \u00d7"]),
        (MODERN, "hit4", ["4x", "x4", "+4", "Wild Hit 4", "wild 4x"]),
        (MODERN, "attack-attack", ["Wild Attack-Attack"]),
        (MADONE, "pink take2", ["pink +2", "pink draw 2", "pink plus 2"]),
        (EXTREME, "red reverse", ["r rev", "reverse red", "rreverse"]),
        (EXTREME, "green discard-all", ["green discard all", "g discard", "greendiscardall"]),
        (EXTREME, "extreme-hit", ["Extreme Hit", "extreme", "extreme_hit"]),
        (MADONE, "take5", ["take 5", "+5"]),
        (MADONE, "pink 10", ["p10", "10 pink"]),
        (MADONE, "backfire", ["back", "Back Fire"]),
        (MADONE, "blue action", ["b act"]),
    ],
)
def test_cards_read_as_people_type_them(book, card, spellings):
    assert {str(read_card(book, spelling)[0]) for spelling in spellings} == {card}


@pytest.mark.parametrize("book", BOOKS, ids=lambda book: f"{book.name}-{book.edition}")
def test_every_card_reads_back_by_name_title_and_initial(book):
    for card in book.cards:
        for spelling in (str(card), str(card_name(card)), f"{(card.color or ' ')[0]}{card.face}"):
            assert read_card(book, spelling) == (card, None)
        assert read_points(book, str(card)) == book.face[card.face].points


def test_a_wild_typed_with_a_colour_calls_it():
    assert read_card(EXTREME, "wild blue") == (Card(None, "wild"), "blue")


@pytest.mark.parametrize(
    ("book", "text", "words"),
    [
        (MADONE, "take", "could be take2 or take5"),
        (EXTREME, "5", "Which colour is the 5?"),
        (EXTREME, "purple 5", "is not a card"),
        (EXTREME, "red 10", "is not a card"),
        (MADONE, "pink 1 0", "is not a card"),
    ],
)
def test_what_is_not_one_card_is_refused(book, text, words):
    with pytest.raises(Refusal) as refusal:
        read_card(book, text)
    assert words in str(refusal.value)


@pytest.mark.parametrize(
    ("text", "points"),
    [
        ("5 skip wild", 75),
        ("75", 75),
        ("hit 2 2", 22),
        ("2 +2 red 7, blue 0", 29),
        ("extreme hit discard all r5 5 red", 90),
        ("hit2 5", 25),
        ("red hit2 5 5", 30),
        ("0", 0),
        ("2x", 20),
        ("2x red", 20),
        ("5, 2x, 7", 32),
        ("red 2x 5 b2x", 45),
        ("wild extreme hit", 100),
        ("extreme hit2", 70),
        ("red rev b7,g8", 35),
    ],
)
def test_a_hand_adds_up(text, points):
    assert read_points(EXTREME, text) == points


@pytest.mark.parametrize(
    "text", ["2x 5", "2x red 5", "wild 2x", "red 5 x2", "2 x 5", "red 2 x 5", "2x5", "3x skip"]
)
def test_2x_is_refused_in_a_hand_where_it_could_mean_two_of_a_card(text):
    with pytest.raises(Refusal, match="could be a card or a number of copies"):
        read_points(EXTREME, text)


def test_every_command_takes_a_card_as_it_is_printed(table):
    table.run("new extreme Ana Ben Cy", "start red 2x")
    assert table.top.endswith("hit2")
    table.run("new extreme Ana Ben Cy", "start red 5", "play red 2x")
    assert table.top.endswith("hit2")
    table.run("new extreme Ana Ben Cy", "start red 5", "set --top 'blue 2x'")
    assert table.top.endswith("hit2")
    table.run("new casual Ana Ben", "out Ana", "score Ben 2x")
    assert table.scores["Ana"] == 20


@pytest.mark.parametrize("text", ["", "1,000", "1,200", "5.5", "banana", "9" * 50])
def test_a_hand_that_cannot_be_added_up_is_refused(text):
    with pytest.raises(Refusal):
        read_points(EXTREME, text)


@pytest.mark.parametrize(
    ("typed", "name"),
    [
        ("an", "An"),
        ("ANA", "Ana"),
        ("zoe", "Zoë"),
        ("Zoe\u0308", "Zoë"),
        ("李", "李明"),
        ("2", "An"),
        ("o'b", "O\u2019Brien"),
    ],
)
def test_names_read_as_people_type_them(typed, name):
    assert find_player(["Ana", "An", "Zoë", "李明", "O\u2019Brien"], typed) == name


def test_an_ambiguous_name_is_refused_with_the_candidates():
    with pytest.raises(Refusal, match="could be Ana or Andy"):
        find_player(["Ana", "Andy", "Ben"], "an")


@pytest.mark.parametrize(
    "name", ["", " ", "7", "ana", "x" * 41, "\x1b[2J", "a\u202eb", "-x", "\udc80"]
)
def test_a_name_that_would_confuse_the_table_is_refused(name):
    with pytest.raises(Refusal):
        new_name(name, ["Ana"])


def test_the_rulebooks_deck_has_112_cards():
    assert len(EXTREME.deck) == 112


def test_the_rules_import_nothing_that_does_io_or_tells_the_time():
    imported = set()
    for path in Path(rules.__file__).parent.rglob("*.py"):
        # These load the catalogues and the installed packages, and log a package's errors.
        if path.name in ("catalogue.py", "installed_package.py") or path.parent.name == "packages":
            continue
        for node in ast.walk(ast.parse(path.read_text())):
            if isinstance(node, ast.Import):
                imported |= {alias.name for alias in node.names}
            elif isinstance(node, ast.ImportFrom):
                imported.add(node.module.split(".")[0])
    pure = "collections dataclasses functools importlib itertools math random re typing unicodedata"
    also_pure = "contextlib operator rules threading"
    assert imported <= {*pure.split(), *also_pure.split()}
