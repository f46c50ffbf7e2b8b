"""One step of setting up from the page: testing the inputs, or one step of calibration.

The calibration's routine runs in a thread of its own, and the page answers its questions.
"""

import asyncio
import logging
import queue
import secrets
import threading
import time
from collections.abc import Callable
from concurrent.futures import CancelledError
from dataclasses import dataclass
from typing import Any

from launcher.admin.calibrate import Dialogue, OwnerQuestion, measure
from launcher.admin.machine_tester import MachineTester
from launcher.admin.settings_file import Keys
from launcher.app import App
from launcher.errors import LauncherError
from launcher.limits import MENU_BUTTON
from launcher.machine.rig import Fault
from launcher.table.requests import CommandRequest
from launcher.threads import call_unless_closed
from launcher.views.shapes import ResultJson
from rules.wording import Message, Translator

INPUTS = "inputs"
# Nothing moves unless a phone has been in contact this recently, since it shows the Stop button.
CONTACT_S = 3.0
# A phone may sleep while its owner fits a part. After this long, the task ends.
ABANDONED_S = 300.0
_POLL_S = 0.05
log = logging.getLogger(__name__)


@dataclass(frozen=True)
class _OpenQuestion:
    id: str
    question: OwnerQuestion


class SetupTask:
    """A task has the machine to itself: other commands are refused, and presses are only noted.

    Stop ends it. `save` is given the settings that changed, and commands then stay refused, because
    the daemon is about to restart.
    """

    def __init__(
        self,
        app: App,
        name: str,
        seats: int | None,
        translator: Translator,
        save: Callable[[Keys], None],
    ) -> None:
        self._app, self._name, self._seats = app, name, seats
        self._translator, self._save = translator, save
        self._stops = app.table.machine.stops
        self._contact_s = time.monotonic()
        self._answers: queue.SimpleQueue[str] = queue.SimpleQueue()
        self._asked: _OpenQuestion | None = None
        self._own_request: CommandRequest | None = None
        self._tester: MachineTester | None = None
        self._note: Message | None = None
        self._error: Message | str | None = None
        self._is_cancelled = False
        self.has_ended = False

    def start(self) -> None:
        threading.Thread(target=self._run, name="setup", daemon=True).start()

    def note_contact(self) -> None:
        self._contact_s = time.monotonic()

    def answer(self, question_id: str, text: str) -> None:
        """Answer that question if it is still open, so that a repeated tap moves nothing."""
        self.note_contact()
        if self._asked and self._asked.id == question_id:
            self._asked = self._note = None
            self._answers.put(text)

    def cancel(self) -> None:
        self._is_cancelled = True

    def as_json(self, translator: Translator) -> dict[str, Any]:
        has_ended, asked, note, error = self.has_ended, self._asked, self._note, self._error
        outcome, activity = "failed" if error else "done", "asking" if asked else "working"
        return {
            "name": self._name,
            "state": outcome if has_ended else activity,
            "note": note and translator.say(note),
            "error": error and translator.say(error),
            "question": _question_json(asked, translator) if asked and not has_ended else None,
            "inputs": self._inputs() if self._name == INPUTS else None,
        }

    def _inputs(self) -> list[dict[str, Any]]:
        """Each input, and whether it has been seen to work. The list is empty until it listens."""
        if not (tester := self._tester):
            return []
        pins, changed = self._app.settings.pins, tester.obstacles_changed
        inputs: list[dict[str, Any]] = [{"name": "button", "works": 0 in tester.pressed}]
        for seat in range(1, len(pins.seats) + 1):
            inputs.append({"name": "seat", "seat": seat, "works": seat in tester.pressed})
        if pins.menu:
            inputs.append({"name": "menu", "works": MENU_BUTTON in tester.pressed})
        if pins.lid:
            inputs.append({"name": "lid", "works": Fault.LID_OPEN in changed})
        if pins.sensor:
            inputs.append({"name": "sensor", "works": Fault.CARD_IN_SLOT in changed})
        return inputs

    def _run(self) -> None:
        loop, is_saved = self._app.loop, False
        try:
            self._tester = tester = asyncio.run_coroutine_threadsafe(
                self._reserve_machine(), loop
            ).result()
            if self._name == INPUTS:
                self._wait_for_answer()  # None comes, so this lasts until the task is ended.
            owner = Dialogue(self._say, self._ask)
            changes = measure(tester, owner, self._app.settings, only=self._name, seats=self._seats)
            if "max_run_ms" in changes.get("motor", {}):  # Only the shell may raise this limit.
                raise LauncherError(Message("calibrate.feed.too-slow"))
            if changes:
                self._raise_if_ended()
                self._save(changes)
                is_saved = True
        except LauncherError as error:
            self._error = error.message
        except CancelledError:  # The daemon is ending.
            self._error = Message("calibrate.cancelled")
        except Exception as error:
            log.exception("Setting up failed")
            self._error = str(error)
        call_unless_closed(loop, lambda: self._end(is_saved))

    async def _reserve_machine(self) -> MachineTester:
        table = self._app.table
        table.only_for = lambda request: request is self._own_request
        async with table.reserved():
            return MachineTester(self._send, self._app.rig.description, self._app)

    def _end(self, is_saved: bool) -> None:
        try:
            if self._tester and not is_saved:
                self._tester.close()
        finally:
            if not is_saved:
                self._app.table.only_for = None
            self.has_ended = True

    def _send(self, line: str) -> ResultJson:
        self._raise_if_ended()
        if time.monotonic() - self._contact_s > CONTACT_S:
            raise LauncherError(Message("calibrate.phone-gone"))
        app = self._app
        self._own_request = app.request(line)
        work = asyncio.run_coroutine_threadsafe(app.table.run(self._own_request), app.loop)
        return app.view.result(work.result(), self._translator)

    def _say(self, message: Message) -> None:
        self._note = message

    def _ask(self, question: OwnerQuestion) -> str:
        self._raise_if_ended()
        self._asked = _OpenQuestion(secrets.token_hex(4), question)
        return self._wait_for_answer()

    def _wait_for_answer(self) -> str:
        while True:
            self._raise_if_ended()
            try:
                return self._answers.get(timeout=_POLL_S)
            except queue.Empty:
                continue

    def _raise_if_ended(self) -> None:
        if self._app.table.machine.stops != self._stops:
            raise LauncherError(Message("calibrate.stopped"))
        if self._is_cancelled:
            raise LauncherError(Message("calibrate.cancelled"))
        if time.monotonic() - self._contact_s > ABANDONED_S:
            raise LauncherError(Message("calibrate.phone-gone"))


def _question_json(asked: _OpenQuestion, translator: Translator) -> dict[str, Any]:
    question = asked.question
    return {
        "id": asked.id,
        "name": question.message.id.removeprefix("calibrate."),
        "kind": question.kind,
        "text": translator.say(question.message),
        "suggested": question.suggested,
    }
