"""Preparing a new release beside the running one, switching to it, and rolling back on failure.

The new release is installed into a copy of the virtual environment, and not into a fresh one, so
that it keeps any games that the owner has installed there.
"""

import re
import signal
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from importlib.metadata import PathDistribution
from pathlib import PurePath

from launcher.appliance.root_tasks import TASKS_UNIT
from launcher.errors import LauncherError
from launcher.install.system import TargetSystem
from launcher.install.units import DAEMON, UNITS, USER
from launcher.paths import SERVICE_CONFIG, SERVICE_STATE

VENV = "/opt/launcher"
NEW, OLD = f"{VENV}.new", f"{VENV}.old"
PREVIOUS = f"{VENV}.previous"  # The version before the last upgrade is kept for a rollback.
INSTALLED_COPIES = (VENV, PREVIOUS)
SHIPPED = f"{VENV}/share/launcher"  # The wheel puts the files of systemd/ here.
_PYTHON = (f"{NEW}/bin/python", "-I")
_PIP = (*_PYTHON, "-m", "pip", "install", "--quiet", "--prefer-binary")


def prepare(system: TargetSystem, source: str, extras: Iterable[str]) -> None:
    """Install the release in NEW, ready to be moved to VENV. The old one keeps running."""
    # Recover from a power cut between the two renames of an earlier upgrade.
    if not system.path(VENV).exists() and system.path(OLD).exists():
        system.move(OLD, VENV)
    system.remove(OLD)
    system.remove(NEW)
    is_installed_copy = source in INSTALLED_COPIES
    if is_installed_copy or system.path(VENV).exists():
        system.run("cp", "--archive", "-H", source if is_installed_copy else VENV, NEW)
    # lgpio comes from the system's packages, because PyPI has no wheel of it for some Pis.
    system.run("/usr/bin/python3", "-m", "venv", "--system-site-packages", NEW)
    if not is_installed_copy:
        system.run(*_PIP, source)
        # pip skips newer code if it has the same version number, so force it.
        system.run(*_PIP, "--force-reinstall", "--no-deps", source)
    for extra in extras:
        fix = f"the extra `{extra}` may need a 64-bit system, so run this again without it"
        system.run(*_PIP, *_requirements(system, source, extra), if_it_fails=fix)
    system.run(*_PYTHON, "-m", "rules.wording")
    # The daemon can write the settings, so they are never read with more rights than it has.
    as_daemon = ("runuser", "--user", USER, "--")
    trial = (*as_daemon, *_PYTHON, "-m", "launcher", "--mock", "--config", SERVICE_CONFIG, "status")
    system.run(*trial, if_it_fails="the new release does not run, even on the simulator")
    system.rewrite_scripts(f"{NEW}/bin", NEW, VENV)
    system.run("sync", "--file-system", NEW)


def _requirements(system: TargetSystem, source: str, extra: str) -> list[str]:
    """pip's requirements for an extra. A bare `launcher[extra]` would be fetched from PyPI."""
    if source not in INSTALLED_COPIES:
        return [
            f"launcher[{extra}] @ {source}" if source.startswith("git+") else f"{source}[{extra}]"
        ]
    distribution = _distribution_in(system, source)
    requirements = (distribution.requires if distribution else None) or []
    marker = re.compile(rf"""\s*(;|and)\s*extra == ['"]{extra}['"]""")
    return [marker.sub("", each) for each in requirements if marker.search(each)]


def _distribution_in(system: TargetSystem, venv: str) -> PathDistribution | None:
    found = system.path(venv).glob("lib/python3*/site-packages/launcher-*.dist-info")
    return next(map(PathDistribution, found), None)


def version_in(system: TargetSystem, venv: str) -> str | None:
    distribution = _distribution_in(system, venv)
    return distribution.version if distribution else None


def version_key(version: str | None) -> list[int]:
    """What to compare versions by. They are plain numbers with dots, such as 0.10.2."""
    return [int(number) for number in re.findall(r"\d+", version or "")]


UDEV_RULES = "/etc/udev/rules.d/60-launcher.rules"
STATE_BEFORE, STATE_FAILED = f"{SERVICE_STATE}.before-upgrade", f"{SERVICE_STATE}.failed-upgrade"
_TRIAL_S = 3  # This is less than RestartSec, so a daemon that has died is not yet running again.
_DID_NOT_START = f"the new release does not start, and `journalctl -u {DAEMON.user}` says why"


def switch_to_new_release(system: TargetSystem, *, can_start: bool) -> bool:
    """Stop the services and switch. Return whether the daemon runs again. Its clients do not.

    If the old daemon was running, the new one must start or everything is rolled back. The
    exception is when `can_start` is false, because it needs a reboot first.
    """
    present = [unit.name for unit in UNITS if system.path(unit.path).exists()]
    running = [
        name for name in present if system.succeeds("systemctl", "is-active", "--quiet", name)
    ]
    must_start = can_start and DAEMON.name in running
    with _rollback_on_failure() as undo:
        for name in reversed(running):
            undo.callback(system.run, "systemctl", "restart", name)
        for name in present:  # No throw may be under way while the program is replaced.
            system.run("systemctl", "stop", name)
        if must_start:
            _back_up_state(system, undo)
        _swap_program(system, undo)
        _replace_files(system, (DAEMON.path, UDEV_RULES), undo)
        system.run("udevadm", "trigger", "--subsystem-match=gpio", "--subsystem-match=pwm")
        if must_start:
            undo.callback(system.run, "systemctl", "stop", DAEMON.name)
            system.run("systemctl", "start", DAEMON.name, if_it_fails=_DID_NOT_START)
            system.run("sleep", str(_TRIAL_S))
            system.run("systemctl", "is-active", "--quiet", DAEMON.name, if_it_fails=_DID_NOT_START)
    return must_start


def keep_previous_release(system: TargetSystem) -> None:
    """After a switch to a higher version, keep the old one. After going back, keep none."""
    old, new = (version_key(version_in(system, venv)) for venv in (OLD, VENV))
    if old != new:
        system.remove(PREVIOUS)
    # A release without this unit could not be installed from its folder, nor be updated again.
    if old < new and system.path(f"{OLD}/share/launcher/{PurePath(TASKS_UNIT).name}").exists():
        system.move(OLD, PREVIOUS)


def remove_old_release(system: TargetSystem) -> None:
    for path in (OLD, STATE_BEFORE, STATE_FAILED):
        system.remove(path)


def reload_systemd_and_udev(system: TargetSystem) -> None:
    system.run("systemctl", "daemon-reload")
    system.run("udevadm", "control", "--reload")


@contextmanager
def handling_interrupts(*, ignore: bool) -> Iterator[None]:
    """Treat SIGTERM and a dropped SSH connection like Ctrl-C, or else ignore all three."""
    numbers = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)
    before = {number: signal.getsignal(number) for number in numbers}
    for number, handler in before.items():
        if handler != signal.SIG_IGN:  # Under nohup it stays ignored.
            signal.signal(number, signal.SIG_IGN if ignore else signal.default_int_handler)
    try:
        yield
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)


@contextmanager
def _rollback_on_failure() -> Iterator[ExitStack]:
    """Yield a stack of undo actions, which run if the block fails.

    Add each action before its step. The action must cope with a step that is half done, or not
    begun.
    """
    undo = ExitStack()
    try:
        yield undo
    except BaseException as cause:
        try:
            with handling_interrupts(ignore=True):
                undo.close()  # Every action is tried, even after another has failed.
        except (LauncherError, OSError) as error:
            failure = f"{str(cause) or 'Interrupted'}. The rollback failed too: {error}"
            raise LauncherError(failure, "install") from None
        raise


def _back_up_state(system: TargetSystem, undo: ExitStack) -> None:
    """Copy the state folder, as the new daemon may convert the journal to a newer format."""

    def restore() -> None:
        system.remove(STATE_FAILED)
        system.move(SERVICE_STATE, STATE_FAILED)
        system.move(STATE_BEFORE, SERVICE_STATE)

    system.remove(STATE_BEFORE)
    with _rollback_on_failure() as undo_copy:
        undo_copy.callback(system.remove, STATE_BEFORE)
        system.run("cp", "--archive", SERVICE_STATE, STATE_BEFORE)
        system.run("sync", "--file-system", STATE_BEFORE)
    undo.callback(restore)


def _swap_program(system: TargetSystem, undo: ExitStack) -> None:
    def restore() -> None:
        if system.path(OLD).exists():
            with suppress(FileNotFoundError):
                system.move(VENV, NEW)
            system.move(OLD, VENV)

    undo.callback(restore)
    if system.path(VENV).exists():
        system.move(VENV, OLD)
    system.move(NEW, VENV)


def _replace_files(system: TargetSystem, paths: Sequence[str], undo: ExitStack) -> None:
    undo.callback(reload_systemd_and_udev, system)
    for path in paths:
        if system.path(path).exists():
            undo.callback(system.write, path, system.path(path).read_bytes())
        system.copy(f"{SHIPPED}/{PurePath(path).name}", path)
    reload_systemd_and_udev(system)
