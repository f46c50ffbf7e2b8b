"""Splitting a line into words, with shell quotes and a phone's curly ones."""

import re

from launcher.errors import UsageError
from launcher.limits import MAX_LINE_CHARS
from launcher.text import without_invisibles
from rules.wording import Message

_PIECE = re.compile(r"""(?xs)
        (?P<space>\s+)
      | (?P<apostrophe>(?<=\w)['\u2019](?=\w)|\u2019)
      | ["\u201c\u201d\u201e](?P<double>(?:\\.|[^"\u201c\u201d\\])*)["\u201c\u201d]
      | '(?P<single>[^']*)'
      | \u2018(?P<curly>.*?)[\u2019'](?!\w)
      | \\(?P<escaped>.)
      | (?P<plain>[^"'\u201c\u201d\u201e\u2018\\])
""")
_SPECIAL = r"""[\s"'\\#\u2018\u2019\u201c-\u201e]"""


def split_line(line: str) -> list[str]:
    """Split a line. An apostrophe inside a word is kept, and only a word can begin a comment."""
    if len(line) > MAX_LINE_CHARS:
        raise UsageError(Message("error.usage.long", most=MAX_LINE_CHARS))
    line = without_invisibles(line)
    words: list[str] = []
    in_word, position = False, 0
    while position < len(line) and (in_word or line[position] != "#"):
        piece = _PIECE.match(line, position)
        if piece is None or piece.lastgroup is None:
            raise UsageError(Message("error.usage.quote", mark=line[position], column=position + 1))
        position, kind = piece.end(), piece.lastgroup
        if kind != "space":
            text = re.sub(r'\\(["\\])', r"\1", piece[kind]) if kind == "double" else piece[kind]
            words.append((words.pop() if in_word else "") + text)
        in_word = kind != "space"
    return [with_plain_dashes(word) for word in words]


def with_plain_dashes(word: str) -> str:
    """Restore the two hyphens of an option, which phones turn into a dash."""
    return f"--{word[1:]}" if word[:1] in ("\u2013", "\u2014") else word


def join_words(words: list[str]) -> str:
    """The line that `split_line` reads back as these words."""
    return " ".join(map(_quoted, words))


def _quoted(word: str) -> str:
    if word and not re.search(_SPECIAL, re.sub(r"(?<=\w)['\u2019](?=\w)", "", word)):
        return word
    if re.search(r"[\u201c\u201d]", word):  # Curly quotes would end a quoted word early.
        return re.sub(_SPECIAL, r"\\\g<0>", word)
    return '"' + re.sub(r'["\\]', r"\\\g<0>", word) + '"'
