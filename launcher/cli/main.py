"""The `launcher` command as a process: its streams and its exit."""

import os
import sys
from io import BytesIO, TextIOWrapper

from launcher.starting import lasting_objects


def main() -> None:
    with lasting_objects():
        from launcher.cli.dispatch import run
        from launcher.errors import REFUSED

    sys.stdin = sys.stdin or TextIOWrapper(BytesIO())  # a closed one reads as empty
    for stream in (sys.stdout, sys.stderr):
        if hasattr(stream, "reconfigure"):  # a name must not crash an ASCII terminal
            stream.reconfigure(errors="backslashreplace")
    try:
        sys.exit(run(sys.argv[1:]))
    except OSError:  # nowhere to write, not even the error
        os._exit(REFUSED)
