"""`launcher history`, `rules`, `buttons` and `config`, which only print information."""

import sys
import textwrap
from collections.abc import Iterator
from contextlib import closing, nullcontext, suppress
from dataclasses import asdict
from itertools import islice
from pathlib import Path

import click

from launcher.buttons.instructions import instructions_json
from launcher.cli import render
from launcher.cli.options import Options, examples, pass_options
from launcher.client.daemon import Json
from launcher.config.printer import as_toml
from launcher.errors import ConfigError, LauncherError, UsageError
from launcher.journal import spreadsheet
from launcher.journal.history import Standings, past_games
from launcher.journal.journal import Journal
from launcher.text import printable
from rules import Refusal
from rules.cards import face_name
from rules.explain import explain
from rules.games import GAMES, find_rulebook
from rules.wording import ENGLISH, Message, Translator, Words

_ALL_GAMES = 999_999_999
_MAX_RANKED = 10


@click.command(epilog=examples("history --limit 5", "history --csv > games.csv", "history --json"))
@click.option(
    "--limit", metavar="N", type=click.IntRange(1, _ALL_GAMES), help="Only the latest N games."
)
@click.option("--csv", "as_csv", is_flag=True, help="Print CSV: a row for each player of a game.")
@pass_options
def history(options: Options, limit: int | None, as_csv: bool) -> None:
    """List past games, newest first; then who wins most, and who has been hit hardest."""
    if as_csv and options.json:
        raise UsageError("Give --csv or --json, not both")
    past: Json = {"games": [], "standings": [], "warnings": []}
    if not options.private:
        past |= _read_history(options, limit or _ALL_GAMES, brief=not (as_csv or options.json))
    games = past["games"]
    if options.json:
        render.show_json({"ok": True, **past})
        return
    for warning in past["warnings"]:
        render.show_error(warning)
    if as_csv:
        sys.stdout.buffer.write(spreadsheet.as_csv(games).encode())
    else:
        translator = _history_translator(options)
        lines = [_game_line(game, translator) for game in games]
        lines += _standings(past["standings"], translator)
        render.show("\n".join(lines) or translator.say(Message("shell.history.none")))


def _history_translator(options: Options) -> Translator:
    daemon = options.daemon()
    if not options.private and daemon.handles_commands():
        return Translator(daemon.state()["language"])
    with suppress(ConfigError):  # A bad settings file must not hide past games.
        return options.translator()
    return Translator(options.language or ENGLISH)


def _read_history(options: Options, limit: int, *, brief: bool) -> Json:
    daemon = options.daemon()
    if daemon.handles_commands():
        return daemon.get(f"/api/history?limit={limit}" + ("&brief=1" if brief else ""))

    with closing(Journal(Path(options.home.journal), read_only=True)) as journal:
        journal.check().result()
        translator = _history_translator(options)
        games = list(islice(past_games(journal, translator, brief=brief), limit))
        people = Standings(journal).read()
        return {
            "games": games,
            "standings": people,
            "warnings": [*map(translator.say, journal.warnings)],
        }


def _standings(people: list[Json], translator: Translator) -> list[str]:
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
        shown = {printable(name): figure for name, figure in islice(ranking.items(), _MAX_RANKED)}
        width = max(map(render.display_width, shown), default=0)
        lines += [click.style(f"\n{translator.say(Message(title))}", bold=True)] if shown else []
        lines += [
            f"  {render.padded(name, width)}  {translator.say(figure)}"
            for name, figure in shown.items()
        ]
    return lines


def _game_line(game: Json, translator: Translator) -> str:
    tally_kind = game["tally"]
    tally = game["scores"] if tally_kind == "points" else game["drinks"]
    if game["winner"]:
        ending = Message("shell.history.won", player=game["winner"])
    elif not game["has_an_end"]:
        ending = Message("history.played")
    else:
        ending = Message("shell.history.lost" if game["damaged"] else "shell.history.unfinished")
    results = []
    for name in game["ranking"] or game["players"]:
        result = f"{name} {tally[name]}" if tally_kind else name
        has_left = name in game["absent"]
        results.append(
            translator.say(Message("shell.history.left", player=result)) if has_left else result
        )
    players = ", ".join(results)
    played = game["played"][:16].replace("T", " ")
    note = (
        ""
        if game["understood"]
        else f" ({translator.say(Message('shell.history.not-understood'))})"
    )
    return printable(f"{played}  {game['title']:<11}  {translator.say(ending)}: {players}{note}")


@click.command(epilog=examples("rules madone", "rules extreme --edition classic"))
@click.argument("game", required=False)
@click.option("--edition", metavar="NAME", help="Such as classic or modern.")
@pass_options
def rules(options: Options, game: str | None, edition: str | None) -> None:
    """Explain a game's cards and rules: by default, those of the game being played."""
    state = _ask_daemon(options, "/api/state")
    translator = (
        Translator(state["language"], drink=state["drink"]) if state else options.translator()
    )
    warn_of_packages(translator)
    if game is None and state.get("game") not in GAMES:
        raise UsageError(Message("shell.rules.name-one", games=", ".join(GAMES)))
    try:
        book = find_rulebook(game or state["game"], edition)
    except Refusal as error:
        raise UsageError(error.message) from None
    if book.name == state.get("game") and edition in (None, state["edition"]):
        data = explain(find_rulebook(book.name, state["edition"]), translator, state["house"])
        data |= {"target": state["target"], "house": state["house"]}
    else:
        data = explain(book, translator) | {"house": []}
    if options.json:
        render.show_json({"ok": True, **data})
    else:
        render.show("\n".join(_rules_lines(data, translator)))


def _ask_daemon(options: Options, path: str) -> Json:
    """The daemon's answer, or {} if none runs here. A remote daemon that is down is an error."""
    if not options.private:
        with nullcontext() if options.remote else suppress(LauncherError):
            return options.daemon().get(path)
    return {}


def _rules_lines(data: Json, translator: Translator) -> Iterator[str]:
    def say(message_id: str, **params: Words) -> str:
        return translator.say(Message(message_id, **params))

    title, target = data["title"], data["target"]
    if data["edition"] != "standard":
        title = say("shell.rules.edition", title=title, edition=data["edition"])
    yield click.style(title, bold=True)
    yield _wrapped("", f"{data['summary']} {data['note']}")
    yield ""
    ending = [say("shell.rules.target", count=target)] if target else []
    for rule in (say("shell.rules.hand", count=data["hand_size"]), *data["how_to_play"], *ending):
        yield _wrapped("- ", rule)
    if not data["faces"]:
        return
    colors = ", ".join(say(f"color.{color}") for color in data["colors"])
    yield click.style(f"\n{say('shell.rules.cards', colors=colors)}", bold=True)
    numbers = [face for face in data["faces"] if face["name"].isdigit()]
    if numbers:
        span = say("span", first=numbers[0]["name"], last=numbers[-1]["name"])
        yield f"  {span:<18}{say('shell.rules.face-value' if target else 'shell.rules.no-effect')}"
    for face in (face for face in data["faces"] if face not in numbers):
        points = f" {say('points', count=face['points'])}." if target else ""
        is_renamed = face["title"] != translator.say(face_name(face["name"]))
        typed = face["name"] if translator.language == ENGLISH and not is_renamed else face["title"]
        yield _wrapped(f"  {typed:<18}", face["text"] + points)
    if data["house_rules"]:
        yield click.style(f"\n{say('shell.rules.house')}", bold=True)
    for name, text in data["house_rules"].items():
        in_force = say("shell.rules.in-force", text=text)
        yield _wrapped(f"  {name:<20}", in_force if name in data["house"] else text)


def _wrapped(label: str, text: str) -> str:
    return textwrap.fill(text, 80, initial_indent=label, subsequent_indent=" " * len(label))


def warn_of_packages(translator: Translator = Translator()) -> None:
    """Print a warning for each package of games that could not be used."""
    for warning in GAMES.warnings:
        render.show_text(translator.say(Message("shell.warning", text=warning)), err=True)


@click.command(epilog=examples("buttons", "buttons --lang de > card.txt"))
@pass_options
def buttons(options: Options) -> None:
    """Print the card that says how to play on the buttons alone."""
    # A running daemon knows best which buttons are fitted.
    card = _ask_daemon(options, "/api/buttons") if options.config is None else {}
    card = card or instructions_json(options.settings().pins, options.translator())
    if options.json:
        render.show_json({"ok": True, **card})
    else:
        render.show("\n".join([click.style(card["title"], bold=True), *card["lines"]]))


@click.command(epilog=examples("config", "config --config trial.toml"))
@pass_options
def config(options: Options) -> None:
    """Print the settings file, with every default and a comment for each key."""
    settings, path = options.settings(), options.config_path
    if options.json:
        render.show_json({"ok": True, "path": str(path), "settings": asdict(settings)})
    else:
        source = "Read from" if path.exists() else "The defaults. To change one, write it in"
        render.show(f"# {source} {printable(str(path))}\n\n{as_toml(settings)}".rstrip())
