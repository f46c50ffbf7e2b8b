"""Frozen dataclasses that are quick to declare and to make.

`dataclass(frozen=True)` compiles six methods for each class. With a class for every move, event,
command and section of the settings, that would slow every start. These share their methods, and
the code of `__init__`.
"""

from collections.abc import Callable, Iterable
from dataclasses import MISSING, Field, FrozenInstanceError, dataclass, field
from functools import cache
from inspect import signature
from types import CodeType, FunctionType
from typing import Any, ClassVar, NoReturn, dataclass_transform


class _FromDataclass:
    """A class attribute that is taken, when first read, from a real dataclass with its fields."""

    def __init__(self, take: Callable[[Any], object], *, with_methods: bool) -> None:
        options: Any = dict.fromkeys(("init", "repr", "eq", "frozen"), with_methods)

        def taken(kind: Any) -> object:
            body = {"__annotations__": kind._types, "__doc__": "-", **kind._declared}
            return take(dataclass(**options)(type(kind.__name__, (), body)))

        self._taken = cache(taken)

    def __get__(self, instance: object, owner: type) -> Any:
        return self._taken(owner)


@dataclass_transform(frozen_default=True)
class Value:
    """A subclass is a frozen dataclass, whose instances share each default."""

    field_names: ClassVar[tuple[str, ...]] = ()
    _types: ClassVar[dict[str, Any]] = {}
    _declared: ClassVar[dict[str, Any]] = {}  # each default, or the `field` that holds it

    # What `dataclasses` and `inspect` look for.
    __dataclass_fields__ = _FromDataclass(lambda it: it.__dataclass_fields__, with_methods=False)
    __dataclass_params__ = _FromDataclass(lambda it: it.__dataclass_params__, with_methods=True)
    __signature__ = _FromDataclass(signature, with_methods=True)

    def __init_subclass__(cls, kw_only: bool = False) -> None:
        super().__init_subclass__()
        kind: Any = cls
        new = {n: t for n, t in cls.__annotations__.items() if not _is_class_variable(t)}
        declared = {name: vars(cls)[name] for name in new if name in vars(cls)}
        if kw_only:
            declared = {n: field(default=declared.get(n, MISSING), kw_only=True) for n in new}
        cls._types, cls._declared = cls._types | new, cls._declared | declared
        names = sorted(cls._types, key=lambda name: _is_kw_only(cls._declared.get(name)))
        cls.field_names = kind.__match_args__ = tuple(names)  # type: ignore[misc]
        for name, default in declared.items():
            if isinstance(default, Field):
                made = default.default_factory
                setattr(cls, name, default.default if made is MISSING else made())
        kind.__init__ = _make_init(cls)

    def __eq__(self, other: object) -> bool:
        return _values(self) == _values(other) if type(other) is type(self) else NotImplemented

    def __hash__(self) -> int:
        return hash(_values(self))

    def __repr__(self) -> str:
        return describe(self, self.field_names)

    def __setattr__(self, name: str, value: object) -> NoReturn:
        raise FrozenInstanceError(f"cannot assign to field {name!r}")

    def __delattr__(self, name: str) -> NoReturn:
        raise FrozenInstanceError(f"cannot delete field {name!r}")


def describe(thing: object, field_names: Iterable[str]) -> str:
    """The `repr` that a dataclass would have."""
    shown = ", ".join(f"{name}={getattr(thing, name)!r}" for name in field_names)
    return f"{type(thing).__name__}({shown})"


def _values(value: Any) -> tuple[object, ...]:
    return tuple([getattr(value, name) for name in value.field_names])


def _is_class_variable(annotation: object) -> bool:
    return getattr(annotation, "__origin__", annotation) is ClassVar


def _is_kw_only(declared: object) -> bool:
    return isinstance(declared, Field) and declared.kw_only is True


def _make_init(kind: type[Value]) -> FunctionType:
    names, qualname = kind.field_names, kind.__qualname__
    defaults = tuple(getattr(kind, name) for name in names if name in kind._declared)
    if any(name in kind._declared for name in names[: len(names) - len(defaults)]):
        raise TypeError(f"the fields of {qualname} that have defaults must come last")
    code = _init_code(len(names)).replace(co_varnames=("_self", *names), co_qualname=qualname)
    scope = {f"name_{place}": name for place, name in enumerate(names)}
    return FunctionType(code, {**scope, "set": object.__setattr__}, None, defaults)


@cache
def _init_code(field_count: int) -> CodeType:
    """Compiled once for each number of fields. Naming its parameters then takes next to no time."""
    parameters = ", ".join(f"value_{place}" for place in range(field_count))
    items = ", ".join(f"name_{place}: value_{place}" for place in range(field_count))
    scope: dict[str, FunctionType] = {}
    exec(f"def __init__(self, {parameters}): set(self, '__dict__', {{{items}}})", scope)
    return scope["__init__"].__code__
