"""Checks new players' names, and finds a player from what was typed."""

import re
import unicodedata
from collections.abc import Sequence

from rules.refusal import refusal
from rules.wording import ENGLISH, Message, Translator, WordList

MAX_NAME_CHARS = 40
# Persian, Indic scripts and emoji need the joiners. Flags such as Scotland's need the tags.
_JOINERS = "\u200c\u200d" + "".join(map(chr, range(0xE0020, 0xE0080)))
# These invisible characters come along when a name is pasted, and are removed.
_PASTED_MARKS = re.compile("[\u00ad\u061c\u200b\u200e\u200f\u202a-\u202d\u2060\u2066-\u2069\ufeff]")
_COMMAS = ",\uff0c\u3001"


def comparable_name(name: str) -> str:
    """A form of a name that ignores case, spacing and differences in Unicode encoding."""
    plain = unicodedata.normalize("NFKC", _PASTED_MARKS.sub("", name))
    return " ".join(plain.replace("\u2019", "'").casefold().split())


def _unaccented(name: str) -> str:
    letters = unicodedata.normalize("NFD", comparable_name(name))
    return "".join(letter for letter in letters if not unicodedata.combining(letter))


def _is_unprintable(character: str) -> bool:
    # Unassigned code points are allowed, because they may be emoji that are newer than this Python.
    return unicodedata.category(character) in ("Cc", "Cf", "Cs") and character not in _JOINERS


def split_names(words: Sequence[str], language: str = ENGLISH) -> list[str]:
    """Split a list such as "Ana, Ben and Cy". A quoted word with a space in it is one name."""
    names = []
    separators = ("", *(Translator(one).say(Message("list.typed")) for one in (ENGLISH, language)))
    for typed in words:
        word = typed.strip().rstrip(_COMMAS)
        if not typed.strip():
            names.append("")  # `new_name` will refuse this as an empty name.
        elif len(word.split()) > 1:
            names.append(word)
        else:
            parts = re.split(f"[{_COMMAS}&]", word)
            names += [part for part in parts if comparable_name(part) not in separators]
    return names


def same_name(one: str, other: str) -> bool:
    return comparable_name(one) == comparable_name(other)


def new_name(text: str, taken: Sequence[str]) -> str:
    """Return a new name with its spacing and encoding tidied, or refuse it."""
    name = " ".join(unicodedata.normalize("NFC", _PASTED_MARKS.sub("", text)).split())
    if not name.strip(_JOINERS):
        raise refusal("bad-name.empty")
    if len(name) > MAX_NAME_CHARS:
        raise refusal("bad-name.long", most=MAX_NAME_CHARS)
    if any(map(_is_unprintable, name)):
        raise refusal("bad-name.unprintable", name=name)
    if comparable_name(name).isdecimal():
        raise refusal("bad-name.number", name=name)
    if name.startswith("-"):
        raise refusal("bad-name.dash", name=name)
    if comparable_name(name) in map(comparable_name, taken):
        raise refusal("bad-name.taken", name=name)
    return name


def find_player(players: Sequence[str], text: str) -> str:
    """Find a player by their name, by a unique prefix of it, or by their seat number."""
    if text in players:
        return text
    word = comparable_name(text)
    if word.isdecimal() and len(word) < 3:
        if 1 <= int(word) <= len(players):
            return players[int(word) - 1]
        raise refusal("unknown-player.seat", seat=word, count=len(players))
    for matches in (str.__eq__, str.startswith):
        for fold in (comparable_name, _unaccented):
            found = [name for name in players if fold(text) and matches(fold(name), fold(text))]
            if len(found) == 1:
                return found[0]
            if found:
                raise refusal("ambiguous", text=text, choices=WordList(found))
    raise refusal("unknown-player", text=text, players=WordList(players))
