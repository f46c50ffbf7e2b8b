"""Restoring a backup. The current data is backed up first, and then each file is replaced whole.

The service's owner may write the settings and the decks, but only its daemon may write the journal.
So a running daemon pauses play, is handed the backup, and restores the games itself.
"""

import io
import os
import stat
import time
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from itertools import count
from pathlib import Path

from launcher.admin.backup import BackupError, contents, settings
from launcher.admin.backup.making import (
    ROUTES,
    Rows,
    acknowledged_rows,
    make_backup_before_restore,
    open_response,
    raise_if_refused,
)
from launcher.admin.backup.new_journal import NewJournal
from launcher.admin.backup.reading import Backup, read_whole
from launcher.client.daemon import Daemon
from launcher.errors import LauncherError, NoDaemonError
from launcher.files import replace_file
from launcher.journal.journal import Journal
from launcher.journal.records import MachineState
from launcher.locks import home_lock
from launcher.paths import SERVICE_STATE, Home
from launcher.platforms import system

_RESTART_TIMEOUT_S = 60


@dataclass(frozen=True)
class Restored:
    """The result of a restore. `kept` is a backup of what was replaced."""

    kept: Path
    daemon_has_ended: bool


class Restore:
    """One restore. Creating it checks the backup and changes nothing; `carry_out` does the work."""

    def __init__(self, home: Home, path: Path) -> None:
        self._home, self._daemon = home, Daemon(home)
        self._data = read_whole(path)
        self.backup = Backup(io.BytesIO(self._data), str(path))
        self.backup.check()
        if self.backup.is_simulated and not home.is_simulated:
            raise BackupError(
                f"Cannot restore {path}: it is the simulator's, and this is the real table. "
                "Restore it while `launcher daemon --mock` runs"
            )
        self.settings = self._merged_settings()
        self._journal_id = os.urandom(8).hex()

    def left_out(self) -> list[str]:
        """A sentence for each part of the backup that is not restored."""
        notes = [
            f"Not restored: {name}, which was already damaged when the backup was made."
            for name in self.backup.unusable
        ]
        if self.backup.lacks_password:
            source = settings.settings_in(self.settings.data).camera.source
            if not settings.may_hold_password(source):
                notes.append("A backup holds no password: set camera.source to the full address.")
        return notes + self.settings.notes

    def carry_out(self) -> Restored:
        home = self._home
        self.settings = self._merged_settings()  # They may have been edited since the check.
        if self._daemon.is_running():
            with (
                self._paused(),
                acknowledged_rows(home) as rows,
                self._files_replaced(rows) as kept,
            ):
                self._send_backup_to_daemon()
                return Restored(kept, daemon_has_ended=not self._wait_for_restart())
        writable = home.state if Path(home.state).exists() else Path(home.state).parent
        if home.state == SERVICE_STATE and not os.access(writable, os.W_OK):
            raise BackupError(
                "The service is stopped, and only it may write its games: "
                "run `sudo systemctl start launcher` first, or run this with sudo"
            )
        with home_lock(home), ExitStack() as reading, ExitStack() as files:
            rows = reading.enter_context(acknowledged_rows(home))
            kept = files.enter_context(self._files_replaced(rows))
            journal = NewJournal(
                Path(home.journal),
                partial(rows, despite_damage=True),
                self.backup,
                self._journal_id,
                is_another_build=self.settings.is_another_build,
            )
            reading.close()
            try:
                journal.replace_old(_last_state(Path(home.journal)))
            finally:
                journal.discard()
        return Restored(kept, daemon_has_ended=False)

    @contextmanager
    def _paused(self) -> Iterator[None]:
        """The daemon pauses play for as long as this request's connection is open."""
        # The block's own errors must not reach the response, which would blame the daemon.
        with closing(ExitStack()) as request:
            request.enter_context(open_response(self._daemon, "POST", f"{ROUTES}/pause"))
            yield

    def _merged_settings(self) -> settings.MergedSettings:
        path, has_any = Path(self._home.config), contents.CONFIG in self.backup.files
        ours = path.read_bytes() if path.exists() else b""
        return settings.merged(ours, self.backup.file(contents.CONFIG) if has_any else b"")

    def _new_files(self) -> Iterator[tuple[Path, bytes]]:
        """The files to write. The simulator writes settings of its own, never the real ones."""
        if self.settings.is_changed:
            yield Path(self._home.own_config), self.settings.data
        for name in self.backup.files:
            if name != contents.CONFIG:
                if (path := contents.path_of(name, self._home)).is_symlink():
                    path.unlink()
                yield path, self.backup.file(name)

    @contextmanager
    def _files_replaced(self, rows: Rows) -> Iterator[Path]:
        """Replace the settings and decks, and yield the backup of what was there.

        If the block raises an error, the files are put back. After Ctrl-C they are not, because the
        games may have been restored already.
        """
        kept = self._back_up_first(rows)
        replaced: dict[Path, bytes | None] = {}
        try:
            for path, new in self._new_files():
                old = path.read_bytes() if path.exists() else None
                if new != old:
                    _write_or_delete(path, new)
                    replaced[path] = old
            yield kept
        except (LauncherError, OSError):
            for path, old in replaced.items():
                _write_or_delete(path, old)
            kept.unlink()  # Everything is as it was, so that backup is not needed.
            raise

    def _back_up_first(self, rows: Rows) -> Path:
        folder = contents.shared_folder(self._home)
        names = (folder / f"before-restore-{number}.zip" for number in count(1))
        kept = next(name for name in names if not os.path.lexists(name))
        replace_file(
            kept, make_backup_before_restore(self._home, rows, self.settings.data).data, secret=True
        )
        system.sync(folder)
        return kept

    def _send_backup_to_daemon(self) -> None:
        path = contents.handover_path(self._home)
        try:
            path.unlink(missing_ok=True)
            _write_or_delete(path, self._data)
            order = {
                "journal_id": self._journal_id,
                "is_another_build": self.settings.is_another_build,
            }
            raise_if_refused(self._daemon.request("POST", f"{ROUTES}/restore", order, None))
        except NoDaemonError:
            return  # The daemon may have begun to restart.
        finally:
            path.unlink(missing_ok=True)

    def _wait_for_restart(self) -> bool:
        """Return whether the daemon is running again. Raise if it restored no games."""
        deadline_s = time.monotonic() + _RESTART_TIMEOUT_S
        while time.monotonic() < deadline_s:
            with suppress(NoDaemonError):
                answer = self._daemon.get(f"{ROUTES}/status")
                if answer.get("journal_id") == self._journal_id:
                    return True
                if not answer.get("restarting"):
                    break
            time.sleep(0.1)
        with closing(Journal(Path(self._home.journal), read_only=True)) as journal:
            if journal.machine_state.journal_id == self._journal_id:
                return False
        raise BackupError("The daemon did not take the games, and its log says why")


def _last_state(journal: Path) -> MachineState:
    """The old journal's state. Opening it also applies the logs that a killed daemon left."""
    if not journal.exists():
        return MachineState()
    with closing(Journal(journal)) as old:
        return old.machine_state


def _write_or_delete(path: Path, data: bytes | None) -> None:
    if data is None:
        path.unlink()
        return
    replace_file(path, data)
    if path.parent.stat().st_mode & stat.S_IWGRP:  # A service must read it, whatever our umask.
        with suppress(OSError):
            path.chmod(path.stat().st_mode | stat.S_IRGRP)
