"""The camera's process as a child of the daemon, so that a laptop needs no second terminal.

It has no camera of its own. It reads what phones send, and ends when the daemon does.
"""

import asyncio
import math
import os
import signal
import subprocess
import sys
import threading
import time
from contextlib import closing

from launcher.camera import CameraError, require_extra
from launcher.errors import LauncherError
from launcher.paths import SERVICE_STATE, Home
from launcher.platforms import system
from rules.wording import Message

RESTART_AFTER_S = 5.0


class CameraProcess:
    """The child process, which is started when first needed. Use it on the web server's loop.

    With no `home`, as in a demo, nothing can be started.
    """

    def __init__(self, home: Home | None) -> None:
        self._home = home
        self._child: subprocess.Popen[bytes] | None = None
        self._started_s = -math.inf
        self._starting = asyncio.Lock()

    async def require_startable(self) -> Home:
        """Raise an error that tells the owner what to install, if the child cannot be started."""
        if self._home is None:
            raise LauncherError(Message("error.no-camera"), "no-camera")
        # An installed camera has a service of its own, which may not reach the pins or the token.
        if self._home.state == SERVICE_STATE:
            raise LauncherError(Message("error.no-camera.service"), "no-camera")
        try:
            await asyncio.to_thread(require_extra)
        except CameraError as error:
            raise LauncherError(Message("error.no-camera.extra"), error.code) from None
        return self._home

    async def start(self) -> None:
        """Start the child, unless it is running."""
        async with self._starting:
            if self._child and self._child.poll() is None:
                return
            home = await self.require_startable()
            if time.monotonic() - self._started_s < RESTART_AFTER_S:
                raise LauncherError(Message("error.no-camera"), "no-camera")
            self.stop()
            self._started_s = time.monotonic()
            self._child = await asyncio.to_thread(_start_child, home)

    def stop(self) -> None:
        """Ask the child to end, without waiting for it."""
        if self._child and self._child.stdin:
            self._child.stdin.close()


def _start_child(home: Home) -> "subprocess.Popen[bytes]":
    command = [sys.executable, "-m", __name__, home.state, home.config, home.sockets[0]]
    try:
        child = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.DEVNULL)
    except OSError as error:
        raise LauncherError(f"Cannot start the camera's process: {error}", "system") from None
    system.lower_priority(child.pid)
    return child


def _run_child(home: Home) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the daemon, which then ends this.
    from launcher.camera.client import CameraClient
    from launcher.camera.sources import open_source

    def stop_at_end_of_input() -> None:
        os.read(sys.stdin.fileno(), 1)
        client.stop()

    with closing(open_source("phone")) as source:
        client = CameraClient(home, source)
        threading.Thread(target=stop_at_end_of_input, daemon=True).start()
        client.run()


if __name__ == "__main__":
    _run_child(Home(*sys.argv[1:4]))
