"""The time from an event to sound leaving `aplay`, with a real daemon, voice and espeak-ng.

ALSA plays into a pipe. Its `file` plugin holds one buffer back, as a sound card would.
"""

import os
import select
import subprocess
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from tests.support.daemon import LAUNCHER, DaemonProcess

_QUIET_S = 0.3
_PREPARING_S = 10


class _AudioOutput:
    def __init__(self, pipe: int) -> None:
        self._pipe = pipe

    def has_sound(self) -> bool:
        assert select.select([self._pipe], [], [], 30)[0], "nothing is being played"
        return any(os.read(self._pipe, 1 << 16))

    def wait_for_silence(self, seconds: float) -> None:
        until_s = time.perf_counter() + seconds
        while time.perf_counter() < until_s:
            if self.has_sound():
                until_s = max(until_s, time.perf_counter() + _QUIET_S)


@contextmanager
def _table_with_a_voice(home: Path) -> Iterator[tuple[DaemonProcess, _AudioOutput]]:
    os.mkfifo(home / "played")
    pipe = os.open(home / "played", os.O_RDWR)
    config = f'voice.device = "file:FILE={home}/played,FORMAT=raw"'
    env = {**os.environ, "LAUNCHER_HOME": str(home)}
    with (
        os.fdopen(pipe, "rb"),
        closing(DaemonProcess(home, config).start()) as daemon,
        subprocess.Popen([*LAUNCHER, "voice"], env=env, stderr=subprocess.DEVNULL) as voice,
    ):
        try:
            daemon.run("new extreme Ana Ben Cy Dee")
            (output := _AudioOutput(pipe)).wait_for_silence(_PREPARING_S)
            yield daemon, output
        finally:
            voice.terminate()


def event_to_speech_s(home: Path, times: int) -> list[float]:
    """Time lines that the voice has not prepared, from before each command is sent."""
    seconds = []
    with _table_with_a_voice(home) as (daemon, output):
        for n in range(times):
            time.sleep(n % 10 * 0.002)  # This spreads the events over the mixer's 20 ms step.
            started_s = time.perf_counter()
            daemon.run(f"announce voice.score --text player=Zed --number points={n}")
            while not output.has_sound():
                pass
            seconds.append(time.perf_counter() - started_s)
            output.wait_for_silence(_QUIET_S)
    return seconds
