"""Every language has every message, and the code uses only messages that exist."""

import ast
import re
import shutil
import subprocess
import sys
from functools import cache
from importlib import import_module
from pathlib import Path

import polib
import pytest

from docs.generate import error_codes
from launcher.commands.parsing import click_command, declarations
from launcher.machine.rig import Fault
from rules import Refusal
from rules.cards import card_name
from rules.common_moves import Move
from rules.events import EVENTS
from rules.explain import explain
from rules.games import GAMES, find_rulebook
from rules.parsing.spelling import read_card, read_points
from rules.wording import Message, Translator, WordList, find_language, languages
from rules.wording.catalogue import FOLDER, catalogue
from rules.wording.messages import PARAMETER, STYLES

ROOT = Path(__file__).parents[2]
ENGLISH = catalogue("en")
EVERY_LANGUAGE = pytest.mark.parametrize("language", languages())
BOOKS = [book for editions in GAMES.values() for book in editions.values()]
IMPLIED = {"drink", "drinks"}


def forms(text):
    return text if isinstance(text, list) else [text]


def parameters(text):
    return {found[1] for form in forms(text) for found in PARAMETER.finditer(form)} - IMPLIED


@cache
def parsed(path):
    return ast.parse(path.read_text("utf-8"))


def source_files(*folders):
    return [path for folder in folders for path in sorted((ROOT / folder).rglob("*.py"))]


def calls(*names):
    for path in source_files("launcher", "rules"):
        for node in ast.walk(parsed(path)):
            if isinstance(node, ast.Call) and getattr(node.func, "id", None) in names:
                yield path, node


def test_there_are_four_languages():
    assert {"de", "en", "es", "fr"} <= set(languages())


@EVERY_LANGUAGE
@pytest.mark.parametrize("part", ["texts", "shell_texts"])
def test_a_language_has_every_message_form_and_parameter(language, part):
    ours, english = getattr(catalogue(language), part), getattr(ENGLISH, part)
    assert ours.keys() == english.keys()
    plurals = len(set(map(catalogue(language).plural_form, range(200))))
    for message_id, text in ours.items():
        assert parameters(text) == parameters(english[message_id]), message_id
        assert len(forms(text)) == (plurals if isinstance(english[message_id], list) else 1)
        for form in forms(text):
            assert {found[2] for found in PARAMETER.finditer(form)} <= {None, *STYLES}, message_id
            assert not re.search("[{}]", PARAMETER.sub("", form)), message_id


@pytest.mark.parametrize("path", sorted(FOLDER.glob("*.po")), ids=lambda path: path.name)
def test_no_message_is_given_twice(path):
    polib.pofile(str(path), check_for_duplicates=True)
    assert len(polib.pofile(str(path)).untranslated_entries()) == 0


def test_every_message_that_the_code_names_is_there_and_is_given_its_parameters():
    checked = 0
    for path, call in calls("Message", "refusal"):
        if call.args and isinstance(call.args[0], ast.Constant):
            message_id = ("error." if call.func.id == "refusal" else "") + call.args[0].value
            assert message_id in ENGLISH.texts, f"{path}: {message_id}"
            given = {keyword.arg for keyword in call.keywords}
            texts = (ENGLISH.texts[message_id], ENGLISH.shell_texts.get(message_id, ""))
            needed = set().union(*map(parameters, texts))
            needed |= {"count"} if isinstance(texts[0], list) else set()
            assert None in given or needed <= given, f"{path}: {message_id}"
            checked += 1
    assert checked > 100


def test_whatever_is_declared_has_its_wording():
    wanted = {f"fault.{fault}" for fault in Fault}
    for name, declared in declarations().items():
        wanted.add(f"help.{name.replace(' ', '-')}")
        helps = [getattr(param, "help", None) or "" for param in click_command(name).params]
        assert not any(text.startswith("help.") for text in helps), name
        if issubclass(declared, Move):
            wanted.add(f"undo.{declared.syntax.name}")
            wanted |= {f"move.{declared.syntax.name}"} if "claim" in declared.offered else set()
    for book in BOOKS:
        wanted |= {book.title.id, book.summary.id, f"game.{book.name}.how.1"}
        wanted |= {book.wild_word.id} if book.faces else set()
        wanted |= {f"color.{color}" for color in book.colors}
        wanted |= {
            f"house.{rule}.{part}" for rule in book.house_rules for part in ("title", "text")
        }
        symbols = [face for face in book.face if not face.isdigit()]
        wanted |= {f"face.{face}{part}" for face in symbols for part in ("", ".text")}
    assert wanted <= ENGLISH.texts.keys()


def test_every_event_that_is_not_silent_has_a_sentence():
    for name, event in EVENTS.items():
        has_its_own = "message" in vars(event)
        assert event.prominence == "silent" or has_its_own or f"event.{name}" in ENGLISH.texts, name


@EVERY_LANGUAGE
def test_players_are_shown_no_shell_syntax(language):
    for_the_shell = ("shell.", "help.", "error.usage.")
    for message_id, text in catalogue(language).texts.items():
        if not message_id.startswith(for_the_shell):
            assert not re.search(r"`|--\w|\b[a-z]+\.[a-z_]{4,}", " ".join(forms(text))), message_id


def test_the_rules_and_the_table_hold_no_sentence():
    for path in source_files("rules", "launcher/table"):
        tree = parsed(path)
        # Docstrings, and what is raised or logged for a programmer, are not for players.
        statements = (node for node in ast.walk(tree) if isinstance(node, ast.Expr | ast.Raise))
        exempt = {
            id(part)
            for node in statements
            if not ast.unparse(node).startswith(
                ("raise Refusal", "raise refusal", "self._bus.emit")
            )
            for part in ast.walk(node)
        }
        for node in ast.walk(tree):
            if isinstance(node, ast.Constant) and id(node) not in exempt:
                assert not re.search(r"[A-Z][a-z]+ [a-z]+ ", str(node.value)), path


def test_every_error_code_is_in_the_manual():
    raised = {
        argument.value
        for _, call in calls("LauncherError", "HardwareError", "error_response", "Refused")
        for argument in call.args
        if isinstance(argument, ast.Constant) and re.fullmatch("[a-z-]+", str(argument.value))
    }
    assert "no-token" in raised
    assert raised <= error_codes().keys()


@EVERY_LANGUAGE
def test_every_card_reads_back_as_it_is_worded_and_as_the_api_names_it(language):
    for book in BOOKS:
        for card in book.cards:
            for text in (Translator(language).say(card_name(card)), str(card)):
                assert read_card(book, text, language) == (card, None)
                assert read_points(book, text, language) == book.face[card.face].points


@pytest.mark.parametrize(
    ("language", "text", "card"),
    [
        ("de", "rot 7", "red 7"),
        ("de", "grüne sieben", "green 7"),
        ("de", "gruen aussetzen", "green skip"),
        ("fr", "7 rouge", "red 7"),
        ("fr", "j+2", "yellow hit2"),
        ("es", "comodin", "wild"),
    ],
)
def test_cards_are_typed_in_each_language(language, text, card):
    assert str(read_card(find_rulebook("extreme"), text, language)[0]) == card


@pytest.mark.parametrize(("language", "text"), [("de", "g7"), ("es", "a7")])
def test_an_initial_that_two_colours_share_is_refused(language, text):
    with pytest.raises(Refusal) as refused:
        read_card(find_rulebook("extreme"), text, language)
    assert refused.value.code == "ambiguous"


def test_plurals_follow_each_language():
    said = [Translator(language).say(Message("cards", count=0)) for language in ("en", "fr", "de")]
    assert said == ["0 cards", "0 carte", "0 Karten"]


def test_what_people_typed_stays_text():
    name = "{player} {x:cap} \\1"
    assert str(Message("event.won", player=name)) == f"{name} wins!"


def test_a_message_survives_being_stored():
    message = Message("event.tied", players=WordList(["Ana", Message("color.red"), 3], "and"))
    assert Message.from_data(message.to_data()) == message


def test_the_rules_follow_the_house_rules_in_force():
    data = explain(find_rulebook("extreme"), Translator(), ["lowest-wins", "next-after-extreme"])
    assert "lowest total" in data["how_to_play"][-1]
    assert data["faces"][-1]["text"].endswith("with the next player.")


def test_one_more_file_is_one_more_language(tmp_path, mocker):
    module = import_module("rules.wording.catalogue")
    shutil.copy(Path(FOLDER, "en.po"), tmp_path)
    rule = "nplurals=3; plural=(n==1 ? 0 : n%10>=2 && n%10<=4 && (n%100<12 || n%100>14) ? 1 : 2);"
    lines = ['msgid ""', f'msgstr "Plural-Forms: {rule}\\n"', "", 'msgid "cards"']
    lines += ['msgid_plural "cards"', *(f'msgstr[{n}] "kart{end}"' for n, end in enumerate("ay."))]
    (tmp_path / "pl.po").write_text("\r\n".join(lines), "utf-8-sig")
    mocker.patch.object(module, "FOLDER", tmp_path)
    mocker.patch.object(module, "languages", module.languages.__wrapped__)
    mocker.patch("rules.wording.messages.catalogue", module.catalogue.__wrapped__)

    polish = Translator(find_language(["xx", "pl-PL"]))

    assert [polish.say(Message("cards", count=n)) for n in (1, 22, 12)] == [
        "karta",
        "karty",
        "kart.",
    ]
    assert polish.say(Message("event.won", player="Ola")) == "Ola wins!"


@pytest.mark.parametrize("damage", [lambda kept: kept[:-40], lambda kept: b"\0" * 9 + kept[9:]])
def test_a_damaged_cache_of_a_catalogue_is_not_used(tmp_path, mocker, damage):
    module = import_module("rules.wording.catalogue")
    shutil.copy(Path(FOLDER, "de.po"), tmp_path)
    mocker.patch.object(module, "FOLDER", tmp_path)
    mocker.patch.object(module, "_as_json", module._as_json.__wrapped__)
    kept = tmp_path / "__pycache__/de.json"
    whole = module.catalogue.__wrapped__("de").texts

    kept.write_bytes(damage(kept.read_bytes()))

    assert module.catalogue.__wrapped__("de").texts == whole


def test_the_shell_imports_no_more_than_it_needs_for_messages():
    code = "import sys, rules.wording; print(*sys.modules)"
    imported = subprocess.check_output([sys.executable, "-c", code], text=True, cwd=ROOT).split()
    assert "rules.wording" in imported
    assert not {"dataclasses", "polib", "rules.state"} & set(imported)
