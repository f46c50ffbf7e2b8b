"""Names in other scripts, and emoji, as text that a synthesiser can say.

espeak-ng spells out a script that is not its voice's ("Chinese letter, Chinese letter"), and is
silent for a symbol that it does not know.
"""

import re
import unicodedata
from collections.abc import Callable
from itertools import groupby

from anyascii import anyascii

_END_OF_LATIN = "\u0250"  # espeak-ng reads the accented letters before this one.
_SKIN_TONES_AND_VARIANTS = re.compile("[\U0001f3fb-\U0001f3ff\ufe00-\ufe0f\u20e3]")
_FLAG_OR_SYMBOL = re.compile("[\U0001f1e6-\U0001f1ff]{2}|.")
_SCRIPTS_WITH_UNWRITTEN_VOWELS = ("ARABIC", "HEBREW", "THAI")
_BETWEEN_CONSONANTS = re.compile(r"(?<=[^aeiou])(?=[^aeiouy])(?!(?<=[cdgkpstz])h)")
_WAW_AS_A_VOWEL = re.compile("(?<=.)[\u0648\u05d5]")
_ALEF_AND_AIN = str.maketrans(dict.fromkeys("\u0627\u0623\u0622\u0639\u05d0\u05e2", "a"))


def romanised(text: str, can_say: Callable[[str], bool]) -> str:
    """The text in Latin letters, with the English name of each symbol that the voice cannot say."""
    text = _SKIN_TONES_AND_VARIANTS.sub("", unicodedata.normalize("NFKC", text))
    pieces = []
    for kind, characters in groupby(text, _kind):
        piece = "".join(characters)
        if kind == "letters":
            piece = _in_latin_letters(piece)
        elif kind == "symbols":
            names = (s if can_say(s) else _english_name(s) for s in _FLAG_OR_SYMBOL.findall(piece))
            piece = f" {' '.join(names)} "  # espeak-ng cuts short a name that touches other text.
        pieces.append(piece)
    return "".join(pieces)


def _kind(character: str) -> str:
    category = unicodedata.category(character)
    if character < _END_OF_LATIN:
        return "plain"
    if category[0] in "LMN":
        return "letters"
    return "symbols" if category in ("So", "Cn") else "plain"  # Cn is an emoji newer than Python.


def _in_latin_letters(word: str) -> str:
    latin = anyascii(_WAW_AS_A_VOWEL.sub("u", word).translate(_ALEF_AND_AIN))
    latin = re.sub("(?<=[a-z])(?=[A-Z])", " ", latin)  # Chinese and Korean come as "LiMing".
    letters = re.sub("[^a-z0-9 ]", "", latin.lower())
    if unicodedata.name(word[0], "").startswith(_SCRIPTS_WITH_UNWRITTEN_VOWELS):
        # With no vowels, "mhmd" would be spelled out. "Mahamad" is near enough to answer to.
        return letters if letters.isdigit() else _BETWEEN_CONSONANTS.sub("a", letters)
    return letters


def _english_name(symbol: str) -> str:
    code = anyascii(symbol)
    if emoji := re.fullmatch(r":(\w+):", code):
        return emoji[1].replace("_", " ")
    return unicodedata.name(symbol, "").lower() if len(symbol) == 1 else code
