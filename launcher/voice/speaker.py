"""Playing sounds through ALSA.

One `aplay` process is fed a mix, because HDMI and Bluetooth take only one stream. The Pi's analogue
jack is never used, because opening it can stop the servo.
"""

import asyncio
import fcntl
import os
import re
import shutil
import subprocess
import sys
import termios
from collections.abc import Callable
from contextlib import closing, suppress
from dataclasses import dataclass

from launcher.machine.backends.board import find_board
from launcher.paths import system_path
from launcher.voice.sound import RATE_HZ, Sound, mixed
from launcher.voice.synthesisers import VoiceError

_CARD = re.compile(r"^ *(\d+) \[(\S+) *\]: (.*)", re.MULTILINE)
_NAMED_CARD = re.compile(r"""(?:plug:)?["']?\w+:(?:CARD=)?["']?(\w+)["']?(?:,(?:DEV=)?\d+)?["']?""")
_BLUETOOTH = "bluealsa"
_BLUETOOTH_CONFIG = "/etc/alsa/conf.d/20-bluealsa.conf"
_MIXER_CONTROL = re.compile(r"^Simple mixer control (.*)((?:\n .*)*)", re.MULTILINE)
_PLAYBACK_DB = re.compile(r"Playback -?\d+ \[\d+%\] \[(-?[\d.]+)dB\]")
_START_UP_DB = -20
_MIXER_STEP_DB = 1.5  # A mixer rounds the requested level to its nearest step.
_MIXER_TIMEOUT_S = 2


@dataclass(frozen=True)
class _SoundCard:
    number: str
    name: str
    description: str

    @property
    def is_usb(self) -> bool:
        return self.description.startswith("USB-Audio")

    @property
    def is_jack(self) -> bool:
        return "bcm2835" in self.description and "HDMI" not in self.description


def devices_to_try(chosen: str) -> list[str]:
    """The ALSA devices to try for `voice.device`, best first, or else a `VoiceError`."""
    if not shutil.which("aplay"):
        raise VoiceError("aplay is not installed: run `sudo apt-get install alsa-utils`")
    cards = _cards()
    if chosen:
        _require_no_jack(chosen, cards)
        return [chosen]
    if not find_board() and not any(card.is_jack for card in cards):
        return ["default"]
    usb = [f"plughw:CARD={card.name}" for card in cards if card.is_usb]
    bluetooth = [_BLUETOOTH] if system_path(_BLUETOOTH_CONFIG).exists() else []
    # The HDMI driver takes only IEC958 frames, which its `sysdefault` makes and `plughw` may not.
    hdmi = [f"sysdefault:CARD={card.name}" for card in cards if "hdmi" in card.description.lower()]
    if devices := usb + bluetooth + hdmi:
        return devices
    raise VoiceError("There is no speaker: plug in a USB or HDMI one, or let the TV view speak")


def _cards() -> list[_SoundCard]:
    try:
        listing = system_path("/proc/asound/cards").read_text(errors="replace")
    except OSError:
        return []
    return [_SoundCard(*found) for found in _CARD.findall(listing)]


def _require_no_jack(device: str, cards: list[_SoundCard]) -> None:
    """Refuse a device that names no other card, since `default` and aliases may be the jack."""
    if not any(card.is_jack for card in cards) or device.partition(":")[0] == _BLUETOOTH:
        return
    named = _NAMED_CARD.fullmatch(device)
    if not any(
        named and named[1] in (card.number, card.name) and not card.is_jack for card in cards
    ):
        raise VoiceError(
            f"{device} may be the analogue jack, which shares the servo's PWM: "
            "empty voice.device, or name another card in it"
        )


def _is_bluetooth_blocked() -> bool:
    for radio in system_path("/sys/class/rfkill").glob("rfkill*"):
        with suppress(OSError):
            kind, blocked = ((radio / name).read_text().strip() for name in ("type", "soft"))
            if (kind, blocked) == ("bluetooth", "1"):
                return True
    return False


def raise_usb_level(device: str) -> None:
    """ALSA starts many USB speakers at -20 dB. Raise those to 0 dB, and leave any other level."""
    named = _NAMED_CARD.fullmatch(device)
    for card in _cards():
        if card.is_usb and named and named[1] in (card.number, card.name):
            for control, details in _MIXER_CONTROL.findall(_amixer(card, "scontents")):
                offsets = [abs(float(db) - _START_UP_DB) for db in _PLAYBACK_DB.findall(details)]
                # A control that also captures plays a microphone, and raising it causes feedback.
                if offsets and max(offsets) <= _MIXER_STEP_DB and "Capture" not in details:
                    _amixer(card, "sset", control, "playback", "0dB")


def _amixer(card: _SoundCard, *words: str) -> str:
    """Run amixer, and return its output. If it fails, the speaker still plays at its old level."""
    command = ["amixer", f"--card={card.number}", *words]
    try:
        return subprocess.check_output(
            command, stderr=subprocess.DEVNULL, timeout=_MIXER_TIMEOUT_S, errors="replace"
        )
    except (OSError, subprocess.SubprocessError):
        return ""


CHUNK_S = 0.02
BUFFER_S = 0.06
# HDMI and Bluetooth lose the first words after a gap, so silence is played for this long.
KEEP_OPEN_S = 300
STUCK_S = 3.0
RETRY_S = 3.0
_WORKS_AFTER_S = 0.5  # A device is reported as working once it has played for this long.
_CHUNK_SAMPLES = round(CHUNK_S * RATE_HZ)


@dataclass
class _Playing:
    sound: Sound
    done: asyncio.Future[None]
    position: int = 0


class Speaker:
    """A mixer of sounds. While no device works, every sound finishes at once.

    `report` is called with the device in use, or with the reason that there is none.
    """

    def __init__(self, device: str, report: Callable[[str | VoiceError], None]) -> None:
        self._chosen, self._report = device, report
        self.volume_percent = 100
        self._playing: list[_Playing] = []
        self._task: asyncio.Task[None] | None = None
        self._open_until_s = self._retry_at_s = 0.0

    def play(self, sound: Sound) -> asyncio.Future[None]:
        """Start a sound. The future is done when it ends, and cancelling the future stops it."""
        loop = asyncio.get_running_loop()
        done: asyncio.Future[None] = loop.create_future()
        self._playing.append(_Playing(sound, done))
        if loop.time() < self._retry_at_s:
            self._drop_all()
        self.wake()
        return done

    def wake(self) -> None:
        loop = asyncio.get_running_loop()
        self._open_until_s = loop.time() + KEEP_OPEN_S
        if self._task is None or self._task.done():
            self._task = loop.create_task(self._keep_device_open(loop))

    async def _keep_device_open(self, loop: asyncio.AbstractEventLoop) -> None:
        while loop.time() < self._open_until_s:
            try:
                await self._use_any_device(loop)
            except VoiceError as error:
                self._report(error)
                self._drop_all()
                self._retry_at_s = loop.time() + RETRY_S
                await asyncio.sleep(RETRY_S)

    async def _use_any_device(self, loop: asyncio.AbstractEventLoop) -> None:
        failures, devices = [], devices_to_try(self._chosen)
        for device in devices:
            await asyncio.to_thread(raise_usb_level, device)
            try:
                with closing(_Aplay(device)) as aplay:
                    return await self._feed(loop, aplay, device)
            except OSError as error:
                failures.append(f"{device} ({str(error).replace(': ', ', ')})")
        fix = "check that the speaker is on and connected, or set voice.device"
        if any(device.startswith(_BLUETOOTH) for device in devices) and _is_bluetooth_blocked():
            fix = "Bluetooth is blocked, so run `sudo rfkill unblock bluetooth`"
        raise VoiceError(f"No sound from {' or '.join(failures)}: {fix}")

    async def _feed(self, loop: asyncio.AbstractEventLoop, aplay: "_Aplay", device: str) -> None:
        """Keep very little audio buffered, since bytes in the pipe delay a new sound."""
        due_s, fed_s, chunks = loop.time() - BUFFER_S, loop.time(), 0
        while (now_s := loop.time()) < self._open_until_s:
            if aplay.unread_bytes() <= 2 * _CHUNK_SAMPLES:
                aplay.write(self._next_chunk())
                due_s, fed_s, chunks = max(due_s, now_s - BUFFER_S) + CHUNK_S, now_s, chunks + 1
                if chunks == round(_WORKS_AFTER_S / CHUNK_S):
                    self._report(device)
                await asyncio.sleep(due_s - now_s)
            elif now_s - fed_s > STUCK_S:
                self._drop_all()
                raise OSError("it has stopped playing")
            else:
                await asyncio.sleep(CHUNK_S / 4)

    def _next_chunk(self) -> bytes:
        parts = []
        for each in self._playing:
            if not each.done.done():
                parts.append(each.sound[each.position : each.position + _CHUNK_SAMPLES])
                each.position += _CHUNK_SAMPLES
                if each.position >= len(each.sound):
                    each.done.set_result(None)
        self._playing = [each for each in self._playing if not each.done.done()]
        return mixed(parts, self.volume_percent).tobytes().ljust(2 * _CHUNK_SAMPLES, b"\0")

    def _drop_all(self) -> None:
        for each in self._playing:
            if not each.done.done():
                each.done.set_result(None)
        self._playing = []


class _Aplay:
    """An `aplay` process. Once it has exited, `unread_bytes` raises its last error message."""

    def __init__(self, device: str) -> None:
        shape = ["--file-type=raw", "--format=S16_LE", "--channels=1", f"--rate={RATE_HZ}"]
        timing = [f"--period-time={CHUNK_S * 1e6:.0f}", f"--buffer-time={BUFFER_S * 1e6:.0f}"]
        command = ["aplay", "--quiet", f"--device={device}", *shape, *timing]
        pipe = subprocess.PIPE
        self._process = subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=subprocess.STDOUT)
        assert self._process.stdin and self._process.stdout
        self._input, self._output = self._process.stdin.fileno(), self._process.stdout.fileno()
        os.set_blocking(self._output, False)
        self._output_tail = b""

    def unread_bytes(self) -> int:
        has_ended = self._process.poll() is not None
        # Its output is always read, because a full pipe would block it.
        with suppress(BlockingIOError):
            self._output_tail = (self._output_tail + os.read(self._output, 1 << 16))[-1000:]
        if has_ended:
            last = self._output_tail.decode(errors="replace").strip().rpartition("\n")[2]
            raise OSError(last.rpartition(": ")[2] or "aplay has ended")
        return int.from_bytes(fcntl.ioctl(self._input, termios.FIONREAD, bytes(4)), sys.byteorder)

    def write(self, data: bytes) -> None:
        with suppress(BrokenPipeError):  # The next call of `unread_bytes` reports the cause.
            os.write(self._input, data)

    def close(self) -> None:
        with self._process:
            self._process.kill()
