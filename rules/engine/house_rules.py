"""TEMPORARY."""

from collections.abc import Sequence

from rules.engine.plays import may_jump_in as may_jump_in
from rules.rulebook import Face


def needs(house: Sequence[str], face: Face) -> tuple[str, ...]:
    return face.needs_under(house)
