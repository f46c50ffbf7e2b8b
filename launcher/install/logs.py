"""The logs for a report: those of Launcher's services, and the kernel's warnings."""

import re
import subprocess

from launcher.appliance.hotspot import HOTSPOT_FILE, read_hotspot
from launcher.install.system import TargetSystem
from launcher.install.unattended import without_logins

_SECTIONS = {
    "Launcher's services": ("--unit=launcher*", "--lines=3000"),
    "The kernel's warnings": ("_TRANSPORT=kernel", "--priority=warning", "--lines=300"),
}
# A camera's address may have a password in its query, as the page's address has the token.
_URL_QUERY = re.compile(r"(://[^\s?]*)\?\S+")


def collect(system: TargetSystem) -> str:
    """No service logs a secret, but any that slipped into a message is removed all the same."""
    text = "\n".join(f"== {title}\n{_journal(*which)}" for title, which in _SECTIONS.items())
    if hotspot := read_hotspot(system.path(HOTSPOT_FILE)):
        text = text.replace(hotspot.password, "(removed)")
    return _URL_QUERY.sub(r"\1", without_logins(text))


def _journal(*which: str) -> str:
    command = ["journalctl", "--no-pager", "--no-hostname", "--output=short-iso", *which]
    done = subprocess.run(command, capture_output=True, encoding="utf-8", errors="replace")
    return done.stdout + done.stderr
