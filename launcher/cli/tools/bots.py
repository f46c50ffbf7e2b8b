"""`launcher demo` and `launcher simulate`, in which bots play."""

import secrets
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import replace
from random import Random
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Any

import click

from launcher.app import App
from launcher.camera import require_extra
from launcher.cli import render
from launcher.cli.local import LocalTarget
from launcher.cli.options import Options, examples, pass_options
from launcher.cli.targets import Target
from launcher.cli.tools.daemon import listen_option, show_invitation
from launcher.cli.tools.information import warn_of_packages
from launcher.client.daemon import TIMEOUT_S, Daemon, Json
from launcher.commands.parsing import click_command
from launcher.demo.bot_players import NAMES, BotPlayers, deal_a_few_hands
from launcher.errors import LauncherError, UsageError
from launcher.paths import Home
from launcher.platforms import IS_LINUX
from launcher.views.language import TABLE_LANGUAGE
from launcher.views.shapes import EventJson, ResultJson
from rules import Game, Refusal, apply, moves, new_game
from rules.engine.seating import MAX_PLAYERS, MIN_PLAYERS
from rules.explain import explain
from rules.games import rulebook_of
from rules.odds import Odds
from rules.parsing.names import find_player
from rules.simulation import play_game, summarize
from rules.wording import Translator

if TYPE_CHECKING:
    from launcher.voice.voice import Voice

PAUSE_S = 0.8
MAX_GAMES = 1_000_000
_BAR_CHARS = 40
_GAME_OPTIONS = ("cards", "house", "edition", "target", "odds")


class _BotCommand(click.Command):
    """A command that reports a refused move as an error. Only a faulty package causes one."""

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except Refusal as error:
            raise LauncherError(error.message, error.code) from None


def _bot_command(epilog: str) -> Callable[[Callable[..., Any]], click.Command]:
    """Declare a command that takes a game, its options, the number of bots and a seed."""
    players = click.IntRange(MIN_PLAYERS, MAX_PLAYERS)
    params = [
        click.Argument(["game"], default="extreme"),
        click.Option(["--players"], metavar="N", type=players, default=4, help="How many bots."),
        *(param for param in click_command("new").params if param.name in _GAME_OPTIONS),
        click.Option(["--gentle"], metavar="SEAT", multiple=True, help="Limit this bot's hits."),
        click.Option(["--seed"], metavar="N", type=int, help="The same seed plays the same way."),
    ]
    return click.command(cls=_BotCommand, params=params, epilog=epilog)


def _make_game(
    game: str,
    players: int,
    cards: int | None,
    house: tuple[str, ...],
    edition: str | None,
    target: int | None,
    odds: str | None,
    gentle: tuple[str, ...],
) -> Game:
    warn_of_packages()
    try:
        made = new_game(
            game,
            NAMES[:players],
            edition=edition,
            house=house,
            hand_size=cards,
            target=target,
            odds=odds,
        )
        for seat in gentle:
            made, _ = apply(made, moves.Gentle(find_player(made.players, seat)))
        return made
    except Refusal as error:
        raise UsageError(error.message) from None


@_bot_command(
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
    a Launcher of their own, which is wired as your settings say. They never use real pins, or the
    real table's games.
    """

    is_watched = not fast and (listen is not None or (sys.stdout.isatty() and not options.json))

    def show(line: str, result: ResultJson) -> None:
        if options.json:
            render.show_json({"command": line, **result})
        else:
            render.show(click.style(f"> {line}", dim=True))
            new_round = line.startswith("start") or result["state"]["phase"] == "over"
            render.show_result(result, whole_table=new_round)
        pause()

    def pause() -> None:
        time.sleep(PAUSE_S if is_watched else 0)
        while voice and voice.is_speaking:  # Let the voice finish, as people would.
            time.sleep(PAUSE_S / 10)

    to_play = _make_game(**game)
    options.private |= camera  # The simulated camera needs a Launcher in this process.
    with _demo_target(options, seed, listen, is_watched) as (target, home), ExitStack() as parts:
        voice = _start_voice(options, home, parts) if home and is_watched and not mute else None
        if camera:
            _play_under_a_camera(target, to_play, Random(seed), options, pause)
        elif not rulebook_of(to_play).deck:
            deal_a_few_hands(target, to_play, Random(seed), show)
        else:
            BotPlayers(target, to_play, Random(seed), show).play()


def _play_under_a_camera(
    target: Target, game: Game, rng: Random, options: Options, pause: Callable[[], None]
) -> None:
    """Play with cards and buttons only. No commands are typed, so print the table's events."""
    require_extra()
    from launcher.demo.camera_bots import CameraBots  # This import needs OpenCV.

    def show(event: EventJson) -> None:
        if options.json:
            render.show_json(event)
        elif event["text"]:
            render.show_text(event["text"])

    assert isinstance(target, LocalTarget)
    CameraBots(target.app, game, rng, show, options.asked_language).play(pause)


def _start_voice(options: Options, home: Home, parts: ExitStack) -> "Voice | None":
    """Start a voice, unless one already speaks for that table or none is available."""
    if not IS_LINUX:
        render.show("There is no voice here: it needs Linux. The TV view can speak.", err=True)
        return None
    # These can be imported only on Linux.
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
def _demo_target(
    options: Options, seed: int | None, listen: str | None, is_watched: bool
) -> Iterator[tuple[Target, Home | None]]:
    """Yield the Launcher that the bots play on, and the home where a voice can follow it."""

    simulator = options.home.simulator()
    daemon = Daemon(simulator, options.asked_language)
    if not (options.private or listen) and _is_idle_simulator(daemon):
        _invite(options, daemon.get("/api/page")["address"] if is_watched else None)
        yield daemon, simulator
        return
    settings = options.settings()
    if seed is not None:
        settings = replace(settings, sim=replace(settings.sim, seed=abs(seed) + 1))
    with App(settings, mock=True, virtual_time=not is_watched) as app:
        if not is_watched:
            yield LocalTarget(app, options.asked_language), None
            return
        # The server is slow to import, and only a demo that somebody watches needs it.
        from launcher.server.access import Token
        from launcher.server.sockets import PageSocket
        from launcher.server.web import WebServer

        token = Token(None)
        with (
            closing(PageSocket(listen or "127.0.0.1:0", mock=True)) as page,
            TemporaryDirectory(prefix="launcher-") as folder,
            Home.at(folder).listen() as owner,
            closing(WebServer(app, token, owner, page)),
            app.running_in_background(),
        ):
            _invite(options, token.added_to(page.working_address()))
            yield LocalTarget(app, options.asked_language), Home.at(folder)


def _is_idle_simulator(daemon: Daemon) -> bool:
    if not daemon.is_running():
        return False
    state = daemon.get("/api/state")
    return "sim" in state and state["phase"] in ("idle", "over") and not state["fault"]


def _invite(options: Options, address: str | None) -> None:
    if address and options.json:
        render.show(f"The table is at {address}", err=True)
    elif address:
        show_invitation(address)


@_bot_command(
    examples(
        "simulate --games 1000 --seed 1", "simulate madone --json", "simulate --house stack-hits"
    )
)
@click.option(
    "--games", metavar="N", type=click.IntRange(1, MAX_GAMES), default=200, help="How many games."
)
@pass_options
def simulate(options: Options, /, seed: int | None, games: int, **game: Any) -> None:
    """Have bots play many games with no machine, and report how they went.

    The odds are those of the settings unless --odds is given, so --config tries out others.
    """
    settings, to_play = options.settings(), _make_game(**game)
    if not rulebook_of(to_play).deck:
        raise UsageError(f"{to_play.name} knows no rules for bots to play by: `demo` shows it")
    seed = secrets.randbelow(1_000_000) if seed is None else seed
    rng = Random(seed)
    odds = Odds(settings.odds, rng)
    with click.progressbar(range(games), file=sys.stderr, hidden=not sys.stderr.isatty()) as bar:
        tallies = [play_game(to_play, odds, rng) for _ in bar]
    about = {"game": to_play.name, "edition": to_play.edition, "house": to_play.house, "seed": seed}
    report = about | summarize(tallies, to_play.players)
    if options.json:
        render.show_json({"ok": True, **report})
    else:
        book = rulebook_of(to_play)
        translator = Translator(drink=settings.table.drink, house=to_play.house)
        heading = f"{book.title}: {games} games, {len(to_play.players)} bots, seed {seed}"
        render.show(
            "\n".join(
                [click.style(heading, bold=True), *_report_lines(report, translator.drink_word(1))]
            )
        )
        if note := explain(book, Translator())["note"]:
            render.show(f"\n{note}")


def _report_lines(report: Json, drink: str) -> Iterator[str]:
    yield f"\n{'In a game':<14}{'mean':>8}{'median':>8}{'9 in 10':>8}{'most':>8}"
    for key in ("turns", "rounds", "cards_thrown", "reloads"):
        spread = report[key]
        figures = "".join(f"{spread[name]:>8}" for name in ("median", "p90", "max"))
        yield f"{key.replace('_', ' '):<14}{spread['mean']:>8.1f}{figures}"
    yield "\nGames by length, in turns"
    tallest = max(bucket["games"] for bucket in report["histogram"])
    for bucket in report["histogram"]:
        span = f"{bucket['from']}-{bucket['to']}"
        yield f"{span:>13} {_bar(bucket['games'], tallest)} {bucket['games']}"
    yield "\nWins by seat (seat 1 starts)"
    tallest = max(seat["wins"] for seat in report["seats"])
    has_drinks = any(seat["drinks"] for seat in report["seats"])
    for seat in report["seats"]:
        drinks = f"  {drink} tally {seat['drinks']:.1f} a game" if has_drinks else ""
        share = seat["wins"] / report["games"]
        yield f"{seat['seat']:>13} {_bar(seat['wins'], tallest)} {share:>4.0%}{drinks}"
    if report["unfinished"]:
        yield f"\n{report['unfinished']} never ended: these odds throw too much, or too little."


def _bar(value: int, tallest: int) -> str:
    return ("#" * round(_BAR_CHARS * value / max(tallest, 1))).ljust(_BAR_CHARS)
