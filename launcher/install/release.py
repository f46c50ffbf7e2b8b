"""The virtual environment. A new release is made ready in a copy, while the old one runs.

It is a copy, and not a fresh one, so that it keeps whatever games the owner has installed in it.
"""

import signal
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import PurePath

from launcher.errors import LauncherError
from launcher.install.system import TargetSystem
from launcher.install.units import DAEMON, UNITS
from launcher.paths import SERVICE_CONFIG, SERVICE_STATE

VENV = "/opt/launcher"
NEW, OLD = f"{VENV}.new", f"{VENV}.old"
SHIPPED = f"{VENV}/share/launcher"  # where the wheel puts the files of systemd/
_PYTHON = (f"{NEW}/bin/python", "-I")
_PIP = (*_PYTHON, "-m", "pip", "install", "--quiet", "--prefer-binary")


def prepare(host: TargetSystem, source: str, extras: Iterable[str]) -> None:
    """Leave the release in NEW, ready to be moved to VENV."""
    if not host.path(VENV).exists() and host.path(OLD).exists():  # the power went in mid-change
        host.move(OLD, VENV)
    host.remove(OLD)
    host.remove(NEW)
    if host.path(VENV).exists():
        host.run("cp", "--archive", "-H", VENV, NEW)
    # lgpio is the system's, as PyPI has no wheel of it for every Pi.
    host.run("/usr/bin/python3", "-m", "venv", "--system-site-packages", NEW)
    host.run(*_PIP, source)
    # pip can take newer code with the same version number for what it already has.
    host.run(*_PIP, "--force-reinstall", "--no-deps", source)
    for extra in extras:
        is_url = source.startswith("git+")
        wanted = f"launcher[{extra}] @ {source}" if is_url else f"{source}[{extra}]"
        fix = f"the extra `{extra}` may need a 64-bit system, so run this again without it"
        host.run(*_PIP, wanted, if_it_fails=fix)
    host.run(*_PYTHON, "-m", "rules.wording")
    config = ("--config", SERVICE_CONFIG) if host.path(SERVICE_CONFIG).exists() else ()
    trial = (*_PYTHON, "-m", "launcher", "--mock", *config, "status")
    host.run(*trial, if_it_fails="the new release does not run, even on the simulator")
    host.rewrite_scripts(f"{NEW}/bin", NEW, VENV)
    host.run("sync", "--file-system", NEW)


# JOINED: Putting the new release in the old one's place, and the old one back if that fails.


UDEV_RULES = "/etc/udev/rules.d/60-launcher.rules"
STATE_BEFORE, STATE_FAILED = f"{SERVICE_STATE}.before-upgrade", f"{SERVICE_STATE}.failed-upgrade"
_INTERRUPTS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)
_TRIAL_S = 3  # less than RestartSec, so that a daemon that has died is not yet back
_DID_NOT_START = f"the new release does not start, and `journalctl -u {DAEMON.user}` says why"


def switch_to_new_release(host: TargetSystem, *, can_start: bool) -> bool:
    """Return whether the daemon is running again. Its clients are left stopped.

    The new daemon must start if the old one was running, unless it cannot until a reboot.
    """
    present = [unit.name for unit in UNITS if host.path(unit.path).exists()]
    running = [name for name in present if host.succeeds("systemctl", "is-active", "--quiet", name)]
    must_start = can_start and DAEMON.name in running
    with _undone_on_failure() as undo:
        for name in reversed(running):
            undo.callback(host.run, "systemctl", "restart", name)
        for name in present:  # nothing may be in mid-throw while its parts are replaced
            host.run("systemctl", "stop", name)
        if must_start:
            _keep_state(host, undo)
        _swap_program(host, undo)
        _replace_files(host, (DAEMON.path, UDEV_RULES), undo)
        host.run("udevadm", "trigger", "--subsystem-match=gpio", "--subsystem-match=pwm")
        if must_start:
            undo.callback(host.run, "systemctl", "stop", DAEMON.name)
            host.run("systemctl", "start", DAEMON.name, if_it_fails=_DID_NOT_START)
            host.run("sleep", str(_TRIAL_S))
            host.run("systemctl", "is-active", "--quiet", DAEMON.name, if_it_fails=_DID_NOT_START)
    return must_start


def remove_old_release(host: TargetSystem) -> None:
    for path in (OLD, STATE_BEFORE, STATE_FAILED):
        host.remove(path)


def reload_systemd_and_udev(host: TargetSystem) -> None:
    host.run("systemctl", "daemon-reload")
    host.run("udevadm", "control", "--reload")


@contextmanager
def interrupts(*, are_ignored: bool) -> Iterator[None]:
    """Unless they are ignored, a kill and a dropped SSH connection are as Ctrl-C."""
    before = {number: signal.getsignal(number) for number in _INTERRUPTS}
    for number, handler in before.items():
        if handler != signal.SIG_IGN:  # as under nohup
            signal.signal(number, signal.SIG_IGN if are_ignored else signal.default_int_handler)
    try:
        yield
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)


@contextmanager
def _undone_on_failure() -> Iterator[ExitStack]:
    """Add each undo before its step: it may then find the step half done, or not begun."""
    undo = ExitStack()
    try:
        yield undo
    except BaseException as cause:
        try:
            with interrupts(are_ignored=True):
                undo.close()  # every one is tried, even after another has failed
        except (LauncherError, OSError) as error:
            failure = f"{str(cause) or 'Interrupted'}. Going back failed too: {error}"
            raise LauncherError(failure, "install") from None
        raise


def _keep_state(host: TargetSystem, undo: ExitStack) -> None:
    """The new daemon may give the journal a format that the old one refuses."""

    def put_back() -> None:
        host.remove(STATE_FAILED)
        host.move(SERVICE_STATE, STATE_FAILED)
        host.move(STATE_BEFORE, SERVICE_STATE)

    host.remove(STATE_BEFORE)
    with _undone_on_failure() as undo_copy:
        undo_copy.callback(host.remove, STATE_BEFORE)
        host.run("cp", "--archive", SERVICE_STATE, STATE_BEFORE)
        host.run("sync", "--file-system", STATE_BEFORE)
    undo.callback(put_back)


def _swap_program(host: TargetSystem, undo: ExitStack) -> None:
    def put_back() -> None:
        if host.path(OLD).exists():
            with suppress(FileNotFoundError):
                host.move(VENV, NEW)
            host.move(OLD, VENV)

    undo.callback(put_back)
    if host.path(VENV).exists():
        host.move(VENV, OLD)
    host.move(NEW, VENV)


def _replace_files(host: TargetSystem, paths: Sequence[str], undo: ExitStack) -> None:
    undo.callback(reload_systemd_and_udev, host)
    for path in paths:
        if host.path(path).exists():
            undo.callback(host.write, path, host.path(path).read_bytes())
        host.copy(f"{SHIPPED}/{PurePath(path).name}", path)
    reload_systemd_and_udev(host)
