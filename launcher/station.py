"""Putting a whole Launcher together, and taking it apart with the motor off."""

import asyncio
import threading
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from random import Random
from typing import Self

from launcher.clock import VirtualTimeLoop, cancel_tasks, real_time_loop
from launcher.config.settings import Settings
from launcher.journal.journal import Journal
from launcher.locks import hardware_lock
from launcher.machine.gpio_rig import GpioRig
from launcher.machine.machine import Machine
from launcher.machine.rig import Rig
from launcher.sim.simulator import Simulator
from launcher.table.table import Table


class Station:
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
        self.settings = settings
        self.loop: asyncio.AbstractEventLoop = (
            VirtualTimeLoop() if virtual_time else real_time_loop()
        )
        with ExitStack() as parts:
            parts.callback(self.loop.close)
            journal = parts.enter_context(closing(Journal(journal_path, self.loop)))
            stored_deg = journal.machine_state.angle_deg
            angle_deg = stored_deg if last_angle_deg is None else last_angle_deg
            self.sim = Simulator(self.loop, settings, angle_deg) if mock else None
            self.rig = parts.enter_context(closing(self._open_rig(parts)))
            machine = parts.enter_context(
                closing(Machine(self.loop, settings, self.rig, angle_deg))
            )
            chance = Random(settings.sim.seed if mock and settings.sim.seed else None)
            self.table = Table(self.loop, settings, machine, journal, self.sim, chance)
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

    def _open_rig(self, parts: ExitStack) -> Rig:
        if self.sim:
            return GpioRig(self.loop, self.settings, self.sim.factory, "mock pins, as asked")
        from launcher.backends.choose import open_rig

        if self.settings.machine.backend != "serial":  # a serial port has a lock of its own
            parts.enter_context(hardware_lock())
        return open_rig(self.loop, self.settings)
