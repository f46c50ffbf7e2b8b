"""`Rig`, the interface between the machine and its hardware, whether pins or an Arduino."""

from collections.abc import Callable
from enum import StrEnum
from typing import Protocol


class Fault(StrEnum):
    """A reason why the machine cannot move. The values appear in the API."""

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
    """A receiver of a rig's events. Both methods are called on the loop."""

    def button_changed(self, button: int, pressed: bool) -> None:
        """A button went down or up, after debouncing. Button 0 is the big one, and seats follow."""

    def obstacle_changed(self) -> None:
        """`Rig.obstacle` may have changed."""


class Rig(Protocol):
    """The motor, servo, buzzer and switches. Every method but `cut` is called on the loop."""

    @property
    def description(self) -> str:
        """Which hardware is in use, and why it was chosen."""

    @property
    def obstacle(self) -> Fault | None:
        """What forbids moving right now: LID_OPEN, CARD_IN_SLOT or DISCONNECTED."""

    def listen(self, listener: RigListener) -> None:
        """Send events to `listener`. A button that is already held is not reported as a press."""

    async def throw(self, cards: int, on_card: Callable[[], None]) -> Fault | None:
        """Throw cards, and return with the motor off. The result is None, or what ended it early.

        `on_card` is called for each card that leaves, including extra and stuck ones. With no
        sensor it is called on a timer. If the toy picks the count, a throw is one press of its
        button, whatever `cards` is. After `cut` the result is STOPPED. If the motor must rest to
        cool down, the rig sounds the buzzer before it starts again.
        """

    def cut(self) -> None:
        """Turn the motor off now, and keep it off until `arm`. Any thread may call this."""

    def arm(self) -> None:
        """Allow the motor to run again. This does not start it."""

    def set_servo(self, pulse_us: float | None) -> None:
        """Set the width of the turntable servo's pulses. None ends the pulses."""

    def set_finger(self, up_us: int, down_us: int) -> None:
        """Give the finger other pulse widths, and lift it. The lease then lifts it to `up_us`."""

    def set_buzzer(self, on: bool) -> None:
        """Sound or silence the warning."""

    def close(self) -> None:
        """Leave every output low, and release the hardware."""


class UnwiredRig:
    """A `Rig` for the toy as it is sold. The table asks people to press its button instead."""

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

    def set_finger(self, up_us: int, down_us: int) -> None:
        """It has no finger."""

    def set_buzzer(self, on: bool) -> None:
        """It has no buzzer."""

    def close(self) -> None:
        """It holds nothing."""
