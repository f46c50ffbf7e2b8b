"""Seeing cards: sources of frames, taught decks, a reader, and a watcher of the pile.

Only `client` talks to the daemon. Its modules need the extra `camera`; this one does not.
"""

import os
from importlib.util import find_spec

from launcher.errors import LauncherError

# These are read once, as the libraries load. The other cores are the daemon's.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
os.environ.setdefault("OPENCV_LOG_LEVEL", "SILENT")
os.environ.setdefault("OPENCV_FFMPEG_LOGLEVEL", "-8")


class CameraError(LauncherError):
    """A picture, film, source or deck that cannot be used."""

    code = "camera"


def require_extra() -> None:
    if not all(map(find_spec, ("cv2", "numpy", "PIL"))):
        raise CameraError(
            "The camera needs its extra: run `sudo launcher install --camera` on a Pi, "
            "or else pip install '.[camera]' in the project's folder",
            "no-camera-extra",
        )
