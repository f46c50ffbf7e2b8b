"""What every source gives."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Literal, Protocol

from launcher.camera.pictures import Picture

FRAMES_PER_S = 10


@dataclass(frozen=True, eq=False)
class Frame:
    """`number` and `time_s` only rise. In a film they count from its start."""

    picture: Picture = field(repr=False)
    number: int
    time_s: float


@dataclass(frozen=True)
class Outage:
    """No frame has come for a while. `detail` is for the owner, in English."""

    reason: Literal["unplugged", "stalled", "bad-stream"]
    detail: str


class Source(Protocol):
    def __iter__(self) -> Iterator[Frame | Outage]:
        """About ten frames a second. A live one ends only when it is closed."""

    def close(self) -> None: ...
