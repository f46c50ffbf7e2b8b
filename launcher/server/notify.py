"""Telling systemd that the daemon is ready, and that its loop is still turning."""

import asyncio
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


def feed_watchdog(loop: asyncio.AbstractEventLoop) -> None:
    """Fed from the loop that drives the machine, so that a stuck loop gets the daemon restarted."""
    timeout_us = os.environ.get("WATCHDOG_USEC", "")
    if timeout_us.isdecimal() and int(timeout_us):
        notify("WATCHDOG=1")
        loop.call_later(int(timeout_us) / 1e6 / 3, feed_watchdog, loop)
