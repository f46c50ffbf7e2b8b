"""Sounds, which are one channel of 16-bit samples at `RATE_HZ`, and their WAV files."""

import io
import math
import struct
import wave
from array import array
from collections.abc import Sequence
from itertools import accumulate, zip_longest
from typing import TypeAlias

Sound: TypeAlias = "array[int]"
RATE_HZ = 22050  # This is the rate of espeak-ng, and of most Piper voices.
LOUDEST = 32767
_INAUDIBLE = 60
_INTEGERS, _FLOATS, _EXTENSIBLE = 1, 3, 0xFFFE  # These are WAV's codes for its encodings.
_WIDTHS_BYTES = {_INTEGERS: (1, 2, 3, 4), _FLOATS: (4, 8)}
_MOST_CHUNKS = 100
_SIGNED = bytes(byte ^ 0x80 for byte in range(256))


def silence(seconds: float) -> Sound:
    return array("h", bytes(2 * round(seconds * RATE_HZ)))


def mixed(sounds: Sequence[Sound], volume_percent: int) -> Sound:
    """The sounds added together. The gain is the volume squared, so equal steps sound equal."""
    gain = (volume_percent / 100) ** 2
    sums = (int(gain * sum(samples)) for samples in zip_longest(*sounds, fillvalue=0))
    return array("h", [max(-LOUDEST, min(LOUDEST, value)) for value in sums])


def trimmed(sound: Sound) -> Sound:
    """The sound without the silence at its ends, which would only delay it."""
    places = range(len(sound))
    first = next((n for n in places if abs(sound[n]) > _INAUDIBLE), len(sound))
    last = next((n for n in reversed(places) if abs(sound[n]) > _INAUDIBLE), 0)
    return sound[first : last + 1]


def resampled(sound: Sound, rate_hz: int) -> Sound:
    """The sound at `RATE_HZ`. Each new sample is the mean of a window, which reduces aliasing."""
    if rate_hz == RATE_HZ:
        return sound
    step = rate_hz / RATE_HZ
    window, sums = max(step, 1), array("q", accumulate(sound, initial=0))

    def sum_up_to(place: float) -> float:
        whole = int(place)
        return sums[whole] + (place - whole) * sound[whole] if whole < len(sound) else sums[-1]

    starts = (n * step for n in range(int(len(sound) / step)))
    return array("h", (round((sum_up_to(at + window) - sum_up_to(at)) / window) for at in starts))


def read_wav(data: bytes, longest_s: float = math.inf) -> Sound:
    """Read a WAV file of any rate, width and channels, or raise `ValueError` with the reason.

    The standard `wave` module cannot read floats, nor most 24-bit files before Python 3.12.
    """
    header, body = _header_and_body(data)
    encoding, channels, rate_hz, _, frame_bytes = struct.unpack_from("<HHIIH", header)
    if encoding == _EXTENSIBLE:
        encoding = int.from_bytes(header[24:26], "little")
    if not channels or frame_bytes % channels or not 1000 <= rate_hz <= 768_000:
        raise ValueError("its header is damaged")
    if (width := frame_bytes // channels) not in _WIDTHS_BYTES.get(encoding, ()):
        raise ValueError("it is compressed, and only PCM is read")
    frames = len(body) // frame_bytes
    if frames > longest_s * rate_hz:
        raise ValueError(f"it is longer than {longest_s:g} s")
    decode = _from_floats if encoding == _FLOATS else _from_integers
    samples = decode(body[: frames * frame_bytes], width)
    if channels > 1:
        each = (samples[channel::channels] for channel in range(channels))
        samples = array("h", (sum(frame) // channels for frame in zip(*each, strict=True)))
    return resampled(samples, rate_hz)


def as_wav(sound: Sound) -> bytes:
    data = io.BytesIO()
    with wave.open(data, "wb") as file:
        file.setparams((1, 2, RATE_HZ, len(sound), "NONE", ""))
        file.writeframes(sound)
    return data.getvalue()


def _header_and_body(data: bytes) -> tuple[bytes, bytes]:
    if data[:4] not in (b"RIFF", b"RF64") or data[8:12] != b"WAVE":
        raise ValueError("it is not a WAV file")
    header, at = b"", 12
    for _ in range(_MOST_CHUNKS):
        name, size = data[at : at + 4], int.from_bytes(data[at + 4 : at + 8], "little")
        at += 8
        if name == b"fmt ":
            header = data[at : at + size]
        elif name == b"data" and len(header) >= 16:
            # A recorder that was cut off, or wrote to a pipe, leaves a size of 0 or a huge one.
            return header, data[at : at + size] if size else data[at:]
        at += size + size % 2
    raise ValueError("its header is damaged")


def _from_integers(body: bytes, width: int) -> Sound:
    top = bytearray(2 * (len(body) // width))
    if width == 1:
        top[1::2] = body.translate(_SIGNED)
    else:
        top[0::2], top[1::2] = body[width - 2 :: width], body[width - 1 :: width]
    return array("h", top)


def _from_floats(body: bytes, width: int) -> Sound:
    values = array("f" if width == 4 else "d", body)
    return array("h", (0 if math.isnan(v) else int(LOUDEST * max(-1, min(1, v))) for v in values))
