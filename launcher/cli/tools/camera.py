"""`launcher camera` and its subcommands.

OpenCV is an optional extra, so the modules that need it are imported after `require_extra`.
"""

import logging
import signal
from collections.abc import Iterator
from contextlib import ExitStack, closing, suppress
from pathlib import Path
from typing import TYPE_CHECKING

import click

from launcher.camera import CameraError, require_extra
from launcher.cli import render
from launcher.cli.options import Options, examples, pass_options
from launcher.errors import REFUSED, UsageError
from launcher.platforms import require_linux, system
from launcher.text import printable
from rules import Refusal
from rules.games import find_rulebook
from rules.rulebook import Rulebook

if TYPE_CHECKING:
    from launcher.camera.reader import Reader, Reading

_edition = click.option("--edition", metavar="NAME", help="classic or modern.")
_source = click.option(
    "--source", metavar="SOURCE", help="usb, pi, an http:// address or a film. See camera.source."
)


@click.group(
    invoke_without_command=True,
    subcommand_metavar="[COMMAND [ARGS]...]",
    epilog=examples(
        "camera", "camera --source pi --record misread.avi", "camera read extreme misread.avi"
    ),
)
@_source
@click.option(
    "--record",
    metavar="FILE",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Also keep its first ten minutes as an AVI film, to report a misread.",
)
@click.pass_context
def camera(context: click.Context, source: str | None, record: Path | None) -> None:
    """Watch the pile for the running daemon, until Ctrl-C.

    It waits for a daemon or a camera that is not there, and follows one that restarts.
    """
    if context.invoked_subcommand:
        if source or record:
            raise UsageError(f"Put any options after `camera {context.invoked_subcommand}`")
        return
    options = context.ensure_object(Options)
    if options.private:
        raise UsageError("A private simulator has no pile to watch: run `launcher daemon --mock`")
    require_linux("A live camera")
    require_extra()
    from launcher.camera.client import CameraClient
    from launcher.camera.recording import Recording
    from launcher.camera.sources import open_source

    logging.basicConfig(level=logging.INFO, format="%(message)s")
    with ExitStack() as parts, suppress(KeyboardInterrupt):
        for name in system.TERMINATION_SIGNALS:
            signal.signal(signal.Signals[name], signal.default_int_handler)
        try:
            frames = open_source(source or options.settings().camera.source, in_real_time=True)
        except CameraError as error:  # After a usage error, systemd does not keep restarting it.
            raise UsageError(f"{'--source' if source else 'camera.source'}: {error}") from None
        parts.callback(frames.close)
        recording = parts.enter_context(closing(Recording(record))) if record else None
        CameraClient(options.home, frames, recording).run()


@camera.command(epilog=examples("camera teach extreme", "camera teach extreme photos"))
@click.argument("game")
@click.argument("folder", required=False, type=click.Path(path_type=Path))
@_edition
@_source
@pass_options
def teach(
    options: Options, game: str, folder: Path | None, edition: str | None, source: str | None
) -> None:
    """Learn a deck from the camera, or from pictures named for their cards, such as red-5.jpg.

    The camera asks only for what is missing. Pictures replace only the cards given.
    """
    if folder is None:
        require_linux("A live camera", "name a folder of pictures")
    require_extra()
    from launcher.camera.deck import cards_to_teach, deck_path, editing_deck, load_deck, read_folder
    from launcher.cli.tools.camera_teaching import teach_live

    book = _rulebook(game, edition)
    if options.private:
        raise UsageError("--mock stores nothing, so it cannot be taught")
    if folder and source:
        raise UsageError("Give a folder or --source, not both")
    path = deck_path(options.home, book)
    if folder:
        found = read_folder(folder, book)
        with editing_deck(path) as deck:
            found.teach(deck)
        cards, skipped = [card for card, _ in found.crops], found.skipped
    else:
        last_id = load_deck(path).last_id
        with suppress(KeyboardInterrupt):
            teach_live(options, book, source)
        deck = load_deck(path)
        cards, skipped = [lesson.card for lesson in deck.lessons if lesson.id > last_id], []
    taught = list(dict.fromkeys(map(str, cards)))
    missing = [str(card) for card in cards_to_teach(deck, book)]
    if options.json:
        render.show_json({"ok": True, "taught": taught, "missing": missing, "skipped": skipped})
        return
    for reason in skipped:
        render.show(f"Skipped: {printable(reason)}")
    rest = f"Still missing: {', '.join(missing)}." if missing else "Nothing is missing."
    render.show(f"Taught {len(taught)} card{'s' * (len(taught) != 1)}. {rest}")


@camera.command(epilog=examples("camera read extreme card.jpg pile.avi"))
@click.argument("game")
@click.argument("files", metavar="FILE...", nargs=-1, required=True, type=click.Path())
@_edition
@pass_options
def read(options: Options, game: str, files: tuple[str, ...], edition: str | None) -> int:
    """Read pictures or films with the taught deck. It needs no daemon, and plays nothing."""
    require_extra()
    from launcher.camera.deck import deck_path, load_deck
    from launcher.camera.reader import Reader

    book = _rulebook(game, edition)
    deck = load_deck(deck_path(options.home, book))
    if not deck.lessons:
        raise CameraError(f"No deck is taught yet: launcher camera teach {book.name}")
    reader, status = Reader(deck, book), 0
    if not reader.can_be_sure:
        render.show_error("It can only guess until every number and colour is taught")
    for file in files:
        try:
            for frame, reading in _readings(reader, Path(file)):
                _show(options, file, frame, reading)
        except CameraError as error:
            status = REFUSED
            if options.json:
                problem = {"code": error.code, "message": str(error)}
                render.show_json({"file": file, "ok": False, "error": problem})
            else:
                render.show_error(str(error))
    return status


def _rulebook(game: str, edition: str | None) -> Rulebook:
    try:
        book = find_rulebook(game, edition)
    except Refusal as error:
        raise UsageError(str(error)) from None
    if not book.deck:
        raise UsageError(f"{book.name} has no cards for the camera to know")
    return book


def _readings(reader: "Reader", path: Path) -> Iterator[tuple[int | None, "Reading"]]:
    """Yield the card in a picture, or each card that is laid in a film with its frame's number."""
    from launcher.camera.pictures import load_picture
    from launcher.camera.sightings import Laid
    from launcher.camera.sources import Film, is_film
    from launcher.camera.watcher import Watcher

    if not is_film(path):
        yield None, reader.read(load_picture(path))
        return
    watcher = Watcher(reader)
    with closing(Film(path)) as film:
        for frame in film:
            if isinstance(sighting := watcher.see(frame), Laid):
                yield frame.number, sighting.reading


def _show(options: Options, file: str, frame: int | None, reading: "Reading") -> None:
    card, guesses = reading.card and str(reading.card), [str(guess) for guess in reading.guesses]
    if options.json:
        render.show_json({"file": file, "frame": frame or 0, "card": card, "guesses": guesses})
        return
    doubt = f"not sure: perhaps {' or '.join(guesses)}" if guesses else "no card found"
    render.show(f"{printable(file)}{'' if frame is None else f', frame {frame}'}: {card or doubt}")
