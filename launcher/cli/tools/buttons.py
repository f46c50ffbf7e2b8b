"""`launcher buttons`."""

from contextlib import nullcontext, suppress

import click

from launcher.buttons.instructions import instructions_json
from launcher.cli import render
from launcher.cli.options import Options, examples, pass_options
from launcher.client.daemon import Json
from launcher.errors import LauncherError


@click.command(epilog=examples("buttons", "buttons --lang de > card.txt"))
@pass_options
def buttons(options: Options) -> None:
    """Print the card that says how to play on the buttons alone."""
    card: Json = {}
    if not options.private and options.config is None:
        with (
            nullcontext() if options.remote else suppress(LauncherError)
        ):  # the daemon knows what is fitted
            card = options.daemon().get("/api/buttons")
    card = card or instructions_json(options.settings().pins, options.wording())
    if options.json:
        render.show_json({"ok": True, **card})
    else:
        render.show("\n".join([click.style(card["title"], bold=True), *card["lines"]]))
