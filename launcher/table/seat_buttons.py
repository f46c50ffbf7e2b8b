"""Which players have a seat button, either a wired one or a phone that holds their seat."""

import asyncio

from launcher.config.settings import Settings
from launcher.table.event_bus import EventBus
from launcher.table.question_types import OpenQuestion
from rules.common_moves import Call, Catch
from rules.events import BaseEvent, Renamed
from rules.offers import move_for
from rules.state import Game

# A locked phone sends nothing, so a seat is kept for much longer than a turn takes.
PHONE_TIMEOUT_S = 10 * 60


def answers_question(game: Game, player: str, asked: OpenQuestion | None) -> bool:
    """Whether a seat's press goes to a question that is open, or that has only just closed.

    A call or a catch cannot wait, so it comes first unless the question names this seat.
    """
    button = game.seats[player].button
    if asked and any(option.button == button for option in asked.question.options):
        return True
    is_claim = isinstance(move_for(game, player, can_deal=False), Call | Catch)
    return not is_claim or (game.catchable is None and player in game.uncertain_players)


class WiredSeats:
    """How many wired seat buttons are known to be fitted.

    The settings cannot tell, because they list ten by default. Buttons are fitted in order from
    seat 1, so a press of one shows that those before it are there too.
    """

    def __init__(
        self, settings: Settings, bus: EventBus, highest_pressed: int, *, is_simulated: bool
    ) -> None:
        self._listed, self._bus, self._is_simulated = len(settings.pins.seats), bus, is_simulated
        self.highest_pressed = highest_pressed

    @property
    def fitted(self) -> int:
        """The simulator has every button that is listed."""
        return self._listed if self._is_simulated else min(self._listed, self.highest_pressed)

    def note_press(self, button: int) -> None:
        if self.fitted < button <= self._listed:
            self.highest_pressed = button
            self._bus.changed(is_move=False)


class PhoneSeats:
    """The names of the players whose seats are held by phones. Nothing here is saved."""

    def __init__(self, loop: asyncio.AbstractEventLoop, bus: EventBus) -> None:
        self._loop, self._bus = loop, bus
        self._timeouts: dict[str, asyncio.TimerHandle] = {}
        bus.on_event.append(self._follow_rename)

    @property
    def players(self) -> frozenset[str]:
        return frozenset(self._timeouts)

    def take(self, player: str) -> None:
        earlier = self._timeouts.get(player)
        self._timeouts[player] = self._loop.call_later(PHONE_TIMEOUT_S, self.give_up, player)
        if earlier:
            earlier.cancel()
        else:
            self._bus.changed_without_saving()

    def keep(self, player: str) -> None:
        """Restart the timeout, if a phone holds this player's seat."""
        if player in self._timeouts:
            self.take(player)

    def give_up(self, player: str) -> None:
        if timeout := self._timeouts.pop(player, None):
            timeout.cancel()
            self._bus.changed_without_saving()

    def _follow_rename(self, event: BaseEvent) -> None:
        if isinstance(event, Renamed) and event.old in self._timeouts:
            self.give_up(event.old)
            self.take(event.player)
