"""The first run, the extras and the report, over HTTP from a real daemon."""

import json
from concurrent.futures import ThreadPoolExecutor

import pytest

from launcher.admin.report import make_report
from launcher.appliance import root_tasks
from launcher.appliance.root_tasks import State, Task
from launcher.config.reader import load_settings, parse_settings
from tests.support.daemon import QUICK, wait_until
from tests.support.setup import PretendRoot, SetupClient

RECOMMENDED = {"build": "recommended", "parts": ["turntable"]}


@pytest.fixture
def root(tmp_path):
    return PretendRoot(tmp_path)


def test_only_a_new_card_with_no_games_gets_the_first_run(daemon, home):
    setup = SetupClient(daemon)
    assert not setup.status()["first_run"]  # An upgrade leaves no marker.
    (home / "first-run").touch()
    assert setup.status()["first_run"]
    assert not setup.post("finish")["first_run"]

    (home / "first-run").touch()
    daemon.run("new casual Ana Ben")
    assert not setup.status()["first_run"]


def test_a_request_needs_the_token_and_can_set_nothing_of_its_own(daemon, home):
    setup, before = SetupClient(daemon), (home / "config.toml").read_text()
    for route in ("build", "task", "answer", "cancel", "root", "finish"):
        assert daemon.http("POST", f"/api/setup/{route}", RECOMMENDED, headers={}).status == 401
    for path in ("/api/setup", "/api/report"):
        assert daemon.http("GET", path, headers={}).status == 401

    for route, body in [
        ("build", {"build": "opened", "parts": ["lid"]}),
        ("task", {"task": "finger"}),
        ("task", {"task": "seats", "seats": 1000}),
        ("answer", {"question": 1}),
        ("root", {"task": "apply-build"}),
    ]:
        assert setup.post(route, **body)["error"]["code"] == "usage"
    assert "installed service" in setup.post("root", task="update")["error"]["message"]
    parts = ["turntable", "sensor"]
    same = setup.post("build", build="opened", parts=parts, seats=10, motor={"max_run_ms": 3000})

    assert (same["restarting"], (home / "config.toml").read_text()) == (False, before)


@pytest.mark.slow
def test_a_build_replaces_hand_written_pins_only_after_keeping_a_copy(make_daemon, home):
    daemon = make_daemon(QUICK + "pins.lid = 19\n")
    setup, before = SetupClient(daemon), (home / "config.toml").read_text()
    daemon.run("new casual Ana Ben")
    assert setup.status()["choice"] is None

    status = setup.restarted(setup.post("build", **RECOMMENDED))

    assert status["tasks"] == ["inputs", "finger", "seats"]
    assert (daemon.state["wiring"], daemon.state["game"]) == ("finger", "casual")
    assert (home / "before-setup-1.toml").read_text() == before


@pytest.mark.slow
def test_nothing_moves_while_root_applies_a_build_and_a_failure_still_restarts(make_daemon, root):
    daemon = make_daemon(program=root.program)
    setup = SetupClient(daemon)
    status = setup.post("build", **RECOMMENDED)
    root.answer(Task.APPLY_BUILD, State.RUNNING)

    assert daemon.send("fire")["error"]["code"] == "busy"
    assert setup.post("task", task="inputs")["error"]["code"] == "busy"
    root.path(Task.APPLY_BUILD.request_path).touch()
    root.answer(Task.APPLY_BUILD, State.FAILED)
    assert setup.restarted(status)["choice"]["build"] == "recommended"


def test_the_camera_and_the_voice_save_only_their_own_key_and_ask_root(make_daemon, root, home):
    setup = SetupClient(make_daemon(program=root.program))
    assert not setup.post("root", task="add-camera", source="http://127.0.0.1/")["ok"]
    assert not root.was_asked(Task.ADD_CAMERA)

    setup.post("root", task="add-camera", source="pi")
    root.answer(Task.ADD_CAMERA, State.DONE)
    progress = setup.post("root", task="add-voice")["root"]["progress"]

    assert [one["state"] for one in progress.values()] == ["done", "waiting"]
    settings = load_settings(home / "config.toml")
    assert (settings.camera.source, settings.voice.piper) == ("pi", root_tasks.PIPER_VOICE)


def test_an_extra_that_cannot_be_installed_leaves_the_settings_alone(make_daemon, root, home):
    setup = SetupClient(make_daemon(QUICK + 'camera.source = "usb:2"\n', program=root.program))
    before = load_settings(home / "config.toml")

    for task, state in ((Task.ADD_CAMERA, State.NO_INTERNET), (Task.ADD_VOICE, State.FAILED)):
        setup.post("root", task=task, source="pi")
        assert load_settings(home / "config.toml") != before
        root.answer(task, state)
        wait_until(lambda: load_settings(home / "config.toml") == before)


def test_root_is_asked_for_nothing_more_while_it_installs(make_daemon, root, home):
    setup = SetupClient(make_daemon(program=root.program))
    before = (home / "config.toml").read_text()
    setup.post("root", task="update")
    root.answer(Task.UPDATE, State.RUNNING)

    assert setup.post("root", task="update")["ok"]  # A repeated tap is no error.
    assert setup.post("root", task="add-voice")["error"]["code"] == "busy"
    assert setup.post("build", **RECOMMENDED)["error"]["code"] == "busy"
    assert not any(map(root.was_asked, Task))
    assert (home / "config.toml").read_text() == before


def test_pins_that_were_edited_after_the_start_are_copied_too(daemon, home):
    edited = "pins.lid = 19\n" + (home / "config.toml").read_text()
    (home / "config.toml").write_text(edited)
    setup = SetupClient(daemon)

    setup.restarted(setup.post("build", **RECOMMENDED))

    assert (home / "before-setup-1.toml").read_text() == edited


@pytest.mark.parametrize(
    ("text", "line"), [("", 'odds = "usual"'), ("[odds]\n2 = 1\n", 'odds = {"2": 1')]
)
def test_the_report_shows_named_odds_and_the_owners_own(text, line):
    assert line in make_report(parse_settings(text, "settings"), [], "", [])


@pytest.mark.slow
def test_the_report_has_the_findings_the_settings_and_the_logs_but_no_secret(
    make_daemon, root, home
):
    (home / "mqtt-password").write_text("hush-mqtt")
    config = (
        'camera.source = "http://ana:hush-1@127.0.0.1:9/hush-2?pwd=hush-3"  # hush-comment\n'
        'mqtt.username = "ana"\nmqtt.password_file = "mqtt-password"\n'
    )
    daemon = make_daemon(QUICK + config, program=root.program)
    root.path(root_tasks.LOGS).write_text(
        f"The servo failed\nIt was {daemon.token}\nOpening rtsp://ana:hush/4@cam/hush-5 failed\n"
        'psk=hush six\n"password": "hush-7"\nAuthorization: Basic hush8\n'
        "-----BEGIN EC PRIVATE KEY-----\nhush-9\n-----END EC PRIVATE KEY-----\nThe last line\n"
    )
    with ThreadPoolExecutor() as pool:
        download = pool.submit(daemon.http, "GET", "/api/report")
        root.answer(Task.COLLECT_LOGS, State.DONE)
    report = download.result().body.decode()

    for wanted in ("ok    lid", "motor.card_ms = 100", "The servo failed", "The last line"):
        assert wanted in report
    assert "hush" not in report + json.dumps(SetupClient(daemon).status())
    assert daemon.token not in report
