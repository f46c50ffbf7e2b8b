from contextlib import ExitStack, closing
from dataclasses import replace

import pytest

from firmware.sim.chip import BUILD
from firmware.sim.live import LiveBoard
from firmware.tests.bench import Bench
from firmware.tests.wire import Wire
from launcher.config.settings import Settings, TurntableSettings
from tests.conftest import home, make_daemon  # noqa: F401
from tests.support.daemon import QUICK
from tests.support.tools import missing


@pytest.fixture(autouse=True)
def harness():
    if not (BUILD / "chip.so").exists():
        missing("The simulated board", "make -C firmware harness")


@pytest.fixture
def make_bench(tmp_path):
    with ExitStack() as benches:
        yield lambda *args, **more: benches.enter_context(
            closing(Bench(tmp_path / "port", *args, **more))
        )


@pytest.fixture
def bench(make_bench):
    """The serial rig, the firmware and the default toy, on virtual time."""
    return make_bench()


@pytest.fixture
def make_wire():
    with ExitStack() as wires:
        yield lambda *args, **more: wires.enter_context(closing(Wire(*args, **more)))


@pytest.fixture
def wire(make_wire):
    """The bare chip, set up with the default settings. No card ever comes."""
    return make_wire()


@pytest.fixture
def live(tmp_path):
    """A board for a host in another process."""
    # This platter is there at once, because on a busy computer the board's time lags the host's.
    toy = replace(Settings(), turntable=TurntableSettings(speed_deg_s=100_000))
    with closing(LiveBoard(toy, tmp_path / "port", waits_for_host=True)) as live:
        live.board.bootloader_ms = 50
        yield live


@pytest.fixture
def config(live):
    return f'{QUICK}machine.backend = "serial"\nmachine.serial_port = "{live.board.cable.path}"\n'
