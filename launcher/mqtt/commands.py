"""Commands from the broker. Only one that somebody means now may reach the table."""

import asyncio
import json
import time
from collections.abc import Callable

from launcher.client.daemon import Daemon
from launcher.commands.parsing import parse_line
from launcher.commands.types import (
    Aim,
    Command,
    Done,
    Fire,
    MakeMove,
    New,
    Resume,
    SetSound,
    Stop,
    Undo,
)
from launcher.errors import LauncherError, NoAnswerError, UsageError
from launcher.limits import MAX_LINE_CHARS, MAX_WAITING_COMMANDS
from launcher.mqtt.broker import STALE_AFTER_S, Delivery, is_stale
from launcher.views.shapes import ErrorJson
from rules.games import GAMES
from rules.wording import Message, Translator

# Named one by one, so that a new command for the owner is never let in by default.
_AT_THE_TABLE = (MakeMove, New, Undo, Done, Fire, Aim, Stop, Resume, SetSound)


class Commands:
    """They go to the daemon in order, but for `stop`, which goes at once and drops the rest."""

    def __init__(self, daemon: Daemon, wording: Translator, answer: Callable[[str], None]) -> None:
        GAMES.leave_out_packages()  # An import that hung here would hold up `stop`.
        self._daemon, self._wording, self._answer = daemon, wording, answer
        self._one_at_a_time, self._stops = asyncio.Lock(), 0
        self._tasks: set[asyncio.Task[None]] = set()

    def take(self, delivery: Delivery) -> None:
        if delivery.payload:  # an empty one only clears what was retained
            self._tasks.add(task := asyncio.create_task(self._carry_out(delivery)))
            task.add_done_callback(self._tasks.discard)

    async def _carry_out(self, delivery: Delivery) -> None:
        # One character past the limit is enough to be refused for it.
        line = delivery.payload.decode("utf-8-sig", "replace").strip()[: MAX_LINE_CHARS + 1]
        error: ErrorJson | None
        try:
            error = await self._send(line, delivery)
        except LauncherError as refused:
            error = {"code": refused.code, "message": self._wording.say(refused.message)}
        self._answer(json.dumps({"line": line, "ok": error is None, "error": error}))

    async def _send(self, line: str, delivery: Delivery) -> ErrorJson | None:
        command = _parsed(line)
        if command and not isinstance(command, _AT_THE_TABLE):
            raise UsageError(Message("error.usage.mqtt"))
        if isinstance(command, Stop):  # late, or twice, it does no harm
            self._stops += 1
            return (await asyncio.to_thread(self._daemon.send, "stop")).get("error")
        if delivery.retained:
            raise LauncherError(Message("error.stale.retained"), "stale")
        if delivery.may_be_a_repeat:
            raise LauncherError(Message("error.stale.repeat"), "stale")
        if len(self._tasks) > MAX_WAITING_COMMANDS:
            raise LauncherError(Message("error.busy.queue"), "busy")
        stops = self._stops
        async with self._one_at_a_time:
            if is_stale(delivery.unix_time_s) or stops != self._stops:
                raise LauncherError(Message("error.stale.late"), "stale")
            return await asyncio.to_thread(self._send_in_time, line, delivery)

    def _send_in_time(self, line: str, delivery: Delivery) -> ErrorJson | None:
        """It may have to wait in the daemon too, which is told how much time is left."""
        left_s = delivery.unix_time_s + STALE_AFTER_S - time.time()
        path = f"/api/command?within_ms={max(0, round(left_s * 1000))}"
        body = {"line": line, "lang": self._wording.language}
        try:
            return self._daemon.request("POST", path, body, timeout_s=None).get("error")
        except NoAnswerError:
            raise NoAnswerError(Message("shell.no-answer.command")) from None


def _parsed(line: str) -> Command | None:
    """None is a line that the daemon will either refuse, or know as the move of a package."""
    try:
        return parse_line(line)[0]
    except UsageError:
        return None
