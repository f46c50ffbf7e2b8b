"""Small files that change the defaults of Raspberry Pi OS. Each file says why it is needed."""

from contextlib import suppress
from pathlib import PurePath

from launcher.errors import LauncherError
from launcher.install.release import SHIPPED
from launcher.install.system import TargetSystem

JOURNAL = "/etc/systemd/journald.conf.d/60-launcher-journal.conf"
WIFI = "/etc/NetworkManager/conf.d/launcher-wifi.conf"
HOSTNAME = "/etc/cloud/cloud.cfg.d/99-launcher-hostname.cfg"
_IW = "/usr/sbin/iw"


def install(system: TargetSystem) -> None:
    is_journal_new = not system.path(JOURNAL).exists()
    for path in (JOURNAL, WIFI, HOSTNAME):
        if path == JOURNAL or system.path(path).parent.is_dir():
            system.copy(f"{SHIPPED}/{PurePath(path).name}", path)
    if is_journal_new:
        system.run("systemctl", "try-restart", "systemd-journald.service")
        system.run("journalctl", "--flush")
    _turn_power_saving_off(system)


def _turn_power_saving_off(system: TargetSystem) -> None:
    """NetworkManager's file counts only from the next boot, and a phone is about to join now."""
    if system.path(_IW).exists():
        for radio in sorted(system.path("/sys/class/net").glob("*/phy80211")):
            with suppress(LauncherError):  # Some radios have no power saving.
                system.run(_IW, "dev", radio.parent.name, "set", "power_save", "off")


def remove(system: TargetSystem) -> None:
    for path in (JOURNAL, WIFI, HOSTNAME):
        system.remove(path)
