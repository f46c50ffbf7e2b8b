"""Whether phones can find the installed service: by its name at home, and by its hotspot away.

It only reads files, so that it works inside the daemon's sandbox too.
"""

import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from launcher.admin.doctor.finding import Finding
from launcher.appliance import announcement, hotspot
from launcher.appliance.address import local_name
from launcher.install.network import HOTSPOT_UNIT
from launcher.install.units import DAEMON, FOLDER
from launcher.machine.backends.board import system_root

_INSTALL = "run `sudo launcher install` again"


def check_network(listen: str) -> Iterator[Finding]:
    """`listen` is the setting `page.listen`. With no service installed there is nothing to say."""
    if _file(DAEMON.path).exists():
        yield _check_announcement(listen)
        yield _check_hotspot()


def _check_announcement(listen: str) -> Finding:
    check, name = "announcement", local_name()
    wanted = announcement.record_for(listen)
    if wanted is None:
        return Finding(check, "skip", f"page.listen is {listen}, which no phone can look up")
    if _text(announcement.RECORD) != wanted.decode():
        return Finding(check, "warn", "the page is not announced, or at another port", _INSTALL)
    if not (pid := _text("/run/avahi-daemon/pid").strip()):
        fix = "run `sudo systemctl enable --now avahi-daemon`"
        return Finding(check, "warn", f"avahi is not running, so {name} leads nowhere", fix)
    title = re.search(r"running \[(.+?)\]", _text(f"/proc/{pid}/cmdline"))
    if title and title[1].lower() != name:
        detail = f"another computer is {name}, so this one is {title[1]}"
        fix = "give it another name with `sudo raspi-config`, reboot, and print the card again"
        return Finding(check, "warn", detail, fix)
    return Finding(check, "ok", f"phones find this computer as {name}")


def _check_hotspot() -> Finding:
    check = "hotspot"
    if not _file(f"{FOLDER}/{HOTSPOT_UNIT}").exists():
        return Finding(check, "skip", "there is none: `sudo launcher install --hotspot` adds it")
    own = hotspot.read_hotspot(_file(hotspot.RECORD))
    if own is None:
        fix = f"log in again if you have only just joined the group, or else {_INSTALL}"
        return Finding(check, "warn", f"{hotspot.RECORD} cannot be read", fix)
    if not _file(f"{FOLDER}/multi-user.target.wants/{HOTSPOT_UNIT}").is_symlink():
        return Finding(check, "warn", f"{HOTSPOT_UNIT} is not enabled", _INSTALL)
    switches = _file("/sys/class/rfkill").glob("*")
    radios = [switch for switch in switches if _text(switch / "type").strip() == "wlan"]
    if not radios:
        return Finding(check, "warn", "there is no Wi-Fi radio", "plug in a Wi-Fi adapter")
    if all("1" in _text(radio / "soft") + _text(radio / "hard") for radio in radios):
        return Finding(check, "warn", "Wi-Fi is blocked", hotspot.COUNTRY_FIX)
    return Finding(check, "ok", f"away from home it makes the Wi-Fi {own.name}")


def _file(path: str) -> Path:
    return system_root() / path.lstrip("/")


def _text(path: str | Path) -> str:
    with suppress(OSError):
        return (_file(path) if isinstance(path, str) else path).read_text("utf-8", "replace")
    return ""
