"""What `Journal.all_rows` raises."""

from launcher.errors import LauncherError


class MissingRowsError(LauncherError):
    """Some acknowledged moves cannot be read."""

    code = "journal"


class DamagedJournalError(MissingRowsError):
    """Damage may have taken some. `all_rows(despite_damage=True)` gives the rest."""
