"""What a watcher reports."""

from dataclasses import dataclass
from typing import Literal

from launcher.camera.reader import Hand, Reading


@dataclass(frozen=True)
class Arriving:
    """Something has begun to move over the pile. Another sighting, or `Settled`, follows."""


@dataclass(frozen=True)
class Settled:
    """The movement that `Arriving` reported has ended, and the pile is as it was."""


@dataclass(frozen=True)
class Spread:
    """The cards in view while hands are being scored. It is reported whenever they change."""

    hand: Hand


@dataclass(frozen=True)
class Laid:
    """A card was put on the pile. If `reading.card` is None, the players must be asked."""

    reading: Reading


@dataclass(frozen=True)
class Clarified:
    """The top card, which could not be read, was shown again and read. It is not a new play."""

    reading: Reading


@dataclass(frozen=True)
class TakenBack:
    """The top `count` cards were taken off, which left `top`."""

    top: Reading
    count: int = 1


@dataclass(frozen=True)
class Gone:
    """The table is bare: the pile was lifted, or its only card was taken back."""


@dataclass(frozen=True)
class Returned:
    """After `Gone`, the card that had been on top is back. It is not a play."""

    top: Reading


@dataclass(frozen=True)
class Blind:
    """The camera cannot see. This is reported once for each reason. `detail` is in English."""

    reason: Literal["unplugged", "stalled", "bad-stream", "dark", "covered"]
    detail: str = ""


@dataclass(frozen=True)
class Seeing:
    """The first sighting, and the first after `Blind`. `top` is None on a bare table."""

    top: Reading | None


Sighting = (
    Arriving | Settled | Spread | Laid | Clarified | TakenBack | Gone | Returned | Blind | Seeing
)
