"""`launcher restore`."""

import sys
import time
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

import click

from launcher.cli import render
from launcher.cli.options import Options, examples, pass_options
from launcher.cli.service_config import stored_home
from launcher.paths import SERVICE_STATE
from launcher.text import printable

if TYPE_CHECKING:
    from launcher.admin.backup.restoring import Restore

_READ_BY_THE_INSTALLER = {"machine", "pins", "page", "mqtt"}
_READ_BY_CLIENTS = {"voice", "camera"}


@click.command(epilog=examples("restore launcher.zip", "restore launcher.zip --yes"))
@click.argument("file", type=click.Path(path_type=Path))
@click.option("--yes", is_flag=True, help="Do not ask first.")
@pass_options
def restore(options: Options, file: Path, yes: bool) -> None:
    """Bring back a backup's settings, games and taught decks.

    Whatever the backup says nothing about stays, and what it replaces is kept as another backup.
    FILE may be the folder that a browser unpacked. A running daemon finishes its throw, and then
    starts again by itself.
    """
    from launcher.admin.backup import BackupError
    from launcher.admin.backup.making import with_daemons_settings
    from launcher.admin.backup.restoring import Restore

    home = stored_home(options)
    job = Restore(with_daemons_settings(home) if options.config is None else home, file)
    where = " into the simulator" * home.is_simulated
    if not yes:
        for line in (*_summary(job), *job.left_out()):
            render.show(printable(line), err=True)
        click.echo(f"Restore it{where}? [y/N] ", None, False, True)
        if sys.stdin.readline().strip().lower() not in ("y", "yes"):
            raise BackupError("Nothing was changed. To restore without being asked, add --yes")
    kept, daemon_has_ended = job.carry_out()
    advice = job.left_out()
    if home.state == SERVICE_STATE:
        advice += _advice(set(job.settings.changed_sections))
    if daemon_has_ended:
        advice.insert(0, "The daemon has not started again: run `launcher doctor`.")
    if options.json:
        render.show_json({"ok": True, "kept": str(kept), "warnings": advice})
    else:
        for line in (f"Restored{where}. What was here is kept in {kept}.", *advice):
            render.show(printable(line))


def _summary(job: "Restore") -> list[str]:
    from launcher.admin.backup.contents import DECKS

    made = time.strftime("%Y-%m-%d %H:%M", time.localtime(job.backup.unix_time_s))
    decks = [Path(name).stem for name in job.backup.files if name.startswith(DECKS)]
    return [
        f"Made:              {made}",
        f"Games:             {len(job.backup.games.played)}",
        f"Taught decks:      {', '.join(decks) or 'none'}",
        f"Settings changed:  {', '.join(job.settings.changed_sections) or 'none'}",
    ]


def _advice(sections: set[str]) -> Iterator[str]:
    if sections & _READ_BY_THE_INSTALLER:
        yield "Settings that the installer reads may have changed: run `sudo launcher install`."
    elif sections & _READ_BY_CLIENTS:
        yield "For the other services' settings, run `sudo systemctl restart 'launcher-*'`."
