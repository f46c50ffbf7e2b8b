"""The messages between the daemon and the Arduino, and the frames that carry them.

A frame is a message and its CRC, with SLIP's framing round both. The four messages are byte for
byte those of firmware/src/protocol.h.
"""

from binascii import crc_hqx
from dataclasses import astuple, dataclass, replace
from enum import IntEnum
from struct import Struct

from launcher.config.settings import Settings

END, ESCAPE = b"\xc0", b"\xdb"
ESCAPED_END, ESCAPED_ESCAPE = b"\xdb\xdc", b"\xdb\xdd"
CRC_START, CRC_BYTES = 0xFFFF, 2
LONGEST_MESSAGE = 32
_LONGEST_BODY = 2 * (LONGEST_MESSAGE + CRC_BYTES)


def frame(message: bytes) -> bytes:
    """Wrap a message in a frame. The leading END separates it from any noise before it."""
    body = message + crc_hqx(message, CRC_START).to_bytes(CRC_BYTES, "big")
    return END + body.replace(ESCAPE, ESCAPED_ESCAPE).replace(END, ESCAPED_END) + END


class FrameParser:
    """A parser of received bytes. It drops bad frames, and buffers no more than one frame."""

    def __init__(self) -> None:
        self._unfinished = b""

    def feed(self, data: bytes) -> list[bytes]:
        """Take in more bytes, and return the messages that they complete."""
        *bodies, rest = (self._unfinished + data).split(END)
        self._unfinished = rest[: _LONGEST_BODY + 1]  # One extra byte keeps a long frame invalid.
        return [message for body in bodies if (message := _message_in(body))]


def _message_in(body: bytes) -> bytes | None:
    if body.count(ESCAPE) != body.count(ESCAPED_END) + body.count(ESCAPED_ESCAPE):
        return None
    body = body.replace(ESCAPED_END, END).replace(ESCAPED_ESCAPE, ESCAPE)
    if len(body) > LONGEST_MESSAGE + CRC_BYTES or crc_hqx(body, CRC_START):
        return None
    return body[:-CRC_BYTES]


VERSION = 2
BAUD = 115_200
SEQUENCES, THROW_NUMBERS, MAX_CARDS = 2**16, 2**8, 2**16 - 1

_HELLO, _SETUP, _ORDERS, _STATUS = b"\x01Launcher", b"\x02", b"\x03", b"\x04"
_SETUP_FIELDS = Struct("<BI10B8H")
_ORDERS_FIELDS = Struct("<IHBHH?")
_STATUS_FIELDS = Struct("<IHBBHH??")
_WIRINGS = ("h-bridge", "mosfet", "button")


class ThrowOutcome(IntEnum):
    """The state of the board's latest throw."""

    DONE = 0
    THROWING = 1
    STOPPED = 2
    LID_OPEN = 3
    CARD_IN_SLOT = 4
    NO_CARDS = 5
    HOST_QUIET = 6


@dataclass(frozen=True)
class Hello:
    """The message that a board repeats while it hears no host."""

    version: int


@dataclass(frozen=True)
class Orders:
    """Everything that the host wants, so that any one message makes up for those that were lost."""

    session: int
    sequence: int = 0
    throw_number: int = 0
    cards: int = 0  # 0 cuts the throw.
    servo_us: int = 0  # 0 ends the pulses.
    buzzer: bool = False


@dataclass(frozen=True)
class BoardStatus:
    """The board's whole state, which it sends to the host."""

    session: int
    sequence: int
    throw_number: int
    outcome: ThrowOutcome
    counted: int
    buttons: int  # There is a bit for each button, and bit 0 is the big one.
    lid_open: bool
    beam_broken: bool


def pack_setup(session: int, settings: Settings) -> bytes:
    motor, inputs = settings.motor, settings.inputs
    return _SETUP + _SETUP_FIELDS.pack(
        VERSION,
        session,
        _WIRINGS.index(settings.machine.wiring),
        settings.pins.lid is not None,
        settings.pins.sensor is not None,
        inputs.sensor_blocked == "high",
        inputs.debounce_ms,
        inputs.sensor_steady_ms,
        motor.retries,
        motor.duty_percent,
        motor.duty_burst_s,
        settings.most_cards_in_a_hit,
        motor.card_ms,
        motor.stall_ms,
        motor.pause_ms,
        motor.reverse_ms,
        motor.max_run_ms,
        motor.press_ms,
        motor.toy_ms,
        settings.buzzer_warning_ms,
    )


def pack_orders(orders: Orders) -> bytes:
    return _ORDERS + _ORDERS_FIELDS.pack(*astuple(orders))


def unpack(message: bytes) -> Hello | BoardStatus | None:
    """Decode a message from the board. Return None if it is not a valid one."""
    if message[:-1] == _HELLO:
        return Hello(message[-1])
    if message[:1] != _STATUS or len(message) != 1 + _STATUS_FIELDS.size:
        return None
    status = BoardStatus(*_STATUS_FIELDS.unpack(message[1:]))
    try:
        return replace(status, outcome=ThrowOutcome(status.outcome))
    except ValueError:
        return None


def is_newer(sequence: int, than: int) -> bool:
    return 0 < (sequence - than) % SEQUENCES < SEQUENCES // 2
