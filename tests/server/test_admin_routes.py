"""The findings, the backup, the card and switching off, from a real daemon."""

import io
import json
import os
import zipfile
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from launcher.voice.status import StatusFile
from launcher.voice.synthesisers import VoiceError
from tests.support.daemon import able_to_switch_off, wait_until
from tests.support.pi import FolderPi


def checks(daemon, language="en"):
    return json.loads(daemon.http("GET", f"/api/doctor?lang={language}").body)["checks"]


def test_no_admin_route_is_served_without_the_token(daemon):
    for path in ("/api/doctor", "/api/backup", "/api/card"):
        assert daemon.http("GET", path, headers={}).status == 401
    assert daemon.token in daemon.http("GET", "/api/card").body.decode()


@pytest.mark.slow
def test_a_brief_under_voltage_is_remembered_and_listed_first(make_daemon, tmp_path):
    pi = FolderPi(tmp_path).build()
    pi.write("sys/class/hwmon/hwmon1/name", "rpi_volt\n")
    alarm = pi.write("sys/class/hwmon/hwmon1/in0_lcrit_alarm", "0\n")
    daemon = make_daemon(env={"LAUNCHER_SYSTEM_ROOT": str(tmp_path)})
    assert not daemon.run("sim lid open")["state"]["under_voltage"]
    alarm.write_text("1\n")
    before = wait_until(lambda: daemon.state["under_voltage"] and daemon.state)
    alarm.write_text("0\n")

    power, worst, *_ = checks(daemon, "de")

    assert (power["title"], power["status"]) == ("Strom", "fail")
    assert (worst["title"], worst["status"]) == ("Deckel", "fail")
    assert worst["text"].startswith("Der Deckel gilt als offen.")
    assert daemon.state == before


@pytest.mark.slow
def test_a_settings_file_that_has_been_broken_is_a_finding_and_the_backup_warns_of_it(daemon, home):
    (home / "config.toml").write_text("pins.lidd = 3")
    assert "did you mean lid" in checks(daemon)[1]["detail"]
    assert "lidd" in daemon.http("GET", "/api/backup").getheader("launcher-warning")


def test_one_backup_is_made_at_a_time_and_play_goes_on(daemon, home):
    daemon.run("new casual Ana Ben")
    config = home / "config.toml"
    settings = config.read_bytes()
    config.unlink()
    os.mkfifo(config)  # The backup blocks when it reads this.
    with ThreadPoolExecutor() as pool:
        first = pool.submit(daemon.http, "GET", "/api/backup")
        with config.open("wb") as slow:
            assert daemon.http("GET", "/api/backup").status == 503
            daemon.run("hit Ben")
            slow.write(settings)
    with zipfile.ZipFile(io.BytesIO(first.result().body)) as backup:
        assert settings in map(backup.read, backup.namelist())
    config.unlink()
    wait_until(lambda: daemon.http("GET", "/api/backup").status == 200)


@pytest.mark.slow
def test_switching_off_asks_the_system_and_a_laptop_says_why_not(make_daemon, home):
    laptop = make_daemon()
    assert not laptop.state["can_switch_off"]
    assert laptop.send("switch-off")["error"]["code"] == "cannot-switch-off"
    laptop.end()
    service = make_daemon(program=able_to_switch_off(home / "off"))
    assert service.run("sound --level off", "switch-off")["state"]["switching_off"]
    wait_until((home / "off").exists)
    assert service.end() == 0


@pytest.mark.slow
def test_the_menu_ends_when_the_voice_loses_its_speaker_and_comes_back_with_it(daemon, home):
    def menu_opens():
        daemon.send("sim press --hold 1.1")
        return daemon.state["question"]

    daemon.run("sim lid open")
    voice = StatusFile(home / "voice.json")
    wait_until(menu_opens)
    voice.report_speaker(VoiceError("No sound"))
    assert daemon.run("wait 2.5")["state"]["question"] is None
    assert not menu_opens()
    voice.report_speaker("default")
    wait_until(menu_opens)
    voice.close()


@pytest.mark.slow
def test_with_no_speaker_the_menu_is_read_on_a_page_which_can_also_switch_off(make_daemon, home):
    def menu_opens():
        daemon.send("sim press --hold 1.1")
        return daemon.state["question"]

    voice = StatusFile(home / "voice.json")
    voice.report_speaker(VoiceError("No sound"))
    daemon = make_daemon(program=able_to_switch_off(home / "off"))
    with closing(daemon.client.ask("GET", "/api/events?unattended=1", None, 5)):
        daemon.run("sim lid open", "wait 1.5")
        assert not menu_opens()
        with closing(daemon.client.ask("GET", "/api/events", None, 5)):
            wait_until(menu_opens)
            daemon.run("stop", "switch-off")
            wait_until((home / "off").exists)
    voice.close()
