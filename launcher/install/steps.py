"""Installing and uninstalling. Every step can be repeated."""

import os
from collections.abc import Callable, Sequence
from pathlib import PurePath

from launcher.config.reader import load_settings
from launcher.config.settings import Settings
from launcher.home import SERVICE_CONFIG, SERVICE_DECKS, SERVICE_STATE
from launcher.install import boot_config
from launcher.install.host import Host
from launcher.install.units import CAMERA, UNITS, USER, Unit, units_to_install

VENV = "/opt/launcher"
SHIPPED = f"{VENV}/share/launcher"  # where the wheel puts the files of systemd/
COMMAND = "/usr/local/bin/launcher"
RULES = "/etc/udev/rules.d/60-launcher.rules"
PIGPIOD_DROP_IN = "/etc/systemd/system/pigpiod.service.d/pigpiod-loopback.conf"
_PIGPIOD_UNIT = "/lib/systemd/system/pigpiod.service"
_PIP = (f"{VENV}/bin/python", "-I", "-m", "pip", "install", "--quiet", "--prefer-binary")
_CONFIG_FOLDER = str(PurePath(SERVICE_CONFIG).parent)
_FIRST_CONFIG = b"""\
# Launcher's settings. `launcher config` prints every key, with its meaning and its default.
# After a change: sudo systemctl restart launcher 'launcher-*'
"""


def install(
    host: Host, source: str, owner: str | None, agrees: Callable[[str], bool], camera: bool | None
) -> None:
    """With `camera` None, it stays as it is: installed, or not."""
    settings = load_settings(host.path(SERVICE_CONFIG))  # a bad one stops us before any change
    has_camera = host.path(CAMERA.path).exists()
    units = units_to_install(settings, with_camera=has_camera if camera is None else camera)
    for unit in UNITS:  # nothing may be in mid-throw while its parts are replaced
        if host.path(unit.path).exists():
            host.run("systemctl", "stop", unit.name)
    if has_camera and camera is False:
        host.run("systemctl", "disable", CAMERA.name)
        host.remove(CAMERA.path)
    _install_program(host, units, source)
    _make_accounts(host, units, owner)
    _make_config(host)
    _install_units(host, units)
    needs_reboot = boot_config.set_lines(host, boot_config.lines_for(settings), agrees)
    for unit in units:
        host.run("systemctl", "enable", unit.name)
    if not needs_reboot:
        fix = "all is installed, so run `launcher doctor` to see why"
        for unit in reversed(units):  # the clients wait for the daemon, even one that fails
            host.run("systemctl", "restart", unit.name, if_it_fails=fix)
    _install_extras(host, units, source, settings)
    if not host.dry_run:
        first = "Reboot" if needs_reboot else "If this is the first time, log in again"
        host.say(f"Installed. {first}, then run `launcher doctor` and `launcher calibrate`.")


def uninstall(host: Host, agrees: Callable[[str], bool], *, purge: bool) -> None:
    for unit in UNITS:  # while the program that forces the motor off is still there
        if host.path(unit.path).exists():
            host.run("systemctl", "disable", "--now", unit.name)
    needs_reboot = boot_config.set_lines(host, [], agrees)
    for path in (*(unit.path for unit in UNITS), RULES, PIGPIOD_DROP_IN, COMMAND):
        host.remove(path)
    _reload(host)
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


def _install_program(host: Host, units: Sequence[Unit], source: str) -> None:
    packages = ["python3-venv", *(package for unit in units for package in unit.packages)]
    packages += ["git"] if source.startswith("git+") else []
    host.run("apt-get", "update")
    host.run("apt-get", "install", "--yes", "--no-install-recommends", *packages)
    # lgpio is the system's, as PyPI has no wheel of it for every Pi.
    host.run("/usr/bin/python3", "-m", "venv", "--system-site-packages", VENV)
    host.run(*_PIP, source)
    # pip can take newer code with the same version number for what it already has.
    host.run(*_PIP, "--force-reinstall", "--no-deps", source)
    host.run(f"{VENV}/bin/python", "-I", "-m", "rules.wording")
    host.symlink(COMMAND, f"{VENV}/bin/launcher")


def _install_extras(host: Host, units: Sequence[Unit], source: str, settings: Settings) -> None:
    """Last, so that an extra with no wheel for this Pi leaves all the rest working."""
    for unit in units:
        if extra := unit.extra(settings):
            is_url = source.startswith("git+")
            wanted = f"launcher[{extra}] @ {source}" if is_url else f"{source}[{extra}]"
            fix = f"all but the extra `{extra}` is installed, which may need a 64-bit system"
            host.run(*_PIP, wanted, if_it_fails=fix)
            host.run("systemctl", "try-restart", unit.name)


def _make_accounts(host: Host, units: Sequence[Unit], owner: str | None) -> None:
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


def _make_config(host: Host) -> None:
    if not os.path.lexists(host.path(SERVICE_CONFIG)):
        host.write(SERVICE_CONFIG, _FIRST_CONFIG)
    # The group may replace the file, so that `launcher calibrate` needs no sudo.
    host.run("chgrp", "--no-dereference", USER, _CONFIG_FOLDER, SERVICE_CONFIG)
    host.run("chmod", "--recursive", "g+rwX", _CONFIG_FOLDER)
    host.run("chmod", "g+s", _CONFIG_FOLDER)


def _install_units(host: Host, units: Sequence[Unit]) -> None:
    has_pigpiod = host.path(_PIGPIOD_UNIT).exists()
    for path in (
        *(unit.path for unit in units),
        RULES,
        *([PIGPIOD_DROP_IN] if has_pigpiod else []),
    ):
        host.copy(f"{SHIPPED}/{PurePath(path).name}", path)
    _reload(host)
    host.run("udevadm", "trigger", "--subsystem-match=gpio", "--subsystem-match=pwm")
    if has_pigpiod:
        host.run("systemctl", "try-restart", "pigpiod.service")


def _reload(host: Host) -> None:
    host.run("systemctl", "daemon-reload")
    host.run("udevadm", "control", "--reload")
