"""Schemas that say how a record is stored as JSON, independently of its Python names."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass
from operator import attrgetter
from typing import Any, Generic, TypeVar

T = TypeVar("T")
Data = dict[str, Any]
LOAD_ERRORS = (LookupError, TypeError, ValueError, AttributeError)
"""The exceptions that loading raises for data that does not fit its schema."""


@dataclass(frozen=True)
class Codec:
    """The functions that load one value from JSON data and dump it again.

    The value is stored unchanged if there is no `dump`, or if it is an empty field of a record.
    """

    load: Callable[[Any], Any]
    dump: Callable[[Any], Any] | None = None


def _exactly(*types: type) -> Codec:
    def load(data: object) -> object:
        if type(data) not in types:
            raise TypeError(f"{data!r} is not {types[0].__name__}")
        return data

    return Codec(load)


TEXT, INTEGER, NUMBER, FLAG = _exactly(str), _exactly(int), _exactly(float, int), _exactly(bool)
OBJECT, _LIST = _exactly(dict), _exactly(list, tuple)


def one_of(choices: Iterable[object]) -> Codec:
    known = {choice: choice for choice in choices}
    return Codec(lambda data: known[data])


def optional(kind: Codec) -> Codec:
    load, dump = kind.load, kind.dump
    return Codec(
        lambda data: None if data is None else load(data),
        dump and (lambda value: None if value is None else dump(value)),
    )


def list_of(kind: Codec, container: Callable[[Iterable[Any]], object] = tuple) -> Codec:
    load, dump = kind.load, kind.dump
    return Codec(
        lambda data: container(map(load, _LIST.load(data))),
        dump and (lambda values: [*map(dump, values)]),
    )


def dict_of(kind: Codec) -> Codec:
    load, dump = kind.load, kind.dump
    return Codec(
        lambda data: {name: load(item) for name, item in data.items()},
        dump and (lambda values: dict(zip(values, map(dump, values.values()), strict=True))),
    )


class Schema(Generic[T]):
    """The stored form of a class. Each keyword is a stored name, with its codec.

    A field's attribute has the same name, unless `attributes` gives another.

    A missing field loads with the class's default, and an unknown field is an error. A `sparse`
    field is left out while it is empty, so that a release from before that field can still read the
    data. Its default must be empty.
    """

    def __init__(
        self,
        make: Callable[..., T],
        *,
        attributes: dict[str, str] | None = None,
        sparse: tuple[str, ...] = (),
        **fields: Codec,
    ) -> None:
        self.make, self.sparse, self.fields = make, sparse, fields
        self.attributes = {name: name for name in fields} | (attributes or {})
        self.values = attrgetter(*self.attributes.values())
        self._dumps = [(name, kind.dump) for name, kind in fields.items() if kind.dump]

    @property
    def as_object(self) -> Codec:
        return Codec(self.load, self.dump)

    @property
    def as_list(self) -> Codec:
        """A codec that stores only the values, in order. New fields must go at the end."""
        assert not (self._dumps or self.sparse)

        def load(data: Any) -> T:
            names = list(self.fields)[: len(_LIST.load(data))]
            return self.load(dict(zip(names, data, strict=True)))

        return Codec(load, self.values)

    def dump(self, value: T) -> Data:
        data = dict(zip(self.fields, self.values(value), strict=True))
        for name, dump in self._dumps:
            if item := data[name]:
                data[name] = dump(item)
        for name in self.sparse:
            if not data[name]:
                del data[name]
        return data

    def load(self, data: Data) -> T:
        attributes, codecs = self.attributes, self.fields
        return self.make(**{attributes[k]: codecs[k].load(item) for k, item in data.items()})

    def loadable_fields(self, data: object) -> Data:
        """The fields of `data` that would load, in their stored form."""
        part = {}
        for name, item in data.items() if isinstance(data, dict) else ():
            with suppress(*LOAD_ERRORS):
                self.fields[name].load(item)
                part[name] = item
        return part
