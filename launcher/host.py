"""The computer that the table runs on: its address, its supply, its speaker and its off switch."""

import asyncio
from collections.abc import Callable
from typing import NamedTuple

from launcher.errors import LauncherError
from launcher.table.event_bus import EventBus
from launcher.table.events import Announced
from rules.refusal import refusal
from rules.wording import Message

FAREWELL_S = 9.0  # for the voice to say when the plug may be pulled
GIVE_UP_S = 60.0


class HostStatus(NamedTuple):
    """What the table knows of it. The defaults are those of a table with no daemon."""

    has_daemon: bool = False
    can_switch_off: bool = False
    switching_off: bool = False
    under_voltage: bool = False
    has_audience: bool = True  # what is said reaches a speaker, an open page or a program


class Host:
    """Use it on the table's loop."""

    def __init__(
        self,
        loop: asyncio.AbstractEventLoop,
        feed: EventBus,
        on_change: Callable[[], None],
        review_question: Callable[[], None],
    ) -> None:
        self._loop, self._feed, self._on_change = loop, feed, on_change
        self._review_question = review_question
        self.state = HostStatus()
        self.page_address: Callable[[], str] = str
        self._ask_to_switch_off: Callable[[], None] | None = None

    def connect(
        self, page_address: Callable[[], str], ask_to_switch_off: Callable[[], None] | None
    ) -> None:
        """Before the loop runs. `ask_to_switch_off` may raise `LauncherError`."""
        self.page_address, self._ask_to_switch_off = page_address, ask_to_switch_off
        self.state = HostStatus(has_daemon=True, can_switch_off=ask_to_switch_off is not None)

    def report(self, *, under_voltage: bool, has_audience: bool) -> None:
        is_news = under_voltage != self.state.under_voltage
        self.state = self.state._replace(under_voltage=under_voltage, has_audience=has_audience)
        if is_news:
            self._on_change()
        self._review_question()

    def switch_off(self, *, aloud: bool) -> Announced:
        """With the motor at rest. No `stop` is made, since that would outlast the restart."""
        if self._ask_to_switch_off is None:
            raise refusal("cannot-switch-off")
        self.state = self.state._replace(switching_off=True)
        farewell_s = FAREWELL_S if aloud and self.state.has_audience else 1.0
        self._loop.call_later(farewell_s, self._ask, self._ask_to_switch_off)
        return Announced(Message("power.going-off"), None)

    def _ask(self, ask_to_switch_off: Callable[[], None]) -> None:
        try:
            ask_to_switch_off()
        except LauncherError:
            self._give_up()
        else:
            self._loop.call_later(GIVE_UP_S, self._give_up)

    def _give_up(self) -> None:
        self.state = self.state._replace(switching_off=False)
        self._feed.add(Announced(Message("power.still-on"), None))
        self._on_change()
