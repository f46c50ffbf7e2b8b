"""The application: it puts a whole Launcher together, and closes it with the motor off."""

import asyncio
import threading
from collections.abc import Coroutine, Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import replace
from pathlib import Path
from random import Random
from typing import TYPE_CHECKING, Any, Self, TypeVar

from launcher.buttons.buttons import Buttons
from launcher.clock import VirtualTimeLoop, cancel_tasks, real_time_loop
from launcher.commands.parsing import declarations, parse_line
from launcher.commands.types import Command, commands_in
from launcher.config.overrides import SettingsOverrides
from launcher.config.settings import Settings
from launcher.errors import UsageError
from launcher.host import HostControl
from launcher.journal.journal import Journal
from launcher.locks import hardware_lock
from launcher.machine.machine import Machine
from launcher.machine.rig import Rig, UnwiredRig
from launcher.pairing import Pairing
from launcher.platforms import require_linux
from launcher.table.game_commands import GameCommands
from launcher.table.machine_commands import MachineCommands, SettingsCommands
from launcher.table.question_commands import QuestionCommands
from launcher.table.requests import CommandRequest, CommandResult, Refused
from launcher.table.table import Table
from launcher.views.language import TABLE_LANGUAGE
from launcher.views.shapes import ResultJson, StateJson
from launcher.views.state import View
from rules.refusal import refusal

if TYPE_CHECKING:  # These are imported on use, since a build with no wires has no pin library.
    from launcher.machine.sim.simulator import Simulator

T = TypeVar("T")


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
        declarations()  # This loads the game packages now, so that no press has to wait for them.
        self.loop: asyncio.AbstractEventLoop = (
            VirtualTimeLoop() if virtual_time else real_time_loop()
        )
        with ExitStack() as parts:
            parts.callback(self.loop.close)
            journal = parts.enter_context(closing(Journal(journal_path, self.loop)))
            self._overrides = SettingsOverrides(settings, journal.machine_state.changed_settings)
            self.view = View(settings, lambda: self.settings)
            stored_deg = journal.machine_state.angle_deg
            angle_deg = stored_deg if last_angle_deg is None else last_angle_deg
            self.sim = self._simulate(angle_deg) if mock and settings.has_wires else None
            self.rig = parts.enter_context(closing(self._open_rig(parts)))
            machine = parts.enter_context(
                closing(Machine(self.loop, self.settings, self.rig, angle_deg))
            )
            rng = Random(settings.sim.seed if mock and settings.sim.seed else None)
            self.table = table = Table(
                self.loop,
                self._overrides,
                machine,
                journal,
                rng,
                self.sim.view if self.sim else None,
            )
            parts.callback(table.close)
            # Each of these registers the handlers of its commands with the table.
            for handlers in (MachineCommands, SettingsCommands, GameCommands, QuestionCommands):
                handlers(table)
            self.host, self.pairing = HostControl(self.loop, table), Pairing(self.loop.time, table)
            buttons = Buttons(self.loop, table, self.pairing)
            machine.observe(buttons.changed, table.machine_changed)
            self._add_sim_commands(buttons)
            self._parts = parts.pop_all()

    @property
    def settings(self) -> Settings:
        """The settings in force, with the changes that were made at the table."""
        return self._overrides.settings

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
        """Parse a line, or raise `UsageError`. Cards may be in `language`, or else the table's."""
        typed_in = self.view.translator(language or TABLE_LANGUAGE).language
        return CommandRequest(*parse_line(line), typed_in, english_first=not language)

    async def run_line(
        self, line: str, seq: int | None = None, language: str | None = None
    ) -> ResultJson:
        """Parse and run a command, and format its result, all on the loop."""
        try:
            result = await self.table.run(replace(self.request(line, language), seq=seq))
        except UsageError as error:
            result = CommandResult(
                self.table.snapshot(), refused=Refused(error.code, error.message)
            )
        return self.view.result(result, self.view.translator(language))

    def run_and_wait(self, work: Coroutine[Any, Any, T]) -> T:
        """Run a coroutine on the loop, which is either idle or running in another thread."""
        if self.loop.is_running():
            return asyncio.run_coroutine_threadsafe(work, self.loop).result()
        return self.loop.run_until_complete(work)

    def state(self) -> StateJson:
        return self.view.state(self.table.snapshot(), self.view.translator())

    @contextmanager
    def running_in_background(self) -> Iterator[None]:
        """Run the loop in another thread, while this one waits for a person or sleeps."""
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

    def _add_sim_commands(self, buttons: Buttons) -> None:
        if self.sim:
            from launcher.sim_commands import SimulatedPlayers

            SimulatedPlayers(self.sim, self.table, buttons)
        else:
            for kind in commands_in("sim").values():
                self.table.add_immediate(kind, _refuse_without_simulator)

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

        if self.settings.machine.backend != "serial":  # A serial port has a lock of its own.
            parts.enter_context(hardware_lock())
        return open_rig(self.loop, self.settings)


async def _refuse_without_simulator(command: Command, request: CommandRequest) -> CommandResult:
    raise refusal("not-mock")
