"""From a command's event to sound leaving `aplay`, with a real daemon, voice and espeak-ng.

ALSA plays into a pipe. Its `file` plugin holds one buffer back, as a sound card would.
`python -m benchmarks.voice` runs this alone.
"""

import os
import select
import subprocess
import tempfile
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from tests.support.daemon import LAUNCHER, PATIENCE_S, DaemonProcess

LIMIT_MS = 150
_QUIET_S = 0.3
_PREPARING_S = 10
# Each causes its event at once, and none has an effect but the first.
_COMMANDS = {
    "an effect": "announce --effect tick",
    "a prepared line": "announce voice.blank",
    "a new line": "announce voice.score --text player=Zed --number points={n}",
}


class _Ear:
    def __init__(self, pipe: int) -> None:
        self._pipe = pipe

    def hears_sound(self) -> bool:
        assert select.select([self._pipe], [], [], PATIENCE_S)[0], "nothing is being played"
        return any(os.read(self._pipe, 1 << 16))

    def wait_for_silence(self, seconds: float) -> None:
        until_s = time.perf_counter() + seconds
        while time.perf_counter() < until_s:
            if self.hears_sound():
                until_s = max(until_s, time.perf_counter() + _QUIET_S)


@contextmanager
def _table_with_a_voice(home: Path) -> Iterator[tuple[DaemonProcess, _Ear]]:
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
            (ear := _Ear(pipe)).wait_for_silence(_PREPARING_S)
            yield daemon, ear
        finally:
            voice.terminate()


def event_to_sound_s(home: Path, times: int) -> dict[str, list[float]]:
    """Timed from before the command is sent, which is earlier than its event."""
    seconds: dict[str, list[float]] = {name: [] for name in _COMMANDS}
    with _table_with_a_voice(home) as (daemon, ear):
        for n in range(times):
            for name, line in _COMMANDS.items():
                time.sleep(n % 10 * 0.002)  # at every point in the mixer's step
                started_s = time.perf_counter()
                daemon.run(line.format(n=n))
                while not ear.hears_sound():
                    pass
                seconds[name].append(time.perf_counter() - started_s)
                ear.wait_for_silence(_QUIET_S)
    return seconds


if __name__ == "__main__":
    from benchmarks.__main__ import voice_rows

    with tempfile.TemporaryDirectory() as scratch:
        os.environ["RUNTIME_DIRECTORY"] = scratch
        print(*voice_rows(Path(scratch)), sep="\n")
