"""`launcher simulate`."""

import secrets
import sys
from collections.abc import Iterator
from random import Random
from typing import Any

import click

from launcher.cli import render
from launcher.cli.options import Options, examples, pass_options
from launcher.client.daemon import Json
from launcher.demo.bot_players import bot_command, make_game
from launcher.errors import UsageError
from rules.explain import explain
from rules.games import rulebook_of
from rules.odds import Odds
from rules.simulation import play_game, summarize
from rules.wording import Translator

MAX_GAMES = 1_000_000
_BAR_CHARS = 40


@bot_command(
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
    settings, to_play = options.settings(), make_game(**game)
    if not rulebook_of(to_play).deck:
        raise UsageError(f"{to_play.name} knows no rules for bots to play by: `demo` shows it")
    seed = secrets.randbelow(1_000_000) if seed is None else seed
    chance = Random(seed)
    odds = Odds(settings.odds, chance)
    with click.progressbar(range(games), file=sys.stderr, hidden=not sys.stderr.isatty()) as bar:
        tallies = [play_game(to_play, odds, chance) for _ in bar]
    about = {"game": to_play.name, "edition": to_play.edition, "house": to_play.house, "seed": seed}
    report = about | summarize(tallies, to_play.players)
    if options.json:
        render.show_json({"ok": True, **report})
    else:
        book = rulebook_of(to_play)
        wording = Translator(drink=settings.table.drink, house=to_play.house)
        heading = f"{book.title}: {games} games, {len(to_play.players)} bots, seed {seed}"
        render.show(
            "\n".join([click.style(heading, bold=True), *_lines(report, wording.drink_word(1))])
        )
        if note := explain(book, Translator())["note"]:
            render.show(f"\n{note}")


def _lines(report: Json, drink: str) -> Iterator[str]:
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
