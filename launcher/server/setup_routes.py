"""The routes of the page's first run: choosing a build, testing it and calibrating it."""

import asyncio
import logging
import secrets
import threading
import zlib
from collections.abc import Callable
from contextlib import suppress
from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import Any

from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from launcher.admin import builds
from launcher.admin.calibrate import steps_for
from launcher.admin.settings_file import Keys, keep_copy, require_writable, save_changes
from launcher.admin.setup_task import INPUTS, SetupTask
from launcher.app import App
from launcher.appliance import root_tasks
from launcher.appliance.root_tasks import RootTasks, State, Task
from launcher.config.reader import load_settings
from launcher.config.settings import Settings
from launcher.errors import HardwareError, LauncherError
from launcher.limits import MAX_SEATS
from launcher.machine.backends.board import find_board
from launcher.paths import Home
from launcher.server.http_helpers import (
    BadRequestError,
    error_response,
    json_response,
    read_object,
    translator_for,
)
from rules.wording import Message, Translator

CAMERA_SOURCES = ("phone", "usb", "pi")
# The page may ask root for these tasks.
_INSTALL_TASKS = (Task.ADD_CAMERA, Task.ADD_VOICE, Task.UPDATE, Task.GO_BACK)
_MAX_BODY_BYTES = 1024
_ROOT_POLL_S = 0.5
log = logging.getLogger(__name__)
Body = dict[str, Any]


def _untried_build_marker(home: Home) -> Path:
    """This file exists from when the page saves a build until its pins have once been opened."""
    return Path(home.state, "untried-build")


def open_app(settings: Settings, home: Home, *, mock: bool) -> App:
    """Open the app. If a build that the page has just chosen cannot be opened, use no wires.

    Otherwise the daemon would exit, and an owner who has only a phone could not choose again.
    """
    marker, journal = _untried_build_marker(home), Path(home.journal)
    try:
        app = App(settings, mock=mock, journal_path=journal)
    except HardwareError as error:
        if not marker.exists():
            raise
        log.error("The new build cannot be used, so there are no wires for now: %s", error)
        return App(settings.unwired(), mock=mock, journal_path=journal)
    with suppress(OSError):
        marker.unlink()
    return app


class SetupRoutes:
    """Every route answers with the same status. None uses a file on the server's loop.

    `settings` are the ones that the daemon was asked to use. Any thread may call `restart`.
    """

    def __init__(
        self,
        app: App,
        settings: Settings,
        home: Home,
        root: RootTasks | None,
        restart: Callable[[], None],
        *,
        mock: bool,
    ) -> None:
        self._app, self._home, self._root, self._restart = app, home, root, restart
        self._choice = builds.choice_of(settings)
        self._has_failed_to_open = settings.has_wires and not app.settings.has_wires
        self._has_pins = mock or find_board() is not None
        self._first_run = Path(home.own_config).with_name(Path(root_tasks.FIRST_RUN).name)
        self._started = secrets.token_hex(4)
        # With this, the page can tell a restart that saved a calibration from a power cut.
        self._calibration = zlib.crc32(
            repr((settings.finger, settings.turntable, settings.motor)).encode()
        )
        self._task: SetupTask | None = None
        self._is_restarting = False
        self._change_lock, self._save_lock = asyncio.Lock(), threading.Lock()
        self._undoing: threading.Thread | None = None
        self._closed = threading.Event()

    def routes(self) -> list[Route]:
        changes = {
            "build": self._choose_build,
            "task": self._start_task,
            "root": self._ask_root,
            "finish": self._finish,
        }
        return [
            Route("/api/setup", self._status),
            Route("/api/setup/answer", self._answer, methods=["POST"]),
            Route("/api/setup/cancel", self._cancel, methods=["POST"]),
            *(self._change_route(name, change) for name, change in changes.items()),
        ]

    def close(self) -> None:
        self._closed.set()
        if self._task:
            self._task.cancel()

    async def _status(self, request: Request) -> Response:
        if self._task:
            self._task.note_contact()
        translator = translator_for(request, self._app.view)
        return json_response(await asyncio.to_thread(self._describe, translator))

    def _describe(self, translator: Translator) -> dict[str, Any]:
        # The task is read first. Once it is seen to have ended, `restarting` is then up to date.
        task = self._task and self._task.as_json(translator)
        settings, has_games = self._app.settings, self._app.table.journal.next_id > 1
        return {
            "ok": True,
            "first_run": not has_games and self._first_run.exists(),
            "started": self._started,
            "calibration": self._calibration,
            "restarting": self._is_restarting,
            "builds": builds.as_json() if self._has_pins else {},
            "choice": self._choice and asdict(self._choice),
            "problem": "no-hardware" if self._has_failed_to_open else None,
            "tasks": _tasks_for(settings),
            "task": task,
            "root": self._root and _describe_root(self._root, settings),
        }

    def _change_route(self, name: str, change: Callable[[Body, Translator], None]) -> Route:
        async def handle(request: Request) -> Response:
            body = await read_object(request, _MAX_BODY_BYTES)
            translator = translator_for(request, self._app.view)
            async with self._change_lock:
                if name != "finish" and (reason := self._reason_to_wait()):
                    return error_response(409, "busy", translator.say(reason))
                await asyncio.to_thread(change, body, translator)
            return await self._status(request)

        return Route(f"/api/setup/{name}", handle, methods=["POST"])

    def _reason_to_wait(self) -> Message | None:
        if self._is_restarting or (self._task and not self._task.has_ended):
            return Message("error.busy.setup")
        return Message("error.busy") if self._app.table.busy else None

    def _choose_build(self, body: Body, translator: Translator) -> None:
        try:
            choice = builds.read_choice(
                body.get("build"), body.get("parts", []), body.get("seats", 0)
            )
        except ValueError as error:
            raise BadRequestError(str(error)) from None
        if choice == self._choice and not self._has_failed_to_open:
            return
        if not self._has_pins:
            raise HardwareError("This computer has no pins, so its build cannot be changed")
        self._require_no_installation()
        stored = self._stored_settings()
        if builds.choice_of(stored) is None:
            keep_copy(self._settings_file(), Path(self._home.own_config))
        with suppress(OSError):
            _untried_build_marker(self._home).touch()
        self._save_and_restart(choice.keys(stored), self._root)

    def _start_task(self, body: Body, translator: Translator) -> None:
        name, seats, offered = body.get("task"), body.get("seats"), _tasks_for(self._app.settings)
        if name not in offered:
            raise BadRequestError(f"task must be one of this build's: {offered}")
        if seats is not None and not (type(seats) is int and 2 <= seats <= MAX_SEATS):
            raise BadRequestError(f"seats must be a whole number from 2 to {MAX_SEATS}")
        if name != INPUTS:
            require_writable(Path(self._home.own_config))
        self._task = SetupTask(self._app, name, seats, translator, self._save_and_restart)
        self._task.start()

    async def _answer(self, request: Request) -> Response:
        body = await read_object(request, _MAX_BODY_BYTES)
        question, answer = body.get("question"), body.get("answer")
        if not (isinstance(question, str) and isinstance(answer, str)):
            raise BadRequestError('Send JSON such as {"question": ID, "answer": "y"}')
        if self._task:
            self._task.answer(question, answer)
        return await self._status(request)

    async def _cancel(self, request: Request) -> Response:
        if self._task:
            self._task.cancel()
        return await self._status(request)

    def _finish(self, body: Body, translator: Translator) -> None:
        try:
            self._first_run.unlink(missing_ok=True)
        except OSError as error:
            message = f"Cannot remove {self._first_run}: {error.strerror}"
            raise LauncherError(message, "system") from None

    def _ask_root(self, body: Body, translator: Translator) -> None:
        if body.get("task") not in _INSTALL_TASKS:
            raise BadRequestError(f"task must be one of {', '.join(_INSTALL_TASKS)}")
        if not self._root:
            raise LauncherError("Only the installed service can install anything")
        task = Task(body["task"])
        if (progress := self._root.progress(task)) and not progress.has_ended:
            return
        self._require_no_installation()
        stored = self._stored_settings()
        undo: Keys = {}
        if task is Task.ADD_CAMERA:
            if body.get("source") not in CAMERA_SOURCES:
                raise BadRequestError(f"source must be one of {', '.join(CAMERA_SOURCES)}")
            if stored.camera.source not in CAMERA_SOURCES:
                keep_copy(self._settings_file(), Path(self._home.own_config))
            self._save({"camera": {"source": body["source"]}})
            undo = {"camera": {"source": stored.camera.source}}
        elif task is Task.ADD_VOICE and not stored.voice.piper:
            self._save({"voice": {"piper": root_tasks.PIPER_VOICE}})
            undo = {"voice": {"piper": None}}
        self._root.ask(task)
        if undo:
            work = partial(self._undo_if_it_fails, self._root, task, undo)
            self._undoing = threading.Thread(target=work, name="undo", daemon=True)
            self._undoing.start()

    def _require_no_installation(self) -> None:
        """An installation stops the daemon, and a request that is waiting for root is then lost."""
        if not self._root:
            return
        if any(one and not one.has_ended for one in map(self._root.progress, _INSTALL_TASKS)):
            raise LauncherError(Message("error.busy.installing"), "busy")
        if self._undoing:
            self._undoing.join()

    def _undo_if_it_fails(self, root: RootTasks, task: Task, undo: Keys) -> None:
        """A setting that stayed could replace a working camera, or make every update fail too."""
        if self._wait_for_root(root, task) in (State.FAILED, State.NO_INTERNET):
            try:
                self._save(undo)
            except LauncherError as error:
                log.error("The setting for %s could not be put back: %s", task, error)

    def _wait_for_root(self, root: RootTasks, task: Task) -> State | None:
        """How the task ended, or None if the daemon is ending first."""
        while (progress := root.progress(task)) and not progress.has_ended:
            if self._closed.wait(_ROOT_POLL_S):
                return None
        return progress.state if progress else None

    def _settings_file(self) -> Path:
        own = Path(self._home.own_config)
        return own if own.exists() else Path(self._home.config)

    def _stored_settings(self) -> Settings:
        """The file's settings. It may have been edited since the daemon started."""
        return load_settings(self._settings_file())

    def _save(self, changes: Keys) -> None:
        with self._save_lock:
            save_changes(Path(self._home.own_config), changes, source=self._settings_file())

    def _save_and_restart(self, changes: Keys, root: RootTasks | None = None) -> None:
        """Save, and refuse every move until a new daemon runs with the new settings.

        A new build needs `root`, to change config.txt. A calibration does not.
        """
        self._save(changes)
        self._is_restarting = True
        self._app.table.only_for = lambda request: False
        threading.Thread(target=self._apply, args=[root], name="restart", daemon=True).start()

    def _apply(self, root: RootTasks | None) -> None:
        """Root updates config.txt and restarts the daemon. If it does not, restart by ourselves."""
        if root:
            with suppress(LauncherError):
                root.ask(Task.APPLY_BUILD)
                self._wait_for_root(root, Task.APPLY_BUILD)
        if not self._closed.is_set():
            self._restart()


def _tasks_for(settings: Settings) -> list[str]:
    return [INPUTS, *steps_for(settings)] if settings.has_wires else []


def _describe_root(root: RootTasks, settings: Settings) -> dict[str, Any]:
    releases, progress = root.releases(), {task: root.progress(task) for task in _INSTALL_TASKS}
    own_voice = settings.voice.piper not in ("", root_tasks.PIPER_VOICE)
    source = settings.camera.source  # An address may hold a password, so it is not shown.
    return {
        "camera": (source if source in CAMERA_SOURCES else "other") if root.has_camera() else None,
        "has_voice": own_voice or root.has_natural_voice(),
        "can_update": releases.update_url is not None,
        "previous_version": releases.previous_version,
        "progress": {task: asdict(one) for task, one in progress.items() if one},
    }
