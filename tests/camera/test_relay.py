"""The daemon's side: it relays, within bounds, and tells of the camera's health."""

import json
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from launcher.errors import NoDaemonError
from launcher.server.camera_relay import MAX_ANSWER_BYTES, MAX_WAITING
from launcher.table.camera_health import HEALTHS, IN_USE_S, in_words
from launcher.table.events import Announced
from rules.wording import Translator
from tests.support.daemon import wait_until

PAGES_ROUTES = [
    ("GET", "/api/camera/view"),
    ("GET", "/api/camera/deck"),
    ("POST", "/api/camera/teach"),
]


def report(daemon, health="idle"):
    return daemon.client.request("POST", "/api/camera/report", {"name": "a", "health": health})


def requests_for(daemon, count):
    requests = []
    for _ in range(50):
        if len(requests) < count:
            requests += report(daemon)["requests"]
    return requests


def test_pictures_need_the_token_and_only_the_socket_may_be_the_camera(daemon):
    for method, path in PAGES_ROUTES:
        assert daemon.http(method, path, {}, headers={}).status == 401
        assert json.loads(daemon.http(method, path, {}).body)["error"]["code"] == "no-camera"
    for path in ("/api/camera/report", "/api/camera/answer?id=1"):
        assert daemon.http("POST", path, {"name": "a", "health": "dark"}).status == 404
    assert daemon.state["camera"] is None


def test_a_picture_is_asked_for_only_by_somebody_looking_and_is_not_kept(daemon):
    assert report(daemon)["requests"] == []
    with ThreadPoolExecutor() as phones:
        for picture in ("first", "second"):
            looking = phones.submit(daemon.http, "GET", "/api/camera/view?lang=de")
            [asked] = requests_for(daemon, 1)
            assert (asked["what"], asked["language"]) == ("view", "de")
            daemon.client.request("POST", f"/api/camera/answer?id={asked['id']}", {"p": picture})

            assert json.loads(looking.result().body) == {"p": picture}
            assert looking.result().getheader("cache-control") == "no-store"


def test_only_so_many_wait_and_a_camera_that_goes_lets_them_all_go(daemon):
    report(daemon)
    with ThreadPoolExecutor(MAX_WAITING) as phones:
        looking = [
            phones.submit(daemon.http, "GET", "/api/camera/view") for _ in range(MAX_WAITING)
        ]
        requests_for(daemon, MAX_WAITING)

        assert json.loads(daemon.http("GET", "/api/camera/view").body)["error"]["code"] == "busy"
        assert daemon.send("stop")["ok"]
        report(daemon, "off")
        assert {phone.result().status for phone in looking} == {503}


def test_what_is_too_large_or_no_report_is_refused(daemon):
    assert daemon.http("POST", "/api/camera/teach", {"do": "x" * 2000}).status == 413
    assert daemon.http("POST", "/api/camera/teach", "[]").status == 400
    assert daemon.http("GET", f"/api/camera/deck?game={'x' * 2000}").status == 400
    assert report(daemon, ["dark"])["error"]["code"] == "usage"
    try:
        answer = {"picture": "x" * MAX_ANSWER_BYTES}
        assert not daemon.client.request("POST", "/api/camera/answer?id=1", answer)["ok"]
    except NoDaemonError:  # The daemon hung up before everything was sent.
        assert daemon.state["camera"] is None


@pytest.mark.parametrize("end", ["off", "stopped"])
@pytest.mark.parametrize(
    ("question", "stays"), [("camera.play.slowest", False), ("menu.out.who", True)]
)
def test_a_camera_that_ends_takes_only_its_own_question_with_it(daemon, end, question, stays):
    daemon.run("new extreme Ana Ben", f"ask who {question} --seconds 60")
    report(daemon, "off" if end == "off" else "watching")

    wait_until(lambda: (daemon.state["camera"] or {}).get("health") == end)

    assert bool(daemon.state["question"]) == stays


def test_the_daemon_and_the_doctor_import_no_opencv():
    code = "import sys, launcher.server.daemon, launcher.admin.doctor.extras; print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", code], text=True).split()

    assert not {"cv2", "numpy", "PIL"} & set(modules)


@pytest.mark.parametrize("health", sorted(set(HEALTHS) - {"idle", "teaching"}))
def test_every_health_that_is_spoken_has_words(health):
    assert Translator().knows(in_words(health).id)


def test_a_problem_is_spoken_once_and_only_to_those_who_are_playing(table):
    said, camera = [], table.app.table.camera

    def listen(events, changed):
        said.extend(str(e.event.message()) for e in events if isinstance(e.event, Announced))

    def told_of(health, *lines):
        camera.report(health)
        table.run(*lines, "wait 1")
        told, said[:] = said[:], []
        return told

    table.app.table.bus.listeners.append(listen)

    assert told_of("dark", "new casual Ana Ben") == []
    assert told_of("dark", "new extreme Ana Ben") == ["It is too dark for the camera."]
    assert told_of("dark", "start red 5") == []
    assert told_of("watching", f"wait {IN_USE_S}") == ["The camera is watching."]
    assert told_of("covered") == []
    assert told_of("covered", "play red 6") == ["The camera is covered."]
