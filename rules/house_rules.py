"""The house rules, built in and from packages. A rulebook lists the names of those that it offers.

A rule's title and description are the messages `house.NAME.title` and `house.NAME.text`.
"""

from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from rules.effects import Consequence
from rules.installed_package import Package
from rules.refusal import refusal
from rules.state import Draft, Game

# These are the built-in rules' names, as they appear in `game.house`.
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

    # The rest is for a package's rule. The built-in ones are part of their games' handlers.
    games: tuple[str, ...] = ()  # It is offered in every edition of these games.
    # This is given the game after a move, the game before it and the move. It may change the first.
    after_move: Callable[[Draft, Game, Any], Sequence[Consequence]] | None = None
    package: Package | None = None  # The loader sets this.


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
PACKAGE_RULES: dict[str, HouseRule] = {}
"""The rules that the loaded packages have added, by name."""


def house_rule(name: str) -> HouseRule:
    """The record of a rule. One that a package's rulebook only names excludes nothing."""
    known = (*HOUSE_RULES, *PACKAGE_RULES.values())
    return next((rule for rule in known if rule.name == name), HouseRule(name))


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
    """Refuse rules that exclude each other or have failed, and a target that a rule forbids."""
    for rule in map(house_rule, chosen):
        if rule.package and rule.package.problem:
            raise rule.package.refusal()
        has_conflict = any(other in chosen for other in rule.excludes)
        if has_conflict or (target is not None and not rule.takes_target):
            raise refusal(f"no-choice.{rule.name}")
