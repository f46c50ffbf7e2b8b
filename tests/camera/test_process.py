"""`launcher camera` beside a real daemon."""

import json
import signal
import subprocess
import threading

import pytest

from launcher.camera.client import CameraClient
from launcher.camera.deck import deck_path, load_deck
from launcher.camera.sources import open_source
from launcher.paths import Home
from tests.support.camera import EXTREME, MADONE, card
from tests.support.daemon import LAUNCHER, TEST_TIMEOUT_S, launcher, wait_until
from tests.support.live_camera import store_deck


@pytest.fixture
def announced(daemon):
    """All that the voice is given to say, as it comes."""
    texts, messages = [], daemon.client.events(after="now")
    next(messages)

    def listen():
        for _, data in messages:
            if data.get("type") == "announced" and data["text"]:
                texts.append(data["text"])

    threading.Thread(target=listen, daemon=True).start()
    return texts


def doctor_says(check):
    checks = json.loads(launcher("--json", "doctor").stdout)["checks"]
    return next((each["status"], each["detail"]) for each in checks if each["check"] == check)


def test_it_plays_each_game_with_its_deck_through_a_restart(
    home, daemon, make_camera, streamed_pile
):
    store_deck(home, EXTREME)
    camera = make_camera().becomes("idle").has_a_picture()
    daemon.run("new madone Ana Ben")
    camera.becomes("untaught")
    store_deck(home, MADONE)
    camera.becomes("watching")
    daemon.run("new free")
    camera.becomes("idle")
    daemon.run("new extreme Ana Ben", "deal")
    camera.becomes("watching")

    streamed_pile.do("lay", card("red 5"))
    wait_until(lambda: daemon.state["top"] == "red 5")
    daemon.end()
    daemon.start()
    camera.becomes("watching")
    streamed_pile.do("lay", card("red 7"))

    wait_until(lambda: daemon.state["top"] == "red 7")
    assert camera.end() == 0
    assert daemon.state["camera"] == {"health": "off", "problem": "The camera is off. Use a phone."}


def test_a_question_is_withdrawn_when_teaching_begins(home, daemon, make_camera, streamed_pile):
    store_deck(home, EXTREME)
    camera = make_camera().has_a_picture()
    daemon.run("new extreme Ana Ben")
    camera.becomes("watching")
    streamed_pile.do("lay", card("red 5"), smudged=True)
    wait_until(lambda: daemon.state["question"])

    teach = {"do": "start", "game": "extreme", "card": "wild"}
    assert daemon.client.request("POST", "/api/camera/teach", teach)["ok"]

    wait_until(lambda: not daemon.state["question"])


def test_undo_forgets_an_answer_after_the_camera_and_the_daemon_have_restarted(
    home, daemon, make_camera, streamed_pile
):
    path = deck_path(Home.at(str(home)), EXTREME)
    camera = make_camera().has_a_picture()
    daemon.run("new extreme Ana Ben")
    camera.becomes("watching")
    streamed_pile.do("lay", card("red 5"), smudged=True)
    wait_until(lambda: daemon.state["question"])
    guesses = [option["value"] for option in daemon.state["question"]["options"]]
    answer = next(guess for guess in guesses if guess[-1].isdigit() and "hit" not in guess)
    daemon.run(f'answer "{answer}"')
    wait_until(lambda: daemon.state["top"] == answer)
    camera.end()
    daemon.end()
    daemon.start()
    make_camera().becomes("watching")
    streamed_pile.do("wait", 0.5)
    assert [str(lesson.card) for lesson in load_deck(path).lessons] == [answer]

    daemon.run("undo")

    wait_until(lambda: not load_deck(path).lessons)


def test_each_problem_is_reported_and_spoken_and_play_goes_on(
    home, daemon, make_camera, streamed_pile, announced
):
    store_deck(home, EXTREME)
    camera = make_camera().has_a_picture().becomes("idle")
    daemon.run("new extreme Ana Ben", "start red 5")
    camera.becomes("watching")

    streamed_pile.do("lamp", 0)
    camera.becomes("dark")
    streamed_pile.do("lamp", 1)
    camera.becomes("watching")
    streamed_pile.is_plugged_in = False
    camera.becomes("unplugged")
    daemon.run("play red 6")
    assert doctor_says("camera")[0] == "warn"
    streamed_pile.is_plugged_in = True
    camera.becomes("watching")
    camera.end(signal.SIGKILL)
    wait_until(lambda: daemon.state["camera"]["health"] == "stopped")
    daemon.run("play red 7")
    assert doctor_says("camera") == ("warn", "its process is not running")
    make_camera().becomes("watching")

    again = "The camera is watching."
    wait_until(lambda: announced.count(again) == 3)
    assert [text for text in announced if "camera" in text] == [
        "It is too dark for the camera.",
        again,
        "The camera is not connected. Use a phone.",
        again,
        "The camera has stopped. Use a phone.",
        again,
    ]


def test_the_shell_teaches_through_the_running_camera(
    home, daemon, make_camera, streamed_pile, announced
):
    store_deck(home, MADONE, without=("backfire", "pass-hands"))
    camera = make_camera().has_a_picture()
    command = [*LAUNCHER, "--json", "camera", "teach", "madone"]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen(command, **pipes) as shell:
        try:
            camera.becomes("teaching")
            streamed_pile.do("lay", card("backfire", MADONE))
            wait_until(lambda: len(announced) == 2)
            streamed_pile.do("lift")
            result = json.loads(shell.communicate("\n\n", TEST_TIMEOUT_S)[0])
        finally:
            shell.kill()

    assert (result["taught"], result["missing"]) == (["backfire"], [])
    assert announced[:2] == ["Lay this card: Backfire.", "Next: Pass Hands."]


def test_a_recording_is_made_only_on_request_and_reads_back(
    home, daemon, make_camera, streamed_pile, tmp_path
):
    store_deck(home, EXTREME)
    film = tmp_path / "misread.avi"
    camera = make_camera("--record", str(film)).has_a_picture()
    daemon.run("new extreme Ana Ben", "deal")
    camera.becomes("watching")
    for name in ("red 5", "red skip"):
        streamed_pile.do("lay", card(name))
        wait_until(lambda name=name: daemon.state["top"] == name)
    assert camera.end() == 0

    read = launcher("--json", "camera", "read", "extreme", str(film)).stdout.splitlines()

    assert [json.loads(line)["card"] for line in read] == ["red 5", "red skip"]
    kept = [path for path in home.rglob("*") if path.is_file() and path.suffix != ".log"]
    assert not any(b"JFIF" in path.read_bytes() for path in kept)
    again = launcher("camera", "--source", streamed_pile.address, "--record", str(film))
    assert (again.returncode, "exists already" in again.stderr) == (1, True)


def test_a_source_that_can_never_work_is_a_bad_setting(home):
    (home / "config.toml").write_text('camera.source = "webcam"')

    done = launcher("camera")

    assert done.returncode == 2
    assert done.stderr.startswith("camera.source: webcam is no camera or film")


def test_a_second_process_waits_and_plays_nothing(home, daemon, streamed_pile, mocker):
    store_deck(home, EXTREME)
    daemon.run("new extreme Ana Ben")
    follower = mocker.patch("launcher.camera.client.Follower")
    mocker.patch("launcher.camera.client.RETRY_S", 0.05)
    first = {"name": "first", "health": "watching"}
    daemon.client.request("POST", "/api/camera/report", first)
    source = open_source(streamed_pile.address)
    second = CameraClient(Home.at(str(home)), source)
    follower.return_value.see.side_effect = ZeroDivisionError
    failures = []

    def run():
        with pytest.raises(ZeroDivisionError) as failure:
            second.run()
        failures.append(failure)

    threading.Thread(target=run, daemon=True).start()
    try:
        for _ in range(3):
            assert daemon.client.request("POST", "/api/camera/report", first)["ok"]
        follower.assert_not_called()
        # It takes over. And a bug in one thread ends them all, so that systemd starts it again.
        wait_until(lambda: failures)
    finally:
        second.stop()
        source.close()
