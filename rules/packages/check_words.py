"""Checking a package's words before they join the catalogues."""

from collections.abc import Mapping

from rules.packages.package import UnfitError
from rules.wording import ENGLISH, Translator
from rules.wording.catalogue import Texts
from rules.wording.wording import PARAMETER, STYLES

_KINDS = ("color", "edition", "error", "face", "game", "help", "house", "move", "news", "prompt")
_STARTS = tuple(f"{kind}." for kind in (*_KINDS, "undo"))


def checked_words(words: object) -> dict[str, Texts]:
    """A colour that has its name already keeps it, so that two packages can both have purple."""
    if not (isinstance(words, Mapping) and isinstance(words.get(ENGLISH), Mapping)):
        raise UnfitError('`words` must have English, as {"en": {ID: TEXT}}')
    knows = Translator().knows
    for language, texts in words.items():
        for message_id in texts:
            if knows(message_id) and not message_id.startswith("color."):
                raise UnfitError(f"the message {message_id} is taken")
            if not message_id.startswith(_STARTS):
                raise UnfitError(f"{message_id} must begin with one of {', '.join(_STARTS)}")
            if message_id not in words[ENGLISH]:
                raise UnfitError(f"{message_id} is in {language}, but not in English")
    return {
        language: {key: _text(key, text) for key, text in texts.items() if not knows(key)}
        for language, texts in words.items()
    }


def _text(message_id: str, text: object) -> str | list[str]:
    forms = list(text) if isinstance(text, list | tuple) and len(text) == 2 else [text]
    for form in forms:
        if not (type(form) is str and form.strip() and all(map(str.isprintable, form.split()))):
            raise UnfitError(f"{message_id} must be a text, or a pair of them")
        if styles := {style for _, style in PARAMETER.findall(form)} - {"", *STYLES}:
            raise UnfitError(f"{message_id} asks for the unknown style {min(styles)}")
    lines = [" ".join(str(form).split()) for form in forms]
    return lines if len(lines) == 2 else lines[0]
