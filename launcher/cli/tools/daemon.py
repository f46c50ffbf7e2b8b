"""`launcher daemon`."""

import gc
import logging
import os
import sys
from pathlib import Path
from typing import NoReturn

import click

from launcher.cli import render
from launcher.cli.options import Options, examples, pass_options
from launcher.config.value_types import ADDRESS
from launcher.paths import find_real_home, find_simulator_home, is_home_named
from launcher.startup import exempt_from_gc

RESTART_EXIT_STATUS = 75  # the exit status that asks systemd for that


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
    is_apart = in_simulator_home or (options.mock_pins and not is_home_named())
    options.home = find_simulator_home() if is_apart else find_real_home()
    with exempt_from_gc():
        from launcher.server.daemon import serve

        settings = options.settings()

    def announce(address: str, token: str) -> None:
        nonlocal listen
        if listen and listen.endswith(":0"):  # after a restore, phones must find the same port
            listen = f"{listen[:-1]}{address.rstrip('/').rpartition(':')[2]}"
        if options.json:
            render.show_json({"ok": True, "address": address})
        elif sys.stdout.isatty():
            from launcher.cli.tools.page import show_invitation

            show_invitation(f"{address}?token={token}")
        else:  # this is somebody's log, so it gets no token
            render.show(f"The table is at {address}")

    logging.basicConfig(level=logging.INFO, format="%(message)s")
    options.home.config = str(options.config_path)  # for its backups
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
        gc.unfreeze()  # the last one's parts
        gc.collect()
        if is_apart and Path(options.home.own_config).exists():  # The restore wrote this file.
            options.config = options.home.config = options.home.own_config
        settings = options.settings()  # the restored ones


def _start_in_a_fresh_process() -> NoReturn:
    """A pin library keeps threads and callbacks of its own, which must not outlive its pins."""
    if os.environ.get("NOTIFY_SOCKET"):
        sys.exit(RESTART_EXIT_STATUS)
    sys.stdout.flush()
    os.execv(sys.executable, [sys.executable, *sys.orig_argv[1:]])
