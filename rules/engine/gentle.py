"""Gentle players, who have a limit on the number of cards in one hit."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Annotated

from rules.common_moves import Move, Player
from rules.events import BaseEvent, event
from rules.parsing.names import same_name
from rules.refusal import refusal
from rules.rulebook import Consequences, Rulebook
from rules.state import BaseGame, Draft
from rules.syntax import FLAG, Argument, ArgumentType, Syntax
from rules.wording import Message

USUAL_MOST_CARDS = 3
HIGHEST_MOST_CARDS = 99
MOST_CARDS = ArgumentType("N", "whole", least=1, most=HIGHEST_MOST_CARDS)


@dataclass(frozen=True)
class Gentle(Move):
    """Limit each hit on a player to `most` cards or, with `off`, remove the limit."""

    player: Player
    most: Annotated[int | None, Argument(MOST_CARDS, "--most")] = None
    off: Annotated[bool, Argument(FLAG, "--off")] = False

    syntax = Syntax("gentle", ("Ben", "Ben --most 2", "Ben --off"))
    while_held = when_over = True


@event("gentle-set", "news")
class GentleSet(BaseEvent):
    """A hit on this player now throws no more than `most` cards. Null means no limit."""

    player: str
    most: int | None

    def message(self) -> Message:
        return self._build_message("" if self.most else ".off", count=self.most or 0)


@event("gentle-for-all", "news", count="most")
class GentleForAll(BaseEvent):
    """The big button cannot tell whom it hits, so no hit throws more than `most` cards."""

    most: int


def set_gentle(game: Draft, book: Rulebook, move: Gentle) -> Consequences:
    if move.off and move.most is not None:
        raise refusal("usage.gentle")
    if move.off:
        game.gentle = {name: most for name, most in game.gentle.items() if name != move.player}
        return [GentleSet(move.player, None)]
    if book.draws_exactly:
        raise refusal("no-choice.hits", game=book.title)
    most = USUAL_MOST_CARDS if move.most is None else move.most
    if not 1 <= most <= HIGHEST_MOST_CARDS:
        raise refusal("bad-count.gentle", most=HIGHEST_MOST_CARDS)
    game.gentle = {**game.gentle, move.player: most}
    return [GentleSet(move.player, most)]


def most_cards(game: BaseGame, player: str | None) -> int | None:
    """The limit for a hit on this player. If the player is unknown, the lowest limit applies."""
    if player or not game.gentle:
        return game.gentle.get(player or "")
    return min(limits_of_players(game).values(), default=None)


def limits_of_players(game: BaseGame) -> dict[str, int]:
    """The limits of those who are playing. The game also remembers other people's limits."""
    return {name: most for name, most in game.gentle.items() if name in game.players}


def limits_under_current_names(limits: Mapping[str, int], players: Sequence[str]) -> dict[str, int]:
    """The same limits, with each name spelled as it is in `players`."""
    return {
        next((name for name in players if same_name(name, stored)), stored): most
        for stored, most in limits.items()
    }
