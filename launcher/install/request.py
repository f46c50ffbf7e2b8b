"""One run of the installer, from either of its two command lines."""

import os
import sys
from collections.abc import Callable
from pathlib import Path

from launcher.errors import HardwareError, UsageError
from launcher.install import network, steps
from launcher.install.host import Host, run_program
from launcher.install.source import find_source
from launcher.machine.backends.board import find_board

ROOT = Path("/")


def carry_out(
    say: Callable[[str], None],
    source: str | None,
    *,
    dry_run: bool,
    yes: bool,
    camera: bool,
    no_camera: bool,
    hotspot: bool = False,
    no_hotspot: bool = False,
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
    host = Host(say, dry_run, ROOT, run_program)
    agrees = (lambda question: True) if yes else (lambda question: bool(_ask(question)))
    umask = os.umask(0o022)  # the service's user must be able to read what is written
    try:
        if uninstall:
            steps.uninstall(host, agrees, purge=purge)
        else:
            owner = os.environ.get("SUDO_USER") or os.environ.get("USER")
            given = hotspot if hotspot or no_hotspot else None
            wishes = steps.Wishes(
                owner=None if owner == "root" else owner,
                camera=camera if camera or no_camera else None,
                hotspot=network.wants_hotspot(host, given, (lambda _: None) if yes else _ask),
            )
            steps.install(host, source, wishes, agrees)
    finally:
        os.umask(umask)
    if dry_run:
        say("This was a dry run: nothing was changed.")


def _ask(question: str) -> bool | None:
    """None if nobody is there to answer."""
    print(f"{question} [y/N] ", end="", file=sys.stderr, flush=True)
    line = sys.stdin.readline() if sys.stdin else ""
    return line.strip().lower() in ("y", "yes") if line else None
