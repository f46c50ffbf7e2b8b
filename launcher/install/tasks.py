"""Root's side of the tasks that the daemon may ask for. launcher-tasks.service runs this module.

Anybody who has joined the table can cause a request, and the daemon can write the settings. So
nothing here takes a command, a path or an address from either. Code comes only from the URL that
the installer recorded, and from the release that was installed before.
"""

import hashlib
import os
import re
import subprocess
import tomllib
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path, PurePath
from tempfile import TemporaryDirectory
from urllib.parse import urlsplit
from urllib.request import urlopen

from launcher.appliance.hotspot import HOTSPOT_FILE, read_hotspot
from launcher.appliance.root_tasks import (
    LOGS,
    PIPER_VOICE,
    RELEASES,
    RESULTS,
    Progress,
    Releases,
    State,
    Task,
)
from launcher.errors import LauncherError
from launcher.files import replace_file
from launcher.install import boot_config, steps
from launcher.install.release import PREVIOUS, VENV, version_in, version_key
from launcher.install.system import RecordingRunner, TargetSystem, means_no_internet, without_logins
from launcher.install.units import UNITS, USER

_INSTALLER = ("-m", "launcher.install")
_DETAIL_LINES = 6
_SEE_THE_REPORT = "the report has the whole log"

_LOG_SECTIONS = {
    "Launcher's services": ("--unit=launcher*", "--lines=3000"),
    "The kernel's warnings": ("_TRANSPORT=kernel", "--priority=warning", "--lines=300"),
}
# A camera's address may have a password in its query, as the page's address has the token.
_URL_QUERY = re.compile(r"(://[^\s?]*)\?\S+")

# This is the one Piper voice that the page can add. Its recordings are public domain.
PIPER_URL = "https://huggingface.co/rhasspy/piper-voices/resolve/main/en/en_US/ljspeech/medium"
PIPER_SHA256 = {
    f"{PIPER_VOICE}.json": "141d612cc0a95ed7efc1ca936b845c2364967f2e9217c5dbfcf69fc4d6c65860",
    PIPER_VOICE: "6f52a751e2349abe7a76735eb09dc1875298c77ea2342ffd2fef79ff81b87f22",
}
_DOWNLOAD_TIMEOUT_S = 60


def run_requested_tasks(system: TargetSystem, runner: RecordingRunner) -> None:
    """Do each task that has been asked for, until there are none or the Pi is rebooting."""
    system.run("install", "--directory", "--mode=2750", f"--group={USER}", RESULTS)
    _fail_interrupted_tasks(system)
    while task := next((t for t in Task if os.path.lexists(system.path(t.request_path))), None):
        _report(system, task, Progress(State.RUNNING))
        system.remove(task.request_path)
        runner.last_lines.clear()
        try:
            progress = Progress(_ACTIONS[task](system))
        except Exception as error:  # noqa: BLE001 - The page would otherwise wait for ever.
            explanation = runner.explain(error)
            system.say(f"{task} failed: {error}")
            state = State.NO_INTERNET if means_no_internet(explanation) else State.FAILED
            progress = Progress(state, "\n".join(explanation.splitlines()[-_DETAIL_LINES:]))
        _report(system, task, progress)
        if progress.state is State.REBOOTING:
            system.run("systemctl", "--no-block", "reboot")
            return


def _report(system: TargetSystem, task: Task, progress: Progress) -> None:
    replace_file(system.path(task.progress_path), progress.as_json())


def _fail_interrupted_tasks(system: TargetSystem) -> None:
    for task in Task:
        with suppress(FileNotFoundError):
            if system.path(task.progress_path).read_bytes() == Progress(State.RUNNING).as_json():
                _report(system, task, Progress(State.FAILED, "It was interrupted."))


def _apply_build(system: TargetSystem) -> State:
    lines = boot_config.lines_for(steps.read_settings(system))
    if boot_config.set_lines(system, lines, confirm=lambda question: True):
        return State.REBOOTING
    for unit in UNITS:
        if system.path(unit.path).exists():
            system.run("systemctl", "restart", unit.name, if_it_fails=_SEE_THE_REPORT)
    return State.DONE


def _install_copy(copy: str, system: TargetSystem, *flags: str) -> State:
    """Run an installed copy's own installer, which adds whatever the settings need."""
    if not system.path(copy).exists():
        raise LauncherError(f"There is no release in {copy}")
    system.run(f"{copy}/bin/python", "-I", *_INSTALLER, copy, *flags, if_it_fails=_SEE_THE_REPORT)
    return State.DONE


def _add_voice(system: TargetSystem) -> State:
    """Download whatever is missing of the voice, and remove that again if installing fails."""
    missing = [path for path in PIPER_SHA256 if not system.path(path).exists()]
    try:
        for path in missing:
            system.write(path, _download(PurePath(path).name, PIPER_SHA256[path]))
        return _install_copy(VENV, system)
    except BaseException:
        for path in missing:
            system.remove(path)
        raise


def _download(name: str, sha256: str) -> bytes:
    with urlopen(f"{PIPER_URL}/{name}", timeout=_DOWNLOAD_TIMEOUT_S) as response:
        data: bytes = response.read()
    if hashlib.sha256(data).hexdigest() != sha256:
        raise LauncherError(f"The download of {name} is not the file that was expected", "install")
    return data


def _update(system: TargetSystem) -> State:
    """Download the latest code and, if its version is higher, run its own installer."""
    update_url = Releases.read(system.path(RELEASES)).update_url
    if not update_url:
        raise LauncherError("This copy was not installed from a public git repository")
    url = urlsplit(update_url)
    path, _, revision = url.path.partition("@")
    steps.install_packages(system, ["git"])
    # /tmp may be in RAM, which a Pi Zero cannot spare.
    with TemporaryDirectory(dir=system.path("/var/tmp"), prefix="launcher-") as folder:
        git = partial(system.run, "git", "-C", folder, if_it_fails=_SEE_THE_REPORT)
        git("init", "--quiet")
        git(
            "fetch",
            "--quiet",
            "--depth=1",
            "--",
            url._replace(path=path).geturl(),
            revision or "HEAD",
        )
        git("checkout", "--quiet", "FETCH_HEAD")
        project = tomllib.loads(Path(folder, "pyproject.toml").read_text("utf-8"))["project"]
        if version_key(project["version"]) <= version_key(version_in(system, VENV)):
            return State.UP_TO_DATE
        python = ("env", f"--chdir={folder}", "/usr/bin/python3", "-B")
        system.run(*python, *_INSTALLER, if_it_fails=_SEE_THE_REPORT)
    return State.DONE


def _collect_logs(system: TargetSystem) -> State:
    """Save the logs for a report. No service should log a secret, but they are removed anyway."""
    text = "\n".join(f"== {title}\n{_journal(*which)}" for title, which in _LOG_SECTIONS.items())
    if hotspot := read_hotspot(system.path(HOTSPOT_FILE)):
        text = text.replace(hotspot.password, "(removed)")
    replace_file(system.path(LOGS), _URL_QUERY.sub(r"\1", without_logins(text)).encode())
    return State.DONE


def _journal(*which: str) -> str:
    command = ["journalctl", "--no-pager", "--no-hostname", "--output=short-iso", *which]
    done = subprocess.run(command, capture_output=True, encoding="utf-8", errors="replace")
    return done.stdout + done.stderr


_ACTIONS: dict[Task, Callable[[TargetSystem], State]] = {
    Task.APPLY_BUILD: _apply_build,
    Task.ADD_CAMERA: lambda system: _install_copy(VENV, system, "--camera"),
    Task.ADD_VOICE: _add_voice,
    Task.UPDATE: _update,
    Task.GO_BACK: partial(_install_copy, PREVIOUS),
    Task.COLLECT_LOGS: _collect_logs,
}


if __name__ == "__main__":
    recorder = RecordingRunner()
    say = partial(print, flush=True)
    run_requested_tasks(TargetSystem(say, False, Path("/"), recorder), recorder)
