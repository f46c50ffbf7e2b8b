"""Deciding, once in each start, whether the Launcher is away from home and needs its hotspot.

Once it has had a link it decides no more: a router that restarts must find it still waiting.
"""

import os
import subprocess
import sys
import time
from collections.abc import Callable
from itertools import count
from typing import NamedTuple

from launcher.appliance.hotspot import CONNECTION, COUNTRY_FIX
from launcher.errors import HardwareError, LauncherError, exit_status

TIMEOUT_S = 60
IDLE_S = 15  # longer than NetworkManager rests between two tries
POLL_S = 5
_LINK_TYPES = ("wifi", "ethernet", "gsm", "bt")  # and not loopback, a bridge or a tunnel
_IDLE_STATES = ("disconnected", "unavailable", "unmanaged")

Nmcli = Callable[..., str]


class _Device(NamedTuple):
    type: str
    state: str
    name: str


def decide(nmcli: Nmcli, sleep: Callable[[float], None]) -> str:
    """Wait for a link, or start the hotspot. Return which happened."""
    idle_from_s = 0
    for now_s in count(0, POLL_S):
        devices = _devices(nmcli)
        if linked := [device.name for device in devices if device.state == "connected"]:
            return f"{linked[0]} is connected, so there is no hotspot"
        if any(device.state not in _IDLE_STATES for device in devices):
            idle_from_s = now_s + POLL_S
        if now_s >= max(TIMEOUT_S, idle_from_s + IDLE_S):
            break
        sleep(POLL_S)
    if all(device.type != "wifi" for device in devices):
        return "There is no Wi-Fi radio, so there is no hotspot"
    radios = [each.name for each in devices if (each.type, each.state) == ("wifi", "disconnected")]
    if not radios:
        raise HardwareError(f"No Wi-Fi radio is ready for the hotspot: {COUNTRY_FIX}")
    nmcli("connection", "up", "id", CONNECTION, "ifname", radios[0])
    return f"No known network appeared, so the hotspot is on {radios[0]} until the next start"


def _devices(nmcli: Nmcli) -> list[_Device]:
    lines = nmcli("--terse", "--fields", "TYPE,STATE,DEVICE", "device", "status").splitlines()
    devices = (_Device(*line.split(":", 2)) for line in lines)
    return [
        device._replace(state=device.state.partition(" ")[0])  # as in "connecting (prepare)"
        for device in devices
        if device.type in _LINK_TYPES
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
