"""Starting the hotspot if the Launcher finds no known network after a boot.

launcher-hotspot.service runs this module. It ends as soon as there is a connection, so a router
that restarts later does not make the Launcher switch to its hotspot.
"""

import os
import subprocess
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass
from itertools import count

from launcher.appliance.hotspot import CONNECTION, COUNTRY_FIX
from launcher.errors import HardwareError, LauncherError, exit_status

TIMEOUT_S = 60
IDLE_S = 15  # This is longer than NetworkManager waits between two attempts.
POLL_S = 5
# Without a DHCP server, NetworkManager can keep trying for ever. It gives each attempt 45 s.
CABLE_TIMEOUT_S, WIFI_TIMEOUT_S = 110, 360
_LINK_TYPES = ("wifi", "ethernet", "gsm", "bt")  # Loopback, bridges and tunnels do not count.
_UNUSABLE = ("unavailable", "unmanaged")
_IDLE_STATES = ("disconnected", *_UNUSABLE)

Nmcli = Callable[..., str]


@dataclass(frozen=True)
class _Device:
    type: str
    state: str
    name: str


def decide(nmcli: Nmcli, sleep: Callable[[float], None]) -> str:
    """Wait for a connection, or else start the hotspot. Return a sentence that says which."""
    idle_from_s = 0
    for now_s in count(0, POLL_S):
        devices = _devices(nmcli)
        if linked := [device.name for device in devices if device.state == "connected"]:
            return f"{linked[0]} is connected, so there is no hotspot"
        if any(_is_worth_waiting_for(device, now_s) for device in devices):
            idle_from_s = now_s + POLL_S
        if now_s >= max(TIMEOUT_S, idle_from_s + IDLE_S):
            break
        sleep(POLL_S)
    if all(device.type != "wifi" for device in devices):
        return "There is no Wi-Fi radio, so there is no hotspot"
    radios = [each.name for each in devices if each.type == "wifi" and each.state not in _UNUSABLE]
    if not radios:
        raise HardwareError(f"No Wi-Fi radio is ready for the hotspot: {COUNTRY_FIX}")
    nmcli("connection", "up", "id", CONNECTION, "ifname", radios[0])
    return f"No known network appeared, so the hotspot is on {radios[0]} until the next start"


def _is_worth_waiting_for(device: _Device, now_s: int) -> bool:
    timeout_s = WIFI_TIMEOUT_S if device.type == "wifi" else CABLE_TIMEOUT_S
    return device.state not in _IDLE_STATES and now_s < timeout_s


def _devices(nmcli: Nmcli) -> list[_Device]:
    lines = nmcli("--terse", "--fields", "TYPE,STATE,DEVICE", "device", "status").splitlines()
    rows = (line.split(":", 2) for line in lines)
    # A state can have a detail after it, as in "connecting (prepare)".
    return [
        _Device(kind, state.partition(" ")[0], name)
        for kind, state, name in rows
        if kind in _LINK_TYPES
    ]


def _nmcli(*arguments: str) -> str:
    in_english = {**os.environ, "LC_ALL": "C"}
    done = subprocess.run(["nmcli", *arguments], capture_output=True, text=True, env=in_english)
    if done.returncode:
        raise LauncherError(f"nmcli failed: {done.stderr.strip()}", "system")
    return done.stdout


if __name__ == "__main__":
    try:
        print(decide(_nmcli, time.sleep))
    except LauncherError as error:
        print(error, file=sys.stderr)
        sys.exit(exit_status(error.code))
