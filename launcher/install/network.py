"""Being found: the announcement at home, and the hotspot away from it.

Nothing here touches a link, as the installer may be running over it. NetworkManager reads the
hotspot's profile, or misses it, at the next start.
"""

from collections.abc import Callable

from launcher.appliance import hotspot
from launcher.appliance.address import is_loopback
from launcher.appliance.hotspot import Hotspot, read_hotspot
from launcher.config.value_types import split_address
from launcher.errors import UsageError
from launcher.install.release import SHIPPED
from launcher.install.system import TargetSystem
from launcher.install.units import UNITS_FOLDER, USER
from launcher.server.sockets import DEFAULT_PORT

HOTSPOT_UNIT = "launcher-hotspot.service"
HOTSPOT_UNIT_PATH = f"{UNITS_FOLDER}/{HOTSPOT_UNIT}"
NMCLI = "/usr/bin/nmcli"
QUESTION = "Away from home, when no known Wi-Fi appears, may the Launcher make its own?"


def wants_hotspot(
    host: TargetSystem, given: bool | None, ask: Callable[[str], bool | None]
) -> bool | None:
    """The flag, or else the answer of an earlier install, or else the owner's. None is none."""
    has_manager = host.path(NMCLI).exists()
    if given and not has_manager:
        raise UsageError("--hotspot needs NetworkManager, which this system lacks: leave it out")
    if given is not None:
        return given
    if host.path(hotspot.HOTSPOT_FILE).exists():
        return host.path(HOTSPOT_UNIT_PATH).exists()
    answer = ask(QUESTION) if has_manager and not host.dry_run else None
    if answer is None and has_manager:
        host.say("For Wi-Fi of its own away from home, add --hotspot.")
    return answer


def packages(with_hotspot: bool | None) -> list[str]:
    return ["avahi-daemon", *(["dnsmasq-base"] if with_hotspot else [])]


def announce(host: TargetSystem, listen: str) -> None:
    """avahi notices the change by itself."""
    if record := avahi_file_for(listen):
        host.write(AVAHI_FILE, record)
    else:
        host.remove(AVAHI_FILE)


def set_hotspot(host: TargetSystem, is_wanted: bool | None) -> None:
    if is_wanted:
        own = read_hotspot(host.path(hotspot.HOTSPOT_FILE)) or Hotspot.made_up()
        host.write(hotspot.PROFILE, own.as_profile(), secret=True)
        host.copy(f"{SHIPPED}/{HOTSPOT_UNIT}", HOTSPOT_UNIT_PATH)
        host.run("systemctl", "enable", HOTSPOT_UNIT)
        _record(host, own.as_record())
    elif is_wanted is not None:
        _remove_hotspot(host)
        _record(host, b"{}\n")  # so that an upgrade does not ask again


def remove(host: TargetSystem) -> None:
    _remove_hotspot(host)
    host.remove(hotspot.HOTSPOT_FILE)
    host.remove(AVAHI_FILE)


def _record(host: TargetSystem, data: bytes) -> None:
    host.write(hotspot.HOTSPOT_FILE, data, secret=True)
    host.run("chgrp", USER, hotspot.HOTSPOT_FILE)
    host.run("chmod", "g+r", hotspot.HOTSPOT_FILE)


def _remove_hotspot(host: TargetSystem) -> None:
    if host.path(HOTSPOT_UNIT_PATH).exists():
        host.run("systemctl", "disable", "--now", HOTSPOT_UNIT)
    host.remove(HOTSPOT_UNIT_PATH)
    host.remove(hotspot.PROFILE)


# JOINED: The record by which avahi tells the local network of the page.


AVAHI_FILE = "/etc/avahi/services/launcher.service"


def avahi_file_for(listen: str) -> bytes | None:
    """`listen` is the setting `page.listen`. None if it leaves a phone no port to find."""
    host, port = split_address(listen) if listen else ("0.0.0.0", DEFAULT_PORT)
    if is_loopback(host) or not port:
        return None
    return f"""\
<?xml version="1.0"?>
<!DOCTYPE service-group SYSTEM "avahi-service.dtd">
<service-group>
  <name replace-wildcards="yes">Launcher on %h</name>
  <service protocol="{"ipv6" if ":" in host else "ipv4"}">
    <type>_http._tcp</type>
    <port>{port}</port>
    <txt-record>path=/</txt-record>
  </service>
</service-group>
""".encode()
