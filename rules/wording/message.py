"""Something to say, as an id and its parameters."""

from collections.abc import Iterable
from typing import Any, Literal, TypeAlias

Words: TypeAlias = "str | int | Message | Listed"
"""A parameter. A string is said as it is, so it is a name or something that somebody typed."""


class Message:
    """An entry of the catalogues, with its parameters. `count` picks among plural forms.

    `str` of one is its English.
    """

    __slots__ = ("id", "params")

    def __init__(self, id: str, /, **params: Words) -> None:
        self.id, self.params = id, params

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Message) and (self.id, self.params) == (other.id, other.params)

    def __hash__(self) -> int:
        return hash(self.id)

    def __repr__(self) -> str:
        return f"Message({self.id!r}, **{self.params!r})"

    def __str__(self) -> str:
        from rules.wording.wording import Translator

        return Translator().say(self)

    def to_data(self) -> dict[str, Any]:
        return {"id": self.id, **{name: _to_data(value) for name, value in self.params.items()}}

    @classmethod
    def from_data(cls, data: dict[str, Any]) -> "Message":
        params = {name: _from_data(value) for name, value in data.items() if name != "id"}
        return cls(data["id"], **params)


class Listed:
    """Several things as a sentence lists them: "a, b or c"."""

    __slots__ = ("items", "joiner")

    def __init__(self, items: Iterable[Words], joiner: Literal["or", "and"] = "or") -> None:
        self.items, self.joiner = tuple(items), joiner

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Listed) and _to_data(self) == _to_data(other)

    def __hash__(self) -> int:
        return hash(self.items)


def _to_data(words: Words) -> Any:
    if isinstance(words, Listed):
        return [words.joiner, *map(_to_data, words.items)]
    return words.to_data() if isinstance(words, Message) else words


def _from_data(data: Any) -> Words:
    if isinstance(data, list):
        return Listed(map(_from_data, data[1:]), data[0])
    return Message.from_data(data) if isinstance(data, dict) else data
