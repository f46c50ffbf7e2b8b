"""Where frames come from: a USB camera, a Pi camera, a phone, an MJPEG stream, or a film."""

import http.client
import os
import re
import select
import shutil
import subprocess
import threading
import time
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path
from typing import Literal, Protocol
from urllib.parse import SplitResult, quote, urlsplit

import cv2

from launcher.camera import CameraError
from launcher.camera.pictures import (
    WORKING_SIDE_PX,
    Picture,
    at_working_size,
    check_size,
    decode_picture,
    name_for_opencv,
    require_file,
)
from launcher.camera.stream_login import authorization
from launcher.camera.thumbnail import Thumbnail
from launcher.client.daemon import Daemon
from launcher.errors import NoDaemonError
from launcher.platforms import require_linux

FRAMES_PER_S = 10
STALL_S = 2.0
MOST_FRAME_BYTES = 4 * 2**20
MOST_FILM_PIXELS = 9_000_000
MOST_FILM_HOURS = 4
USB_CAMERAS = Path("/dev/v4l/by-id")
_WIDTH_PX, _HEIGHT_PX = 640, 480
_RETRY_S, _MOST_DOUBLINGS = 0.5, 7
_READ_TIMEOUT_S = 5  # A Pi camera takes some seconds to start.
_CHUNK_BYTES = 2**18
_LOG_BYTES = 2**12
_REFUSED = (http.HTTPStatus.UNAUTHORIZED, http.HTTPStatus.FORBIDDEN)
_START, _END, _SCAN = b"\xff\xd8\xff", b"\xff\xd9", 0xDA  # These are JPEG's markers.


class Frame:
    """One picture. `number` and `time_s` only rise, and in a film they count from its start.

    A JPEG is decoded in full only when its `picture` is wanted, which at rest is seldom.
    """

    def __init__(self, content: Picture | bytes, number: int, time_s: float) -> None:
        self._content, self.number, self.time_s = content, number, time_s
        self.thumbnail = Thumbnail(self._at_size(Thumbnail.SIDE_PX))

    @cached_property
    def picture(self) -> Picture:
        return self._at_size(WORKING_SIDE_PX)

    def _at_size(self, side_px: int) -> Picture:
        if isinstance(self._content, bytes):
            return decode_picture(self._content, "The camera's picture", side_px)
        return at_working_size(self._content, side_px)


@dataclass(frozen=True)
class Outage:
    """A report that no frame has come for a while. `detail` is for the owner, in English."""

    reason: Literal["unplugged", "stalled", "bad-stream"]
    detail: str


_STALLED = Outage("stalled", "The camera sends no pictures")


class Source(Protocol):
    """A camera or a film."""

    def __iter__(self) -> Iterator[Frame | Outage]:
        """Yield about ten frames a second. A live source ends only when it is closed."""

    def close(self) -> None: ...


def jpegs(chunks: Iterable[bytes]) -> Iterator[bytes]:
    """Cut a stream of bytes into JPEG pictures, and yield the newest one that each chunk ends."""
    buffer = bytearray()
    for chunk in chunks:
        buffer += chunk
        newest = None
        while (start := buffer.find(_START)) >= 0 and (end := _end_of(buffer, start)):
            newest = bytes(buffer[start:end])
            del buffer[:end]
        if newest:
            yield newest
        if len(buffer) > MOST_FRAME_BYTES:
            limit = f"{MOST_FRAME_BYTES // 2**20} MiB"
            raise CameraError(f"The stream is not MJPEG, or a frame is over the limit of {limit}")


def _end_of(data: bytearray, start: int) -> int | None:
    """Where the picture ends. The header is skipped, since a thumbnail has its own end marker."""
    at = start + 2
    while at + 4 <= len(data):
        if data[at] != 0xFF or data[at + 1] == _SCAN:
            end = data.find(_END, at)
            return end + 2 if end >= 0 else None
        at += 2 + int.from_bytes(data[at + 2 : at + 4])
    return None


FrameStream = Generator[Callable[[], Picture | bytes], None, None]
"""One connection to a camera. It yields a function that fetches each frame, and raises if lost."""


class LiveSource:
    """A camera that is read by its own thread, so that only its newest frame is ever seen.

    When the connection is lost, it yields an `Outage` again and again until it has reconnected.
    """

    def __init__(self, connect: Callable[[], FrameStream], stall_s: float = STALL_S) -> None:
        self._own, self._stall_s = connect, stall_s
        self.needs_phone = connect is _no_camera
        self._changed = threading.Condition()
        self._connect: Callable[[], FrameStream] | None = connect  # It is None once closed.
        self._newest: Frame | None = None
        self._outage = _STALLED
        self._count = 0
        self._thread = threading.Thread(target=self._keep_reading, name="camera", daemon=True)
        self._thread.start()

    def __iter__(self) -> Iterator[Frame | Outage]:
        wait_s, seen = self._stall_s, self._connect
        while True:
            with self._changed:
                self._changed.wait_for(lambda: self._newest or not self._connect, wait_s)
                frame, self._newest = self._newest, None
                if self._connect is not seen:  # An outage parts the views of two cameras.
                    frame, seen = None, self._connect
            if not seen:
                return
            wait_s = self._stall_s if frame else min(self._stall_s, _RETRY_S)
            yield frame or self._outage

    def use(self, other: Callable[[], FrameStream] | None) -> None:
        """Read another camera in place of its own, or with None its own again."""
        with self._changed:
            self._connect, self._outage = self._connect and (other or self._own), _STALLED
            self._changed.notify_all()

    def close(self) -> None:
        """Stop reading. Any thread may call this."""
        with self._changed:
            self._connect = None
            self._changed.notify_all()
        self._thread.join(timeout=6)

    def _keep_reading(self) -> None:
        refusals = 0
        while connect := self._connect:
            try:
                with closing(connect()) as stream:
                    self._read(stream, connect)
            except (TimeoutError, NoDaemonError):
                self._outage, refusals = _STALLED, 0
            except OSError as error:
                self._outage, refusals = Outage("unplugged", error.strerror or str(error)), 0
            except CameraError as error:  # Some cameras lock an account after a few bad logins.
                self._outage, refusals = Outage("bad-stream", str(error)), refusals + 1
            with self._changed:
                pause_s = _RETRY_S * 2 ** min(refusals, _MOST_DOUBLINGS)
                self._changed.wait_for(lambda: self._connect is not connect, pause_s)

    def _read(self, stream: FrameStream, connect: object) -> None:
        due_s = 0.0
        for fetch in stream:
            now_s = time.monotonic()
            if now_s < due_s:
                continue
            due_s = max(due_s + 1 / FRAMES_PER_S, now_s + 0.5 / FRAMES_PER_S)
            try:
                frame, outage = Frame(fetch(), self._count, now_s), _STALLED
            except CameraError as error:  # Wi-Fi damages a frame now and then.
                frame, outage = None, Outage("bad-stream", str(error))
            self._count += 1
            with self._changed:
                if self._connect is not connect:
                    return
                self._newest, self._outage = frame or self._newest, outage
                self._changed.notify_all()
        raise OSError("The camera stopped sending")


def _no_camera() -> FrameStream:
    raise OSError("No phone is the camera")


def phone_frames(daemon: Daemon) -> FrameStream:
    """The frames that a phone's page posts to the daemon."""
    with daemon.response("GET", "/api/camera/frames", timeout_s=_READ_TIMEOUT_S) as answer:
        yield from _frames(iter(partial(answer.read1, _CHUNK_BYTES), b""))


def first_usb_camera(others: set[Path]) -> FrameStream:
    """The first USB camera, whatever its number. A Pi camera or a replug changes the numbers.

    `others` collects the cameras passed over, so that none takes the place of an unplugged one.
    """
    found = sorted(set(USB_CAMERAS.glob("usb-*-video-index0")) - others, key=Path.resolve)
    if not found:
        raise OSError("The USB camera is not plugged in")
    others.update(found[1:])
    return usb_camera(str(found[0]))


def usb_camera(device: str) -> FrameStream:
    # This raises the reason that OpenCV would hide.
    os.close(os.open(device, os.O_RDWR | os.O_NONBLOCK))
    capture = cv2.VideoCapture(device, cv2.CAP_V4L2)

    def decode() -> Picture:
        try:
            decoded, picture = capture.retrieve()
        except cv2.error:
            decoded = False
        if not decoded:
            raise CameraError(f"{device} sends damaged pictures")
        return picture

    try:
        if not capture.isOpened():
            raise OSError(f"{device} is not a camera, or another program has it")
        # Uncompressed frames would fill much of the USB bus. A camera with no MJPG ignores this.
        capture.set(cv2.CAP_PROP_FOURCC, int.from_bytes(b"MJPG", "little"))
        capture.set(cv2.CAP_PROP_FRAME_WIDTH, _WIDTH_PX)
        capture.set(cv2.CAP_PROP_FRAME_HEIGHT, _HEIGHT_PX)
        while capture.grab():
            yield decode
    finally:
        capture.release()


def pi_camera_command(mains_hz: int) -> list[str]:
    found = shutil.which("rpicam-vid") or shutil.which("libcamera-vid")
    if not found:
        raise CameraError("A Pi camera needs rpicam-vid: sudo apt install rpicam-apps-lite")
    size = f"--width {_WIDTH_PX} --height {_HEIGHT_PX} --framerate {FRAMES_PER_S}"
    # With no mode, a small picture shows only the middle of the sensor. Lamps flicker twice in
    # each cycle of the mains.
    sensor = f"--mode 1640:1232 --flicker-period {10**6 // (2 * mains_hz)}us"
    rest = "--codec mjpeg --quality 85 --timeout 0 --nopreview --flush --output -"
    return [found, *size.split(), *sensor.split(), *rest.split()]


def program_output(command: Sequence[str]) -> FrameStream:
    """The frames of a program that writes MJPEG to its standard output."""
    pipe = subprocess.PIPE
    with subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=pipe, stderr=pipe) as process:
        assert process.stdout
        assert process.stderr
        try:
            yield from _frames(_chunks(process.stdout.fileno(), process.stderr.fileno()))
        finally:
            process.kill()


def _chunks(output: int, errors: int) -> Iterator[bytes]:
    """A program's output. When that ends or stalls, its last error message is raised."""
    pipes, log, output_s = [output, errors], b"", time.monotonic()
    while pipes and (left_s := output_s + _READ_TIMEOUT_S - time.monotonic()) > 0:
        for pipe in select.select(pipes, [], [], left_s)[0]:
            if not (chunk := os.read(pipe, _CHUNK_BYTES)):
                pipes.remove(pipe)
            elif pipe == errors:
                log = (log + chunk)[-_LOG_BYTES:]
            else:
                yield chunk
                output_s = time.monotonic()
    # The pattern matches libcamera's colour codes, and the stars around rpicam-vid's errors.
    lines = re.sub(r"\x1b\[[\d;]*m| \*\*\*", "", log.decode(errors="replace")).splitlines()
    if said := [line for line in lines if line.strip() and not re.search("INFO|WARN", line)]:
        raise OSError(f"The camera's program says: {said[-1]}")
    if pipes:
        raise TimeoutError


def stream_address(text: str) -> SplitResult:
    try:
        address = urlsplit(text)
        if address.scheme == "http" and address.hostname and address.port != 0:
            address.hostname.encode("idna")
            return address
    except ValueError:
        pass
    raise CameraError(
        "A stream's address looks like http://192.168.1.20:8080/video. "
        "In a password, write # as %23, / as %2F and ? as %3F"
    )


def http_stream(address: SplitResult) -> FrameStream:
    """The frames of an MJPEG stream. No redirect or proxy can lead to another address."""
    path = quote(address._replace(scheme="", netloc="", fragment="").geturl() or "/", "/?&=%+:,")
    try:
        phone = http.client.HTTPConnection(
            address.hostname or "", address.port or 80, _READ_TIMEOUT_S
        )
        with closing(phone), _logged_in(phone, address, path) as answer:
            if answer.status in _REFUSED:
                raise CameraError("The stream refuses the user name or the password")
            if answer.status != 200:
                raise CameraError(f"The stream's address answers with status {answer.status}")
            if answer.getheader("Content-Type", "").startswith("text/"):
                raise CameraError("That address is a page: give its MJPEG stream's instead")
            yield from _frames(iter(partial(answer.read1, _CHUNK_BYTES), b""))
    except (http.client.IncompleteRead, http.client.RemoteDisconnected):
        return
    except http.client.HTTPException:
        raise CameraError("That address does not answer in HTTP") from None


def _logged_in(
    phone: http.client.HTTPConnection, address: SplitResult, path: str
) -> http.client.HTTPResponse:
    """Ask for the stream. A login is sent only if it is wanted, since Basic shows the password."""
    try:
        phone.request("GET", path)
    except (TimeoutError, PermissionError):
        if address.hostname in ("localhost", "127.0.0.1", "::1"):  # The service's unit bars these.
            raise CameraError("The service reaches a stream on this Pi only at 127.0.0.2") from None
        raise
    answer = phone.getresponse()
    if answer.status not in _REFUSED:
        return answer
    answer.close()
    phone.close()  # The next request connects again.
    login = authorization(address, path, answer.headers.get_all("WWW-Authenticate", []))
    phone.request("GET", path, headers={"Authorization": login})
    return phone.getresponse()


def _frames(chunks: Iterable[bytes]) -> FrameStream:
    return (partial(bytes, jpeg) for jpeg in jpegs(chunks))


def is_film(path: Path) -> bool:
    """Whether the file begins as a film does. FFmpeg would also open playlists and their URLs."""
    require_file(path)
    with path.open("rb") as file:
        head = file.read(12)
    if head[4:8] == b"ftyp":
        return head[8:] not in (b"heic", b"heix", b"mif1", b"avif")  # These are still pictures.
    return (head[:4], head[8:]) == (b"RIFF", b"AVI ") or head[:4] == b"\x1a\x45\xdf\xa3"


class Film:
    """A film, which is read as fast as its frames are asked for."""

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
                    yield Frame(picture, number, number / self._frames_per_s)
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


def open_source(name: str, *, in_real_time: bool = False) -> Source:
    """Open `usb`, `usb:1`, a device's path, `pi`, `pi:60hz`, `phone`, an `http://` URL or a film.

    A camera that is not connected yet is not an error. It gives outages until it is.
    """
    if name.lower() == "phone":
        return LiveSource(_no_camera)
    if re.fullmatch(r"(usb|pi)(:.*)?|/dev/.*", name, re.IGNORECASE):
        require_linux("A USB or Pi camera", "use the page's Camera screen, with the source `phone`")
    if name.lower() == "usb":
        return LiveSource(partial(first_usb_camera, set()))
    if usb := re.fullmatch(r"usb:(\d{1,3})", name, re.IGNORECASE):
        name = f"/dev/video{usb[1]}"
    if name.startswith("/dev/"):
        return LiveSource(partial(usb_camera, name))
    if pi := re.fullmatch(r"pi(?::(50|60)hz)?", name, re.IGNORECASE):
        return LiveSource(partial(program_output, pi_camera_command(int(pi[1] or 50))))
    # A mistyped address may hold a password, which the last message here would show.
    if "://" in name or (re.search("[@?=]", name) and not Path(name).exists()):
        return LiveSource(partial(http_stream, stream_address(name)))
    if not Path(name).exists():
        raise CameraError(
            f"{name} is no camera or film: try usb, pi, phone, an http:// URL or a file"
        )
    return (PlayedFilm if in_real_time else Film)(Path(name))
