"""Sound as the voice holds it: one channel of 16-bit samples, at one rate."""

from array import array
from collections.abc import Sequence
from itertools import accumulate, zip_longest
from typing import TypeAlias

Sound: TypeAlias = "array[int]"
RATE_HZ = 22050  # espeak-ng's own, and that of most Piper voices
LOUDEST = 32767
_INAUDIBLE = 60


def silence(seconds: float) -> Sound:
    return array("h", bytes(2 * round(seconds * RATE_HZ)))


def mixed(sounds: Sequence[Sound], volume_percent: int) -> Sound:
    """The gain is the volume's square, so that equal steps sound about equal."""
    gain = (volume_percent / 100) ** 2
    sums = (int(gain * sum(samples)) for samples in zip_longest(*sounds, fillvalue=0))
    return array("h", [max(-LOUDEST, min(LOUDEST, value)) for value in sums])


def trimmed(sound: Sound) -> Sound:
    """Without the silence at its ends, which would only make it late."""
    places = range(len(sound))
    first = next((n for n in places if abs(sound[n]) > _INAUDIBLE), len(sound))
    last = next((n for n in reversed(places) if abs(sound[n]) > _INAUDIBLE), 0)
    return sound[first : last + 1]


def resampled(sound: Sound, rate_hz: int) -> Sound:
    """Each new sample is the mean of a window of the old, which also keeps aliasing down."""
    if rate_hz == RATE_HZ:
        return sound
    step = rate_hz / RATE_HZ
    window, sums = max(step, 1), array("q", accumulate(sound, initial=0))

    def sum_up_to(place: float) -> float:
        whole = int(place)
        return sums[whole] + (place - whole) * sound[whole] if whole < len(sound) else sums[-1]

    starts = (n * step for n in range(int(len(sound) / step)))
    return array("h", (round((sum_up_to(at + window) - sum_up_to(at)) / window) for at in starts))
