"""The camera, which reads each card as it is laid on the pile.

    sources -> frames -> watcher (with reader and deck) -> sightings -> play -> commands

Only `client` talks to the daemon. Every module but this one needs the extra `camera`.
"""

import os
from importlib.util import find_spec

from launcher.errors import LauncherError

# The libraries read these as they load. One thread leaves the other cores to the daemon.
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
