"""What `Journal.all_rows` raises, and its check for moves that are out of this process's reach."""

import os
from pathlib import Path

from launcher.errors import LauncherError
from launcher.journal import ram_log
from launcher.platforms import IS_LINUX


class MissingRowsError(LauncherError):
    """Some acknowledged moves cannot be read."""

    code = "journal"


class DamagedJournalError(MissingRowsError):
    """Damage may have taken some. `all_rows(despite_damage=True)` gives the rest."""


def require_no_other_users_saves(journal: Path) -> None:
    """Raise if the home's owner, such as the service, left saves that only it can read."""
    if IS_LINUX and journal.parent.is_dir():
        owner_id = journal.parent.stat().st_uid
        for path in ram_log.left_behind(journal, owner_id) if owner_id != os.getuid() else ():
            if path.lstat().st_uid == owner_id:
                raise MissingRowsError(f"The latest moves may be only in {path}: start the daemon")
