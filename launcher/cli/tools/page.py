"""`launcher page`."""

import sys
from pathlib import Path

import click

from launcher.cli import render
from launcher.cli.options import Options, examples, pass_options
from launcher.errors import LauncherError, UsageError
from launcher.text import printable


@click.command(epilog=examples("page", "page --card card.html", "page --new-token"))
@click.option("--new-token", is_flag=True, help="Replace the token: every phone must join again.")
@click.option(
    "--card",
    metavar="FILE",
    type=click.Path(path_type=Path),
    help="Write a web page to print, with the codes for home and away.",
)
@pass_options
def page(options: Options, new_token: bool, card: Path | None) -> None:
    """Show the address and QR code that let a phone join."""
    if options.private:
        raise UsageError("A private simulator has no page: try `launcher daemon --mock`")
    if new_token and options.remote:
        raise UsageError("Only the daemon's own computer may replace the token")
    if card:
        _require_place_for_card(options, card)
    daemon = options.daemon()
    answer = daemon.request("POST", "/api/token") if new_token else daemon.get("/api/page")
    if card:
        _write_card(options, card, answer["address"])
    if options.json:
        render.show_json({"ok": True, **answer})
    elif card:
        render.show(printable(f"Open {card} in a browser, and print it. It is a key to the table."))
    else:
        show_invitation(answer["address"])


def show_invitation(address: str) -> None:
    import segno

    if "utf" in (sys.stdout.encoding or "").lower():
        segno.make(address).terminal(compact=True, border=2)
    render.show(f"The table is at {address}")


def _require_place_for_card(options: Options, path: Path) -> None:
    from launcher.appliance.card import is_card

    if options.remote:
        raise UsageError("From another computer, get the card in the page's menu")
    if not path.parent.is_dir():
        raise LauncherError(f"There is no folder {path.parent}")
    if path.exists() and not is_card(path):
        raise LauncherError(f"{path} is there already, and is no card: choose another name")


def _write_card(options: Options, path: Path, address: str) -> None:
    from launcher.appliance.card import card_html
    from launcher.appliance.hotspot import hotspot_of
    from launcher.files import replace_file
    from rules.wording import Translator

    language = options.language or options.daemon().state()["settings"]["language"]
    card = card_html(address, Translator(language), hotspot_of(options.home))
    replace_file(path, card.encode(), secret=True)
