"""Finds and imports the installed packages of games, and checks them before anybody can play."""

import logging
import re
import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import redirect_stdout, suppress
from dataclasses import fields, is_dataclass, replace
from functools import partial
from importlib.metadata import EntryPoint, distributions
from typing import get_args

from rules import bots
from rules import common_moves as common
from rules.cards import ANY_COLOR
from rules.common_moves import Move, player_fields
from rules.engine.dispatch import COMMON_HANDLERS
from rules.engine.rounds import MAX_HAND_POINTS, MAX_TARGET_POINTS
from rules.house_rules import PACKAGE_RULES, HouseRule
from rules.installed_package import Package, PackageError
from rules.packages import guard
from rules.refusal import Refusal
from rules.rulebook import Expansion, Face, Rulebook
from rules.state import Unit
from rules.syntax import Syntax
from rules.wording import ENGLISH, Translator
from rules.wording.catalogue import Texts, add_texts, catalogue
from rules.wording.messages import PARAMETER, STYLES

GROUP = "launcher.games"

log = logging.getLogger(__name__)

MAX_COLORS = 6
MAX_FACES = 40
MAX_DECK_CARDS = 240
_NAME = r"[a-z][a-z0-9-]{0,23}"
_INK = r"#[0-9a-fA-F]{6}"
_SVG_PATH = r"[MmLlHhVvCcSsQqTtAaZz0-9 ,.-]{0,1000}"
_RESERVED_COLORS = (ANY_COLOR, "wild", "plain")  # The page uses these names.
_RESERVED_MOVES = ("beneath",)  # This is a key of the state's `can`, though no command has it.
_MESSAGE_PREFIXES = (
    *("color.", "edition.", "error.", "face.", "game.", "help.", "house.", "move.", "news."),
    *("prompt.", "undo."),
)
_REQUIRED_MOVES = (
    *(common.Deal, common.Start, common.Play, common.Press, common.Catch, common.Reload),
    common.GoOut,  # When cards are not counted, no other move can end a round.
)


def find_packages() -> list[Package]:
    """The entry points in `GROUP`, sorted by the name of their distribution."""
    targets: dict[str, list[str]] = {}
    for distribution in distributions():
        # `entry_points()` would fail as a whole if any unrelated distribution were malformed.
        try:
            if points := distribution.entry_points.select(group=GROUP):
                name = re.sub(r"[\W_]+", "-", distribution.name).lower()
                # If two versions are on the path, Python imports the first.
                targets.setdefault(name, [point.value for point in points])
        except Exception:
            log.info("Skipped a distribution whose metadata cannot be read.", exc_info=True)
    return [Package(name, target) for name in sorted(targets) for target in targets[name]]


def add_package(package: Package, games: dict[str, dict[str, Rulebook]]) -> None:
    """Import a package and add all of its rulebooks and house rules, or none if a check fails."""
    package.hang_record = package.supervisor.hang_record(package)
    if package.hang_record:
        package.set_aside(PackageError("it hung the daemon"))
        return
    # Whatever a package prints while it loads must not end up in a command's JSON output.
    with suppress(Refusal), package.catching_errors(), redirect_stdout(sys.stderr):
        expansion = _import_expansion(package.target)
        words = _checked_words(expansion.words)
        known = [book for editions in games.values() for book in editions.values()]
        added: list[Rulebook] = []
        for book in expansion.rulebooks:
            _check_rulebook(book, [*known, *added], words[ENGLISH])
            added.append(_guarded(book, package))
        _check_house_rules(expansion.house_rules, [*known, *added], words[ENGLISH])
        add_texts(words)
        for book in added:
            games.setdefault(book.name, {})[book.edition] = book
            edition = "" if book.edition == "standard" else f" --edition {book.edition}"
            package.games.append(book.name + edition)
        for rule in expansion.house_rules:
            PACKAGE_RULES[rule.name] = replace(rule, package=package)
            package.games += [f"{game} --house {rule.name}" for game in rule.games]


def offer_house_rules(games: dict[str, dict[str, Rulebook]]) -> None:
    """List each package's rules in their games. This comes last, to include every edition."""
    for rule in PACKAGE_RULES.values():
        for editions in map(games.__getitem__, rule.games):
            for edition, book in editions.items():
                offered = tuple(dict.fromkeys((*book.house_rules, rule.name)))
                editions[edition] = replace(book, house_rules=offered)


def _import_expansion(target: str) -> Expansion:
    found: object = EntryPoint("", target, GROUP).load()
    if type(found) is not Expansion:
        raise PackageError(f"{target} is a {type(found).__name__}, not an Expansion")
    if not all(isinstance(part, list | tuple) for part in (found.rulebooks, found.house_rules)):
        raise PackageError("`rulebooks` and `house_rules` must be lists")
    if not (found.rulebooks or found.house_rules):
        raise PackageError("it must have at least one Rulebook or HouseRule")
    return found


def _guarded(book: Rulebook, package: Package) -> Rulebook:
    if book.own is not None:
        guard.guard_own(package, type(book.own))
    return replace(
        book,
        package=package,
        prompt=book.prompt and partial(guard.checked_prompt, package, book.prompt),
        bot=partial(guard.checked_bot, package, book.bot or bots.choose),
    )


def _check_rulebook(book: Rulebook, known: Sequence[Rulebook], english: Texts) -> None:
    """Raise unless `book` is valid beside the `known` ones. `english` has its package's texts."""
    if type(book) is not Rulebook:
        raise PackageError(f"`rulebooks` has a {type(book).__name__}, which is not a Rulebook")
    _require_names([book.name])
    _require_names([book.edition])
    _require_names(book.house_rules)
    editions = [other for other in known if other.name == book.name]
    if any(other.edition == book.edition for other in editions):
        raise PackageError(f"there is a {book.edition} edition of {book.name} already")
    if not editions and book.edition != "standard":
        raise PackageError(f"{book.name} has no standard edition, which must come first")
    if not all(other.refereed for other in (book, *editions)):
        raise PackageError(f"{book.name} has no referee, so a package cannot add to it")
    if book.die != (editions[0].die if editions else ()):
        raise PackageError("a package cannot have a die of its own")
    _check_numbers(book)
    _check_colors(book, known)
    _check_faces(book)
    own_moves = _own_moves(book, known)
    guard.check_own(book.own)
    # Every built-in command has a help text, so this also finds a name that is taken.
    helps = [f"help.{move.syntax.name}" for move in own_moves if move.syntax]
    for message_id in helps if editions else [book.title.id, *helps]:
        if message_id not in english:
            taken = Translator().knows(message_id)
            raise PackageError(
                f"{message_id} is taken" if taken else f"missing texts: {message_id}"
            )
    _require_texts(_required_messages(book), english | catalogue(ENGLISH).texts)


def _check_house_rules(
    rules: Sequence[HouseRule], known: Sequence[Rulebook], english: Texts
) -> None:
    """Raise unless each rule can be added to its games, which are among the `known` ones."""
    if any(type(rule) is not HouseRule for rule in rules):
        raise PackageError("`house_rules` has something that is not a HouseRule")
    _require_names([rule.name for rule in rules])
    refereed, texts = {book.name for book in known if book.refereed}, catalogue(ENGLISH).texts
    for rule in rules:
        _require_names(rule.games)
        _require_names(rule.excludes)
        if not (rule.games and set(rule.games) <= refereed):
            raise PackageError(f"the `games` of {rule.name} must be among {sorted(refereed)}")
        if not callable(rule.after_move) or type(rule.takes_target) is not bool:
            raise PackageError(f"{rule.name} needs `after_move`, and `takes_target` True or False")
        # Under a rule, the text `ID.RULE` replaces `ID`. That must not happen by accident.
        if f"house.{rule.name}.title" in texts or any(
            f"{id_}.{rule.name}" in texts for id_ in texts
        ):
            raise PackageError(f"the name {rule.name} is taken")
        required = [f"house.{rule.name}.title", f"house.{rule.name}.text"]
        if rule.excludes or not rule.takes_target:
            required.append(f"error.no-choice.{rule.name}")
        _require_texts(required, english)


def _require_texts(message_ids: Iterable[str], texts: Texts) -> None:
    if missing := [message_id for message_id in message_ids if message_id not in texts]:
        raise PackageError(f"missing texts: {', '.join(missing)}")


def _require_names(names: Iterable[object], pattern: str = _NAME) -> None:
    if not isinstance(names, list | tuple) or len(set(names)) != len(names):
        raise PackageError(f"{names!r} must be a tuple with no name twice")
    for name in names:
        if not (isinstance(name, str) and re.fullmatch(pattern, name)):
            raise PackageError(f"{name!r} is not a valid name: use a to z, digits and dashes")


def _check_numbers(book: Rulebook) -> None:
    if len(book.deck) > MAX_DECK_CARDS or len(book.faces) > MAX_FACES:
        raise PackageError(f"a deck has at most {MAX_DECK_CARDS} cards, of {MAX_FACES} faces")
    if not guard.is_count(book.hand_size, 1, (len(book.deck) - 1) // 2):
        raise PackageError(
            f"{len(book.deck)} cards are too few for two hands of {book.hand_size!r}"
        )
    if book.target is not None and not guard.is_count(book.target, 1, MAX_TARGET_POINTS):
        raise PackageError(f"`target` must be None, or from 1 to {MAX_TARGET_POINTS}")
    if book.target and not any(face.points and face.copies for face in book.faces):
        raise PackageError("no card has points, so nobody could reach `target`")
    if not (isinstance(book.call_word, str) and re.fullmatch(r"\w[\w '!-]{0,19}", book.call_word)):
        raise PackageError("`call_word` must be a word of up to 20 letters")
    if {type(book.youngest_starts), type(book.draws_exactly)} != {bool}:
        raise PackageError("`youngest_starts` and `draws_exactly` must be True or False")


def _check_colors(book: Rulebook, known: Sequence[Rulebook]) -> None:
    _require_names(book.colors, "[a-z]{1,24}")
    if not 2 <= len(book.colors) <= MAX_COLORS or set(book.colors) & set(_RESERVED_COLORS):
        raise PackageError(
            f"a game has 2 to {MAX_COLORS} colours, and may not use {_RESERVED_COLORS}"
        )
    built_in = {color for other in known if not other.package for color in other.colors}
    if set(book.inks) != set(book.colors) - built_in:
        raise PackageError(f"`inks` must be for just these: {sorted(set(book.colors) - built_in)}")
    for color, ink in book.inks.items():
        if not re.fullmatch(_INK, ink):
            raise PackageError(f'the ink of {color} must look like "#0b7285"')


def _check_faces(book: Rulebook) -> None:
    _require_names([face.name for face in book.faces], f"{_NAME}|[0-9]{{1,2}}")
    for face in book.faces:
        if not (
            type(face) is Face
            and guard.is_count(face.points, 0, MAX_HAND_POINTS)
            and guard.is_count(face.copies, 0, MAX_DECK_CARDS)
            and (face.action is None or callable(face.action))
            and {type(face.wild), type(face.may_start), type(face.may_be_last)} == {bool}
            and set(face.needs) <= {"at", "to", "with"}
            and set(face.answers) <= set(get_args(Unit))
            and re.fullmatch(_SVG_PATH, face.drawing)
        ):
            raise PackageError(f"the face {face.name} has an invalid field")
    if not any(card.color and book.face[card.face].may_start for card in book.deck):
        raise PackageError("no coloured card may start a round")


def _own_moves(book: Rulebook, known: Sequence[Rulebook]) -> list[type[Move]]:
    """Check the handlers, and return the moves that no known game has."""
    for needed in (*_REQUIRED_MOVES, *([common.Score] if book.target else [])):
        if needed not in book.handlers:
            raise PackageError(f"it has no handler for {needed.__name__}")
    for move, handler in book.handlers.items():
        if move in COMMON_HANDLERS or not callable(handler):
            raise PackageError(f"{handler!r} cannot handle {move!r}")
    if not all(type(move) in book.handlers for move in book.implied_moves.values()):
        raise PackageError("an implied move has no handler")
    known_moves = {*COMMON_HANDLERS, *(move for other in known for move in other.handlers)}
    taken = [name for move in known_moves if move.syntax for name in move.syntax.names.split("|")]
    own = [move for move in book.handlers if move not in known_moves]
    for move in own:
        if (name := _move_name(move)) in (*taken, *_RESERVED_MOVES):
            raise PackageError(f"the command {name} is taken")
        taken.append(name)
    return own


def _move_name(move: type[Move]) -> str:
    """Check a package's move class, and return its name.

    Only handlers are guarded, so the class may not have methods that the Launcher would call.
    """
    syntax = getattr(move, "syntax", None)
    if not (move.__bases__ == (Move,) and is_dataclass(move) and isinstance(syntax, Syntax)):
        raise PackageError(f"{move.__name__} must be a dataclass of Move, with a `syntax`")
    _require_names([syntax.names])
    field_names = tuple(field.name for field in fields(move))
    if field_names not in ((), ("player",)) or field_names != player_fields(move):
        raise PackageError(f"{move.__name__} may have one field, which is `player: Player`")
    if methods := {"sample", "summary", "__post_init__"} & vars(move).keys():
        raise PackageError(f"{move.__name__} may not have its own {min(methods)}")
    move(*field_names)  # The offers will construct it like this, so that must work.
    return syntax.name


def _required_messages(book: Rulebook) -> Iterator[str]:
    yield from (book.summary.id, book.wild_word.id, f"game.{book.name}.how.1")
    if book.edition != "standard":
        yield f"edition.{book.edition}.title"
    yield from (f"color.{color}" for color in book.colors)
    yield from (f"house.{rule}.{part}" for rule in book.house_rules for part in ("title", "text"))
    for face in book.faces:
        if not face.name.isdigit():
            yield from (f"face.{face.name}", f"face.{face.name}.text")
    for move in book.handlers:
        if move.syntax and not move.__module__.startswith("rules."):
            yield f"undo.{move.syntax.name}"
            if move.offered == "as a claim":
                yield f"move.{move.syntax.name}"


def _checked_words(words: object) -> dict[str, Texts]:
    """Check and tidy a package's texts.

    A colour that already has a name keeps it, so that two packages can both use purple.
    """
    if not (isinstance(words, Mapping) and isinstance(words.get(ENGLISH), Mapping)):
        raise PackageError('`words` must have English, as {"en": {ID: TEXT}}')
    knows = Translator().knows
    for language, texts in words.items():
        for message_id in texts:
            if knows(message_id) and not message_id.startswith("color."):
                raise PackageError(f"the message {message_id} is taken")
            if not message_id.startswith(_MESSAGE_PREFIXES):
                raise PackageError(
                    f"{message_id} must begin with one of {', '.join(_MESSAGE_PREFIXES)}"
                )
            if message_id not in words[ENGLISH]:
                raise PackageError(f"{message_id} is in {language}, but not in English")
    return {
        language: {key: _text(key, text) for key, text in texts.items() if not knows(key)}
        for language, texts in words.items()
    }


def _text(message_id: str, text: object) -> str | list[str]:
    forms = list(text) if isinstance(text, list | tuple) and len(text) == 2 else [text]
    for form in forms:
        if not (type(form) is str and form.strip() and all(map(str.isprintable, form.split()))):
            raise PackageError(f"{message_id} must be a text, or a pair of them")
        if styles := {style for _, style in PARAMETER.findall(form)} - {"", *STYLES}:
            raise PackageError(f"{message_id} asks for the unknown style {min(styles)}")
    lines = [" ".join(str(form).split()) for form in forms]
    return lines if len(lines) == 2 else lines[0]
