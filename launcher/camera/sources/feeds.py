"""One connection to each kind of live camera."""

import base64
import http.client
import os
import select
import shutil
import subprocess
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from functools import partial
from urllib.parse import SplitResult, quote, unquote, urlsplit

import cv2

from launcher.camera import CameraError
from launcher.camera.pictures import Picture, at_working_size, decode_picture
from launcher.camera.sources.live import Feed
from launcher.camera.sources.mjpeg import jpegs
from launcher.camera.sources.source import FRAMES_PER_S

_WIDTH_PX, _HEIGHT_PX = 640, 480
_SILENCE_S = 5  # before connecting again; a Pi camera takes some seconds to start
_CHUNK_BYTES = 2**18


def usb_camera(device: str) -> Feed:
    os.close(os.open(device, os.O_RDWR | os.O_NONBLOCK))  # OpenCV would not say what is wrong
    capture = cv2.VideoCapture(device, cv2.CAP_V4L2)

    def decode() -> Picture:
        try:
            decoded, picture = capture.retrieve()
        except cv2.error:
            decoded = False
        if not decoded:
            raise CameraError(f"{device} sends damaged pictures")
        return at_working_size(picture)

    try:
        if not capture.isOpened():
            raise OSError(f"{device} is not a camera, or another program has it")
        capture.set(cv2.CAP_PROP_FRAME_WIDTH, _WIDTH_PX)
        capture.set(cv2.CAP_PROP_FRAME_HEIGHT, _HEIGHT_PX)
        while capture.grab():
            yield decode
    finally:
        capture.release()


def pi_camera_command() -> list[str]:
    found = shutil.which("rpicam-vid") or shutil.which("libcamera-vid")
    if not found:
        raise CameraError("A Pi camera needs rpicam-vid: sudo apt install rpicam-apps-lite")
    size = f"--width {_WIDTH_PX} --height {_HEIGHT_PX} --framerate {FRAMES_PER_S}"
    rest = "--codec mjpeg --quality 85 --timeout 0 --nopreview --flush --output -"
    return [found, *size.split(), *rest.split()]


def program(command: Sequence[str]) -> Feed:
    """A program that writes MJPEG to its standard output."""
    quiet = subprocess.DEVNULL
    with subprocess.Popen(command, stdin=quiet, stdout=subprocess.PIPE, stderr=quiet) as process:
        assert process.stdout
        try:
            yield from _frames(_chunks(process.stdout.fileno()))
        finally:
            process.kill()


def _chunks(pipe: int) -> Iterator[bytes]:
    while select.select([pipe], [], [], _SILENCE_S)[0]:
        if not (chunk := os.read(pipe, _CHUNK_BYTES)):
            return
        yield chunk
    raise TimeoutError


def stream_address(text: str) -> SplitResult:
    try:
        address = urlsplit(text)
        if address.scheme == "http" and address.hostname and address.port != 0:
            address.hostname.encode("idna")
            return address
    except ValueError:
        pass
    raise CameraError("A stream's address looks like http://192.168.1.20:8080/video")


def http_stream(address: SplitResult) -> Feed:
    """It follows no redirect and uses no proxy, so it talks to that one address alone."""
    headers = {}
    if address.username:
        login = unquote(f"{address.username}:{address.password or ''}")
        headers["Authorization"] = f"Basic {base64.b64encode(login.encode()).decode()}"
    path = quote(address._replace(scheme="", netloc="", fragment="").geturl() or "/", "/?&=%+:,")
    try:
        phone = http.client.HTTPConnection(address.hostname or "", address.port or 80, _SILENCE_S)
        with closing(phone):
            phone.request("GET", path, headers=headers)
            with phone.getresponse() as answer:
                if answer.status != 200:
                    raise CameraError(f"The stream's address answers with status {answer.status}")
                if answer.getheader("Content-Type", "").startswith("text/"):
                    raise CameraError("That address is a page: give its MJPEG stream's instead")
                yield from _frames(iter(partial(answer.read1, _CHUNK_BYTES), b""))
    except (http.client.IncompleteRead, http.client.RemoteDisconnected):
        return
    except http.client.HTTPException:
        raise CameraError("That address does not answer in HTTP") from None


def _frames(chunks: Iterable[bytes]) -> Feed:
    for jpeg in jpegs(chunks):
        yield partial(decode_picture, jpeg, "The camera's picture")
