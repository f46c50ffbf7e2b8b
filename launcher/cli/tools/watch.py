"""`launcher watch`."""

import sys

import click

from launcher.cli import render
from launcher.cli.options import Options, examples, pass_options
from launcher.errors import NoDaemonError, UsageError
from launcher.text import printable
from launcher.views.shapes import StateJson


@click.command(epilog=examples("watch", "watch --json"))
@pass_options
def watch(options: Options) -> None:
    """Follow the table as it changes, until Ctrl-C."""
    if options.private:
        raise UsageError("A private simulator has nothing to watch: try `launcher daemon --mock`")
    for event, data in options.daemon().events():
        if options.json:
            if event == "state":
                render.show_json({"ok": True, "did": [], "state": data})
        elif event != "state":
            render.show_error(data["message"])
        elif sys.stdout.isatty():
            click.clear()
            render.show(_picture(data))
        elif not data["busy"]:
            render.show(f"{_picture(data)}\n")
    raise NoDaemonError("The daemon has stopped")


def _picture(state: StateJson) -> str:
    last = state["last"]
    news = [f"> {printable(last['line'])}", *render.news(last["events"])] if last else []
    return "\n".join([*render.table(state), *news])
