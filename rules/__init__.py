"""The referee for card games. It does no input or output.

`apply` takes a game and a move, and returns the new game and its effects, or raises `Refusal`. The
names in `__all__` and the moves in `rules.moves` are public.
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
    # The public names are imported on first use, because every shell command imports
    # `rules.wording` and should not wait for the whole referee.
    def __getattr__(name: str) -> object:
        if name == "moves":
            return import_module("rules.moves")
        if name in __all__:
            modules = map(import_module, ("rules.effects", "rules.referee", "rules.cards"))
            return next(getattr(module, name) for module in modules if hasattr(module, name))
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
