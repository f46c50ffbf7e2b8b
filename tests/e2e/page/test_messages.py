"""The page and the catalogues agree. This needs no browser."""

import re

import pytest

from launcher.config.overrides import settings_options
from launcher.server.page_files import STATIC
from rules.wording import languages
from rules.wording.catalogue import catalogue
from rules.wording.messages import PARAMETER

SCRIPTS = "\n".join(path.read_text("utf-8") for path in STATIC.rglob("*.js"))
MARKUP = "\n".join(path.read_text("utf-8") for path in STATIC.glob("*.html"))
SERVER = (STATIC.parent / "page_files.py").read_text("utf-8")
NESTED = re.compile(r"\([^()]*\)|\[[^\[\]]*\]")


def keys_of_object_at(place):
    """The keys of the object literal that opens just before `place` in the scripts."""
    depth, end = 1, place
    while depth:
        depth += {"{": 1, "}": -1}.get(SCRIPTS[end], 0)
        end += 1
    inside = SCRIPTS[place : end - 1]
    while NESTED.search(inside):
        inside = NESTED.sub("", inside)
    return {part.partition(":")[0].strip() for part in inside.split(",")} - {""}


def uses():
    """Each message id that the page names, with the parameters that it gives."""
    for call in re.finditer(r'\bt\(\s*"([^"]+)"(,\s*\{)?', SCRIPTS):
        yield call[1], keys_of_object_at(call.end()) if call[2] else set()
    for message_id in re.findall(r'(?:\$\{|Message\(")(page\.[\w.-]+)', MARKUP + SERVER):
        yield message_id, set()


@pytest.mark.parametrize("language", languages())
def test_every_message_exists_and_is_given_exactly_its_parameters(language):
    texts = catalogue(language).texts
    for message_id, given in uses():
        text = texts[message_id]
        forms, picked_by = (text, {"count"}) if isinstance(text, list) else ([text], set())
        needed = {name for form in forms for name, _ in PARAMETER.findall(form)}
        assert needed | picked_by == given, message_id


@pytest.mark.parametrize("language", languages())
def test_every_message_of_the_page_is_used(language):
    own = {name for name in catalogue(language).texts if name.startswith("page.")}
    labels = {f"page.settings.{name}" for name in ("odds", *settings_options())}
    assert own - labels - dict(uses()).keys() == set()


@pytest.mark.parametrize("language", languages())
def test_undo_cannot_be_taken_for_back_or_cancel(language):
    texts = catalogue(language).texts
    assert texts["page.bar.undo"] not in (texts["page.back"], texts["page.cancel"])


def test_no_script_holds_a_sentence_or_a_games_own_claim():
    code = re.sub(r"//.*|/\*[\s\S]*?\*/|console\.error\(.*", "", SCRIPTS)
    assert set(re.findall(r'["`]([A-Z][a-z]+\b[^"`]*)["`]', code)) == {
        "Launcher",
        "Enter",
        "Escape",
    }
    assert "own-up" not in SCRIPTS
