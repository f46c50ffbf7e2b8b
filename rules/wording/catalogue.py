"""The gettext catalogues in this folder: one `LANGUAGE.po` for each language."""

import gettext
import json
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import cache, cached_property
from pathlib import Path
from typing import Any

ENGLISH = "en"
FOLDER = Path(__file__).parent
Texts = dict[str, str | list[str]]
_added: dict[str, Texts] = {}  # The texts that packages have added, by language.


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
    """The codes of the languages that have a catalogue, with English first."""
    found = sorted(path.stem for path in FOLDER.iterdir() if path.suffix == ".po")
    return sorted(found, key=lambda language: language != ENGLISH)


def find_language(tags: Iterable[str]) -> str | None:
    """The language of the first tag, such as `de-AT` or `fr_CA.UTF-8`, that has a catalogue."""
    known = {language.lower(): language for language in languages()}
    for tag in tags:
        whole = tag.strip().lower().replace("-", "_").partition(".")[0]
        if language := known.get(whole) or known.get(whole.partition("_")[0]):
            return language
    return None


def add_texts(texts_by_language: dict[str, Texts]) -> None:
    """Add a package's texts. Its English ones are used where a translation is missing."""
    for language in languages():
        added = _added.setdefault(language, {})
        added |= texts_by_language[ENGLISH] | texts_by_language.get(language, {})
    catalogue.cache_clear()


@cache
def catalogue(language: str) -> Catalogue:
    try:
        found = Catalogue(json.loads(_as_json(language)))
    except (ValueError, LookupError):  # The cache file is damaged.
        found = Catalogue(_parse(language))
    found.texts |= _added.get(language, {})
    return found


@cache
def native_name(language: str) -> str:
    """The name of a language in that language. Its catalogue is not kept in memory for this."""
    return str(catalogue.__wrapped__(language).texts.get("language", language))


def read_all() -> None:
    """Read every catalogue now, so that using a language later never waits for the disk."""
    for language in languages():
        _as_json(language)


@cache
def _as_json(language: str) -> bytes:
    """A parsed catalogue as JSON.

    Parsing takes longer than a whole shell command, so the result is cached in `__pycache__`. It
    ends with the time and the size of the `.po` file, which show whether it is stale.
    """
    stat = (FOLDER / f"{language}.po").stat()
    ending = b', "version": [%d, %d]}' % (stat.st_mtime_ns, stat.st_size)
    cache_file = FOLDER / "__pycache__" / f"{language}.json"
    with suppress(OSError):
        if (data := cache_file.read_bytes()).endswith(ending):
            return data
    data = json.dumps(_parse(language)).encode().removesuffix(b"}") + ending
    with suppress(OSError):
        cache_file.parent.mkdir(exist_ok=True)
        cache_file.write_bytes(data)
    return data


def _parse(language: str) -> dict[str, Any]:
    import polib  # It is needed only when the cache is stale, so the shell does not wait for it.

    entries = polib.pofile((FOLDER / f"{language}.po").read_text("utf-8-sig"))
    rule = entries.metadata.get("Plural-Forms", "plural=n != 1").partition("plural=")[2]
    data: dict[str, Any] = {"texts": {}, "shell": {}, "plural": rule.strip("; ")}
    for entry in entries.translated_entries():
        forms = [text for _, text in sorted(entry.msgstr_plural.items())]
        data["shell" if entry.msgctxt else "texts"][entry.msgid] = forms or entry.msgstr
    return data
