"""Cutting a stream of bytes into its JPEG pictures, whatever lies between them."""

from collections.abc import Iterable, Iterator

from launcher.camera import CameraError

MOST_FRAME_BYTES = 4 * 2**20
_START, _END, _SCAN = b"\xff\xd8\xff", b"\xff\xd9", 0xDA


def jpegs(chunks: Iterable[bytes]) -> Iterator[bytes]:
    """The newest whole picture after each chunk that ends one."""
    held = bytearray()
    for chunk in chunks:
        held += chunk
        newest = None
        while (start := held.find(_START)) >= 0 and (end := _end_of(held, start)):
            newest = bytes(held[start:end])
            del held[:end]
        if newest:
            yield newest
        if len(held) > MOST_FRAME_BYTES:
            limit = f"{MOST_FRAME_BYTES // 2**20} MiB"
            raise CameraError(f"The stream is not MJPEG, or a frame is over the limit of {limit}")


def _end_of(data: bytearray, start: int) -> int | None:
    """Steps over the header's segments, since a thumbnail in one has an end mark of its own."""
    at = start + 2
    while at + 4 <= len(data):
        if data[at] != 0xFF or data[at + 1] == _SCAN:
            end = data.find(_END, at)
            return end + 2 if end >= 0 else None
        at += 2 + int.from_bytes(data[at + 2 : at + 4])
    return None
