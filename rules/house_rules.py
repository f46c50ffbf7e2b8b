"""The built-in house rules. A rulebook lists the names of those that it offers.

A rule's title and description are the messages `house.NAME.title` and `house.NAME.text`.
"""

from collections.abc import Collection, Iterable
from dataclasses import dataclass

from rules.refusal import refusal

PRESS_PENALTIES = "press-penalties"
NEXT_AFTER_EXTREME = "next-after-extreme"
STACK_HITS = "stack-hits"
LOWEST_WINS = "lowest-wins"
FIRST_OUT = "first-out"
SEVEN_ZERO = "seven-zero"
JUMP_IN = "jump-in"
ALCOHOL_FREE = "alcohol-free"  # This rule changes only the wording.


@dataclass(frozen=True)
class HouseRule:
    """An optional rule, and what it cannot be combined with.

    A combination that it forbids is refused with the message `error.no-choice.NAME`.
    """

    name: str
    excludes: tuple[str, ...] = ()  # It is enough for one of the two rules to name the other.
    takes_target: bool = True  # Whether the game is still played to a number of points.


HOUSE_RULES = (
    HouseRule(PRESS_PENALTIES),
    HouseRule(NEXT_AFTER_EXTREME),
    HouseRule(STACK_HITS),
    HouseRule(LOWEST_WINS),
    HouseRule(FIRST_OUT, excludes=(LOWEST_WINS,), takes_target=False),
    HouseRule(SEVEN_ZERO),
    HouseRule(JUMP_IN),
    HouseRule(ALCOHOL_FREE),
)


def house_rule(name: str) -> HouseRule:
    """The record of a rule. A package's own rule excludes nothing, and takes a target."""
    return next((rule for rule in HOUSE_RULES if rule.name == name), HouseRule(name))


def exclusions(names: Collection[str]) -> dict[str, list[str]]:
    """For each of these rules, the others that cannot be chosen with it."""
    return {
        one: [
            other
            for other in names
            if other in house_rule(one).excludes or one in house_rule(other).excludes
        ]
        for one in names
    }


def without_target(names: Iterable[str]) -> list[str]:
    """Those of these rules under which a game has no target."""
    return [name for name in names if not house_rule(name).takes_target]


def require_compatible(chosen: Collection[str], target: int | None) -> None:
    """Refuse rules that exclude each other, and a target with a rule that takes none."""
    for rule in map(house_rule, chosen):
        has_conflict = any(other in chosen for other in rule.excludes)
        if has_conflict or (target is not None and not rule.takes_target):
            raise refusal(f"no-choice.{rule.name}")
