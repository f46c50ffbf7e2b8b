"""What players owe: penalties, which must be taken, and stacks, which can be answered."""

from rules.effects import Hit
from rules.events import Penalized, Stacked
from rules.refusal import refusal
from rules.rulebook import Consequences
from rules.state import Draft, Penalty, Stack, Unit

PRESS_PENALTIES = "press-penalties"


def penalize(game: Draft, penalty: Penalty) -> Consequences:
    """Fire a penalty now or, under the house rule, leave it for the button."""
    game.mark_dealt(penalty.player)
    news = Penalized(penalty.player, penalty.hits, penalty.until_cards)
    if PRESS_PENALTIES in game.house:
        game.penalties = (*game.penalties, penalty)
        return [news]
    return [news, Hit(penalty.player, penalty.hits, penalty.until_cards)]


def pay_one_hit(game: Draft) -> Consequences:
    first, *rest = game.penalties
    if first.until_cards and game.uncounted:  # only the table will see them come
        game.penalties = tuple(rest)
        return [Hit(first.player, first.hits, until_cards=True)]
    if first.hits > 1:
        rest.insert(0, first._replace(hits=first.hits - 1, begun=True))
    game.penalties = tuple(rest)
    return [Hit(first.player)]


def end_hits_until_cards(game: Draft, player: str) -> None:
    """Cards came for `player`: a penalty that lasts until then is over."""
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
    """Send a stack back. If its sender has left, it leaves with them."""
    if stack.sender is None:
        close_stack(game, stack)
        return ()
    game.stack = stack._replace(player=stack.sender, sender=stack.player)
    game.turn = stack.sender
    return [Stacked(stack.sender, stack.unit, stack.amount, returned=True)]


def close_stack(game: Draft, stack: Stack) -> None:
    game.stack = None
    game.turn = game.after(stack.furthest)


def forgive(game: Draft, leaver: str) -> None:
    game.penalties = tuple(owed for owed in game.penalties if owed.player != leaver)
    stack = game.stack
    if stack and stack.player == leaver:
        close_stack(game, stack)
    elif stack:
        game.stack = stack._replace(
            sender=None if stack.sender == leaver else stack.sender,
            furthest=game.after(leaver, -1) if stack.furthest == leaver else stack.furthest,
        )
