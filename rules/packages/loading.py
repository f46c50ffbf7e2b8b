"""Importing a package, and adding all of it to the games or none of it."""

import sys
from contextlib import redirect_stdout, suppress
from dataclasses import replace
from functools import partial, reduce
from importlib import import_module

from rules.bots import strategy
from rules.installed_package import InvalidPackageError, Package
from rules.packages import guard
from rules.packages.check_expansion import check_rulebook, checked_words
from rules.refusal import Refusal
from rules.rulebook import Expansion, Rulebook
from rules.wording import ENGLISH
from rules.wording.catalogue import add_texts


def load(package: Package, games: dict[str, dict[str, Rulebook]]) -> None:
    """What a package prints while it loads must not end up in a command's JSON."""
    package.hang_record = package.supervisor.hang_record(package)
    if package.hang_record:
        package.set_aside(InvalidPackageError("it hung the daemon"))
        return
    with suppress(Refusal), package.blamed(), redirect_stdout(sys.stderr):
        expansion = _imported(package.target)
        words = checked_words(expansion.words)
        known = [book for editions in games.values() for book in editions.values()]
        added: list[Rulebook] = []
        for book in expansion.rulebooks:
            check_rulebook(book, [*known, *added], words[ENGLISH])
            added.append(_guarded(book, package))
        add_texts(words)
        for book in added:
            games.setdefault(book.name, {})[book.edition] = book
            edition = "" if book.edition == "standard" else f" --edition {book.edition}"
            package.games.append(book.name + edition)


def _imported(target: str) -> Expansion:
    module, _, name = map(str.strip, target.partition(":"))
    found: object = reduce(getattr, name.split(".") if name else (), import_module(module))
    if type(found) is not Expansion:
        raise InvalidPackageError(f"{target} is a {type(found).__name__}, not an Expansion")
    if not (isinstance(found.rulebooks, list | tuple) and found.rulebooks):
        raise InvalidPackageError("`rulebooks` must be a list of at least one Rulebook")
    return found


def _guarded(book: Rulebook, package: Package) -> Rulebook:
    if book.own is not None:
        guard.guard_own(package, type(book.own))
    return replace(
        book,
        package=package,
        prompt=book.prompt and partial(guard.prompt, package, book.prompt),
        bot=partial(guard.bot, package, book.bot or strategy.choose),
    )
