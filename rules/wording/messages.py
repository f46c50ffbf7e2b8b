"""Messages, and the translator that formats them in one language."""

import re
from collections.abc import Callable, Iterable
from typing import Any, Literal, NamedTuple, TypeAlias

from rules.wording.catalogue import ENGLISH, catalogue

Words: TypeAlias = "str | int | Message | WordList"
"""A message's parameter. Strings are not translated, so they suit names and typed text."""


class Message:
    """The id of a text in the catalogues, with its parameters. `str()` gives it in English.

    The parameter `count` chooses the plural form.
    """

    def __init__(self, id: str, /, **params: Words) -> None:
        self.id, self.params = id, params

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Message) and (self.id, self.params) == (other.id, other.params)

    def __hash__(self) -> int:
        return hash(self.id)

    def __repr__(self) -> str:
        return f"Message({self.id!r}, **{self.params!r})"

    def __str__(self) -> str:
        return Translator().say(self)

    def to_data(self) -> dict[str, Any]:
        return {"id": self.id, **{name: _to_data(value) for name, value in self.params.items()}}

    @classmethod
    def from_data(cls, data: dict[str, Any]) -> "Message":
        params = {name: _from_data(value) for name, value in data.items() if name != "id"}
        return cls(data["id"], **params)


class WordList:
    """Several items that are formatted as a list, such as "a, b or c"."""

    def __init__(self, items: Iterable[Words], joiner: Literal["or", "and"] = "or") -> None:
        self.items, self.joiner = tuple(items), joiner

    def __eq__(self, other: object) -> bool:
        return isinstance(other, WordList) and _to_data(self) == _to_data(other)

    def __hash__(self) -> int:
        return hash(self.items)


def _to_data(words: Words) -> Any:
    if isinstance(words, WordList):
        return [words.joiner, *map(_to_data, words.items)]
    return words.to_data() if isinstance(words, Message) else words


def _from_data(data: Any) -> Words:
    if isinstance(data, list):
        return WordList(map(_from_data, data[1:]), data[0])
    return Message.from_data(data) if isinstance(data, dict) else data


USUAL_DRINK = "drink"
PARAMETER = re.compile(r"\{(\w+)(?::(\w+))?\}")


def _english_plural(noun: str) -> str:
    if noun.endswith("y") and noun[-2:-1] not in "aeiou":
        return f"{noun[:-1]}ies"
    return f"{noun}es" if noun.endswith(("s", "x", "ch", "sh")) else f"{noun}s"


# These are the styles that a catalogue may apply to a parameter, as in `{card:cap}`.
STYLES: dict[str, Callable[[str], str]] = {
    "cap": lambda text: text[:1].upper() + text[1:],
    "a": lambda text: f"an {text}" if text[:1] in "AEIOU8" else f"a {text}",
    "plural": _english_plural,
    "quoted": repr,
}


# This is a NamedTuple because importing `dataclasses` would add 8 ms to every shell command.
class Translator(NamedTuple):
    """Formats messages for one reader. With `shell`, a text may name commands and options.

    Every text may use `{drink}` and `{drinks}`, which are the table's word for a drink. If the
    catalogue has `ID.RULE` for one of the `house` rules, that text replaces `ID`.
    """

    language: str = ENGLISH
    shell: bool = True
    drink: str = USUAL_DRINK
    house: tuple[str, ...] = ()

    def say(self, words: Words) -> str:
        """Format a message, a list or a plain value as text."""
        if isinstance(words, WordList):
            return self._list(words)
        if not isinstance(words, Message):
            return str(words)

        def parameter(found: re.Match[str]) -> str:
            name, style = found.groups()
            text = (
                self.say(words.params[name])
                if name in words.params
                else self._default_parameter(name)
            )
            return STYLES[style](text) if style else text

        text = self._text(words)
        return PARAMETER.sub(parameter, text) if "{" in text else text

    def knows(self, message_id: str) -> bool:
        return message_id in catalogue(self.language).texts

    def _text(self, message: Message) -> str:
        """Find a message's text. A missing one must not stop a game, so use English or the id."""
        for rule in self.house:
            if (variant := f"{message.id}.{rule}") in catalogue(ENGLISH).texts:
                message = Message(variant, **message.params)
        for language in (self.language, ENGLISH):
            found = catalogue(language)
            text = (self.shell and found.shell_texts.get(message.id)) or found.texts.get(message.id)
            if isinstance(text, list):
                count = message.params.get("count")
                return text[found.plural_form(abs(count)) if isinstance(count, int) else -1]
            if text:
                return text
        return message.id

    def _default_parameter(self, name: str) -> str:
        count = {"drink": 1, "drinks": 2}.get(name)
        return self.drink_word(count) if count else "?"

    def drink_word(self, count: int) -> str:
        if self.drink == USUAL_DRINK:
            return self.say(Message("drink.usual", count=count))
        return self.say(Message("drink.own", count=count, word=self.drink))

    def _list(self, listed: WordList) -> str:
        *most, last = [*map(self.say, listed.items)] or [""]
        if not most:
            return last
        joined = "list.and" if listed.joiner == "and" else "list.or"
        return self.say(Message(joined, most=", ".join(most), last=last))
