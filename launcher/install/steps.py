"""Installing and uninstalling. Every step can be repeated."""

import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import PurePath
from typing import NamedTuple

from launcher.appliance.power import SWITCH_OFF_UNIT
from launcher.config.reader import load_settings
from launcher.install import boot_config, network, release
from launcher.install.release import (
    SHIPPED,
    UDEV_RULES,
    VENV,
    interrupts,
    reload_systemd_and_udev,
    remove_old_release,
    switch_to_new_release,
)
from launcher.install.system import TargetSystem
from launcher.install.units import CAMERA, DAEMON, UNITS, UNITS_FOLDER, USER, Unit, units_to_install
from launcher.paths import SERVICE_CONFIG, SERVICE_DECKS, SERVICE_STATE

COMMAND = "/usr/local/bin/launcher"
# The daemon's unit brings these in, so they are not enabled.
HELPER_UNITS = (
    SWITCH_OFF_UNIT,
    f"{UNITS_FOLDER}/launcher-switch-off.service",
    f"{UNITS_FOLDER}/launcher-supply.service",
)
PIGPIOD_DROP_IN = f"{UNITS_FOLDER}/pigpiod.service.d/pigpiod-loopback.conf"
_PIGPIOD_UNIT = "/lib/systemd/system/pigpiod.service"
_CONFIG_FOLDER = str(PurePath(SERVICE_CONFIG).parent)
_FIRST_CONFIG = b"""\
# Launcher's settings. `launcher config` prints every key, with its meaning and its default.
# After a change: sudo systemctl restart launcher 'launcher-*'
"""


class InstallOptions(NamedTuple):
    """Who is installing, and what they asked for. None leaves a part as it is."""

    owner: str | None
    camera: bool | None
    hotspot: bool | None


def install(
    host: TargetSystem, source: str, wishes: InstallOptions, agrees: Callable[[str], bool]
) -> None:
    """All that is slow, or asks, is done while the old release still runs."""
    settings = load_settings(host.path(SERVICE_CONFIG))  # a bad one stops us before any change
    with_camera = host.path(CAMERA.path).exists() if wishes.camera is None else wishes.camera
    units = units_to_install(settings, with_camera=with_camera)
    boot_lines = boot_config.lines_for(settings)
    lacks_overlay = boot_config.lacks_overlay(host, boot_lines)
    with interrupts(are_ignored=False), _or_else_the_old_release(host):
        _install_packages(host, units, source, wishes)
        release.prepare(host, source, filter(None, (unit.extra(settings) for unit in units)))
        _make_accounts(host, units, wishes.owner)
        _make_folders(host)
        needs_reboot = boot_config.set_lines(host, boot_lines, agrees)
        has_started = switch_to_new_release(host, can_start=not (needs_reboot and lacks_overlay))
    with interrupts(are_ignored=True):  # what is left is quick, and the clients are stopped
        host.symlink(COMMAND, f"{VENV}/bin/launcher")
        _install_units(host, units)
        network.announce(host, settings.page.listen)
        network.set_hotspot(host, wishes.hotspot)
        if has_started or not needs_reboot:
            _start(host, [unit for unit in units if unit is not DAEMON or not has_started])
        remove_old_release(host)
    if not host.dry_run:
        first = "Reboot" if needs_reboot else "If this is the first time, log in again"
        host.say(f"Installed. {first}, then run `launcher doctor` and `launcher calibrate`.")


def uninstall(host: TargetSystem, agrees: Callable[[str], bool], *, purge: bool) -> None:
    for unit in UNITS:  # while the program that forces the motor off is still there
        if host.path(unit.path).exists():
            host.run("systemctl", "disable", "--now", unit.name)
    if host.path(SWITCH_OFF_UNIT).exists():
        host.run("systemctl", "stop", PurePath(SWITCH_OFF_UNIT).name)
    needs_reboot = boot_config.set_lines(host, [], agrees)
    network.remove(host)
    for path in (*(unit.path for unit in UNITS), *HELPER_UNITS, UDEV_RULES, PIGPIOD_DROP_IN):
        host.remove(path)
    host.remove(COMMAND)
    reload_systemd_and_udev(host)
    remove_old_release(host)
    host.remove(release.NEW)
    if not purge and not _has_files(host, SERVICE_DECKS):
        host.remove(SERVICE_DECKS)
    if purge:
        for path in (_CONFIG_FOLDER, SERVICE_STATE, SERVICE_DECKS, boot_config.BACKUP):
            host.remove(path)
        for unit in reversed(UNITS):  # the group is the daemon's user's, so that one goes last
            if host.has_user(unit.user):
                host.run("userdel", unit.user)
        if host.has_group(USER):  # userdel leaves a group that has other members
            host.run("groupdel", USER)
    host.remove(VENV)  # last, as this may be running from it
    if not host.dry_run:
        stored = [SERVICE_STATE, *([SERVICE_DECKS] if host.path(SERVICE_DECKS).exists() else [])]
        folders = " and ".join((_CONFIG_FOLDER, *stored))
        kept = "" if purge else f" {folders} were kept: see --purge."
        host.say(f"Uninstalled.{kept}{' Reboot to finish.' * needs_reboot}")


@contextmanager
def _or_else_the_old_release(host: TargetSystem) -> Iterator[None]:
    is_upgrade = host.path(VENV).exists()
    try:
        yield
    except BaseException:
        with interrupts(are_ignored=True), suppress(OSError):
            host.remove(release.NEW)
            if is_upgrade and not host.path(release.OLD).exists():
                host.say("Nothing was upgraded: the old release stays.")
        raise


def _install_packages(
    host: TargetSystem, units: Sequence[Unit], source: str, wishes: InstallOptions
) -> None:
    packages = ["python3-venv", *(package for unit in units for package in unit.packages)]
    packages += network.packages(wishes.hotspot)
    packages += ["git"] if source.startswith("git+") else []
    host.run("apt-get", "update")
    host.run("apt-get", "install", "--yes", "--no-install-recommends", *packages)


def _has_files(host: TargetSystem, folder: str) -> bool:
    try:
        return any(host.path(folder).iterdir())
    except OSError as error:  # a dry run may not be allowed to look
        return not isinstance(error, FileNotFoundError)


def _make_accounts(host: TargetSystem, units: Sequence[Unit], owner: str | None) -> None:
    for group in ("gpio", USER):
        host.run("groupadd", "--system", "--force", group)
    for unit in units:
        if not host.has_user(unit.user):
            home = ("--home-dir", unit.home, "--no-create-home", "--shell", "/usr/sbin/nologin")
            host.run("useradd", "--system", "--gid", USER, *home, unit.user)
    if owner:
        groups = (USER, *(group for unit in units for group in unit.owner_groups))
        host.run("usermod", "--append", "--groups", ",".join(groups), owner)
    else:
        host.say(f"To use it without sudo, run `sudo adduser YOUR_NAME {USER}`.")


def _make_folders(host: TargetSystem) -> None:
    if not os.path.lexists(host.path(SERVICE_CONFIG)):
        host.write(SERVICE_CONFIG, _FIRST_CONFIG)
    # The group may replace the file, so that `launcher calibrate` needs no sudo.
    host.run("chgrp", "--no-dereference", USER, _CONFIG_FOLDER, SERVICE_CONFIG)
    host.run("chmod", "g+rwxs", _CONFIG_FOLDER)  # but not all that is in it: some is secret
    if not host.path(SERVICE_CONFIG).is_symlink():
        host.run("chmod", "g+rw", SERVICE_CONFIG)
    # With no camera too, so that a restore has somewhere to put the decks.
    host.run("install", "--directory", "--mode=2770", f"--group={USER}", SERVICE_DECKS)


def _install_units(host: TargetSystem, units: Sequence[Unit]) -> None:
    """All but the daemon's own, which changed over with the program."""
    for unit in UNITS:
        if host.path(unit.path).exists() and unit.name not in (each.name for each in units):
            host.run("systemctl", "disable", unit.name)
            host.remove(unit.path)
    has_pigpiod = host.path(_PIGPIOD_UNIT).exists()
    clients = [unit.path for unit in units if unit is not DAEMON]
    is_drop_in_new = has_pigpiod and not host.path(PIGPIOD_DROP_IN).exists()
    for path in (*clients, *HELPER_UNITS, *([PIGPIOD_DROP_IN] if has_pigpiod else [])):
        host.copy(f"{SHIPPED}/{PurePath(path).name}", path)
    host.run("systemctl", "daemon-reload")
    host.run("systemctl", "start", PurePath(SWITCH_OFF_UNIT).name)
    if is_drop_in_new:
        host.run("systemctl", "try-restart", "pigpiod.service", DAEMON.name)
    for unit in units:
        host.run("systemctl", "enable", unit.name)


def _start(host: TargetSystem, units: Sequence[Unit]) -> None:
    fix = "all is installed, so run `launcher doctor` to see why"
    for unit in reversed(units):  # the clients wait for the daemon, even one that fails
        host.run("systemctl", "restart", unit.name, if_it_fails=fix)
