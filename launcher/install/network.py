"""Installing the page's mDNS announcement, and the hotspot for use away from home.

Nothing here changes a network connection, because the installer may be running over it.
NetworkManager sees that the hotspot's profile has come or gone at the next boot.
"""

from collections.abc import Callable

from launcher.appliance import hotspot
from launcher.appliance.address import AVAHI_FILE, avahi_service, is_loopback
from launcher.appliance.hotspot import Hotspot, read_hotspot
from launcher.config.value_types import split_address
from launcher.errors import UsageError
from launcher.install.release import SHIPPED
from launcher.install.system import TargetSystem
from launcher.install.units import UNITS_FOLDER, USER
from launcher.limits import DEFAULT_PORT

HOTSPOT_UNIT = "launcher-hotspot.service"
HOTSPOT_UNIT_PATH = f"{UNITS_FOLDER}/{HOTSPOT_UNIT}"
NMCLI = "/usr/bin/nmcli"
QUESTION = "Away from home, when no known Wi-Fi appears, may the Launcher make its own?"


def wants_hotspot(
    system: TargetSystem, given: bool | None, ask: Callable[[str], bool | None]
) -> bool | None:
    """The flag, or else the answer from an earlier install, or else the owner's answer, if any."""
    has_manager = system.path(NMCLI).exists()
    if given and not has_manager:
        raise UsageError("--hotspot needs NetworkManager, which this system lacks: leave it out")
    if given is not None:
        return given
    if system.path(hotspot.HOTSPOT_FILE).exists():
        return system.path(HOTSPOT_UNIT_PATH).exists()
    answer = ask(QUESTION) if has_manager and not system.dry_run else None
    if answer is None and has_manager:
        system.say("For Wi-Fi of its own away from home, add --hotspot.")
    return answer


def announce(system: TargetSystem, listen: str) -> None:
    """Announce the page if a phone can reach it. The daemon corrects the port when it starts."""
    if data := avahi_file_for(listen):
        system.write(AVAHI_FILE, data)
        system.run("chown", USER, AVAHI_FILE)
    else:
        system.remove(AVAHI_FILE)


def avahi_file_for(listen: str) -> bytes | None:
    """avahi's service file for the setting `page.listen`, or None if no phone could connect."""
    host, port = split_address(listen) if listen else ("0.0.0.0", DEFAULT_PORT)
    return None if is_loopback(host) else avahi_service(host, port or DEFAULT_PORT)


def set_hotspot(system: TargetSystem, is_wanted: bool | None) -> None:
    if is_wanted:
        network = read_hotspot(system.path(hotspot.HOTSPOT_FILE)) or Hotspot.generate()
        system.write(hotspot.PROFILE, network.as_profile(), secret=True)
        system.copy(f"{SHIPPED}/{HOTSPOT_UNIT}", HOTSPOT_UNIT_PATH)
        system.run("systemctl", "enable", HOTSPOT_UNIT)
        _write_hotspot_file(system, network.as_json())
    elif is_wanted is not None:
        _remove_hotspot(system)
        # It records the refusal, so that an upgrade does not ask again.
        _write_hotspot_file(system, b"{}\n")


def remove(system: TargetSystem) -> None:
    _remove_hotspot(system)
    system.remove(hotspot.HOTSPOT_FILE)
    system.remove(AVAHI_FILE)


def _write_hotspot_file(system: TargetSystem, data: bytes) -> None:
    system.write(hotspot.HOTSPOT_FILE, data, secret=True)
    system.run("chgrp", USER, hotspot.HOTSPOT_FILE)
    system.run("chmod", "g+r", hotspot.HOTSPOT_FILE)


def _remove_hotspot(system: TargetSystem) -> None:
    if system.path(HOTSPOT_UNIT_PATH).exists():
        system.run("systemctl", "disable", "--now", HOTSPOT_UNIT)
    system.remove(HOTSPOT_UNIT_PATH)
    system.remove(hotspot.PROFILE)
