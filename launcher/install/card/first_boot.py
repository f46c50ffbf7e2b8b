"""One attempt by the Pi to install Launcher from its boot partition. `start.sh` runs this.

Every step can be repeated, and the card's folder is removed last, so a power cut costs only time.
"""

import json
import os
import sys
from contextlib import suppress
from functools import partial
from pathlib import Path, PurePath

from launcher.appliance.root_tasks import FIRST_RUN
from launcher.errors import LauncherError
from launcher.install import network, steps
from launcher.install.card_files import BOOT, FOLDER, OPTIONS, STATUS, TOKEN
from launcher.install.system import RecordingRunner, TargetSystem, means_no_internet
from launcher.install.units import DAEMON, USER
from launcher.paths import SERVICE_CONFIG, SERVICE_STATE, Home

INSTALLED, TRY_AGAIN, WAIT_FOR_A_BOOT = 0, 1, 2  # These are the exit statuses.
_OWNER_ID = 1000  # Imager's user gets this number.
_NO_WIRES = b"""
# No pin is driven until the page has been told which build this is.
[machine]
wiring = "none"
"""
_INSTALLING = """\
Launcher was being installed when this was written. If the Pi lost power, put the card back and
switch it on: it starts again by itself.
"""
_FAILED = "Launcher is not installed yet"
_NO_INTERNET = """, because the Pi could not reach the internet.
Check the Wi-Fi's name, password and country, or plug in a cable. A Zero 2 W sees only 2.4 GHz."""
_OTHER_REASON = ". The last lines below say why."


def attempt(system: TargetSystem, runner: RecordingRunner) -> int:
    """Install Launcher, or leave the reason on the boot partition. Return the exit status."""
    # A failure stays readable during the next attempt, as that is when people pull the plug.
    if not _status(system).startswith(_FAILED):
        _set_status(system, _INSTALLING)
    try:
        with system.locked():
            _install(system)
    except Exception as error:  # noqa: BLE001 - The card is the only place where it can be read.
        explanation = runner.explain(error)
        is_offline = means_no_internet(explanation)
        # A failing upgrade may stop the daemon, so it must not be repeated all evening.
        may_repeat = is_offline or not system.succeeds("systemctl", "is-active", DAEMON.name)
        reason = _NO_INTERNET if is_offline else _OTHER_REASON
        when = "while it is on, and " * may_repeat + "whenever it is switched on"
        _set_status(system, f"{_FAILED}{reason}\nThe Pi tries again {when}.\n\n{explanation}\n")
        return TRY_AGAIN if may_repeat else WAIT_FOR_A_BOOT
    system.run("sync")
    _set_status(system, "Launcher is installed.\n")
    system.remove(f"{BOOT}/{FOLDER}")
    system.run("sync")
    return INSTALLED


def _install(system: TargetSystem) -> None:
    steps.make_accounts(system, [DAEMON])
    _take_token(system)
    if not os.path.lexists(system.path(SERVICE_CONFIG)):
        _give_to_daemon(system, FIRST_RUN, b"")
        _give_to_daemon(system, SERVICE_CONFIG, steps.FIRST_CONFIG + _NO_WIRES)
    # cloud-init may be installing packages too. Its own errors are no reason to stop.
    system.succeeds("timeout", "300", "cloud-init", "status", "--wait")
    stored = json.loads(system.path(f"{BOOT}/{OPTIONS}").read_bytes())
    options = steps.InstallOptions(
        owner=system.user_with_id(_OWNER_ID),
        camera=None,
        hotspot=network.wants_hotspot(system, stored["hotspot"], lambda question: None),
        update_url=stored["update_url"],
    )
    (wheel,) = system.path(f"{BOOT}/{FOLDER}").glob("launcher-*.whl")
    steps.install(system, f"{BOOT}/{FOLDER}/{wheel.name}", options, lambda question: False)


def _take_token(system: TargetSystem) -> None:
    """Move the token off the boot partition, which any computer and any user of the Pi can read."""
    on_card = system.path(f"{BOOT}/{TOKEN}")
    if not on_card.exists():
        return
    if token := on_card.read_bytes().strip(b"\0"):
        owner = (f"--owner={USER}", f"--group={USER}")
        system.run("install", "--directory", "--mode=0750", *owner, SERVICE_STATE)
        _give_to_daemon(system, Home.of_service().token, token + b"\n")
    with on_card.open("r+b") as file:  # Removing a file would leave its bytes on the card.
        file.write(bytes(on_card.stat().st_size))
        file.flush()
        os.fsync(file.fileno())
    system.remove(f"{BOOT}/{TOKEN}")


def _give_to_daemon(system: TargetSystem, path: str, data: bytes) -> None:
    """Make a file outside the daemon's folder and move it in, which follows no link in there."""
    folder = PurePath(path).parent
    staged = f"{folder}.staged"
    system.path(str(folder)).mkdir(parents=True, exist_ok=True)
    system.write(staged, data, secret=True)
    system.run("chown", f"{USER}:{USER}", staged)
    system.move(staged, path)
    system.run("sync", "--file-system", str(folder))


def _status(system: TargetSystem) -> str:
    with suppress(OSError):
        return system.path(f"{BOOT}/{STATUS}").read_text("utf-8", "replace")
    return ""


def _set_status(system: TargetSystem, text: str) -> None:
    if text != _status(system):
        with suppress(OSError, LauncherError):  # A full partition must not prevent installing.
            system.write(f"{BOOT}/{STATUS}", text.encode())
            system.run("sync", "--file-system", BOOT)


if __name__ == "__main__":
    recorder = RecordingRunner()
    sys.exit(
        attempt(TargetSystem(partial(print, flush=True), False, Path("/"), recorder), recorder)
    )
