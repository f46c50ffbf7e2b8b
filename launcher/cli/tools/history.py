"""`launcher history`."""

import sys
from contextlib import closing
from itertools import islice
from pathlib import Path

import click

from launcher.cli import render
from launcher.cli.client import Daemon, Json
from launcher.cli.options import Options, examples, pass_options
from launcher.errors import UsageError
from launcher.text import printable

_ALL = 999_999_999


@click.command(epilog=examples("history --limit 5", "history --csv > games.csv", "history --json"))
@click.option("--limit", metavar="N", type=click.IntRange(1, _ALL), help="Only the latest N games.")
@click.option("--csv", "as_csv", is_flag=True, help="Print CSV: a row for each player of a game.")
@pass_options
def history(options: Options, limit: int | None, as_csv: bool) -> None:
    """List past games, newest first."""
    if as_csv and options.json:
        raise UsageError("Give --csv or --json, not both")
    games, warnings = ([], []) if options.private else _games_and_warnings(options, limit or _ALL)
    if options.json:
        render.show_json({"ok": True, "games": games, "warnings": warnings})
        return
    for warning in warnings:
        render.show_error(warning)
    if as_csv:
        from launcher.journal import history as exports

        sys.stdout.buffer.write(exports.as_csv(games).encode())
    else:
        render.show("\n".join(map(_line, games)) or "No games yet.")


def _games_and_warnings(options: Options, limit: int) -> tuple[list[Json], list[str]]:
    daemon = Daemon(options.home)
    if daemon.is_running():
        answer = daemon.get(f"/api/history?limit={limit}")
        return answer["games"], answer.get("warnings", [])
    from launcher.journal.history import past_games
    from launcher.journal.journal import Journal

    with closing(Journal(Path(options.home.journal), read_only=True)) as journal:
        journal.check().result()
        games = list(islice(past_games(journal), limit))
        return games, [str(warning) for warning in journal.warnings]


def _line(game: Json) -> str:
    tally = game["scores"] if game["target"] else game["drinks"]
    no_winner = "its end is lost" if game.get("damaged") else "unfinished"
    ending = f"{game['winner']} won" if game["winner"] else no_winner
    players = ", ".join(f"{name} {tally[name]}" for name in game["players"])
    played = game["played"][:16].replace("T", " ")
    note = "" if game.get("understood", True) else " (kept, but not understood by this release)"
    return printable(f"{played}  {game['title']:<11}  {ending}: {players}{note}")
