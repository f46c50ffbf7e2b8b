import hashlib
import http.client
import sys
import threading
from contextlib import closing
from functools import partial
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import islice
from pathlib import Path
from urllib.request import parse_http_list, parse_keqv_list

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


BASIC, DIGEST = 'Basic realm="a, b"', 'Digest realm="a, b", nonce="n"'


class Phone(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.logins.append(login := self.headers["Authorization"])
        if self.server.challenges and not self.is_ana(login or ""):
            self.send_response(401)
            for challenge in self.server.challenges:
                self.send_header("WWW-Authenticate", challenge)
            self.end_headers()
            return
        self.send_response(404 if self.path == "/missing" else 200)
        self.send_header("Content-Type", "text/html" if self.path == "/" else "multipart/x-mixed")
        self.end_headers()
        while self.path == "/video" and not self.server.done.wait(0.02):
            if self.server.sending:
                self.wfile.write(b"--frame\r\n\r\n" + encode_jpeg(grey(90)) + b"\r\n")

    def is_ana(self, login):
        if not login.startswith("Digest "):
            return login == "Basic YW5hOmEgw7w=" and BASIC in self.server.challenges
        got = parse_keqv_list(parse_http_list(login.removeprefix("Digest ")))

        def hashed(text):
            return hashlib.new(got["algorithm"].replace("-", ""), text.encode()).hexdigest()

        nonces = f"n:{got['nc']}:{got['cnonce']}:auth" if "qop" in got else "n"
        secret, request = hashed("ana:a, b:a ü"), hashed(f"GET:{self.path}")
        return got["response"] == hashed(f"{secret}:{nonces}:{request}")

    def log_message(self, *args):
        pass


@pytest.fixture
def phone():
    with ThreadingHTTPServer(("127.0.0.1", 0), Phone) as server:
        server.sending, server.done, server.handle_error = True, threading.Event(), lambda *_: None
        server.challenges, server.logins = [], []
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield server
        server.done.set()
        server.shutdown()


def stream(phone, path, login=""):
    address = sources.stream_address(f"http://{login}127.0.0.1:{phone.server_port}{path}")
    return closing(LiveSource(partial(sources.http_stream, address), stall_s=0.3))


def test_a_stream_that_stalls_is_reported_and_comes_back(phone):
    assert STALL_S < 3
    with stream(phone, "/video") as source:
        frames = iter(source)
        assert first(Frame, frames).picture[0, 0, 0] == 90
        phone.sending = False
        assert first(Outage, frames).reason == "stalled"
        phone.sending = True
        assert first(Frame, frames)


def connect(phone, login):
    address = sources.stream_address(f"http://{login}127.0.0.1:{phone.server_port}/video")
    with closing(sources.http_stream(address)) as frames:
        return Frame(next(frames)(), 0, 0).picture


@pytest.mark.parametrize(
    "challenges",
    [
        [BASIC],
        [DIGEST],
        [f'{DIGEST}, qop="auth,auth-int", opaque="o"'],
        [f"{DIGEST}, qop=auth, algorithm=SHA-256"],
        [f"{DIGEST}, algorithm=SHA-512-256", BASIC, DIGEST],
        [f"{BASIC}, {DIGEST}"],
    ],
)
def test_a_login_works_and_a_wrong_password_is_named_but_not_shown(phone, challenges):
    phone.challenges = challenges
    assert connect(phone, "ana:a%20%C3%BC@")[0, 0, 0] == 90
    with pytest.raises(CameraError, match=r"^The stream refuses the user name or the password$"):
        connect(phone, "ana:hunter2@")
    with pytest.raises(CameraError, match="needs a login"):
        connect(phone, "")
    sent_in_clear = any(login.startswith("Basic") for login in filter(None, phone.logins))
    assert sent_in_clear == (challenges == [BASIC])


@pytest.mark.parametrize("challenge", ["Bearer", "Digest junk", "Digest a=", f"{DIGEST}, qop=x"])
def test_a_login_of_another_kind_is_named(phone, challenge):
    phone.challenges = [challenge]
    with pytest.raises(CameraError, match="must be Basic, or Digest"):
        connect(phone, "ana:hunter2@")


def test_a_stream_that_the_service_may_not_reach_says_which_address_to_use(phone, mocker):
    mocker.patch.object(http.client.HTTPConnection, "connect", side_effect=TimeoutError)
    with pytest.raises(CameraError, match=r"127\.0\.0\.2"):
        connect(phone, "")


@pytest.mark.parametrize(
    "name", ["ana:hunter2@127.0.0.1/v", "127.0.0.1/v?p=hunter2", "http://ana:hunter2#@127.0.0.1"]
)
def test_a_mistyped_address_does_not_show_its_password(name):
    with pytest.raises(CameraError, match="looks like") as refusal:
        open_source(name)
    assert "hunter2" not in str(refusal.value)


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


def test_a_refused_login_is_tried_less_and_less_often(mocker):
    pauses, enough = [], threading.Event()

    def pause(self, predicate, seconds):
        pauses.append(seconds)
        if len(pauses) == 9:
            enough.set()
        self.wait(0.001)

    mocker.patch.object(threading.Condition, "wait_for", pause)
    with closing(LiveSource(mocker.Mock(side_effect=CameraError("Wrong password")))):
        assert enough.wait(30)
    assert pauses[:9] == [1, 2, 4, 8, 16, 32, 64, 64, 64]


def test_an_outage_parts_the_views_of_two_cameras():
    def camera(level):
        while not threading.Event().wait(0.01):
            yield partial(grey, level)

    with closing(LiveSource(partial(camera, 1), stall_s=30)) as source:
        frames = iter(source)
        assert next(frames).picture[0, 0, 0] == 1
        for other, level in ((partial(camera, 2), 2), (None, 1)):
            source.use(other)
            assert isinstance(next(frames), Outage)
            assert first(Frame, frames).picture[0, 0, 0] == level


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


@pytest.fixture
def rpicam_vid(tmp_path, monkeypatch):
    """A function that installs Python code as a stand-in for rpicam-vid."""

    def install(code):
        script = tmp_path / "rpicam-vid"
        script.write_text(f"#!{sys.executable}\nimport os, signal, sys\n{code}")
        script.chmod(0o755)

    monkeypatch.setenv("PATH", str(tmp_path))
    return install


SEND_A_PICTURE = f"os.write(1, {encode_jpeg(grey(90))!r})"


@pytest.mark.parametrize(("name", "period"), [("pi", "10000us"), ("pi:60Hz", "8333us")])
def test_a_pi_camera_uses_its_whole_sensor_and_cancels_flicker(rpicam_vid, tmp_path, name, period):
    record = tmp_path / "arguments"
    rpicam_vid(f"print(*sys.argv, file=open('{record}', 'a'), flush=True)\n{SEND_A_PICTURE}")
    with closing(open_source(name)) as source:
        first(Frame, source)
    assert f"--mode 1640:1232 --flicker-period {period} " in record.read_text()


def test_a_pi_cameras_error_is_reported_after_a_long_log(rpicam_vid):
    log = "'INFO Camera\\n' * 20000 + 'ERROR: *** no cameras available ***\\nINFO Closed\\n'"
    rpicam_vid(f"os.close(1)\nsys.stderr.write({log})")
    with closing(open_source("pi")) as source:
        wanted = "The camera's program says: ERROR: no cameras available"
        assert any(outage.detail == wanted for outage in islice(source, 20))


@pytest.mark.parametrize(
    ("log", "error", "words"),
    [
        ("\x1b[1;31mERROR\x1b[0m timed out", OSError, "ERROR timed out"),
        ("INFO", TimeoutError, None),
    ],
)
def test_a_pi_camera_that_hangs_is_given_up(rpicam_vid, monkeypatch, log, error, words):
    rpicam_vid(f"os.write(2, {log.encode()!r})\n{SEND_A_PICTURE}\nsignal.pause()")
    frames = sources.program_output(sources.pi_camera_command(50))
    next(frames)
    monkeypatch.setattr(sources, "_READ_TIMEOUT_S", 0.2)
    with pytest.raises(error, match=words):
        next(frames)


def test_the_pi_cameras_program_is_started_again_when_it_ends(rpicam_vid):
    rpicam_vid(SEND_A_PICTURE)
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
    capture.set.assert_any_call(cv2.CAP_PROP_FOURCC, cv2.VideoWriter.fourcc(*"MJPG"))


def test_a_usb_camera_is_followed_to_its_new_number_and_no_other_is_taken(tmp_path, monkeypatch):
    def plug_in(name, number):
        (tmp_path / f"video{number}").touch()
        (link := tmp_path / name).symlink_to(f"video{number}")
        return link

    monkeypatch.setattr(sources, "USB_CAMERAS", tmp_path)
    monkeypatch.setattr(sources, "usb_camera", lambda path: Path(path).resolve().name)
    monkeypatch.setattr(sources, "LiveSource", lambda connect: connect)
    plug_in("platform-ribbon-video-index0", 0)
    plug_in("usb-Mast-video-index1", 1)
    mast = plug_in("usb-Mast-video-index0", 2)
    plug_in("usb-Door-video-index0", 4)
    opened = open_source("usb")

    assert opened() == "video2"
    mast.unlink()
    with pytest.raises(OSError, match="not plugged in"):
        opened()
    plug_in(mast.name, 6)
    assert opened() == "video6"


def test_pictures_are_cut_whole_from_any_chunks_despite_thumbnails():
    plain, thumbnail = encode_jpeg(grey(90)), encode_jpeg(grey(10))
    jpeg = plain[:2] + b"\xff\xe1" + (len(thumbnail) + 2).to_bytes(2) + thumbnail + plain[2:]
    data = (b"--frame\r\n" + jpeg) * 2
    assert list(jpegs(data[at : at + 7] for at in range(0, len(data), 7))) == [jpeg] * 2


def test_an_endless_frame_is_refused():
    with pytest.raises(CameraError, match="limit of 4 MiB"):
        list(jpegs([encode_jpeg(grey(90))[:-2], bytes(MOST_FRAME_BYTES)]))
