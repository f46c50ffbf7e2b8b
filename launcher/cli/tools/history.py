"""`launcher history`."""

import sys
from contextlib import closing, suppress
from itertools import islice
from pathlib import Path

import click

from launcher.cli import render
from launcher.cli.options import Options, examples, pass_options
from launcher.client.daemon import Json
from launcher.errors import ConfigError, UsageError
from launcher.text import printable
from rules.wording import ENGLISH, Message, Translator

_ALL = 999_999_999
_MOST_RANKED = 10


@click.command(epilog=examples("history --limit 5", "history --csv > games.csv", "history --json"))
@click.option("--limit", metavar="N", type=click.IntRange(1, _ALL), help="Only the latest N games.")
@click.option("--csv", "as_csv", is_flag=True, help="Print CSV: a row for each player of a game.")
@pass_options
def history(options: Options, limit: int | None, as_csv: bool) -> None:
    """List past games, newest first; then who wins most, and who has been hit hardest."""
    if as_csv and options.json:
        raise UsageError("Give --csv or --json, not both")
    past: Json = {"games": [], "standings": [], "warnings": []}
    if not options.private:
        past |= _read(options, limit or _ALL, brief=not (as_csv or options.json))
    games = past["games"]
    if options.json:
        render.show_json({"ok": True, **past})
        return
    for warning in past["warnings"]:
        render.show_error(warning)
    if as_csv:
        from launcher.journal import spreadsheet

        sys.stdout.buffer.write(spreadsheet.as_csv(games).encode())
    else:
        wording = _wording(options)
        lines = [_line(game, wording) for game in games] + _standings(past["standings"], wording)
        render.show("\n".join(lines) or wording.say(Message("shell.history.none")))


def _wording(options: Options) -> Translator:
    daemon = options.daemon()
    if not options.private and daemon.handles_commands():
        return Translator(daemon.state()["language"])
    with suppress(ConfigError):  # past games are worth seeing even so
        return options.wording()
    return Translator(options.language or ENGLISH)


def _read(options: Options, limit: int, *, brief: bool) -> Json:
    daemon = options.daemon()
    if daemon.handles_commands():
        return daemon.get(f"/api/history?limit={limit}" + ("&brief=1" if brief else ""))
    from launcher.journal.history import Standings, past_games
    from launcher.journal.journal import Journal

    with closing(Journal(Path(options.home.journal), read_only=True)) as journal:
        journal.check().result()
        wording = _wording(options)
        games = list(islice(past_games(journal, wording, brief=brief), limit))
        people = Standings(journal).read()
        return {
            "games": games,
            "standings": people,
            "warnings": [*map(wording.say, journal.warnings)],
        }


def _standings(people: list[Json], wording: Translator) -> list[str]:
    winners = [person for person in people if person["wins"]]
    hit = sorted((p for p in people if p["hit_cards"]), key=lambda person: -person["hit_cards"])
    rankings = {
        "history.most-wins": {
            p["name"]: Message("history.wins", count=p["wins"], games=p["games"]) for p in winners
        },
        "history.hit-hardest": {p["name"]: Message("cards", count=p["hit_cards"]) for p in hit},
    }
    lines = []
    for title, ranking in rankings.items():
        shown = {printable(name): figure for name, figure in islice(ranking.items(), _MOST_RANKED)}
        width = max(map(render.display_width, shown), default=0)
        lines += [click.style(f"\n{wording.say(Message(title))}", bold=True)] if shown else []
        lines += [
            f"  {render.padded(name, width)}  {wording.say(figure)}"
            for name, figure in shown.items()
        ]
    return lines


def _line(game: Json, wording: Translator) -> str:
    counted = game.get("tally", "points" if game["target"] else "drinks")  # older daemons lack it
    tally = game["scores"] if counted == "points" else game["drinks"]
    if game["winner"]:
        ending = Message("shell.history.won", player=game["winner"])
    elif not game.get("has_an_end", True):
        ending = Message("history.played")
    else:
        ending = Message("shell.history.lost" if game["damaged"] else "shell.history.unfinished")
    results = []
    for name in game.get("ranking") or game["players"]:
        result = f"{name} {tally[name]}" if counted else name
        has_left = name in game["absent"]
        results.append(
            wording.say(Message("shell.history.left", player=result)) if has_left else result
        )
    players = ", ".join(results)
    played = game["played"][:16].replace("T", " ")
    note = (
        "" if game["understood"] else f" ({wording.say(Message('shell.history.not-understood'))})"
    )
    return printable(f"{played}  {game['title']:<11}  {wording.say(ending)}: {players}{note}")
