"""A `Value` behaves as a frozen dataclass does."""

import inspect
from dataclasses import FrozenInstanceError, asdict, field, fields, replace
from typing import ClassVar

import pytest

from rules.value import Value


class Point(Value):
    x: int
    y: int = 0

    unit: ClassVar[str] = "mm"


class Spot(Point):
    """A point with a name."""

    name: str = ""


def test_fields_are_given_by_place_by_name_or_by_default():
    assert Spot(1, 0, "") == Spot(1) == Spot(name="", x=1)
    assert len({Spot(1, 2, "a"), Spot(name="a", y=2, x=1), Spot(2, 1, "a")}) == 2
    assert repr(Spot(name="a", x=1)) == "Spot(x=1, y=0, name='a')"
    assert asdict(replace(Spot(1), y=5)) == {"x": 1, "y": 5, "name": ""}
    assert (Point.__doc__, Spot.__doc__) == (None, "A point with a name.")


def test_a_field_keeps_what_it_was_declared_with():
    class Sized(Value, kw_only=True):
        size: int = 1

    class Box(Sized):
        name: str
        lid: bool = field(default=True, metadata={"about": "on top"})
        things: tuple[str, ...] = field(default_factory=tuple)

    assert vars(Box("a", size=2)) == {"name": "a", "lid": True, "things": (), "size": 2}
    assert (Box.lid, Box.__match_args__[0]) == (True, "name")
    assert {one.name: one.metadata for one in fields(Box)}["lid"] == {"about": "on top"}
    assert list(inspect.signature(Box).parameters) == ["name", "lid", "things", "size"]


def test_a_field_with_no_default_cannot_follow_one_that_has_one():
    with pytest.raises(TypeError, match="must come last"):

        class Box(Point):
            z: int


def test_values_of_two_classes_differ():
    class Other(Point):
        pass

    assert Other(1) != Point(1)


@pytest.mark.parametrize(
    ("given", "named"), [((), {}), ((1, 2, 3), {}), ((1,), {"x": 1}), ((1, 2), {"z": 1})]
)
def test_a_field_that_is_missing_unknown_or_repeated_is_refused(given, named):
    with pytest.raises(TypeError, match=r"^Point\(\)"):
        Point(*given, **named)


def test_nothing_can_be_changed():
    with pytest.raises(FrozenInstanceError):
        Point(1).x = 2
    with pytest.raises(FrozenInstanceError):
        del Point(1).x
