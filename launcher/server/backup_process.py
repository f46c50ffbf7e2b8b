"""The child process that writes a backup to its standard output, for the page to download."""

import sys

from launcher.admin.backup.making import make_backup
from launcher.errors import LauncherError
from launcher.paths import Home

if __name__ == "__main__":
    try:
        home = Home(*sys.argv[1:4])
        if sys.argv[4:]:  # For a simulator's home, this is the folder of the real home.
            home.real = Home.at(sys.argv[4])
        backup = make_backup(home)
        sys.stdout.buffer.write(backup.data)
        sys.stderr.write("; ".join(backup.warnings))
    except LauncherError as error:
        sys.exit(str(error))
