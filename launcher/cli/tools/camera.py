"""`launcher camera` and its subcommands.

OpenCV is an optional extra, so the modules that need it are imported after `require_extra`.
"""

import logging
import os
import select
import signal
import sys
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING

import click

from launcher.camera import CameraError, require_extra
from launcher.cli import render
from launcher.cli.options import Options, examples, pass_options
from launcher.client.daemon import Daemon, Json
from launcher.errors import REFUSED, LauncherError, NoDaemonError, UsageError
from launcher.platforms import require_linux, system
from launcher.text import printable
from rules import Refusal
from rules.games import find_rulebook
from rules.rulebook import Rulebook

if TYPE_CHECKING:
    from launcher.camera.reader import Reader, Reading

_Teaching = tuple[Callable[[Json], Json], Iterator[Json]]
_POLL_S = 0.25

_edition = click.option("--edition", metavar="NAME", help="classic or modern.")
_source = click.option(
    "--source",
    metavar="SOURCE",
    help="usb, pi, phone, an http:// address or a film. See camera.source.",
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


@camera.command(epilog=examples("camera teach madone", "camera teach madone photos"))
@click.argument("game")
@click.argument("folder", required=False, type=click.Path(path_type=Path))
@_edition
@_source
@pass_options
def teach(
    options: Options, game: str, folder: Path | None, edition: str | None, source: str | None
) -> None:
    """Learn cards from the camera, or from pictures named for them, such as pink-roll.jpg.

    UNO Extreme's standard cards need no lesson, and the camera asks only for what is missing.
    Pictures replace only the cards given.
    """
    if folder is None:
        require_linux("Teaching live in the shell", "use the page, or name a folder of pictures")
    require_extra()
    from launcher.camera.deck import cards_to_teach, deck_path, load_deck, teach_from_folder

    book = _rulebook(game, edition)
    if options.private:
        raise UsageError("--mock stores nothing, so it cannot be taught")
    if folder and source:
        raise UsageError("Give a folder or --source, not both")
    path = deck_path(options.home, book)
    last_id, skipped = load_deck(path).last_id, []
    if folder:
        skipped = teach_from_folder(path, folder, book)
    else:
        with suppress(KeyboardInterrupt):
            _teach_live(options, book, source)
    deck = load_deck(path)
    taught = list(dict.fromkeys(str(each.card) for each in deck.lessons if each.id > last_id))
    missing = [str(card) for card in cards_to_teach(deck, book)]
    if options.json:
        render.show_json({"ok": True, "taught": taught, "missing": missing, "skipped": skipped})
        return
    for reason in skipped:
        render.show(f"Skipped: {printable(reason)}")
    rest = f"Still missing: {', '.join(missing)}." if missing else "Nothing is missing."
    render.show(f"Taught {len(taught)} card{'s' * (len(taught) != 1)}. {rest}")


def _teach_live(options: Options, book: Rulebook, source: str | None) -> None:
    """Print each instruction of the teaching until it ends, and let Enter skip a card."""
    from launcher.table.camera_health import BLIND, in_words  # This is slow to import.

    translator, shown = options.translator(), None
    with suppress(NoDaemonError):  # The table's language may have been changed on the page.
        language = Daemon(options.home, options.asked_language).state()["language"]
        translator = translator._replace(language=language)
    with _teaching_camera(options, source, translator.language) as (send, views):
        _checked(send({"do": "start", "game": book.name, "edition": book.edition}))
        render.show("Enter skips a card that is not in the box, or goes on. Ctrl-C ends.", err=True)
        for view in map(_checked, views):
            teaching = view["teaching"]
            if not teaching:
                return
            text = teaching["text"]
            if view["health"] in BLIND:
                text = f"{translator.say(in_words(view['health']))} {view['detail'] or ''}".strip()
            if (text, teaching["last"]) != shown:
                shown = text, teaching["last"]
                render.show_text(text, err=options.json)
            if _was_enter_pressed():
                _checked(send({"do": "skip"}))


def _checked(answer: Json) -> Json:
    if not answer["ok"]:
        raise LauncherError(answer["error"]["message"], answer["error"]["code"])
    return answer


@contextmanager
def _teaching_camera(options: Options, source: str | None, language: str) -> Iterator[_Teaching]:
    """Yield a function that sends teaching requests, and the stream of progress reports.

    A running camera process has the device open, so it is used if there is one.
    """
    from launcher.camera.setup_requests import SetupRequests
    from launcher.camera.sources import open_source
    from launcher.camera.vision import Vision

    daemon = Daemon(options.home, language)
    if not (daemon.is_running() and daemon.get("/api/camera/view")["ok"]):
        vision = Vision(options.home, lambda prompt: None)
        requests = SetupRequests(vision)
        with closing(open_source(source or options.settings().camera.source)) as frames:

            def own_views() -> Iterator[Json]:
                for frame in frames:
                    vision.see(frame)
                    yield {"ok": True, **requests.progress(language)}

            yield (lambda params: requests.answer("teach", params, language)), own_views()
        return
    if source:
        raise UsageError("A camera process is running: leave --source out, or stop that first")

    def send(params: Json) -> Json:
        return daemon.request("POST", "/api/camera/teach", params)

    def relayed_views() -> Iterator[Json]:
        while True:
            yield daemon.get("/api/camera/view")
            time.sleep(_POLL_S)

    try:
        yield send, relayed_views()
    finally:
        with suppress(NoDaemonError):
            send({"do": "stop"})


def _was_enter_pressed() -> bool:
    """Read one waiting character of standard input, without blocking."""
    with suppress(OSError, ValueError):
        if select.select([sys.stdin], [], [], 0)[0]:
            return os.read(sys.stdin.fileno(), 1) == b"\n"
    return False


@camera.command(epilog=examples("camera read extreme card.jpg pile.avi"))
@click.argument("game")
@click.argument("files", metavar="FILE...", nargs=-1, required=True, type=click.Path())
@_edition
@pass_options
def read(options: Options, game: str, files: tuple[str, ...], edition: str | None) -> int:
    """Read the card in a picture, or each play in a film. It needs no daemon, and plays nothing."""
    reader = _reader(options, game, edition)

    def show_readings(file: str) -> None:
        for frame, reading in _readings(reader, Path(file)):
            _show(options, file, frame, reading)

    return _for_each(options, files, show_readings)


@camera.command(epilog=examples("camera score extreme hand.jpg"))
@click.argument("game")
@click.argument("files", metavar="PICTURE...", nargs=-1, required=True, type=click.Path())
@_edition
@pass_options
def score(options: Options, game: str, files: tuple[str, ...], edition: str | None) -> int:
    """Add up the hand in each picture. It needs no daemon, and scores nothing.

    There is no total if a card is hidden or unsure. Cards that lie face down are not counted.
    """
    reader = _reader(options, game, edition)
    from launcher.camera.hand import PHOTO_SIDE_PX, points, read_hand
    from launcher.camera.pictures import load_picture

    def show_hand(file: str) -> None:
        hand = read_hand(reader, load_picture(Path(file), PHOTO_SIDE_PX))
        cards = [str(each.card) for each in hand.readings if each.card]
        total = points(hand, reader.book)
        if options.json:
            return render.show_json({"file": file, "cards": cards, "points": total})
        verdict = f"{total} points"
        if total is None:
            why = "a card is unreadable" if hand.readings else "no card was found"
            verdict = f"no total, because {'a card is partly hidden' if hand.hidden else why}"
        return render.show(f"{printable(file)}: {verdict}{': ' * bool(cards)}{', '.join(cards)}")

    return _for_each(options, files, show_hand)


def _reader(options: Options, game: str, edition: str | None) -> "Reader":
    require_extra()
    from launcher.camera.deck import cards_to_teach, deck_path, load_deck
    from launcher.camera.reader import Reader

    book = _rulebook(game, edition)
    deck = load_deck(deck_path(options.home, book))
    if cards_to_teach(deck, book):
        render.show_error(f"Some cards are not taught yet: launcher camera teach {book.name}")
    return Reader(deck, book)


def _for_each(options: Options, files: Iterable[str], show: Callable[[str], None]) -> int:
    """Go through all the files, even if one cannot be used. Return the exit status."""
    status = 0
    for file in files:
        try:
            show(file)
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
