"""`launcher demo`."""

import sys
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import replace
from random import Random
from typing import Any

import click

from launcher.cli import render
from launcher.cli.bot_game import bot_command, make_game
from launcher.cli.client import Daemon
from launcher.cli.options import Options, examples, pass_options
from launcher.cli.targets import Target
from launcher.cli.tools.daemon import listen_option
from launcher.cli.tools.page import show_invitation
from launcher.config.kinds import split_address
from launcher.views.shapes import ResultJson

PAUSE_S = 0.8


@bot_command(examples("demo", "demo madone --players 5", "demo --edition classic --fast"))
@click.option("--fast", is_flag=True, help="No waiting: the default when output is not a terminal.")
@listen_option
@pass_options
def demo(
    options: Options, /, seed: int | None, fast: bool, listen: str | None, **game: Any
) -> None:
    """Watch bots play a game on the simulated Launcher, here and on the table page.

    They play on a mock daemon if one is running and has no game under way; otherwise on a
    Launcher of their own. They never use real pins.
    """
    from launcher.cli.bot_players import BotPlayers

    watched = not fast and (listen is not None or (sys.stdout.isatty() and not options.json))

    def show(line: str, result: ResultJson) -> None:
        if options.json:
            render.show_json({"command": line, **result})
        else:
            render.show(click.style(f"> {line}", dim=True))
            new_round = line.startswith("start") or result["state"]["phase"] == "over"
            render.show_result(result, whole_table=new_round)
        time.sleep(PAUSE_S if watched else 0)

    to_play = make_game(**game)
    with _stage(options, seed, listen, watched) as target:
        BotPlayers(target, to_play, Random(seed), show).play()


@contextmanager
def _stage(
    options: Options, seed: int | None, listen: str | None, watched: bool
) -> Iterator[Target]:
    from launcher.cli.local import LocalTarget
    from launcher.server.sockets import page_address, tcp_socket
    from launcher.server.token import Token
    from launcher.server.web import WebServer
    from launcher.station import Station

    daemon = Daemon(options.home, options.asked_language)
    if not (options.private or listen) and _is_free_mock(daemon):
        _invite(options, daemon.get("/api/page")["address"] if watched else None)
        yield daemon
        return
    settings = options.settings()
    if seed is not None:
        settings = replace(settings, sim=replace(settings.sim, seed=abs(seed) + 1))
    with Station(settings, mock=True, virtual_time=not watched) as station:
        if not watched:
            yield LocalTarget(station, options.asked_language)
            return
        token = Token(None)
        with (
            tcp_socket(*split_address(listen or "127.0.0.1:0")) as tcp,
            closing(WebServer(station, token, None, tcp)),
            station.running_in_background(),
        ):
            _invite(options, f"{page_address(*tcp.getsockname()[:2])}?token={token.value}")
            yield LocalTarget(station, options.asked_language)


def _is_free_mock(daemon: Daemon) -> bool:
    if not daemon.is_running():
        return False
    state = daemon.get("/api/state")
    return "sim" in state and state["phase"] in ("idle", "over") and not state["fault"]


def _invite(options: Options, address: str | None) -> None:
    if address and options.json:
        render.show(f"The table is at {address}", err=True)
    elif address:
        show_invitation(address)
