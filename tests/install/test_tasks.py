"""What root does for the daemon. Only git is really run, on a repository in a temporary folder."""

import hashlib
import shlex
import subprocess
import sys

import pytest

from launcher.appliance.hotspot import HOTSPOT_FILE, Hotspot
from launcher.appliance.root_tasks import PIPER_VOICE, RESULTS, Progress, RootTasks, State, Task
from launcher.cli.main import run
from launcher.install import boot_config
from launcher.install.system import RecordingRunner
from launcher.install.tasks import PIPER_SHA256, run_requested_tasks
from launcher.paths import Home
from tests.support.tools import require_tool

URL = "https://example.org/launcher.git"


@pytest.fixture
def tasks(system):
    system.pi.write("etc/launcher/config.toml", 'machine.wiring = "none"')
    assert run(["install", "--yes", f"{URL}@stable"]) == 0
    for folder in ("/run/launcher", RESULTS, "/var/tmp"):
        system.path(folder).mkdir(parents=True)
    system.commands = []
    return RootTasks(system.pi.root)


def do(system, tasks, task, runner=None):
    tasks.ask(task)
    assert tasks.progress(task) == Progress(State.WAITING)
    run_requested_tasks(system.target(), runner or RecordingRunner())
    return tasks.progress(task)


def installers_run(system):
    return [line for line in system.commands if "-m launcher.install" in line]


def test_only_the_installed_service_may_ask(tmp_path):
    assert RootTasks.of(Home.at(str(tmp_path))) is None


def test_a_build_reboots_only_if_config_txt_had_to_change(system, tasks):
    system.pi.write("etc/launcher/config.toml", 'machine.wiring = "finger"\npins.servo = 18')

    assert do(system, tasks, Task.APPLY_BUILD).state == State.REBOOTING
    assert b"dtoverlay=pwm-2chan" in system.path(boot_config.PATH).read_bytes()
    assert system.commands[-1] == "systemctl --no-block reboot"

    system.commands = []
    assert do(system, tasks, Task.APPLY_BUILD).state == State.DONE
    assert "systemctl restart launcher.service" in system.commands
    assert "systemctl --no-block reboot" not in system.commands


def test_a_request_is_never_read_or_followed_and_other_names_mean_nothing(system, tasks):
    target = system.pi.write("root/private", "https://example.com/other.git")
    system.path(Task.ADD_CAMERA.request_path).symlink_to(target)
    system.pi.write("run/launcher/request-reboot", "")

    run_requested_tasks(system.target(), RecordingRunner())

    assert system.commands[1:] == [
        "/opt/launcher/bin/python -I -m launcher.install /opt/launcher --camera"
    ]
    assert (target.exists(), tasks.progress(Task.ADD_CAMERA)) == (True, Progress(State.DONE))


def test_a_task_that_was_killed_is_reported_as_failed(system, tasks):
    system.path(Task.UPDATE.progress_path).write_bytes(Progress(State.RUNNING).as_json())

    run_requested_tasks(system.target(), RecordingRunner())

    assert tasks.progress(Task.UPDATE).state == State.FAILED


def test_a_failure_without_internet_is_told_apart_and_shows_no_password(system, tasks):
    runner = RecordingRunner()
    complain = "import sys; sys.exit('https://ana:secret@example.org: Could not resolve host')"
    system.before = lambda line: "fetch" in line and runner([sys.executable, "-c", complain])

    progress = do(system, tasks, Task.UPDATE, runner)

    assert (progress.state, progress.has_ended) == (State.NO_INTERNET, True)
    assert "https://example.org: Could not resolve" in progress.detail


@pytest.mark.parametrize(
    ("version", "state"),
    [("1.10", State.DONE), ("1.0", State.UP_TO_DATE), ("0.9", State.UP_TO_DATE)],
)
@pytest.mark.slow
def test_an_update_takes_only_a_higher_version_from_the_recorded_branch(
    system, tasks, tmp_path, version, state
):
    (remote := tmp_path / "remote").mkdir()
    (remote / "pyproject.toml").write_text(f'[project]\nversion = "{version}"\n')
    git = [require_tool("git", "git"), "-C", remote, "-c", "user.name=A", "-c", "user.email=a@b"]
    for words in ("init -q -b stable", "add .", "commit -q -m Release"):
        subprocess.run([*git, *words.split()], check=True)
    system.before = lambda line: (
        line.startswith("git ") and subprocess.call(shlex.split(line.replace(URL, remote.as_uri())))
    )

    assert do(system, tasks, Task.UPDATE).state == state

    assert system.commands[1:3] == ["dpkg --configure --pending", "apt-get update"]
    assert len(installers_run(system)) == (state == State.DONE)
    assert not list(system.path("/var/tmp").iterdir())


@pytest.mark.parametrize("task", [Task.UPDATE, Task.GO_BACK])
def test_with_no_recorded_url_and_no_earlier_release_nothing_is_installed(system, tasks, task):
    system.path("/etc/launcher-releases.json").unlink()

    assert (do(system, tasks, task).state, system.commands[1:]) == (State.FAILED, [])


def test_going_back_runs_the_earlier_releases_own_installer(system, tasks):
    system.version = "2.0"
    run(["install", "--yes"])

    assert do(system, tasks, Task.GO_BACK).state == State.DONE

    previous = "/opt/launcher.previous"
    assert installers_run(system) == [f"{previous}/bin/python -I -m launcher.install {previous}"]


@pytest.mark.parametrize("trouble", [None, "another file", "Piper does not install"])
def test_the_voice_is_kept_only_if_it_is_the_right_file_and_can_be_used(
    system, tasks, tmp_path, monkeypatch, trouble
):
    monkeypatch.setattr("launcher.install.tasks.PIPER_URL", tmp_path.as_uri())
    for path in PIPER_SHA256:
        (tmp_path / path.rpartition("/")[2]).write_bytes(b"voice")
        if trouble != "another file" or path != PIPER_VOICE:
            monkeypatch.setitem(PIPER_SHA256, path, hashlib.sha256(b"voice").hexdigest())
    system.failing = "launcher.install" if trouble == "Piper does not install" else None

    progress = do(system, tasks, Task.ADD_VOICE)

    assert progress.state == (State.FAILED if trouble else State.DONE)
    assert tasks.has_natural_voice() == (not trouble)


def test_the_logs_hold_no_secrets(system, tasks, monkeypatch):
    system.path(HOTSPOT_FILE).write_bytes(Hotspot("Launcher-A", "secret-words").as_json())
    journal = "psk secret-words\nat http://pi:8080/?token=secret\nno http://ana:secret@cam/video"
    monkeypatch.setattr("launcher.install.tasks._journal", lambda *which: journal)

    assert do(system, tasks, Task.COLLECT_LOGS).state == State.DONE

    assert "secret" not in tasks.logs()
    assert "at http://pi:8080/\nno http://cam/video" in tasks.logs()
