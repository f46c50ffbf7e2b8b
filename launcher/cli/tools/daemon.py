"""`launcher daemon`, and `launcher page`, which shows how to join its table."""

import gc
import logging
import os
import sys
from pathlib import Path
from typing import NoReturn

import click

from launcher.appliance.card import card_html, is_card
from launcher.appliance.hotspot import hotspot_of
from launcher.cli import render
from launcher.cli.options import Options, examples, pass_options
from launcher.config.value_types import ADDRESS
from launcher.errors import LauncherError, UsageError
from launcher.files import replace_file
from launcher.paths import find_real_home, find_simulator_home, is_home_named
from rules.wording import Translator

RESTART_EXIT_STATUS = 75  # The service's unit tells systemd to restart the daemon on this status.


def _address(ctx: click.Context, parameter: click.Parameter, value: str | None) -> str | None:
    try:
        return value and str(ADDRESS.read(value))
    except ValueError as fix:
        raise click.BadParameter(str(fix)) from None


listen_option = click.option(
    "--listen",
    metavar="HOST:PORT",
    callback=_address,
    help="Where to serve the table page. Port 0 picks a free one.",
)


@click.command(
    epilog=examples("daemon", "daemon --no-wires", "daemon --mock --listen 0.0.0.0:8080")
)
@listen_option
@click.option("--no-wires", is_flag=True, help="Referee the toy as it is sold, on any computer.")
@click.option("--until-input-ends", is_flag=True, hidden=True)
@click.option("--in-simulator-home", is_flag=True, hidden=True)
@pass_options
def daemon(
    options: Options,
    listen: str | None,
    no_wires: bool,
    until_input_ends: bool,
    in_simulator_home: bool,
) -> None:
    """Own the pins, answer the buttons, and serve the API and the table page.

    With --mock it is a full daemon on mock pins. It keeps its games apart from the real table's,
    unless LAUNCHER_HOME names a home.
    """
    # The server is slow to import, and `page` and `help` do not need it.
    from launcher.server.daemon import serve

    uses_simulator_home = in_simulator_home or (options.mock_pins and not is_home_named())
    options.home = find_simulator_home() if uses_simulator_home else find_real_home()
    settings = options.settings()

    def announce(address: str, token: str) -> None:
        nonlocal listen
        if listen and listen.endswith(":0"):  # After a restore, phones must find the same port.
            listen = f"{listen[:-1]}{address.rstrip('/').rpartition(':')[2]}"
        if options.json:
            render.show_json({"ok": True, "address": address})
        elif sys.stdout.isatty():
            show_invitation(f"{address}?token={token}")
        else:  # The output is going to a log, which must not contain the token.
            render.show(f"The table is at {address}")

    logging.basicConfig(level=logging.INFO, format="%(message)s")
    options.home.config = str(options.config_path)  # Backups then include the file in use.
    # `serve` returns true when the daemon must start again after a restore.
    while serve(
        settings.unwired() if no_wires else settings,
        options.home,
        mock=options.mock_pins,
        listen=listen,
        config=options.config,
        on_ready=announce,
        until_input_ends=until_input_ends,
    ):
        if not options.mock_pins:
            _start_in_a_fresh_process()
        gc.unfreeze()  # Let the previous app be collected.
        gc.collect()
        # A restore into the simulator gives it a settings file of its own.
        if uses_simulator_home and Path(options.home.own_config).exists():
            options.config = options.home.config = options.home.own_config
        settings = options.settings()


def _start_in_a_fresh_process() -> NoReturn:
    """Restart in a new process, because a pin library's threads and callbacks outlive its pins."""
    if os.environ.get("NOTIFY_SOCKET"):
        sys.exit(RESTART_EXIT_STATUS)
    sys.stdout.flush()
    os.execv(sys.executable, [sys.executable, *sys.orig_argv[1:]])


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
        render.show_text(f"Open {card} in a browser, and print it. It is a key to the table.")
    else:
        show_invitation(answer["address"])


def show_invitation(address: str) -> None:
    """Print the page's address, and its QR code if the terminal can draw one."""
    import segno  # A daemon that runs as a service never needs this in memory.

    if "utf" in (sys.stdout.encoding or "").lower():
        segno.make(address).terminal(compact=True, border=2)
    render.show(f"The table is at {address}")


def _require_place_for_card(options: Options, path: Path) -> None:

    if options.remote:
        raise UsageError("From another computer, get the card in the page's menu")
    if not path.parent.is_dir():
        raise LauncherError(f"There is no folder {path.parent}")
    if path.exists() and not is_card(path):
        raise LauncherError(f"{path} is there already, and is no card: choose another name")


def _write_card(options: Options, path: Path, address: str) -> None:

    language = options.language or options.daemon().state()["settings"]["language"]
    card = card_html(address, Translator(language), hotspot_of(options.home))
    replace_file(path, card.encode(), secret=True)
