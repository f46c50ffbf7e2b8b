import sys
import threading
from contextlib import closing
from functools import partial
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import islice

import cv2
import numpy as np
import pytest

from launcher.camera import CameraError, sources
from launcher.camera.pictures import encode_jpeg
from launcher.camera.sources import (
    MOST_FRAME_BYTES,
    STALL_S,
    Frame,
    LiveSource,
    Outage,
    jpegs,
    open_source,
)


def grey(level):
    return np.full((48, 64, 3), level, np.uint8)


def first(kind, frames):
    return next(each for each in islice(frames, 100) if isinstance(each, kind))


class Phone(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.login = self.headers["Authorization"]
        self.send_response(404 if self.path == "/missing" else 200)
        self.send_header("Content-Type", "text/html" if self.path == "/" else "multipart/x-mixed")
        self.end_headers()
        while self.path == "/video" and not self.server.done.wait(0.02):
            if self.server.sending:
                self.wfile.write(b"--frame\r\n\r\n" + encode_jpeg(grey(90)) + b"\r\n")

    def log_message(self, *args):
        pass


@pytest.fixture
def phone():
    with ThreadingHTTPServer(("127.0.0.1", 0), Phone) as server:
        server.sending, server.done, server.handle_error = True, threading.Event(), lambda *_: None
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield server
        server.done.set()
        server.shutdown()


def stream(phone, path, login=""):
    address = sources.stream_address(f"http://{login}127.0.0.1:{phone.server_port}{path}")
    return closing(LiveSource(partial(sources.http_stream, address), stall_s=0.3))


def test_a_stream_that_stalls_is_reported_and_comes_back(phone):
    assert STALL_S < 3
    with stream(phone, "/video", "ana:a%20b@") as source:
        frames = iter(source)
        assert first(Frame, frames).picture[0, 0, 0] == 90
        phone.sending = False
        assert first(Outage, frames).reason == "stalled"
        phone.sending = True
        assert first(Frame, frames)
    assert phone.login == "Basic YW5hOmEgYg=="


@pytest.mark.parametrize(
    ("path", "cause"), [("/", "is a page"), ("/missing", "404"), ("/empty", "stopped sending")]
)
def test_a_wrong_address_says_what_is_wrong(phone, path, cause):
    with stream(phone, path) as source:
        assert any(cause in outage.detail for outage in islice(source, 20))


@pytest.mark.parametrize(
    "name", ["rtsp://x/y", "http://", "http://x:port/", "http://[", "nonesuch"]
)
def test_a_name_that_is_no_source_is_refused(name):
    with pytest.raises(CameraError, match="http://"):
        open_source(name)


def test_a_slow_reader_gets_only_the_newest_frame():
    sent, done = threading.Event(), threading.Event()

    def feed():
        for level in (1, 2, 3):
            yield partial(grey, level)
            done.wait(0.11)
        sent.set()
        done.wait()

    with closing(LiveSource(feed)) as source:
        assert sent.wait(10)
        assert next(iter(source)).picture[0, 0, 0] == 3
        done.set()


def test_the_pi_cameras_program_is_started_again_when_it_ends(tmp_path, monkeypatch):
    (tmp_path / "a.jpg").write_bytes(encode_jpeg(grey(90)))
    script = tmp_path / "rpicam-vid"
    script.write_text(
        f"#!{sys.executable}\nimport os\nos.write(1, open('{tmp_path}/a.jpg', 'rb').read())"
    )
    script.chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    with closing(open_source("pi")) as source:
        frames = iter(source)
        assert first(Frame, frames).number < first(Frame, frames).number


def test_a_usb_camera_that_is_plugged_in_late_is_found(tmp_path, monkeypatch, mocker):
    capture = mocker.Mock(retrieve=lambda: (True, grey(90)))
    capture.grab = lambda: not threading.Event().wait(0.02)
    monkeypatch.setattr(cv2, "VideoCapture", lambda *_: capture)
    device = tmp_path / "video0"
    with closing(LiveSource(partial(sources.usb_camera, str(device)), stall_s=0.2)) as source:
        frames = iter(source)
        assert any(outage.reason == "unplugged" for outage in islice(frames, 20))
        device.touch()
        assert first(Frame, frames)
    capture.release.assert_called_once()


def test_pictures_are_cut_whole_from_any_chunks_despite_thumbnails():
    plain, thumbnail = encode_jpeg(grey(90)), encode_jpeg(grey(10))
    jpeg = plain[:2] + b"\xff\xe1" + (len(thumbnail) + 2).to_bytes(2) + thumbnail + plain[2:]
    data = (b"--frame\r\n" + jpeg) * 2
    assert list(jpegs(data[at : at + 7] for at in range(0, len(data), 7))) == [jpeg] * 2


def test_an_endless_frame_is_refused():
    with pytest.raises(CameraError, match="limit of 4 MiB"):
        list(jpegs([encode_jpeg(grey(90))[:-2], bytes(MOST_FRAME_BYTES)]))
