"""A film, read as fast as it is asked for."""

import time
from collections.abc import Iterator
from pathlib import Path

import cv2

from launcher.camera import CameraError
from launcher.camera.pictures import at_working_size, check_size, name_for_opencv, require_file
from launcher.camera.sources.source import FRAMES_PER_S, Frame

MOST_FILM_PIXELS = 9_000_000
MOST_FILM_HOURS = 4


def is_film(path: Path) -> bool:
    """By its first bytes. Other things that FFmpeg opens, such as playlists, can name addresses."""
    require_file(path)
    with path.open("rb") as file:
        head = file.read(12)
    if head[4:8] == b"ftyp":
        return head[8:] not in (b"heic", b"heix", b"mif1", b"avif")  # stills
    return (head[:4], head[8:]) == (b"RIFF", b"AVI ") or head[:4] == b"\x1a\x45\xdf\xa3"


class Film:
    def __init__(self, path: Path) -> None:
        if not is_film(path):
            raise CameraError(f"{path} is not an AVI, MP4, MOV, MKV or WebM film")
        self._path = path
        threads = [cv2.CAP_PROP_N_THREADS, 1] if hasattr(cv2, "CAP_PROP_N_THREADS") else []
        self._capture = capture = cv2.VideoCapture(name_for_opencv(path), cv2.CAP_FFMPEG, threads)
        if not capture.isOpened():
            raise CameraError(f"{path} is damaged, or in a format that cannot be played")
        width, height = map(capture.get, (cv2.CAP_PROP_FRAME_WIDTH, cv2.CAP_PROP_FRAME_HEIGHT))
        check_size(int(width), int(height), str(path), MOST_FILM_PIXELS)
        rate = capture.get(cv2.CAP_PROP_FPS)
        self._frames_per_s = rate if 0 < rate <= 240 else FRAMES_PER_S
        self._length = capture.get(cv2.CAP_PROP_FRAME_COUNT)
        if self._length / self._frames_per_s > MOST_FILM_HOURS * 3600:
            raise CameraError(f"{path} is longer than the limit of {MOST_FILM_HOURS} hours")

    def __iter__(self) -> Iterator[Frame]:
        every = max(1, round(self._frames_per_s / FRAMES_PER_S))
        number = 0
        while self._capture.grab():
            if number % every == 0:
                decoded, picture = self._capture.retrieve()
                if decoded:
                    yield Frame(at_working_size(picture), number, number / self._frames_per_s)
            number += 1
        # Some formats only estimate their length.
        if self._capture.isOpened() and number < max(1, 0.9 * self._length):
            raise CameraError(f"{self._path} is damaged or cut short after {number} frames")

    def close(self) -> None:
        self._capture.release()


class PlayedFilm(Film):
    """A film at its own speed, to stand in for a camera."""

    def __iter__(self) -> Iterator[Frame]:
        started_s = time.monotonic()
        for frame in super().__iter__():
            time.sleep(max(0, started_s + frame.time_s - time.monotonic()))
            yield frame
