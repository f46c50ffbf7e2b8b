"""What to tell the table about a fault."""

from collections import Counter

from launcher.config.settings import Settings
from launcher.journal.rows import Job
from launcher.machine.rig import Fault
from rules import Game
from rules.refusal import counted, listed

_CURES = {
    Fault.STOPPED: "The Launcher is stopped.",
    Fault.LID_OPEN: "The lid is open: close it.",
    Fault.CARD_IN_SLOT: "A card is sticking out: whoever it was thrown for pulls it out.",
    Fault.NO_CARDS: "No cards came: reload the tray, or clear the jam.",
    Fault.INTERRUPTED: "A throw was cut short: check the hands.",
    Fault.DISCONNECTED: "The hardware does not answer: check its cable and power.",
}
_CURED = {
    Fault.LID_OPEN: "The lid was opened.",
    Fault.CARD_IN_SLOT: "The slot is clear again.",
    Fault.DISCONNECTED: "The hardware stopped answering for a moment.",
}


def cure(fault: Fault) -> str:
    return _CURES[fault]


def _shares(held: list[Job]) -> str:
    shares = Counter[str | None]()
    for job in held:
        shares[job.player] += job.cards
    unit = "hit" if held[0].presses else "card"
    return listed((f"{counted(n, unit)} for {name}" for name, n in shares.items()), "and")


def advice(
    fault: Fault,
    *,
    persists: bool,
    reach: str,
    held: list[Job],
    game: Game | None,
    settings: Settings,
) -> str:
    """`persists` says that the fault's cause is still there."""
    if fault is Fault.NEEDS_TURNING:
        return f"Turn the Launcher to {held[0].player or 'that seat'}, then press the button."
    if fault is Fault.OUT_OF_REACH:
        return f"The Launcher cannot face that seat: draw {_shares(held)} by hand. {reach}"
    if fault is Fault.NOT_EXACT:
        return f"The toy cannot throw an exact number: draw {_shares(held)} by hand."
    trouble = cure(fault) if persists else _CURED.get(fault, cure(fault))
    if not held:
        clears_by_itself = fault in _CURED
        return trouble if clears_by_itself else f"{trouble} Resume to go on."
    if (
        fault is Fault.NO_CARDS
        and game
        and game.tray == 0
        and game.discards == 1
        and not game.loose
    ):
        return "Every card is in somebody's hand: skip the held cards."
    if settings.pins.servo is None and held[0].player:
        trouble += f" Turn the Launcher to {held[0].player}."
    how = "Resume" if fault is Fault.STOPPED else "Resume, or press the button,"
    owed = counted(sum(job.cards for job in held), "hit" if settings.toy_picks_count else "card")
    return f"{trouble} {how} to throw the {owed} held."
