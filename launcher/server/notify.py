"""Telling systemd that the daemon is ready, and that it has not hung."""

import math
import os
import socket
from contextlib import suppress


def notify(message: str) -> None:
    if address := os.environ.get("NOTIFY_SOCKET"):
        with suppress(OSError), socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as systemd:
            systemd.setblocking(False)
            systemd.sendto(message.encode(), f"\0{address[1:]}" if address[0] == "@" else address)


def allow_time_to_start(seconds: float) -> None:
    """This can only lengthen the service's own time-out."""
    notify(f"EXTEND_TIMEOUT_USEC={round(seconds * 1e6)}")


def watchdog_timeout_s() -> float:
    """How long systemd waits for a ping. With no watchdog, that is for ever."""
    timeout_us = os.environ.get("WATCHDOG_USEC", "")
    return int(timeout_us) / 1e6 if timeout_us.isdecimal() and int(timeout_us) else math.inf
