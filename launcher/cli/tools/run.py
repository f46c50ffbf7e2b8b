"""`launcher run`."""

from typing import BinaryIO

import click

from launcher.cli import render
from launcher.cli.options import Options, examples, pass_options
from launcher.cli.targets import open_target
from launcher.errors import UsageError
from launcher.limits import MAX_SCRIPT_BYTES
from launcher.text import printable, read_text


@click.command(epilog=examples("--mock run evening.txt", "run --keep-going -"))
@click.option("--keep-going", is_flag=True, help="Go on after a command is refused.")
@click.argument("script", metavar="FILE", type=click.File("rb"))
@pass_options
def run(options: Options, keep_going: bool, script: BinaryIO) -> int:
    """Run a script: one command a line, with # comments.

    FILE may be - for standard input. With --mock, time is virtual.
    """
    name = getattr(script, "name", "<stdin>")
    lines = read_text(script, name, MAX_SCRIPT_BYTES, UsageError).split("\n")
    worst_status = 0
    with open_target(options, may_drive_pins=options.mock_pins) as target:
        for number, line in enumerate(map(str.strip, lines), 1):
            if not line or line.startswith("#"):
                continue
            result = target.send(line)
            if options.json:
                render.show_json({"line": number, **result})
            else:
                render.show(click.style(f"> {printable(line[:200])}", dim=True))
                is_status = line.lower().startswith("status")
                render.show_result(result, whole_table=is_status, where=f"{name}:{number}: ")
            worst_status = max(worst_status, render.status_of(result))
            if worst_status and not keep_going:
                break
    return worst_status
