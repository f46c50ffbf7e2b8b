"""Messages on a stream of bytes: a CRC after each, and SLIP's framing round both."""

from binascii import crc_hqx
from enum import IntEnum
from struct import Struct
from typing import NamedTuple

from launcher.config.settings import Settings

END, ESCAPE = b"\xc0", b"\xdb"
ESCAPED_END, ESCAPED_ESCAPE = b"\xdb\xdc", b"\xdb\xdd"
CRC_START, CRC_BYTES = 0xFFFF, 2
LONGEST_MESSAGE = 32
_LONGEST_BODY = 2 * (LONGEST_MESSAGE + CRC_BYTES)


def frame(message: bytes) -> bytes:
    """The first END ends whatever noise came before."""
    body = message + crc_hqx(message, CRC_START).to_bytes(CRC_BYTES, "big")
    return END + body.replace(ESCAPE, ESCAPED_ESCAPE).replace(END, ESCAPED_END) + END


class FrameParser:
    """Drops what is not a sound frame, and holds no more than one frame's worth."""

    def __init__(self) -> None:
        self._unfinished = b""

    def feed(self, data: bytes) -> list[bytes]:
        """The messages that these bytes complete."""
        *bodies, rest = (self._unfinished + data).split(END)
        self._unfinished = rest[: _LONGEST_BODY + 1]  # enough to stay too long
        return [message for body in bodies if (message := _message_in(body))]


def _message_in(body: bytes) -> bytes | None:
    if body.count(ESCAPE) != body.count(ESCAPED_END) + body.count(ESCAPED_ESCAPE):
        return None
    body = body.replace(ESCAPED_END, END).replace(ESCAPED_ESCAPE, ESCAPE)
    if len(body) > LONGEST_MESSAGE + CRC_BYTES or crc_hqx(body, CRC_START):
        return None
    return body[:-CRC_BYTES]


# JOINED: The four messages, byte for byte as in the firmware's protocol.h.


VERSION = 2
BAUD = 115_200
SEQUENCES, THROW_NUMBERS, MOST_CARDS = 2**16, 2**8, 2**16 - 1

_HELLO, _SETUP, _ORDERS, _STATUS = b"\x01Launcher", b"\x02", b"\x03", b"\x04"
_SETUP_FIELDS = Struct("<BI10B8H")
_ORDERS_FIELDS = Struct("<IHBHH?")
_STATUS_FIELDS = Struct("<IHBBHH??")
_WIRINGS = ("h-bridge", "mosfet", "button")


class ThrowOutcome(IntEnum):
    """How the board's latest throw stands."""

    DONE = 0
    THROWING = 1
    STOPPED = 2
    LID_OPEN = 3
    CARD_IN_SLOT = 4
    NO_CARDS = 5
    HOST_QUIET = 6


class Hello(NamedTuple):
    """What a board says while it hears no host."""

    version: int


class Orders(NamedTuple):
    """All that the host wants, so that any one message makes up for those lost before it."""

    session: int
    sequence: int = 0
    throw_number: int = 0
    cards: int = 0  # 0 cuts the throw
    servo_us: int = 0  # 0 ends the pulses
    buzzer: bool = False


class BoardStatus(NamedTuple):
    """All that the board knows."""

    session: int
    sequence: int
    throw_number: int
    outcome: ThrowOutcome
    counted: int
    buttons: int  # bit 0 is the big one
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
    return _ORDERS + _ORDERS_FIELDS.pack(*orders)


def unpack(message: bytes) -> Hello | BoardStatus | None:
    """None for anything that a board does not say."""
    if message[:-1] == _HELLO:
        return Hello(message[-1])
    if message[:1] != _STATUS or len(message) != 1 + _STATUS_FIELDS.size:
        return None
    status = BoardStatus(*_STATUS_FIELDS.unpack(message[1:]))
    try:
        return status._replace(outcome=ThrowOutcome(status.outcome))
    except ValueError:
        return None


def is_newer(sequence: int, than: int) -> bool:
    return 0 < (sequence - than) % SEQUENCES < SEQUENCES // 2
