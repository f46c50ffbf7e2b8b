"""The advice that people get about a fault."""

from collections.abc import Sequence

from launcher.config.settings import Settings
from launcher.machine.jobs import Job, cards_by_player, is_secret
from launcher.machine.rig import Fault
from rules.state import Game
from rules.wording import Message, WordList

_CLEAR_BY_THEMSELVES = (Fault.LID_OPEN, Fault.CARD_IN_SLOT, Fault.DISCONNECTED)


def describe_fault(fault: Fault) -> Message:
    return Message(f"fault.{fault}")


def describe_reach(settings: Settings) -> Message:
    return Message("advice.reach", degrees=f"{settings.turntable.reach_deg:g}")


def advice(
    fault: Fault, *, persists: bool, held: Sequence[Job], game: Game | None, settings: Settings
) -> Message:
    """What to do about a fault and its held cards. It `persists` if its cause is still there."""
    unit = "hits" if held and held[0].cards_are_presses else "cards"
    if fault is Fault.NEEDS_TURNING:
        player = held[0].player if held else None
        return Message("fault.needs-turning", player=player or Message("advice.that-seat"))
    if fault in (Fault.OUT_OF_REACH, Fault.NOT_EXACT):
        shares = [
            Message("advice.share", amount=Message(unit, count=cards), player=player)
            for player, cards in cards_by_player(held).items()
        ]
        if for_nobody := sum(job.cards for job in held if not job.player):
            shares.append(Message(unit, count=for_nobody))
        return Message(
            f"fault.{fault}", shares=WordList(shares, "and"), reach=describe_reach(settings)
        )
    has_cleared = fault in _CLEAR_BY_THEMSELVES and not persists
    what = Message(f"fault.{fault}.past") if has_cleared else describe_fault(fault)
    if not held:
        return what if fault in _CLEAR_BY_THEMSELVES else Message("advice.resume", trouble=what)
    if fault is Fault.NO_CARDS and game and (game.tray, game.loose, game.discards) == (0, 0, 1):
        return Message("advice.skip")
    if settings.pins.servo is None and held[0].player:
        what = Message("advice.turn-to", trouble=what, player=held[0].player)
    amount = Message(unit, count=sum(job.cards for job in held))
    if is_secret(held):
        amount = Message("advice.secret", amount=amount)  # Only the shell shows the number.
    if fault is Fault.STOPPED:
        return Message("advice.held.stopped", trouble=what, amount=amount)
    return Message("advice.held", trouble=what, amount=amount)
