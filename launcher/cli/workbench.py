"""Opening a workbench on the daemon, the simulator or the pins."""

from collections.abc import Iterator
from contextlib import contextmanager, nullcontext, suppress
from pathlib import Path

from launcher.admin.workbench import Workbench
from launcher.cli.local import LocalTarget
from launcher.cli.options import Options
from launcher.cli.targets import open_target
from launcher.client.daemon import Daemon
from launcher.config.settings import Settings
from launcher.errors import NoDaemonError

RESTART = "restart the daemon, as with `sudo systemctl restart launcher`"


@contextmanager
def open_workbench(options: Options) -> Iterator[Workbench]:
    with open_target(options, may_drive_pins=True) as target:
        if not isinstance(target, LocalTarget):
            yield Workbench(target.send, Daemon(options.home).get("/api/machine")["backend"])
            return
        bench = Workbench(target.send, target.app.rig.description, target.app)
        # Real hardware needs its loop while a person thinks: for the lid, and to end the pulses.
        with nullcontext() if bench.sim else target.app.running_in_background():
            yield bench


def settings_in_force(options: Options) -> Settings:
    """The file's, unless the daemon was started with --no-wires."""
    settings = options.settings()
    with suppress(NoDaemonError):
        if not options.private and Daemon(options.home).state().get("wiring") == "none":
            return settings.unwired()
    return settings


def daemon_is_stale(options: Options) -> bool:
    """Whether the settings file has changed since the running daemon read it."""
    for socket in map(Path, options.home.sockets):
        with suppress(OSError):
            return options.config_path.stat().st_mtime > socket.stat().st_mtime
    return False
