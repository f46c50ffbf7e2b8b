"""`launcher voice` as a process, with the real espeak-ng and aplay. ALSA plays into a file."""

import json
import os
import signal
import subprocess
import sys
from array import array
from contextlib import ExitStack

import pytest

from launcher.voice.sound import RATE_HZ, as_wav, read_wav
from tests.support.daemon import LAUNCHER, QUICK, TEST_TIMEOUT_S, launcher, wait_until
from tests.support.tools import require_tool

pytestmark = pytest.mark.slow


@pytest.fixture
def start_voice(home):
    require_tool("espeak-ng", "espeak-ng")
    require_tool("aplay", "alsa-utils")

    def start(*arguments, says="Listening"):
        log = home / "voice.log"
        with log.open("w") as file:
            process = subprocess.Popen([*LAUNCHER, "voice", *arguments], stderr=file)
        processes.enter_context(process)
        processes.callback(process.kill)
        process.log = log.read_text
        wait_until(lambda: says in process.log())
        return process

    with ExitStack() as processes:
        yield start


def into(path):
    return f'{QUICK}voice.device = "file:FILE={path},FORMAT=raw"\n'


def recorded(folder):
    texts = sorted(folder.glob("*.txt"), key=lambda path: int(path.stem))
    return [path.read_text("utf-8").strip() for path in texts]


def doctor():
    report = json.loads(launcher("doctor", "--json").stdout)
    assert report["ok"]
    return {found["check"]: f"{found['status']} {found['detail']}" for found in report["checks"]}


@pytest.mark.parametrize(
    ("language", "said"),
    [
        ("en", "Zoë is out!"),
        ("de", "Zoë ist fertig!"),
        ("fr", "Zoë a fini !"),
        ("es", "¡Zoë ha terminado!"),
    ],
)
def test_it_records_in_the_tables_language(make_daemon, start_voice, tmp_path, language, said):
    daemon = make_daemon(f'{QUICK}table.language = "{language}"\n')
    daemon.run("new casual Zoë Ben")
    voice = start_voice("--record", tmp_path / "new/said")

    daemon.run("out Zoë")

    assert wait_until(lambda: recorded(tmp_path / "new/said")) == [said]
    sound = read_wav((tmp_path / "new/said/1.wav").read_bytes())
    assert RATE_HZ / 2 < len(sound) < 3 * RATE_HZ and max(sound) > 5000
    voice.terminate()
    assert voice.wait(TEST_TIMEOUT_S) == 0


def test_a_recording_has_every_line_however_quick_the_play(daemon, start_voice, tmp_path):
    daemon.run("new extreme Ana Ben Cy", "start red 5")
    voice = start_voice("--record", tmp_path)

    voice.send_signal(signal.SIGSTOP)
    daemon.run("play red skip", "play red reverse")
    voice.send_signal(signal.SIGCONT)

    wait_until(lambda: "Reverse! Change of direction!" in recorded(tmp_path))
    assert recorded(tmp_path) == ["Skip! Ben misses a turn.", "Reverse! Change of direction!"]


def test_it_waits_for_a_daemon_follows_a_restart_and_overwrites_nothing(
    make_daemon, start_voice, tmp_path
):
    (tmp_path / "7.txt").write_text("Earlier.")
    voice = start_voice("--record", tmp_path, says="Waiting for the daemon")
    daemon = make_daemon()
    wait_until(lambda: "Listening" in voice.log())
    daemon.run("new casual Ana Ben")
    wait_until(lambda: len(recorded(tmp_path)) == 2)

    daemon.end(signal.SIGKILL)
    daemon.start()
    wait_until(lambda: voice.log().count("Listening") == 2)
    daemon.run("out Ana")

    wait_until((tmp_path / "9.txt").exists)
    assert recorded(tmp_path) == ["Earlier.", "A new game: Casual.", "Ana is out!"]


def test_an_owners_effect_reaches_alsa_at_the_tables_volume(make_daemon, start_voice, home):
    (home / "sounds").mkdir()
    (home / "sounds/hit.wav").write_bytes(as_wav(array("h", [4000, -8000] * 2000)))
    (home / "sounds/win.wav").write_text("not a sound")
    daemon = make_daemon(into(home / "played"))
    daemon.run("sound --volume 50")
    voice = start_voice(says="Playing through")
    wait_until(lambda: "win.wav: it is not a WAV file" in voice.log())

    daemon.run("press")

    wait_until(lambda: array("h", [1000, -2000] * 2000).tobytes() in (home / "played").read_bytes())
    findings = doctor()
    assert (findings["voice"], findings["speaker"][:10]) == ("ok it is running", "ok playing")
    assert "win.wav" in findings["own sounds"]
    assert "already speaking" in launcher("voice").stderr


def test_with_a_dead_speaker_or_a_killed_voice_play_goes_on_and_doctor_says_why(
    make_daemon, start_voice
):
    daemon = make_daemon(f'{QUICK}voice.device = "unplugged"\n')
    assert doctor()["voice"] == "warn it is not running"
    voice = start_voice(says="No sound from unplugged")

    daemon.run("new casual Ana Ben", "hit Ana")
    assert doctor()["speaker"] == "warn No sound from unplugged (No such file or directory)"
    voice.send_signal(signal.SIGSTOP)
    daemon.run("hit Ana")
    voice.kill()
    voice.wait()
    daemon.run("hit Ana")

    assert (daemon.state["sim"]["landed"]["Ana"], doctor()["voice"]) == (6, "warn it was killed")


def test_a_speaker_that_hangs_is_given_up_and_tried_again(
    make_daemon, start_voice, home, monkeypatch
):
    real = require_tool("aplay", "alsa-utils")
    once = f'[ -e {home}/hung ] && exec {real} "$@"\ntouch {home}/hung\nexec sleep 60'
    (home / "aplay").write_text(f"#!/bin/sh\n{once}\n")
    (home / "aplay").chmod(0o755)
    monkeypatch.setenv("PATH", f"{home}:{os.environ['PATH']}")
    make_daemon(into(home / "played"))

    voice = start_voice(says="it has stopped playing")

    wait_until(lambda: "Playing through" in voice.log())
    assert doctor()["speaker"].startswith("ok")


def test_without_its_piper_model_it_speaks_with_espeak(make_daemon, start_voice, tmp_path):
    daemon = make_daemon(f'{QUICK}voice.piper = "missing.onnx"\n')
    start_voice("--record", tmp_path)

    daemon.run("new casual Ana Ben")

    assert wait_until(lambda: recorded(tmp_path)) == ["A new game: Casual."]
    assert doctor()["voice"].startswith(("warn Piper is not installed", "warn Cannot read"))


def test_the_demo_can_be_heard(start_voice, home):
    (played := home / "played").touch()
    (home / "config.toml").write_text(into(played))
    command = [*LAUNCHER, "demo", "--seed", "1", "--listen", "127.0.0.1:0"]

    def sounding_s():
        samples = array("h", played.read_bytes()[: played.stat().st_size // 4 * 2])
        return sum(map(bool, samples)) / RATE_HZ

    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as demo:
        try:
            wait_until(lambda: sounding_s() > 0.5)
        finally:
            demo.send_signal(signal.SIGINT)
        assert demo.wait(TEST_TIMEOUT_S) == 130


def test_the_daemon_imports_nothing_that_makes_a_sound():
    code = "import sys, launcher.server.daemon; print(*sys.modules)"

    modules = subprocess.check_output([sys.executable, "-c", code], text=True).split()

    of_the_voice = {name for name in modules if name.startswith(("launcher.voice.", "piper"))}
    assert of_the_voice == {f"launcher.voice.{name}" for name in ("commentator", "lines", "script")}
