"""Finds the installed packages of games, and imports them."""

import logging
import re
import sys
from contextlib import redirect_stdout, suppress
from dataclasses import replace
from functools import partial
from importlib.metadata import EntryPoint, distributions

from rules import bots
from rules.house_rules import PACKAGE_RULES
from rules.installed_package import Package, PackageError
from rules.packages import guard
from rules.packages.check_expansion import check_house_rules, check_rulebook, checked_words
from rules.refusal import Refusal
from rules.rulebook import Expansion, Rulebook
from rules.wording import ENGLISH
from rules.wording.catalogue import add_texts

GROUP = "launcher.games"

log = logging.getLogger(__name__)


def find_packages() -> list[Package]:
    """The entry points in `GROUP`, sorted by the name of their distribution."""
    targets: dict[str, list[str]] = {}
    for distribution in distributions():
        # `entry_points()` would fail as a whole if any unrelated distribution were malformed.
        try:
            if points := distribution.entry_points.select(group=GROUP):
                name = re.sub(r"[\W_]+", "-", distribution.name).lower()
                # If two versions are on the path, Python imports the first.
                targets.setdefault(name, [point.value for point in points])
        except Exception:
            log.info("Skipped a distribution whose metadata cannot be read.", exc_info=True)
    return [Package(name, target) for name in sorted(targets) for target in targets[name]]


def add_package(package: Package, games: dict[str, dict[str, Rulebook]]) -> None:
    """Import a package and add all of its rulebooks and house rules, or none if a check fails."""
    package.hang_record = package.supervisor.hang_record(package)
    if package.hang_record:
        package.set_aside(PackageError("it hung the daemon"))
        return
    # Whatever a package prints while it loads must not end up in a command's JSON output.
    with suppress(Refusal), package.catching_errors(), redirect_stdout(sys.stderr):
        expansion = _import_expansion(package.target)
        words = checked_words(expansion.words)
        known = [book for editions in games.values() for book in editions.values()]
        added: list[Rulebook] = []
        for book in expansion.rulebooks:
            check_rulebook(book, [*known, *added], words[ENGLISH])
            added.append(_guarded(book, package))
        check_house_rules(expansion.house_rules, [*known, *added], words[ENGLISH])
        add_texts(words)
        for book in added:
            games.setdefault(book.name, {})[book.edition] = book
            edition = "" if book.edition == "standard" else f" --edition {book.edition}"
            package.games.append(book.name + edition)
        for rule in expansion.house_rules:
            PACKAGE_RULES[rule.name] = replace(rule, package=package)
            package.games += [f"{game} --house {rule.name}" for game in rule.games]


def offer_house_rules(games: dict[str, dict[str, Rulebook]]) -> None:
    """List each package's rules in their games. This comes last, to include every edition."""
    for rule in PACKAGE_RULES.values():
        for editions in map(games.__getitem__, rule.games):
            for edition, book in editions.items():
                offered = tuple(dict.fromkeys((*book.house_rules, rule.name)))
                editions[edition] = replace(book, house_rules=offered)


def _import_expansion(target: str) -> Expansion:
    found: object = EntryPoint("", target, GROUP).load()
    if type(found) is not Expansion:
        raise PackageError(f"{target} is a {type(found).__name__}, not an Expansion")
    if not all(isinstance(part, list | tuple) for part in (found.rulebooks, found.house_rules)):
        raise PackageError("`rulebooks` and `house_rules` must be lists")
    if not (found.rulebooks or found.house_rules):
        raise PackageError("it must have at least one Rulebook or HouseRule")
    return found


def _guarded(book: Rulebook, package: Package) -> Rulebook:
    if book.own is not None:
        guard.guard_own(package, type(book.own))
    return replace(
        book,
        package=package,
        prompt=book.prompt and partial(guard.checked_prompt, package, book.prompt),
        bot=partial(guard.checked_bot, package, book.bot or bots.choose),
    )
