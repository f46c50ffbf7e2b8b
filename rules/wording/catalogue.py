"""The gettext catalogues in this folder: one `LANGUAGE.po` for each language."""

import gettext
import json
import os
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import cache, cached_property
from typing import Any

ENGLISH = "en"
FOLDER = os.path.dirname(__file__)
Texts = dict[str, str | list[str]]
_added: dict[str, Texts] = {}  # by packages of games, for each language


class Catalogue:
    """One language's texts by message id. A plural message has a list of forms."""

    def __init__(self, data: dict[str, Any]) -> None:
        self.texts: Texts = data["texts"]
        self.shell_texts: Texts = data["shell"]
        self._plural_rule: str = data["plural"]

    @cached_property
    def plural_form(self) -> Callable[[int], int]:
        return gettext.c2py(self._plural_rule)


@cache
def languages() -> list[str]:
    """English first."""
    found = sorted(name.removesuffix(".po") for name in os.listdir(FOLDER) if name.endswith(".po"))
    return sorted(found, key=lambda language: language != ENGLISH)


def find_language(tags: Iterable[str]) -> str | None:
    """The first that there is a catalogue for, of tags such as `de-AT` or `fr_CA.UTF-8`."""
    known = {language.lower(): language for language in languages()}
    for tag in tags:
        whole = tag.strip().lower().replace("-", "_").partition(".")[0]
        if language := known.get(whole) or known.get(whole.partition("_")[0]):
            return language
    return None


def add_texts(texts_by_language: dict[str, Texts]) -> None:
    """Their English stands in for whatever a language lacks."""
    for language in languages():
        added = _added.setdefault(language, {})
        added |= texts_by_language[ENGLISH] | texts_by_language.get(language, {})
    catalogue.cache_clear()


@cache
def catalogue(language: str) -> Catalogue:
    try:
        found = Catalogue(json.loads(_as_json(language)))
    except (ValueError, LookupError):  # what was kept is damaged
        found = Catalogue(_parse(language))
    found.texts |= _added.get(language, {})
    return found


@cache
def native_name(language: str) -> str:
    """As its speakers call it. The rest of its catalogue is not kept for this."""
    return str(catalogue.__wrapped__(language).texts.get("language", language))


def read_all() -> None:
    """So that no language will need the disk. Until one is used, it takes little memory."""
    for language in languages():
        _as_json(language)


@cache
def _as_json(language: str) -> bytes:
    """Parsing takes longer than a whole command, so the result is kept as Python keeps its own."""
    stat = os.stat(os.path.join(FOLDER, f"{language}.po"))
    ending = b', "version": [%d, %d]}' % (stat.st_mtime_ns, stat.st_size)
    kept = os.path.join(FOLDER, "__pycache__", f"{language}.json")
    with suppress(OSError), open(kept, "rb") as file:
        if (data := file.read()).endswith(ending):
            return data
    data = json.dumps(_parse(language)).encode().removesuffix(b"}") + ending
    with suppress(OSError):
        os.makedirs(os.path.dirname(kept), exist_ok=True)
        with open(kept, "wb") as draft:
            draft.write(data)
    return data


def _parse(language: str) -> dict[str, Any]:
    import polib

    with open(os.path.join(FOLDER, f"{language}.po"), encoding="utf-8-sig") as file:
        entries = polib.pofile(file.read())
    rule = entries.metadata.get("Plural-Forms", "plural=n != 1").partition("plural=")[2]
    data: dict[str, Any] = {"texts": {}, "shell": {}, "plural": rule.strip("; ")}
    for entry in entries.translated_entries():
        forms = [text for _, text in sorted(entry.msgstr_plural.items())]
        data["shell" if entry.msgctxt else "texts"][entry.msgid] = forms or entry.msgstr
    return data
