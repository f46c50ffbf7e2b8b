"""Trying a card on a copy of the table, to learn whether it throws, and at whom."""

from dataclasses import replace

from launcher.views.shapes import State
from rules.common_moves import Play, Start
from rules.effects import Hit, Throw
from rules.engine.referee import decide, new_game
from rules.refusal import Refusal
from rules.state import LEFT, RIGHT, Phase


def thrown_at(state: State, move: Play | Start) -> list[str]:
    """The players who would get cards at once. That the card fits is taken for granted."""
    players = list(state["hands"])
    game = replace(
        new_game(state["game"], players, edition=state["edition"], house=state["house"]),
        hands=state["hands"],
        uncounted=not state["counted"],
        dealer=state["dealer"] or players[-1],
        step=LEFT if state["direction"] == "left" else RIGHT,
    )
    if isinstance(move, Play):
        phase: Phase = "discard" if state["phase"] == "discard" else "play"
        game = replace(game, phase=phase, turn=move.by, top=move.card)
    try:
        _, consequences = decide(game, move)
    except Refusal:
        return []
    return [item.player for item in consequences if isinstance(item, Hit | Throw) and item.player]
