"""The few tasks that the unprivileged daemon may ask root to do, and how far each has got.

A request is an empty file whose name is the task. systemd notices it, and starts
`launcher.install.tasks` as root, which never opens the file. So a request cannot carry a command,
a path or an address.
"""

import json
from dataclasses import asdict, dataclass
from enum import StrEnum
from pathlib import Path

from launcher.errors import LauncherError
from launcher.paths import SERVICE_STATE, Home

TASKS_UNIT = "/etc/systemd/system/launcher-tasks.path"
# Only the daemon may write in the first folder, and only root in the second. Both are in RAM.
REQUESTS, RESULTS = "/run/launcher", "/run/launcher-tasks"
LOGS = f"{RESULTS}/logs.txt"
RELEASES = "/etc/launcher-releases.json"
# A prepared card leaves this empty file, and the daemon removes it when the first run is over.
FIRST_RUN = "/etc/launcher/first-run"
# `ADD_VOICE` downloads this model. Save its path as `voice.piper` before asking.
PIPER_VOICE = "/usr/local/share/launcher/en_US-ljspeech-medium.onnx"
CAMERA_UNIT = "/etc/systemd/system/launcher-camera.service"

# A unit of its own watches for this file, and powers off. The file is gone after the next boot.
SWITCH_OFF_REQUEST = f"{REQUESTS}/switch-off"
SWITCH_OFF_UNIT = "/etc/systemd/system/launcher-switch-off.path"


class Task(StrEnum):
    """Something that the daemon may ask root to do."""

    # Make config.txt match the saved settings. Then restart the services, or the Pi if it changed.
    APPLY_BUILD = "apply-build"
    ADD_CAMERA = "add-camera"
    ADD_VOICE = "add-voice"
    UPDATE = "update"
    GO_BACK = "go-back"
    COLLECT_LOGS = "collect-logs"

    @property
    def request_path(self) -> str:
        return f"{REQUESTS}/request-{self}"

    @property
    def progress_path(self) -> str:
        return f"{RESULTS}/{self}.json"


class State(StrEnum):
    """The stage that a task has reached."""

    WAITING = "waiting"
    RUNNING = "running"
    REBOOTING = "rebooting"
    DONE = "done"
    UP_TO_DATE = "up-to-date"  # An update found no newer release.
    NO_INTERNET = "no-internet"
    FAILED = "failed"


@dataclass(frozen=True)
class Progress:
    """How far a task has got. `detail` says why it failed, in English."""

    state: State
    detail: str = ""

    @property
    def has_ended(self) -> bool:
        return self.state not in (State.WAITING, State.RUNNING, State.REBOOTING)

    def as_json(self) -> bytes:
        return json.dumps(asdict(self)).encode()


@dataclass(frozen=True)
class Releases:
    """The git URL that updates come from, and the version to go back to. Either may be missing.

    Only the installer writes these, so only the computer's owner chooses whose code root runs.
    """

    update_url: str | None = None
    previous_version: str | None = None

    @classmethod
    def read(cls, path: Path) -> "Releases":
        try:
            stored = json.loads(path.read_bytes())
        except (OSError, ValueError):
            return cls()
        return cls(stored.get("update_url"), stored.get("previous_version"))

    def as_json(self) -> bytes:
        return json.dumps(asdict(self)).encode() + b"\n"


class RootTasks:
    """The daemon's side. Every method uses files, so keep it off the event loops.

    Paths are looked up under `root`, which tests replace with a folder.
    """

    def __init__(self, root: Path = Path("/")) -> None:
        self._root = root

    @classmethod
    def of(cls, home: Home) -> "RootTasks | None":
        """None unless this is the installed service. No other daemon may change its computer."""
        return cls() if home.state == SERVICE_STATE and Path(TASKS_UNIT).is_file() else None

    def ask(self, task: Task) -> None:
        """Ask for a task. They run one at a time, and all but `COLLECT_LOGS` restart the daemon."""
        try:
            self.path(task.request_path).touch()
        except OSError as error:
            message = f"Cannot write {task.request_path}: {error.strerror}"
            raise LauncherError(message, "system") from None

    def progress(self, task: Task) -> Progress | None:
        """The progress of the latest request, or None if there has been none since the boot."""
        # Root writes its first progress before it removes the request, so there is no gap.
        if self.path(task.request_path).exists():
            return Progress(State.WAITING)
        try:
            stored = json.loads(self.path(task.progress_path).read_bytes())
        except FileNotFoundError:
            return None
        return Progress(State(stored["state"]), stored["detail"])

    def logs(self) -> str:
        """The services' logs without secrets, once `COLLECT_LOGS` is done."""
        return self.path(LOGS).read_text(encoding="utf-8", errors="replace")

    def has_camera(self) -> bool:
        return self.path(CAMERA_UNIT).exists()

    def has_natural_voice(self) -> bool:
        return self.path(PIPER_VOICE).exists()

    def releases(self) -> Releases:
        return Releases.read(self.path(RELEASES))

    def path(self, path: str) -> Path:
        return self._root / path.lstrip("/")


def can_switch_off(home: Home) -> bool:
    """Whether this is the installed service. No other daemon may switch its computer off."""
    return home.state == SERVICE_STATE and Path(SWITCH_OFF_UNIT).is_file()


def ask_to_switch_off(home: Home) -> None:
    """Ask systemd to power off. It stops the daemon first, which cuts the motor and saves."""
    if not can_switch_off(home):
        raise LauncherError("Only the installed service can switch the computer off")
    try:
        Path(SWITCH_OFF_REQUEST).touch()
    except OSError as error:
        raise LauncherError(
            f"Cannot write {SWITCH_OFF_REQUEST}: {error.strerror}", "system"
        ) from None
