"""Messages on a stream of bytes: a CRC after each, and SLIP's framing round both."""

from binascii import crc_hqx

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
