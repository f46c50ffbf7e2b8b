"""Turning messages into text."""

import re
from collections.abc import Callable
from typing import NamedTuple

from rules.wording.catalogue import ENGLISH, catalogue
from rules.wording.message import Listed, Message, Words

USUAL_DRINK = "drink"
PARAMETER = re.compile(r"\{(\w+)(?::(\w+))?\}")


def _english_plural(noun: str) -> str:
    if noun.endswith("y") and noun[-2:-1] not in "aeiou":
        return f"{noun[:-1]}ies"
    return f"{noun}es" if noun.endswith(("s", "x", "ch", "sh")) else f"{noun}s"


# What a catalogue may ask of a parameter, as in `{card:cap}`.
STYLES: dict[str, Callable[[str], str]] = {
    "cap": lambda text: text[:1].upper() + text[1:],
    "a": lambda text: f"an {text}" if text[:1] in "AEIOU8" else f"a {text}",
    "plural": _english_plural,
    "quoted": repr,
}


class Translator(NamedTuple):
    """How to speak to one reader. With `shell`, a message may name commands and options.

    Every message may use `{drink}` and `{drinks}`, which are the table's word for one. Where one of
    the `house` rules has an `ID.RULE`, that takes the place of `ID`.
    """

    language: str = ENGLISH
    shell: bool = True
    drink: str = USUAL_DRINK
    house: tuple[str, ...] = ()

    def say(self, words: Words) -> str:
        if isinstance(words, Listed):
            return self._list(words)
        if not isinstance(words, Message):
            return str(words)

        def parameter(found: re.Match[str]) -> str:
            name, style = found.groups()
            said = self.say(words.params[name]) if name in words.params else self._implied(name)
            return STYLES[style](said) if style else said

        text = self._text(words)
        return PARAMETER.sub(parameter, text) if "{" in text else text

    def knows(self, message_id: str) -> bool:
        return message_id in catalogue(self.language).texts

    def _text(self, message: Message) -> str:
        """A gap in a catalogue is no reason to stop a game: English will do, or even the id."""
        for rule in self.house:
            if (ruled := f"{message.id}.{rule}") in catalogue(ENGLISH).texts:
                message = Message(ruled, **message.params)
        for language in (self.language, ENGLISH):
            found = catalogue(language)
            text = (self.shell and found.shell_texts.get(message.id)) or found.texts.get(message.id)
            if isinstance(text, list):
                count = message.params.get("count")
                return text[found.plural_form(abs(count)) if isinstance(count, int) else -1]
            if text:
                return text
        return message.id

    def _implied(self, name: str) -> str:
        count = {"drink": 1, "drinks": 2}.get(name)
        return self.drink_word(count) if count else "?"

    def drink_word(self, count: int) -> str:
        if self.drink == USUAL_DRINK:
            return self.say(Message("drink.usual", count=count))
        return self.say(Message("drink.own", count=count, word=self.drink))

    def _list(self, listed: Listed) -> str:
        *most, last = [*map(self.say, listed.items)] or [""]
        if not most:
            return last
        joined = "list.and" if listed.joiner == "and" else "list.or"
        return self.say(Message(joined, most=", ".join(most), last=last))
