"""Where frames come from: a USB camera, a Pi camera, a phone's stream, or a film."""

import re
from functools import partial
from pathlib import Path

from launcher.camera import CameraError
from launcher.camera.sources import feeds
from launcher.camera.sources.film import Film, PlayedFilm
from launcher.camera.sources.live import LiveSource
from launcher.camera.sources.source import Frame, Outage, Source

__all__ = ["Frame", "Outage", "Source", "open_source"]


def open_source(name: str, *, in_real_time: bool = False) -> Source:
    """`usb`, `usb:1` or a device's path; `pi`; an `http://` address; or a film's path.

    A camera that is not there yet is no error: it gives outages until it is.
    """
    if usb := re.fullmatch(r"usb(?::(\d{1,3}))?", name, re.IGNORECASE):
        name = f"/dev/video{usb[1] or 0}"
    if name.startswith("/dev/"):
        return LiveSource(partial(feeds.usb_camera, name))
    if name.lower() == "pi":
        return LiveSource(partial(feeds.program, feeds.pi_camera_command()))
    if "://" in name:
        return LiveSource(partial(feeds.http_stream, feeds.stream_address(name)))
    if not Path(name).exists():
        raise CameraError(f"{name} is no camera or film: try usb, pi, an http:// address or a file")
    return (PlayedFilm if in_real_time else Film)(Path(name))
