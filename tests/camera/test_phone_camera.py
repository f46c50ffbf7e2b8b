"""A phone as the camera, played by plain HTTP requests. The page's own tests use a browser."""

import json
import signal
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import pytest

from launcher.camera.pictures import encode_jpeg
from launcher.server import camera_process, phone_camera
from launcher.server.camera_relay import MAX_PHOTO_BYTES, MAX_PHOTOS
from launcher.server.phone_camera import FRAMES_A_SECOND, MAX_FRAME_BYTES, MAX_UPLOADS
from tests.support.daemon import wait_until
from tests.support.server import running_server


def jpeg(width=320, height=240, level=120):
    return encode_jpeg(np.full((height, width, 3), level, np.uint8))


def answer_of(response):
    return {"status": response.status, **json.loads(response.body)}


def post_frame(daemon, query="phone=ana", body=None):
    body = jpeg() if body is None else body
    return answer_of(daemon.http("POST", f"/api/camera/frame?{query}", body))


def report(daemon, health="idle", **more):
    body = {"name": "a", "health": health, **more}
    return daemon.client.request("POST", "/api/camera/report", body)


def health_of(daemon):
    return (daemon.state["camera"] or {}).get("health")


def picture_of(daemon):
    return daemon.client.get("/api/camera/view").get("picture")


@contextmanager
def sending(daemon, query="phone=ana"):
    done = threading.Event()

    def send():
        while not done.wait(0.1):
            post_frame(daemon, query)

    with ThreadPoolExecutor() as pool:
        sent = pool.submit(send)
        try:
            yield
        finally:
            done.set()
            sent.result()


@pytest.fixture
def bare_server(home):
    with running_server(home) as server:
        yield server


@pytest.fixture
def server(bare_server, mocker):
    """A server whose camera process is played by the test."""
    mocker.patch.object(camera_process.CameraProcess, "start")
    return bare_server


def test_frames_need_the_token_and_only_the_socket_can_read_them(server):
    for method, route in (("POST", "frame"), ("POST", "hand"), ("DELETE", "phone")):
        assert server.http(method, f"/api/camera/{route}?phone=a", jpeg(), {}).status == 401
    for route in ("frames", "photo?id=1"):
        assert server.http("GET", f"/api/camera/{route}").status == 404
    assert report(server)["phone"] is None


@pytest.mark.parametrize(
    ("body", "status", "words"),
    [
        (b"", 415, "must be a JPEG"),
        (b"\x89PNG\r\n", 415, "must be a JPEG"),
        (jpeg()[:-40], 400, "cut short"),
        (b"\xff\xd8\xff" + bytes(999) + b"\xff\xd9", 400, "damaged"),
        (jpeg(2000, 240), 400, "2000 x 240 pixels"),
        (jpeg(320, 8), 400, "320 x 8 pixels"),
        (jpeg() + bytes(MAX_FRAME_BYTES), 413, f"A frame has at most {MAX_FRAME_BYTES} bytes"),
    ],
    ids=["empty", "png", "short", "junk", "wide", "narrow", "large"],
)
def test_a_bad_frame_is_refused_and_does_not_take_the_camera(server, body, status, words):
    assert post_frame(server)["ok"]
    refused = post_frame(server, "phone=ben&take=1", body)
    assert refused["status"] == status
    assert words in refused["error"]["message"]
    assert report(server)["phone"] == "ana"


def test_frames_are_limited_in_rate_and_stop_is_not(server, mocker):
    mocker.patch.object(phone_camera, "time", mocker.Mock(monotonic=lambda: 0.0))
    statuses = [post_frame(server)["status"] for _ in range(FRAMES_A_SECOND + 2)]
    assert statuses == [200] * FRAMES_A_SECOND + [429] * 2
    assert server.http("POST", "/api/command", {"line": "stop"}).status == 200


@pytest.mark.parametrize(
    ("route", "most", "code"),
    [("frame?phone=ana", MAX_UPLOADS, "too-fast"), ("hand", MAX_PHOTOS, "busy")],
)
def test_only_a_few_uploads_are_held_at_once(server, route, most, code):
    head = f"POST /api/camera/{route} HTTP/1.1\r\nHost: x\r\nContent-Length: 9\r\n"
    uploads = [server.client._connect(30)[0] for _ in range(most)]
    for upload in uploads:
        upload.sendall(f"{head}Expect: 100-continue\r\n\r\n".encode())
        assert b"100" in upload.recv(99)  # The route has begun to read the body.
    assert answer_of(server.http("POST", f"/api/camera/{route}", jpeg()))["error"]["code"] == code
    for upload in uploads:
        upload.close()


def test_the_phone_that_asked_last_is_the_camera_and_the_other_is_told(server):
    assert post_frame(server, "phone=ana&take=1")["ok"]
    assert post_frame(server, "phone=ben")["error"]["code"] == "camera-taken"
    assert post_frame(server, "phone=ben&take=1")["ok"]
    refused = post_frame(server, "phone=ana&lang=de")
    assert refused["error"]["message"] == "Jetzt ist ein anderes Handy die Kamera"
    server.http("DELETE", "/api/camera/phone?phone=ana")
    assert report(server)["phone"] == "ben"
    server.http("DELETE", "/api/camera/phone?phone=ben")
    assert report(server)["phone"] is None


def test_a_frame_goes_only_to_a_reader_that_is_waiting_and_phones_are_never_mixed(server):
    post_frame(server, body=jpeg(level=1))
    with server.client.response("GET", "/api/camera/frames") as frames:
        post_frame(server, body=jpeg(level=2))
        post_frame(server, "phone=ben&take=1", jpeg(level=3))
        assert frames.read() == jpeg(level=2)


def test_missing_pictures_are_put_down_to_the_right_cause(server, mocker):
    clock = mocker.Mock(monotonic=lambda: clock.now_s, now_s=0.0)
    mocker.patch.object(phone_camera, "time", clock)
    mocker.patch("launcher.server.camera_relay.time", clock)
    mocker.patch("launcher.server.camera_relay.POLL_S", 0.01)

    def shown(reported, at_s, sends=False):
        clock.now_s = at_s
        assert not sends or post_frame(server)["ok"]
        report(server, reported, needs_phone=True)
        return health_of(server)

    assert shown("unplugged", 0) is None
    assert shown("stalled", 1, sends=True) is None
    assert shown("watching", 2, sends=True) == "watching"
    assert shown("stalled", 5) == "asleep"
    assert shown("stalled", 6, sends=True) == "asleep"
    assert [shown("stalled", at_s, sends=True) for at_s in range(7, 12)][-1] == "stalled"
    assert shown("stalled", 12 + phone_camera.FORGOTTEN_S) == "off"


def test_a_photograph_is_held_only_until_it_is_read(server):
    with ThreadPoolExecutor() as phones:
        asking = phones.submit(server.http, "POST", "/api/camera/hand?game=casual", b"photograph")
        [asked] = wait_until(lambda: report(server)["requests"])

        def photograph():
            with server.client.response("GET", f"/api/camera/photo?id={asked['id']}") as photo:
                return photo.read()

        assert (asked["what"], asked["params"]) == ("hand", {"game": "casual"})
        assert photograph() == b"photograph"
        server.client.request("POST", f"/api/camera/answer?id={asked['id']}", {"points": 5})
        assert json.loads(asking.result().body) == {"points": 5}
        assert photograph() == b""
    assert server.http("POST", "/api/camera/hand", bytes(MAX_PHOTO_BYTES + 1)).status == 413


def test_without_the_extra_the_page_is_told_how_to_add_it(bare_server, mocker):
    mocker.patch("launcher.camera.find_spec", return_value=None)
    server = bare_server
    for refused in (post_frame(server), answer_of(server.http("GET", "/api/camera/phone"))):
        assert refused["error"]["code"] == "no-camera-extra"
        assert 'pip install ".[camera]"' in refused["error"]["message"]


def test_an_installed_daemon_never_starts_the_camera_with_its_own_rights(bare_server, home, mocker):
    mocker.patch.object(camera_process, "SERVICE_STATE", str(home))
    assert "Extras and updates" in post_frame(bare_server)["error"]["message"]


def test_the_daemon_starts_the_process_and_a_sleeping_phone_is_announced(daemon, home):
    def files():
        return {path.name for path in home.rglob("*")}

    daemon.run("new extreme Ana Ben")
    before = files()
    with sending(daemon):
        wait_until(lambda: picture_of(daemon))
    wait_until(lambda: health_of(daemon) == "asleep")
    spoken = (event["text"] for event in daemon.client.events_after(0, 10))
    assert daemon.state["camera"]["problem"] in spoken
    with sending(daemon):
        wait_until(lambda: health_of(daemon) != "asleep" and picture_of(daemon))
    assert files() == before
    assert daemon.end() == 0
    assert "Traceback" not in daemon.log.read_text()


@pytest.mark.skipif(sys.platform != "linux", reason="It reads /proc.")
def test_the_daemon_loads_no_large_library_and_its_child_ends_when_it_is_killed(daemon):
    with sending(daemon):
        wait_until(lambda: picture_of(daemon))
    assert daemon.http("POST", "/api/secure-address").status == 200
    process = Path(f"/proc/{daemon.process.pid}")
    libraries = (process / "maps").read_text()
    assert not [name for name in ("cv2", "numpy", "cryptography") if name in libraries]
    [child] = "".join(path.read_text() for path in process.glob("task/*/children")).split()

    daemon.end(signal.SIGKILL)

    def has_ended():
        try:
            return not Path(f"/proc/{child}/cmdline").read_bytes()
        except OSError:
            return True

    wait_until(has_ended)


def test_a_phone_takes_the_place_of_another_camera_until_it_stops(daemon, make_camera):
    with sending(daemon):
        phones_picture = wait_until(lambda: picture_of(daemon))
    daemon.http("DELETE", "/api/camera/phone?phone=ana")
    make_camera()  # The daemon's own child gives way to this process.
    wait_until(lambda: picture_of(daemon) not in (None, phones_picture))
    with sending(daemon):
        wait_until(lambda: picture_of(daemon) == phones_picture)
    daemon.http("DELETE", "/api/camera/phone?phone=ana")
    wait_until(lambda: picture_of(daemon) not in (None, phones_picture))
