"""The one interface between the machine and its hardware, be that pins or an Arduino."""

from collections.abc import Callable
from enum import StrEnum
from typing import Protocol


class Fault(StrEnum):
    """Why nothing moves. The values are the API's."""

    STOPPED = "stopped"
    LID_OPEN = "lid-open"
    CARD_IN_SLOT = "card-in-slot"
    NO_CARDS = "no-cards"
    INTERRUPTED = "interrupted"
    DISCONNECTED = "disconnected"
    NEEDS_TURNING = "needs-turning"
    OUT_OF_REACH = "out-of-reach"
    NOT_EXACT = "not-exact"


class RigListener(Protocol):
    """A receiver of a rig's news. Both methods are called on the loop."""

    def button_changed(self, button: int, pressed: bool) -> None:
        """A debounced edge. Button 0 is the big one; seats count from 1."""

    def obstacle_changed(self) -> None:
        """`Rig.obstacle` may have changed."""


class Rig(Protocol):
    """The motor, servo, buzzer and switches. Everything but `cut` is called on the loop."""

    @property
    def description(self) -> str:
        """What was chosen, and why."""

    @property
    def obstacle(self) -> Fault | None:
        """What forbids moving right now: LID_OPEN, CARD_IN_SLOT or DISCONNECTED."""

    def listen(self, listener: RigListener) -> None:
        """A button that is already held is not reported as a press."""

    async def throw(self, cards: int, on_card: Callable[[], None]) -> Fault | None:
        """Throw, and return with the motor off: None when done, or what ended it early.

        `on_card` is called for each card that leaves, extra and stuck ones too. With no sensor
        it is called by the clock. If the toy picks, a throw is one press, whatever `cards` is.
        After `cut` the answer is STOPPED. The rig itself sounds the buzzer as a duty rest ends.
        """

    def cut(self) -> None:
        """Motor off now, and off until `arm`. Safe from any thread."""

    def arm(self) -> None:
        """Allow the motor to run again. Starts nothing."""

    def set_servo(self, pulse_us: float | None) -> None:
        """None ends the pulses."""

    def set_buzzer(self, on: bool) -> None:
        """Sound or silence the warning."""

    def close(self) -> None:
        """Leave every output low, and let go of the hardware."""


# JOINED: The toy as it is sold.


class UnwiredRig:
    """A `Rig` with no parts. The table gives its throws to people instead."""

    description = "no wires: people press the toy's own button"
    obstacle = None

    def listen(self, listener: RigListener) -> None:
        """It has no switches."""

    async def throw(self, cards: int, on_card: Callable[[], None]) -> Fault | None:
        return Fault.DISCONNECTED

    def cut(self) -> None:
        """It has no motor."""

    def arm(self) -> None:
        """It has no motor."""

    def set_servo(self, pulse_us: float | None) -> None:
        """It has no servo."""

    def set_buzzer(self, on: bool) -> None:
        """It has no buzzer."""

    def close(self) -> None:
        """It holds nothing."""
