"""Values that cannot be changed."""

from typing import Any, NoReturn, TypeVar

K = TypeVar("K")
V = TypeVar("V")


class FrozenDict(dict[K, V]):
    """A dict that refuses every change. Being a dict, it still goes through `json.dumps`."""

    __slots__ = ()

    def _refuse(self, *arguments: object, **keywords: object) -> NoReturn:
        raise TypeError("a game's mappings cannot be changed in place: assign a new one")

    __setitem__ = __delitem__ = __ior__ = _refuse
    clear = pop = popitem = setdefault = update = _refuse

    def __copy__(self) -> dict[K, V]:
        """A copy is its maker's own, to change."""
        return dict(self)

    def __deepcopy__(self, memo: object) -> dict[K, V]:
        return dict(self)

    def __reduce__(self) -> tuple[object, ...]:
        return FrozenDict, (dict(self),)


_ALREADY_FROZEN = frozenset({str, int, float, bool, type(None), FrozenDict})


def frozen(value: Any) -> Any:
    """The same value, with every container in it one that cannot be changed."""
    if type(value) in _ALREADY_FROZEN:
        return value
    if isinstance(value, dict):
        if _ALREADY_FROZEN.issuperset(map(type, value.values())):
            return FrozenDict(value)
        return FrozenDict({key: frozen(item) for key, item in value.items()})
    if isinstance(value, tuple) and _ALREADY_FROZEN.issuperset(map(type, value)):
        return value
    if isinstance(value, tuple) and hasattr(value, "_fields"):
        return type(value)(*map(frozen, value))
    if isinstance(value, list | tuple):
        return tuple(map(frozen, value))
    return frozenset(value) if isinstance(value, set) else value
