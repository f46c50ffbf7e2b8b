"""Penalties, which must be taken, and stacks, which can be passed on."""

from dataclasses import replace

from rules.common_moves import HitSeat
from rules.effects import Hit
from rules.engine.calls import require_play
from rules.events import Penalized, Stacked
from rules.house_rules import PRESS_PENALTIES
from rules.refusal import refusal
from rules.rulebook import Consequences, Rulebook
from rules.state import Draft, Penalty, Stack, Unit


def penalize(game: Draft, penalty: Penalty) -> Consequences:
    """Throw a penalty now or, under `press-penalties`, keep it until the player presses."""
    game.mark_dealt(penalty.player)
    event = Penalized(penalty.player, penalty.hits, penalty.until_cards)
    if PRESS_PENALTIES in game.house:
        game.penalties = (*game.penalties, penalty)
        return [event]
    return [event, Hit(penalty.player, penalty.hits, penalty.until_cards)]


def hit_on_request(game: Draft, book: Rulebook, move: HitSeat) -> Consequences:
    """Throw the hits that people ask for with `hit`, at once, whatever the house rules are."""
    require_play(game)
    game.mark_dealt(move.player)
    return [Penalized(move.player, move.times), Hit(move.player, move.times)]


def pay_one_hit(game: Draft) -> Consequences:
    first, *rest = game.penalties
    if first.until_cards and game.uncounted:  # The Launcher cannot tell when cards come.
        game.penalties = tuple(rest)
        return [Hit(first.player, first.hits, until_cards=True)]
    if first.hits > 1:
        rest.insert(0, replace(first, hits=first.hits - 1, begun=True))
    game.penalties = tuple(rest)
    return [Hit(first.player)]


def end_hits_until_cards(game: Draft, player: str) -> None:
    """End a penalty that lasts until cards come, because `player` has received some."""
    first = game.penalties[0] if game.penalties else None
    if first and first.until_cards and first.begun and first.player == player:
        game.penalties = game.penalties[1:]


def require_no_penalty(game: Draft) -> None:
    if game.penalties:
        owed = game.penalties[0]
        reason = "owed.until-cards" if owed.until_cards else "owed.hits"
        raise refusal(reason, player=owed.player, count=owed.hits)


def raise_stack(game: Draft, sender: str, unit: Unit, amount: int) -> Consequences:
    """Begin a stack or add to it, and put it on the next player."""
    debtor = furthest = game.after(sender)
    if game.stack:
        amount += game.stack.amount
        if game.stack.furthest != sender:
            furthest = game.stack.furthest
    game.stack = Stack(debtor, unit, amount, sender, furthest)
    game.turn = debtor
    return [Stacked(debtor, unit, amount)]


def return_stack(game: Draft, stack: Stack) -> Consequences:
    """Send a stack back to its sender. If they have left, it is dropped."""
    if stack.sender is None:
        close_stack(game, stack)
        return ()
    game.stack = replace(stack, player=stack.sender, sender=stack.player)
    game.turn = stack.sender
    return [Stacked(stack.sender, stack.unit, stack.amount, returned=True)]


def close_stack(game: Draft, stack: Stack) -> None:
    game.stack = None
    game.turn = game.after(stack.furthest)


def drop_for_leaver(game: Draft, leaver: str) -> None:
    game.penalties = tuple(owed for owed in game.penalties if owed.player != leaver)
    stack = game.stack
    if stack and stack.player == leaver:
        close_stack(game, stack)
    elif stack:
        game.stack = replace(
            stack,
            sender=None if stack.sender == leaver else stack.sender,
            furthest=game.after(leaver, -1) if stack.furthest == leaver else stack.furthest,
        )
