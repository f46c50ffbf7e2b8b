"""The computer that the table runs on: its address, its supply, its speaker and its off switch."""

import asyncio
from collections.abc import Callable
from dataclasses import replace

from launcher.commands.types import SwitchOff
from launcher.errors import LauncherError
from launcher.table.events import Announced
from launcher.table.requests import CommandRequest, HostStatus
from launcher.table.table import Table
from rules.refusal import refusal
from rules.wording import Message

FAREWELL_S = 9.0  # The voice needs this long to say when the plug may be pulled.
GIVE_UP_S = 60.0


class HostControl:
    """Updates the table's `host_status`, and handles `switch-off`."""

    def __init__(self, loop: asyncio.AbstractEventLoop, table: Table) -> None:
        self._loop, self._table = loop, table
        self._request_shutdown: Callable[[], None] | None = None
        table.add_queued(SwitchOff, self._switch_off)

    def connect(
        self, page_address: Callable[[], str], request_shutdown: Callable[[], None] | None
    ) -> None:
        """Call this before the loop runs. `request_shutdown` may raise `LauncherError`."""
        self._request_shutdown = request_shutdown
        self._table.host_status = HostStatus(
            has_daemon=True, can_switch_off=request_shutdown is not None, page_address=page_address
        )

    def report(self, *, under_voltage: bool, has_audience: bool) -> None:
        table, before = self._table, self._table.host_status
        table.host_status = replace(before, under_voltage=under_voltage, has_audience=has_audience)
        if under_voltage != before.under_voltage:
            table.bus.changed(is_move=False)
        table.questions.close_if_outdated(table.snapshot)

    def report_voice(self, problem: Message | None) -> None:
        """Take note of why the voice cannot be heard, or that it can."""
        self._table.host_status = replace(self._table.host_status, voice_problem=problem)
        self._table.bus.changed(is_move=False)

    async def _switch_off(self, command: SwitchOff, request: CommandRequest) -> None:
        """Announce the shutdown, and schedule it.

        The command is queued, so the motor is at rest. It does not use `stop`, which would leave
        the machine stopped after the next boot.
        """
        table = self._table
        if self._request_shutdown is None:
            raise refusal("cannot-switch-off")
        table.host_status = replace(table.host_status, switching_off=True)
        is_heard = table.settings.voice.level != "off" and table.host_status.has_audience
        self._loop.call_later(
            FAREWELL_S if is_heard else 1.0, self._shut_down, self._request_shutdown
        )
        table.bus.emit(Announced(Message("power.going-off"), None))

    def _shut_down(self, request_shutdown: Callable[[], None]) -> None:
        try:
            request_shutdown()
        except LauncherError:
            self._give_up()
        else:
            self._loop.call_later(GIVE_UP_S, self._give_up)

    def _give_up(self) -> None:
        self._table.host_status = replace(self._table.host_status, switching_off=False)
        self._table.questions.announce(Message("power.still-on"))
        self._table.bus.changed(is_move=False)
