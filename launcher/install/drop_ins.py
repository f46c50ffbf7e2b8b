"""Small files that change the defaults of Raspberry Pi OS. Each file says why it is needed."""

from pathlib import PurePath

from launcher.install.release import SHIPPED
from launcher.install.system import TargetSystem

JOURNAL = "/etc/systemd/journald.conf.d/60-launcher-journal.conf"
WIFI = "/etc/NetworkManager/conf.d/launcher-wifi.conf"
HOSTNAME = "/etc/cloud/cloud.cfg.d/99-launcher-hostname.cfg"


def install(system: TargetSystem) -> None:
    """NetworkManager reads its file at the next boot, since the installer may be using Wi-Fi."""
    is_journal_new = not system.path(JOURNAL).exists()
    for path in (JOURNAL, WIFI, HOSTNAME):
        if path == JOURNAL or system.path(path).parent.is_dir():
            system.copy(f"{SHIPPED}/{PurePath(path).name}", path)
    if is_journal_new:
        system.run("systemctl", "try-restart", "systemd-journald.service")
        system.run("journalctl", "--flush")


def remove(system: TargetSystem) -> None:
    for path in (JOURNAL, WIFI, HOSTNAME):
        system.remove(path)
