"""Reading text files in the encodings that people save, and escaping text for a terminal."""

import json
import re
from collections.abc import Iterator
from typing import BinaryIO

from launcher.errors import LauncherError

# The pattern matches only from the first of a run of returns, or it would take quadratic time.
_RETURNS_AND_NEWLINE = re.compile(r"\r(?<!\r\r)\r*+\n")
_INVISIBLE = dict.fromkeys(map(ord, "\ufeff\u200b\u2060\u200e\u200f"))


def read_text(stream: BinaryIO, name: str, max_bytes: int, error: type[LauncherError]) -> str:
    """Read UTF-8, UTF-16 or Windows text with any line ending, or raise `error`."""
    data = stream.read(max_bytes + 1)
    if len(data) > max_bytes:
        raise error(f"{name} is larger than the limit of {max_bytes // 1024} KiB")
    try:
        text = _decode(data)
    except UnicodeError:
        raise error(f"{name} is not text: save it as UTF-8") from None
    if "\0" in text:
        raise error(f"{name} is not text: save it as UTF-8")
    text = _RETURNS_AND_NEWLINE.sub("\n", without_invisibles(text))
    return text.replace("\r", "\n").removesuffix("\x1a")


def read_lines(stream: BinaryIO, max_chars: int) -> Iterator[str]:
    """Yield each line of UTF-8 or Windows text as it arrives.

    A very long line is truncated to save memory. It stays longer than `max_chars`, so that the
    caller refuses it.
    """
    max_bytes = 4 * (max_chars + 1)
    while data := stream.readline(max_bytes):
        is_cut = len(data) == max_bytes and not data.endswith(b"\n")
        try:
            line = without_invisibles(data.decode("utf-8"))
        except UnicodeDecodeError:
            line = data.decode("cp1252", "replace")
        # Without the dots, stripping a truncated line's blanks could leave a valid command.
        yield f"{line.strip():<{max_chars}}..." if is_cut else line
        while is_cut and data and not data.endswith(b"\n"):
            data = stream.readline(max_bytes)


def _decode(data: bytes) -> str:
    """Decode with the standard library alone, because the installer reads the settings with it."""
    try:
        # This tells UTF-8, UTF-16 and UTF-32 apart, with or without a byte order mark.
        return data.decode(json.detect_encoding(data))
    except UnicodeDecodeError:
        return data.decode("cp1252")


def without_invisibles(text: str) -> str:
    """Remove the invisible characters that pasted text often contains."""
    return text.translate(_INVISIBLE)


def printable(text: str) -> str:
    """Escape control characters, which a terminal would act on instead of showing."""
    controls = r"[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]"
    return re.sub(controls, lambda found: ascii(found[0])[1:-1], text)
