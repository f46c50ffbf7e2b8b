"""`launcher calibrate`."""

import json
import sys
from pathlib import Path
from typing import TYPE_CHECKING

import click

from launcher.cli import render
from launcher.cli.options import Options, examples, pass_options
from launcher.cli.service_config import prefer_service_config
from launcher.cli.signals import unwind_on_signals
from launcher.client.daemon import Daemon
from launcher.errors import LauncherError, UsageError
from launcher.limits import MAX_LINE_CHARS, MAX_SEATS
from launcher.text import printable

if TYPE_CHECKING:
    from launcher.admin.calibrate import Changes, Dialogue
    from launcher.config.settings import Settings


@click.command(epilog=examples("calibrate", "calibrate --seats 6", "calibrate --only feed"))
@click.option("--seats", metavar="N", type=click.IntRange(2, MAX_SEATS), help="How many to find.")
@click.option(
    "--only",
    type=click.Choice(["finger", "seats", "feed"], case_sensitive=False),
    help="Do just this step.",
)
@click.option("--yes", is_flag=True, help="Ask nothing: move, throw and save, as Enter would.")
@pass_options
def calibrate(options: Options, seats: int | None, only: str | None, yes: bool) -> None:
    """Find the seats, the feed's time or the finger's travel, and save them as settings.

    With --mock it saves only to a file named with --config.
    """
    from launcher.admin.calibrate import Changes, Dialogue, measure
    from launcher.admin.settings_file import require_writable, save_changes
    from launcher.cli.workbench import RESTART, daemon_is_stale, open_workbench, settings_in_force

    def say(text: str) -> None:
        render.show(printable(text), err=options.json)

    has_daemon = not options.private and Daemon(options.home).is_running()
    if has_daemon:
        _use_daemons_settings(options)
    else:
        prefer_service_config(options)
    settings, path = settings_in_force(options), options.config_path
    owner = Dialogue(say, (lambda prompt: "") if yes else _read_line)
    if has_daemon and settings.has_wires and daemon_is_stale(options):
        raise LauncherError(f"{path} is newer than what the daemon read: {RESTART}", "stale")
    is_simulated = options.home.is_simulated or (options.mock_pins and not has_daemon)
    saves = not is_simulated or options.config is not None
    if saves and settings.has_wires:
        require_writable(path)
    if settings.has_finger and not settings.pins.servo:
        only = only or "finger"
    changes: Changes = {}
    if not settings.has_wires:
        say("With no wires to the toy, there is nothing to calibrate.")
    elif only == "finger" or (settings.has_finger and not only):
        changes = _find_finger(options, settings, owner, yes=yes, has_daemon=has_daemon)
    if settings.has_wires and only != "finger":
        with open_workbench(options) as bench:
            say(f"Using {bench.description}.")
            changes |= measure(bench, owner, settings, only=only, seats=seats)
    for section, keys in changes.items():
        for key, value in keys.items():
            say(f"{section}.{key} = {json.dumps(value)}")
    saved = bool(changes) and saves and owner.agrees(f"Save these in {path}?")
    if saved:
        save_changes(path, changes)
        say(f"Saved in {path}." + (f" To use them, {RESTART}." if has_daemon else ""))
    elif changes:
        say("Nothing was saved." + ("" if saves else " On mock pins, name a file with --config."))
    else:
        say("Nothing needs to change.")
    if options.json:
        render.show_json({"ok": True, "changes": changes, "saved": str(path) if saved else None})


def _use_daemons_settings(options: Options) -> None:
    """Measurements are only right for the settings that the running daemon moves by."""
    from launcher.admin.backup.making import with_daemons_settings

    in_use = with_daemons_settings(options.home).config
    if options.config is not None and Path(options.config).resolve() != Path(in_use).resolve():
        raise UsageError(f"The daemon was started with {in_use}: stop it, or leave out --config")
    options.home.config = in_use


def _find_finger(
    options: Options, settings: "Settings", owner: "Dialogue", *, yes: bool, has_daemon: bool
) -> "Changes":
    from launcher.admin.calibrate import differences, find_finger, trials_on

    if not settings.has_finger:
        raise UsageError('This build has no finger: see machine.wiring = "finger"')
    if has_daemon:
        raise LauncherError(
            "The daemon has the finger: run `sudo systemctl stop launcher`, calibrate, "
            "and then `sudo systemctl start launcher`",
            "running",
        )
    if yes and not options.mock_pins:
        raise UsageError("Only you can see when the finger presses: leave out --yes")
    unwind_on_signals()  # so that the finger is left up
    found = find_finger(trials_on(settings, mock=options.mock_pins), owner, settings.finger)
    return differences({"finger": found}, settings)


def _read_line(prompt: str) -> str | None:
    click.echo(f"{printable(prompt)} ", nl=False, err=True)
    line = sys.stdin.buffer.readline(MAX_LINE_CHARS) if sys.stdin else b""
    if not (line and sys.stdin.isatty()):  # no Enter was echoed
        click.echo(err=True)
    return line.decode("utf-8-sig", errors="replace") if line else None
