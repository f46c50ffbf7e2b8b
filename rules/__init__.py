"""A pure referee: a game and a move in, a new game and effects (or a refusal) out.

The names in `__all__` and the moves in `rules.moves` are the public surface.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from rules import moves
    from rules.cards import Card
    from rules.effects import Effect, Hit, PassHands, Say, Throw
    from rules.referee import apply, new_game
    from rules.refusal import Refusal
    from rules.state import Game
else:
    # On demand, so that a command which only needs `rules.wording` starts quickly.
    def __getattr__(name: str) -> object:
        if name == "moves":
            return import_module("rules.moves")
        if name in __all__:
            homes = map(import_module, ("rules.effects", "rules.referee", "rules.cards"))
            return next(getattr(home, name) for home in homes if hasattr(home, name))
        raise AttributeError(f"module 'rules' has no attribute {name!r}")

    def __dir__() -> list[str]:
        return sorted({*globals(), *__all__})


__all__ = [
    "Card",
    "Effect",
    "Game",
    "Hit",
    "PassHands",
    "Refusal",
    "Say",
    "Throw",
    "apply",
    "moves",
    "new_game",
]
