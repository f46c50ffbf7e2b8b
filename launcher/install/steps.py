"""Installing and uninstalling. Every step can be repeated."""

import os
from collections.abc import Callable
from pathlib import PurePath

from launcher.config.reader import load_settings
from launcher.home import SERVICE_CONFIG, SERVICE_STATE
from launcher.install import boot_config
from launcher.install.host import Host

USER = "launcher"
VENV = "/opt/launcher"
SHIPPED = f"{VENV}/share/launcher"  # where the wheel puts the files of systemd/
COMMAND = "/usr/local/bin/launcher"
UNIT = "/etc/systemd/system/launcher.service"
RULES = "/etc/udev/rules.d/60-launcher.rules"
PIGPIOD_DROP_IN = "/etc/systemd/system/pigpiod.service.d/pigpiod-loopback.conf"
_PIGPIOD_UNIT = "/lib/systemd/system/pigpiod.service"
_CONFIG_FOLDER = str(PurePath(SERVICE_CONFIG).parent)
_FIRST_CONFIG = b"""\
# Launcher's settings. `launcher config` prints every key, with its meaning and its default.
# After a change: sudo systemctl restart launcher
"""


def install(host: Host, source: str, owner: str | None, agrees: Callable[[str], bool]) -> None:
    settings = load_settings(host.path(SERVICE_CONFIG))  # a bad one stops us before any change
    if host.path(UNIT).exists():  # nothing may be in mid-throw while its parts are replaced
        host.run("systemctl", "stop", "launcher.service")
    _install_program(host, source)
    _make_accounts(host, owner)
    _make_config(host)
    _install_units(host)
    needs_reboot = boot_config.set_lines(host, boot_config.lines_for(settings), agrees)
    host.run("systemctl", "enable", "launcher.service")
    if not needs_reboot:
        fix = "all is installed, so run `launcher doctor` to see why"
        host.run("systemctl", "restart", "launcher.service", if_it_fails=fix)
    if not host.dry_run:
        first = "Reboot" if needs_reboot else "If this is the first time, log in again"
        host.say(f"Installed. {first}, then run `launcher doctor` and `launcher calibrate`.")


def uninstall(host: Host, agrees: Callable[[str], bool], *, purge: bool) -> None:
    if host.path(UNIT).exists():  # while the program that forces the motor off is still there
        host.run("systemctl", "disable", "--now", "launcher.service")
    needs_reboot = boot_config.set_lines(host, [], agrees)
    for path in (UNIT, RULES, PIGPIOD_DROP_IN, COMMAND):
        host.remove(path)
    _reload(host)
    if purge:
        for path in (_CONFIG_FOLDER, SERVICE_STATE, boot_config.BACKUP):
            host.remove(path)
        if host.has_user(USER):
            host.run("userdel", USER)
        if host.has_group(USER):  # userdel leaves a group that has other members
            host.run("groupdel", USER)
    host.remove(VENV)  # last, as this may be running from it
    if not host.dry_run:
        kept = "" if purge else f" {_CONFIG_FOLDER} and {SERVICE_STATE} were kept: see --purge."
        host.say(f"Uninstalled.{kept}{' Reboot to finish.' * needs_reboot}")


def _install_program(host: Host, source: str) -> None:
    packages = ["python3-venv", "python3-lgpio", *(["git"] if source.startswith("git+") else [])]
    host.run("apt-get", "update")
    host.run("apt-get", "install", "--yes", "--no-install-recommends", *packages)
    # lgpio is the system's, as PyPI has no wheel of it for every Pi.
    host.run("/usr/bin/python3", "-m", "venv", "--system-site-packages", VENV)
    pip = (f"{VENV}/bin/python", "-I", "-m", "pip", "install", "--quiet", "--prefer-binary")
    host.run(*pip, source)
    # pip can take newer code with the same version number for what it already has.
    host.run(*pip, "--force-reinstall", "--no-deps", source)
    host.symlink(COMMAND, f"{VENV}/bin/launcher")


def _make_accounts(host: Host, owner: str | None) -> None:
    for group in ("gpio", USER):
        host.run("groupadd", "--system", "--force", group)
    if not host.has_user(USER):
        home = ("--home-dir", SERVICE_STATE, "--no-create-home")
        host.run("useradd", "--system", "--gid", USER, *home, "--shell", "/usr/sbin/nologin", USER)
    if owner:
        host.run("usermod", "--append", "--groups", f"{USER},gpio,dialout", owner)
    else:
        host.say(f"To use it without sudo, run `sudo adduser YOUR_NAME {USER}`.")


def _make_config(host: Host) -> None:
    if not os.path.lexists(host.path(SERVICE_CONFIG)):
        host.write(SERVICE_CONFIG, _FIRST_CONFIG)
    # The group may replace the file, so that `launcher calibrate` needs no sudo.
    host.run("chgrp", "--no-dereference", USER, _CONFIG_FOLDER, SERVICE_CONFIG)
    host.run("chmod", "--recursive", "g+rwX", _CONFIG_FOLDER)
    host.run("chmod", "g+s", _CONFIG_FOLDER)


def _install_units(host: Host) -> None:
    has_pigpiod = host.path(_PIGPIOD_UNIT).exists()
    for path in (UNIT, RULES, *([PIGPIOD_DROP_IN] if has_pigpiod else [])):
        host.copy(f"{SHIPPED}/{PurePath(path).name}", path)
    _reload(host)
    host.run("udevadm", "trigger", "--subsystem-match=gpio", "--subsystem-match=pwm")
    if has_pigpiod:
        host.run("systemctl", "try-restart", "pigpiod.service")


def _reload(host: Host) -> None:
    host.run("systemctl", "daemon-reload")
    host.run("udevadm", "control", "--reload")
