"""Putting a whole Launcher together, and taking it apart with the motor off."""

import asyncio
import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from random import Random
from typing import TYPE_CHECKING, NamedTuple, Self

from launcher.buttons.buttons import Buttons
from launcher.clock import VirtualTimeLoop, cancel_tasks, real_time_loop
from launcher.commands.parsing import declarations, parse_line
from launcher.commands.types import SimCommand
from launcher.config.settings import Settings
from launcher.errors import UsageError
from launcher.journal.journal import Journal
from launcher.locks import hardware_lock
from launcher.machine.machine import Machine
from launcher.machine.rig import Fault, Rig
from launcher.machine.unwired_rig import UnwiredRig
from launcher.platforms import require_linux
from launcher.table.requests import CommandRequest, CommandResult, Refused
from launcher.table.table import Table
from launcher.views.language import TABLE_LANGUAGE
from launcher.views.shapes import ResultJson, State
from launcher.views.state import View
from rules.refusal import Refusal, refusal

if TYPE_CHECKING:  # a build with no wires loads no pin library
    from launcher.machine.sim.simulator import Simulator
    from launcher.sim_commands import SimulatedPlayers


class _Observer(NamedTuple):
    button_changed: Callable[[int, bool, bool], None]
    machine_changed: Callable[[], None]


class App:
    """A loop, a rig, a journal and the table that joins them. Make it on the loop's thread."""

    def __init__(
        self,
        settings: Settings,
        *,
        mock: bool,
        virtual_time: bool = False,
        journal_path: Path | None = None,
        last_angle_deg: float | None = None,
    ) -> None:
        declarations()  # which loads the packages of games: not while a press waits
        self.settings, self.view = settings, View(settings, lambda: self.table.settings)
        self.loop: asyncio.AbstractEventLoop = (
            VirtualTimeLoop() if virtual_time else real_time_loop()
        )
        with ExitStack() as parts:
            parts.callback(self.loop.close)
            journal = parts.enter_context(closing(Journal(journal_path, self.loop)))
            stored_deg = journal.machine_state.angle_deg
            angle_deg = stored_deg if last_angle_deg is None else last_angle_deg
            self.sim = self._simulate(angle_deg) if mock and settings.has_wires else None
            self.rig = parts.enter_context(closing(self._open_rig(parts)))
            machine = parts.enter_context(
                closing(Machine(self.loop, settings, self.rig, angle_deg))
            )
            chance = Random(settings.sim.seed if mock and settings.sim.seed else None)
            look = self.sim.view if self.sim else lambda: None
            self.table = table = Table(self.loop, settings, machine, journal, chance, look)
            parts.callback(table.close)
            buttons = Buttons(self.loop, table, lambda: machine.fault is Fault.LID_OPEN)
            machine.observe(_Observer(buttons.changed, table.machine_changed))
            self._players = self._seat_players(self.sim, buttons) if self.sim else None
            self._parts = parts.pop_all()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def close(self) -> None:
        if self.loop.is_closed():
            return
        with self._parts:
            self.interrupt()

    def request(self, line: str, language: str | None = None) -> CommandRequest:
        """Raises `UsageError`. Cards may be typed in `language`, or else in the table's."""
        typed_in = self.view.wording(language or TABLE_LANGUAGE).language
        return CommandRequest(*parse_line(line), typed_in, english_first=not language)

    async def run(self, request: CommandRequest) -> CommandResult:
        """A `sim` command is for the simulator, and reaches the table only through the pins."""
        if not isinstance(request.command, SimCommand):
            return await self.table.run(request)
        try:
            if self._players is None:
                raise refusal("not-mock")
            return await self._players.run(request)
        except Refusal as error:
            return self.table.refuse(request, error)

    async def run_line(
        self, line: str, seq: int | None = None, language: str | None = None
    ) -> ResultJson:
        """Parse, run and word a command, all on the loop."""
        try:
            result = await self.run(self.request(line, language)._replace(seq=seq))
        except UsageError as error:
            result = CommandResult(
                self.table.snapshot(), refused=Refused(error.code, error.message)
            )
        return self.view.result(result, self.view.wording(language))

    def state(self) -> State:
        return self.view.state(self.table.snapshot(), self.view.wording())

    @contextmanager
    def running_in_background(self) -> Iterator[None]:
        """Keep the loop turning while this thread waits on a person or a pause."""
        started = threading.Event()
        thread = threading.Thread(target=self.loop.run_forever, name="machine", daemon=True)
        self.loop.call_soon(started.set)
        thread.start()
        try:
            started.wait()
            yield
        finally:
            self.table.machine.stop()
            self.loop.call_soon_threadsafe(self.loop.stop)
            thread.join()

    def interrupt(self) -> None:
        """End whatever is under way. A throw that this cuts short is saved as interrupted."""
        self.rig.cut()
        cancel_tasks(self.loop)

    def _simulate(self, angle_deg: float) -> "Simulator":
        from launcher.machine.sim.simulator import Simulator

        return Simulator(self.loop, self.settings, angle_deg)

    def _seat_players(self, sim: "Simulator", buttons: Buttons) -> "SimulatedPlayers":
        from launcher.sim_commands import SimulatedPlayers

        return SimulatedPlayers(sim, self.table, buttons)

    def _open_rig(self, parts: ExitStack) -> Rig:
        if not self.settings.has_wires:
            return UnwiredRig()
        if self.sim:
            from launcher.machine.gpio_rig import GpioRig

            return GpioRig(self.loop, self.settings, self.sim.factory, "mock pins, as asked")
        require_linux(
            "A real Launcher", "add --mock to simulate one, or play with `daemon --no-wires`"
        )
        from launcher.machine.backends.choose import open_rig

        if self.settings.machine.backend != "serial":  # a serial port has a lock of its own
            parts.enter_context(hardware_lock())
        return open_rig(self.loop, self.settings)
