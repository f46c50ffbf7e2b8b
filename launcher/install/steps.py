"""The steps of installing and uninstalling. Every step can safely be repeated."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import PurePath

from launcher.appliance.root_tasks import (
    PIPER_VOICE,
    RELEASES,
    RESULTS,
    SWITCH_OFF_UNIT,
    TASKS_UNIT,
    Releases,
)
from launcher.config.reader import parse_settings, read_config_text
from launcher.config.settings import Settings
from launcher.install import boot_config, card_files, drop_ins, network, release
from launcher.install.release import (
    SHIPPED,
    UDEV_RULES,
    VENV,
    handling_interrupts,
    reload_systemd_and_udev,
    remove_old_release,
    switch_to_new_release,
)
from launcher.install.system import TargetSystem
from launcher.install.units import CAMERA, DAEMON, UNITS, UNITS_FOLDER, USER, Unit, units_to_install
from launcher.paths import SERVICE_CONFIG, SERVICE_DECKS, SERVICE_STATE

COMMAND = "/usr/local/bin/launcher"
# The daemon's unit starts these, so they are not enabled themselves.
HELPER_UNITS = (
    SWITCH_OFF_UNIT,
    f"{UNITS_FOLDER}/launcher-switch-off.service",
    f"{UNITS_FOLDER}/launcher-supply.service",
    TASKS_UNIT,
    f"{UNITS_FOLDER}/launcher-tasks.service",
)
_PATH_UNITS = (SWITCH_OFF_UNIT, TASKS_UNIT)
PIGPIOD_DROP_IN = f"{UNITS_FOLDER}/pigpiod.service.d/pigpiod-loopback.conf"
_PIGPIOD_UNIT = "/lib/systemd/system/pigpiod.service"
_BLUETOOTH_SOUND, _RFKILL = "/etc/alsa/conf.d/20-bluealsa.conf", "/usr/sbin/rfkill"
_PIPER_FOLDER = str(PurePath(PIPER_VOICE).parent)
_CONFIG_FOLDER = str(PurePath(SERVICE_CONFIG).parent)
FIRST_CONFIG = b"""\
# Launcher's settings. `launcher config` prints every key, with its meaning and its default.
# After a change: sudo systemctl restart launcher 'launcher-*'
"""


@dataclass(frozen=True)
class InstallOptions:
    """Who is installing, and what they asked for. None leaves a part as it is."""

    owner: str | None
    camera: bool | None
    hotspot: bool | None
    update_url: str | None = None


def read_settings(system: TargetSystem) -> Settings:
    """Read the settings as the daemon's user, who could make the file a link to one of root's."""
    path = system.path(SERVICE_CONFIG)
    with system.as_user(USER):
        text = read_config_text(path)
    return parse_settings(text, str(path))


def install(
    system: TargetSystem, source: str, options: InstallOptions, confirm: Callable[[str], bool]
) -> None:
    """Install or upgrade. Everything slow, and every question, comes before the services stop."""
    # Bad settings end the installer before it changes anything.
    settings = read_settings(system)
    with_camera = system.path(CAMERA.path).exists() if options.camera is None else options.camera
    units = units_to_install(settings, with_camera=with_camera)
    boot_lines = boot_config.lines_for(settings)
    lacks_overlay = boot_config.lacks_overlay(system, boot_lines)
    with handling_interrupts(ignore=False), _discard_new_release_on_failure(system):
        install_packages(system, _packages_for(units, source, options))
        make_accounts(system, units)
        _add_to_groups(system, units, options.owner)
        _make_folders(system)
        release.prepare(system, source, [unit.extra for unit in units if unit.extra])
        network.announce(system, settings.page.listen)
        needs_reboot = boot_config.set_lines(system, boot_lines, confirm)
        has_started = switch_to_new_release(system, can_start=not (needs_reboot and lacks_overlay))
    # The rest is quick, and an interrupt now would leave the clients stopped.
    with handling_interrupts(ignore=True):
        system.symlink(COMMAND, f"{VENV}/bin/launcher")
        _install_units(system, units)
        drop_ins.install(system)
        _unblock_bluetooth(system)
        network.set_hotspot(system, options.hotspot)
        release.keep_previous_release(system)
        _record_releases(system, options.update_url)
        if has_started or not needs_reboot:
            _start(system, [unit for unit in units if unit is not DAEMON or not has_started])
        remove_old_release(system)
    if not system.dry_run:
        first = "Reboot" if needs_reboot else "If this is the first time, log in again"
        system.say(f"Installed. {first}, then run `launcher doctor` and `launcher calibrate`.")


def uninstall(system: TargetSystem, confirm: Callable[[str], bool], *, purge: bool) -> None:
    for unit in UNITS:  # Stop them while the program that forces the motor off is still installed.
        if system.path(unit.path).exists():
            system.run("systemctl", "disable", "--now", unit.name)
    for path in _PATH_UNITS:
        if system.path(path).exists():
            system.run("systemctl", "stop", PurePath(path).name)
    needs_reboot = boot_config.set_lines(system, [], confirm)
    network.remove(system)
    drop_ins.remove(system)
    for name in (card_files.FOLDER, card_files.STATUS):
        system.remove(f"{card_files.BOOT}/{name}")
    for path in (*(unit.path for unit in UNITS), *HELPER_UNITS, UDEV_RULES, PIGPIOD_DROP_IN):
        system.remove(path)
    for path in (COMMAND, RELEASES, RESULTS, _PIPER_FOLDER, release.PREVIOUS):
        system.remove(path)
    reload_systemd_and_udev(system)
    remove_old_release(system)
    system.remove(release.NEW)
    if not purge and not _has_files(system, SERVICE_DECKS):
        system.remove(SERVICE_DECKS)
    if purge:
        for path in (_CONFIG_FOLDER, SERVICE_STATE, SERVICE_DECKS, boot_config.BACKUP):
            system.remove(path)
        # The daemon's user goes last, because the others are in its group.
        for unit in reversed(UNITS):
            if system.has_user(unit.user):
                system.run("userdel", unit.user)
        if system.has_group(USER):  # userdel leaves a group that has other members.
            system.run("groupdel", USER)
    system.remove(VENV)  # This goes last, because the installer may be running from it.
    if not system.dry_run:
        stored = [SERVICE_STATE, *([SERVICE_DECKS] if system.path(SERVICE_DECKS).exists() else [])]
        folders = " and ".join((_CONFIG_FOLDER, *stored))
        kept = "" if purge else f" {folders} were kept: see --purge."
        system.say(f"Uninstalled.{kept}{' Reboot to finish.' * needs_reboot}")


@contextmanager
def _discard_new_release_on_failure(system: TargetSystem) -> Iterator[None]:
    is_upgrade = system.path(VENV).exists()
    try:
        yield
    except BaseException:
        with handling_interrupts(ignore=True), suppress(OSError):
            system.remove(release.NEW)
            if is_upgrade and not system.path(release.OLD).exists():
                system.say("Nothing was upgraded: the old release stays.")
        raise


def _packages_for(units: Sequence[Unit], source: str, options: InstallOptions) -> list[str]:
    packages = ["python3-venv", *(package for unit in units for package in unit.packages)]
    packages += ["avahi-daemon", "dnsmasq-base"] if options.hotspot else ["avahi-daemon"]
    packages += ["git"] if source.startswith("git+") else []
    return packages


def install_packages(system: TargetSystem, packages: Sequence[str]) -> None:
    system.run("dpkg", "--configure", "--pending")  # This finishes what a power cut interrupted.
    system.run("apt-get", "update")
    system.run("apt-get", "install", "--yes", "--no-install-recommends", *packages)


def _has_files(system: TargetSystem, folder: str) -> bool:
    try:
        return any(system.path(folder).iterdir())
    except OSError as error:  # A dry run may lack the permission to look.
        return not isinstance(error, FileNotFoundError)


def make_accounts(system: TargetSystem, units: Sequence[Unit]) -> None:
    for group in ("gpio", USER):
        system.run("groupadd", "--system", "--force", group)
    for unit in units:
        if not system.has_user(unit.user):
            home = ("--home-dir", unit.home, "--no-create-home", "--shell", "/usr/sbin/nologin")
            system.run("useradd", "--system", "--gid", USER, *home, unit.user)


def _add_to_groups(system: TargetSystem, units: Sequence[Unit], owner: str | None) -> None:
    if owner:
        groups = (USER, *(group for unit in units for group in unit.owner_groups))
        system.run("usermod", "--append", "--groups", ",".join(groups), owner)
    else:
        system.say(f"To use it without sudo, run `sudo adduser YOUR_NAME {USER}`.")


def _make_folders(system: TargetSystem) -> None:
    system.create(SERVICE_CONFIG, FIRST_CONFIG)
    # The group may replace the file, for the page and for `launcher calibrate` without sudo.
    system.run("chgrp", "--no-dereference", USER, _CONFIG_FOLDER, SERVICE_CONFIG)
    # This is not recursive, because some files are secret.
    system.run("chmod", "g+rwxs", _CONFIG_FOLDER)
    system.let_group_write(SERVICE_CONFIG)
    # This is made even with no camera, so that a restore has somewhere to put the decks.
    system.run("install", "--directory", "--mode=2770", f"--group={USER}", SERVICE_DECKS)


def _install_units(system: TargetSystem, units: Sequence[Unit]) -> None:
    """Install every unit but the daemon's, which was replaced together with the program."""
    for unit in UNITS:
        if system.path(unit.path).exists() and unit.name not in (each.name for each in units):
            system.run("systemctl", "disable", unit.name)
            system.remove(unit.path)
    has_pigpiod = system.path(_PIGPIOD_UNIT).exists()
    clients = [unit.path for unit in units if unit is not DAEMON]
    is_drop_in_new = has_pigpiod and not system.path(PIGPIOD_DROP_IN).exists()
    for path in (*clients, *HELPER_UNITS, *([PIGPIOD_DROP_IN] if has_pigpiod else [])):
        system.copy(f"{SHIPPED}/{PurePath(path).name}", path)
    system.run("systemctl", "daemon-reload")
    system.run("systemctl", "start", *(PurePath(path).name for path in _PATH_UNITS))
    if is_drop_in_new:
        system.run("systemctl", "try-restart", "pigpiod.service", DAEMON.name)
    for unit in units:
        system.run("systemctl", "enable", unit.name)


def _unblock_bluetooth(system: TargetSystem) -> None:
    """A Pi starts with Bluetooth blocked. Unblock it if the owner has set up a speaker for it."""
    if system.path(_BLUETOOTH_SOUND).exists() and system.path(_RFKILL).exists():
        system.run(_RFKILL, "unblock", "bluetooth")


def _record_releases(system: TargetSystem, update_url: str | None) -> None:
    update_url = update_url or Releases.read(system.path(RELEASES)).update_url
    releases = Releases(update_url, release.version_in(system, release.PREVIOUS))
    system.write(RELEASES, releases.as_json())


def _start(system: TargetSystem, units: Sequence[Unit]) -> None:
    fix = "all is installed, so run `launcher doctor` to see why"
    for unit in reversed(units):  # The clients go first, as they can wait for a daemon that fails.
        system.run("systemctl", "restart", unit.name, if_it_fails=fix)
