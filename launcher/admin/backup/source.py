"""What a home holds now. A running daemon is asked, as only it knows the moves not yet saved."""

import json
from collections.abc import Iterator
from contextlib import closing, contextmanager
from copy import copy
from functools import partial
from pathlib import Path
from typing import Protocol

from launcher.admin.backup import BackupError
from launcher.client.daemon import Daemon, Json
from launcher.client.reply import Reply
from launcher.errors import NoAnswerError
from launcher.journal.all_rows import DamagedJournalError, MissingRowsError
from launcher.journal.journal import Journal
from launcher.paths import Home

ROUTES = "/api/journal"
_PATIENCE_S = 120


class Rows(Protocol):
    """`Journal.all_rows`, of a journal that is here or in a daemon."""

    def __call__(self, *, despite_damage: bool = False) -> Iterator[bytes]: ...


def with_daemons_settings(home: Home) -> Home:
    """The home, with the settings file that its daemon was started with, if one runs."""
    daemon = Daemon(home)
    if not daemon.is_running():
        return home
    found = copy(home)
    found.config = unless_refused(daemon.get(f"{ROUTES}/status"))["config"]
    found.real = home.real if home.is_simulated else found
    return found


@contextmanager
def acknowledged_rows(home: Home) -> Iterator[Rows]:
    daemon = Daemon(home)
    if daemon.is_running():
        yield partial(_rows_from, daemon)
    else:
        with closing(Journal(Path(home.journal), read_only=True)) as journal:
            yield journal.all_rows


@contextmanager
def reply_from(daemon: Daemon, method: str, path: str) -> Iterator[Reply]:
    """An answer whose body is still to come. A refusal raises."""
    with closing(Reply(daemon.ask(method, path, None, _PATIENCE_S))) as reply:
        try:
            if reply.read_status(_PATIENCE_S) != 200:
                unless_refused(json.loads(reply.read_all(_PATIENCE_S)))
                raise ConnectionResetError
        except (OSError, ValueError):
            raise NoAnswerError("The daemon does not answer") from None
        yield reply


def unless_refused(answer: Json) -> Json:
    if error := answer.get("error"):
        is_old = error["code"] == "no-route"
        old = "The daemon is of an older release: restart it, and run this again"
        raise BackupError(old if is_old else error["message"])
    return answer


def _rows_from(daemon: Daemon, *, despite_damage: bool = False) -> Iterator[bytes]:
    """A last line of JSON says how they ended, so an answer cut short is never taken as whole."""
    path, rest = f"{ROUTES}/rows" + "?despite-damage=1" * despite_damage, b""
    with reply_from(daemon, "GET", path) as reply:
        while chunk := reply.read_some(_PATIENCE_S):
            *lines, rest = (rest + chunk).split(b"\n")
            for line in lines:
                if line.startswith(b"{"):
                    end = json.loads(line)
                    if end["error"]:
                        kind = DamagedJournalError if end["damaged"] else MissingRowsError
                        raise kind(end["error"])
                    return
                yield line
    raise MissingRowsError("the daemon did not send all of its games")
