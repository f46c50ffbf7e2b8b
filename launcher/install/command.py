"""The installer's options and their checks, which its two command lines share."""

import os
import sys
from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path

from launcher.errors import HardwareError, UsageError
from launcher.install import network, steps
from launcher.install.sources import find_source, update_url_for
from launcher.install.system import TargetSystem, run_program
from launcher.machine.backends.board import find_board

FLAGS = {
    "--dry-run": "Show every change, and make none.",
    "--yes": "Change config.txt without asking, and ask nothing else.",
    "--camera": "Also install the camera's service. Upgrades keep it.",
    "--no-camera": "Remove the camera's service, but keep the taught decks.",
    "--hotspot": "Make its own Wi-Fi when no known one appears. Upgrades keep the answer.",
    "--no-hotspot": "Never make its own Wi-Fi, and forget that password.",
    "--uninstall": "Undo it, but keep the settings and the games.",
    "--purge": "With --uninstall: remove those too, and the user.",
}


ROOT = Path("/")


def run_installer(
    say: Callable[[str], None],
    source: str | None,
    *,
    dry_run: bool,
    yes: bool,
    camera: bool,
    no_camera: bool,
    hotspot: bool,
    no_hotspot: bool,
    uninstall: bool,
    purge: bool,
) -> None:
    if purge and not uninstall:
        raise UsageError("--purge removes the settings and the games: give --uninstall with it")
    if camera + no_camera + uninstall > 1:
        raise UsageError("Give only one of --camera, --no-camera and --uninstall")
    if hotspot + no_hotspot + uninstall > 1:
        raise UsageError("Give only one of --hotspot, --no-hotspot and --uninstall")
    if source is not None and uninstall:
        raise UsageError("--uninstall takes no source: leave it out")
    source = "" if uninstall else find_source(source)
    if not dry_run and not uninstall and find_board(ROOT) is None:
        raise HardwareError("This is no Raspberry Pi: to see what would be done, add --dry-run")
    if not dry_run and os.geteuid() != 0:
        raise UsageError("The installer changes the system: run it with sudo, or add --dry-run")
    system = TargetSystem(say, dry_run, ROOT, run_program)
    confirm = (lambda question: True) if yes else (lambda question: bool(_ask(question)))
    with ExitStack() as cleanup:
        cleanup.callback(os.umask, os.umask(0o022))  # The services must be able to read it all.
        cleanup.enter_context(system.locked())
        if uninstall:
            steps.uninstall(system, confirm, purge=purge)
        else:
            owner = os.environ.get("SUDO_USER") or os.environ.get("USER")
            given = hotspot if hotspot or no_hotspot else None
            options = steps.InstallOptions(
                owner=None if owner == "root" else owner,
                camera=camera if camera or no_camera else None,
                hotspot=network.wants_hotspot(system, given, (lambda _: None) if yes else _ask),
                update_url=update_url_for(source),
            )
            steps.install(system, source, options, confirm)
    if dry_run:
        say("This was a dry run: nothing was changed.")


def _ask(question: str) -> bool | None:
    """Ask a yes-or-no question. Return None if nobody is there to answer."""
    print(f"{question} [y/N] ", end="", file=sys.stderr, flush=True)
    line = sys.stdin.readline() if sys.stdin else ""
    return line.strip().lower() in ("y", "yes") if line else None
