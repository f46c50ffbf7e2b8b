"""Helpers that put packages of games in a temporary folder, as pip would install them."""

import importlib
import sys
import textwrap
from pathlib import Path

from launcher.commands import parsing
from rules import games, referee
from rules.wording import catalogue

EXAMPLE = Path(__file__).parents[2] / "examples/launcher-family-games"
EXAMPLE_TARGETS = tuple(
    f"family_games.{name}:EXPANSION" for name in ("boomerang", "snap", "weather")
)


def forget_packages():
    for name in [name for name in sys.modules if name.endswith("_cards") and "." not in name]:
        del sys.modules[name]
    importlib.invalidate_caches()
    games.GAMES.__init__()
    catalogue._added.clear()
    for cached in (catalogue.catalogue, referee.typed_moves, parsing.declarations):
        cached.cache_clear()


def register(folder, name, *targets):
    info = folder / f"{name}-1.0.dist-info"
    info.mkdir(parents=True)
    (info / "METADATA").write_text(f"Name: {name}\nVersion: 1.0\n")
    lines = "".join(f"game{number} = {target}\n" for number, target in enumerate(targets))
    (info / "entry_points.txt").write_text(f"[launcher.games]\n{lines}")
    return info


def add_example(folder):
    (folder / "family_games").symlink_to(EXAMPLE / "family_games")
    return register(folder, "launcher_family_games", *EXAMPLE_TARGETS)


def add_edition(folder, name="odd", before="", after="", action="return ()"):
    """An edition with the card `name`. `before` may change `BOOK` and `WORDS`."""
    source = f"""
import sys
from dataclasses import dataclass, replace
from rules.kit import *

def action(game, player, move):
    {action}

BOOK = replace(EXTREME, edition="{name}", faces=(*EXTREME.faces, Face("{name}", 1, 2, action)))
WORDS = {{"edition.{name}.title": "Odd", "face.{name}": "{name}", "face.{name}.text": "It is odd."}}
{textwrap.dedent(before)}
EXPANSION = Expansion([BOOK], {{"en": WORDS}})
{after}
"""
    (folder / f"{name}_cards.py").write_text(source)
    return register(folder, name, f"{name}_cards:EXPANSION")


def add_rule(folder, body="return []", name="odd", fields="games=('extreme',)"):
    (folder / "rule_cards.py").write_text(f"""
from rules.kit import *

def after_move(game, before, move):
    if not isinstance(move, Play):
        return []
    {body}

WORDS = {{"house.{name}.title": "Odd", "house.{name}.text": "It is odd.", "error.odd": "Too odd"}}
EXPANSION = Expansion([], {{"en": WORDS}}, [HouseRule("{name}", after_move=after_move, {fields})])
""")
    register(folder, "rule", "rule_cards:EXPANSION")
