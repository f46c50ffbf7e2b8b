"""Replacing a file so that a power cut leaves the old one or the new one."""

import os
import shutil
from contextlib import suppress
from functools import partial
from pathlib import Path

from launcher.platforms import system


def replace_file(path: Path, data: bytes, *, secret: bool = False) -> None:
    """Write a file atomically, keeping its mode, its owner if allowed, and symbolic links to it.

    A `secret` file is instead readable only by this user, from the moment that it is created.
    """
    target = path.resolve()
    target.parent.mkdir(parents=True, exist_ok=True)
    temporary = target.with_name(f".{target.name}.{os.getpid()}")
    try:
        opener = partial(os.open, mode=0o600 if secret else 0o666)
        with open(temporary, "xb", opener=opener) as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        if not secret:
            with suppress(OSError):  # There may be no old file, and FAT has no modes or owners.
                shutil.copymode(target, temporary)
                system.copy_owner(target, temporary)
        system.replace(temporary, target)
    finally:
        temporary.unlink(missing_ok=True)
