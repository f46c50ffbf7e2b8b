"""All the public moves, gathered from the modules that declare them."""

from rules.common_moves import (
    Call,
    Catch,
    ChangeChair,
    Count,
    Deal,
    GoOut,
    Join,
    Leave,
    Move,
    Play,
    Press,
    Recalibrate,
    Receive,
    Reload,
    Rename,
    Score,
    SetPoints,
    SetTable,
    Spill,
    Start,
)
from rules.engine.gentle import Gentle
from rules.games.casual import HitSeat
from rules.games.dealer import Draw
from rules.games.madone import Keep, Last, OwnUp, Roll

__all__ = [
    "Call",
    "Catch",
    "ChangeChair",
    "Count",
    "Deal",
    "Draw",
    "Gentle",
    "GoOut",
    "HitSeat",
    "Join",
    "Keep",
    "Last",
    "Leave",
    "Move",
    "OwnUp",
    "Play",
    "Press",
    "Recalibrate",
    "Receive",
    "Reload",
    "Rename",
    "Roll",
    "Score",
    "SetPoints",
    "SetTable",
    "Spill",
    "Start",
]
