"""A film of what the camera sees, made only when the owner asks for one."""

import logging
import os
from pathlib import Path

import cv2

from launcher.camera import CameraError
from launcher.camera.pictures import Picture, name_for_opencv
from launcher.camera.sources import FRAMES_PER_S

MOST_MINUTES = 10
MOST_BYTES = 400 * 2**20
log = logging.getLogger(__name__)


class Recording:
    """An AVI file of MJPEG frames. At its limit the recording ends, and the camera goes on."""

    def __init__(self, path: Path) -> None:
        if path.suffix != ".avi":
            raise CameraError(f"A recording is an AVI film: name it as in {path.stem}.avi")
        self._path = Path(name_for_opencv(path))
        try:
            os.close(os.open(path, os.O_CREAT | os.O_EXCL, 0o600))
        except FileExistsError:
            raise CameraError(f"{path} exists already: choose another name") from None
        self._writer: cv2.VideoWriter | None = None
        self._size_px = (0, 0)
        self._frames = 0
        self._is_over = False

    def add(self, picture: Picture) -> None:
        if self._is_over:
            return None
        if self._writer is None:
            self._size_px = (picture.shape[1], picture.shape[0])
            codec = cv2.VideoWriter.fourcc(*"MJPG")
            self._writer = cv2.VideoWriter(
                str(self._path), cv2.CAP_OPENCV_MJPEG, codec, FRAMES_PER_S, self._size_px
            )
        try:
            # A turned phone changes the size.
            self._writer.write(cv2.resize(picture, self._size_px))
            is_full = self._path.stat().st_size >= MOST_BYTES
        except (cv2.error, OSError):
            log.warning("%s cannot be written any more", self._path)
            return self.close()
        self._frames += 1
        if is_full or self._frames >= MOST_MINUTES * 60 * FRAMES_PER_S:
            log.info("The recording has reached its limit")
            self.close()
        return None

    def close(self) -> None:
        if self._is_over:
            return
        self._is_over = True
        if self._writer is None:
            self._path.unlink(missing_ok=True)
            log.info("There was no picture to record")
        else:
            self._writer.release()
            log.info("Recorded %d frames in %s", self._frames, self._path)
