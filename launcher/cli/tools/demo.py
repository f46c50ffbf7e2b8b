"""`launcher demo`."""

import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import replace
from random import Random
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Any

import click

from launcher.cli import render
from launcher.cli.options import Options, examples, pass_options
from launcher.cli.targets import Target
from launcher.cli.tools.daemon import listen_option
from launcher.cli.tools.page import show_invitation
from launcher.client.daemon import TIMEOUT_S, Daemon
from launcher.config.value_types import split_address
from launcher.demo.bot_players import bot_command, make_game
from launcher.paths import Home
from launcher.platforms import IS_LINUX
from launcher.views.language import TABLE_LANGUAGE
from launcher.views.shapes import ResultJson
from rules.games import rulebook_of

if TYPE_CHECKING:
    from launcher.voice.voice import Voice

PAUSE_S = 0.8


@bot_command(
    examples("demo", "demo madone --players 5", "demo --edition classic --fast", "demo --camera")
)
@click.option("--fast", is_flag=True, help="No waiting: the default when output is not a terminal.")
@click.option("--mute", is_flag=True, help="No voice.")
@click.option("--camera", is_flag=True, help="The bots lay cards under a simulated camera.")
@listen_option
@pass_options
def demo(
    options: Options,
    /,
    seed: int | None,
    fast: bool,
    mute: bool,
    camera: bool,
    listen: str | None,
    **game: Any,
) -> None:
    """Watch and hear bots play on the simulated Launcher, here and on the page.

    They play on the simulator's daemon if it is running and has no game under way; otherwise on
    a Launcher of their own. They never use real pins, or the real table's games.
    """
    from launcher.demo.bot_players import BotPlayers, deal_a_few_hands
    from launcher.demo.camera_demo import play_under_a_camera

    watched = not fast and (listen is not None or (sys.stdout.isatty() and not options.json))

    def show(line: str, result: ResultJson) -> None:
        if options.json:
            render.show_json({"command": line, **result})
        else:
            render.show(click.style(f"> {line}", dim=True))
            new_round = line.startswith("start") or result["state"]["phase"] == "over"
            render.show_result(result, whole_table=new_round)
        pause()

    def pause() -> None:
        time.sleep(PAUSE_S if watched else 0)
        while voice and voice.is_speaking:  # as people would let it finish
            time.sleep(PAUSE_S / 10)

    to_play = make_game(**game)
    options.private |= camera  # its follower is in this process, so the Launcher must be too
    with _stage(options, seed, listen, watched) as (target, home), ExitStack() as parts:
        voice = _start_voice(options, home, parts) if home and watched and not mute else None
        if camera:
            play_under_a_camera(target, to_play, Random(seed), options, pause)
        elif not rulebook_of(to_play).deck:
            deal_a_few_hands(target, to_play, Random(seed), show)
        else:
            BotPlayers(target, to_play, Random(seed), show).play()


def _start_voice(options: Options, home: Home, parts: ExitStack) -> "Voice | None":
    """None if a voice already speaks for that table, or if there can be none."""
    if not IS_LINUX:
        render.show("There is no voice here: it needs Linux. The TV view can speak.", err=True)
        return None
    from launcher.voice.status import read_status
    from launcher.voice.synthesisers import VoiceError
    from launcher.voice.voice import Voice

    if (status := read_status(home)) and status.running:
        return None
    language = options.language or TABLE_LANGUAGE
    try:
        voice = Voice(home, options.settings().voice, options.config_path.parent, language)
    except VoiceError as error:
        render.show(f"There is no voice. {error}", err=True)
        return None
    parts.enter_context(voice.running_in_background())
    voice.listening.wait(TIMEOUT_S)
    return voice


@contextmanager
def _stage(
    options: Options, seed: int | None, listen: str | None, watched: bool
) -> Iterator[tuple[Target, Home | None]]:
    """Where the bots play, and where a voice can listen to that."""
    from launcher.app import App
    from launcher.cli.local import LocalTarget
    from launcher.config.settings import MachineSettings, PinsSettings
    from launcher.server.access import Token
    from launcher.server.sockets import owner_socket, page_address, tcp_socket
    from launcher.server.web import WebServer

    simulator = options.home.simulator()
    daemon = Daemon(simulator, options.asked_language)
    if not (options.private or listen) and _is_free_mock(daemon):
        _invite(options, daemon.get("/api/page")["address"] if watched else None)
        yield daemon, simulator
        return
    settings = options.settings()
    if settings.toy_picks_count:  # the bots need a Launcher that counts and deals
        settings = replace(settings, machine=MachineSettings(), pins=PinsSettings())
    if seed is not None:
        settings = replace(settings, sim=replace(settings.sim, seed=abs(seed) + 1))
    with App(settings, mock=True, virtual_time=not watched) as app:
        if not watched:
            yield LocalTarget(app, options.asked_language), None
            return
        token = Token(None)
        with (
            tcp_socket(*split_address(listen or "127.0.0.1:0")) as tcp,
            TemporaryDirectory(prefix="launcher-") as folder,
            owner_socket(Home.at(folder)) as owner,
            closing(WebServer(app, token, owner, tcp)),
            app.running_in_background(),
        ):
            _invite(options, f"{page_address(*tcp.getsockname()[:2])}?token={token.value}")
            yield LocalTarget(app, options.asked_language), Home.at(folder)


def _is_free_mock(daemon: Daemon) -> bool:
    if not daemon.is_running():
        return False
    state = daemon.get("/api/state")
    is_fit = "sim" in state and state["exact"]
    return is_fit and state["phase"] in ("idle", "over") and not state["fault"]


def _invite(options: Options, address: str | None) -> None:
    if address and options.json:
        render.show(f"The table is at {address}", err=True)
    elif address:
        show_invitation(address)
