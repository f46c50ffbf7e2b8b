"""`launcher rules`."""

import textwrap
from collections.abc import Iterator
from contextlib import nullcontext, suppress

import click

from launcher.cli import render
from launcher.cli.options import Options, examples, pass_options
from launcher.cli.package_warnings import warn_of_packages
from launcher.client.daemon import Json
from launcher.errors import LauncherError, UsageError
from rules import Refusal
from rules.cards import face_name
from rules.explain import explain
from rules.games import GAMES, find_rulebook
from rules.wording import ENGLISH, Message, Translator, Words


@click.command(epilog=examples("rules madone", "rules extreme --edition classic"))
@click.argument("game", required=False)
@click.option("--edition", metavar="NAME", help="Such as classic or modern.")
@pass_options
def rules(options: Options, game: str | None, edition: str | None) -> None:
    """Explain a game's cards and rules: by default, those of the game being played."""
    state: Json = {}
    if not options.private:
        with nullcontext() if options.remote else suppress(LauncherError):
            state = options.daemon().get("/api/state")
    wording = Translator(state["language"], drink=state["drink"]) if state else options.wording()
    warn_of_packages(wording)
    if game is None and state.get("game") not in GAMES:
        raise UsageError(Message("shell.rules.name-one", games=", ".join(GAMES)))
    try:
        book = find_rulebook(game or state["game"], edition)
    except Refusal as error:
        raise UsageError(error.message) from None
    if book.name == state.get("game") and edition in (None, state["edition"]):
        data = explain(find_rulebook(book.name, state["edition"]), wording, state["house"])
        data |= {"target": state["target"], "house": state["house"]}
    else:
        data = explain(book, wording) | {"house": []}
    if options.json:
        render.show_json({"ok": True, **data})
    else:
        render.show("\n".join(_lines(data, wording)))


def _lines(data: Json, wording: Translator) -> Iterator[str]:
    def say(message_id: str, **params: Words) -> str:
        return wording.say(Message(message_id, **params))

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
        is_renamed = face["title"] != wording.say(face_name(face["name"]))
        typed = face["name"] if wording.language == ENGLISH and not is_renamed else face["title"]
        yield _wrapped(f"  {typed:<18}", face["text"] + points)
    if data["house_rules"]:
        yield click.style(f"\n{say('shell.rules.house')}", bold=True)
    for name, text in data["house_rules"].items():
        in_force = say("shell.rules.in-force", text=text)
        yield _wrapped(f"  {name:<20}", in_force if name in data["house"] else text)


def _wrapped(label: str, text: str) -> str:
    return textwrap.fill(text, 80, initial_indent=label, subsequent_indent=" " * len(label))
