"""Past games as CSV, for a program or a spreadsheet."""

import csv
import io
import re
from collections.abc import Iterable
from typing import Any

_GAME_COLUMNS = ("id", "played", "game", "edition", "rounds")
_COLUMNS = (*_GAME_COLUMNS, "player", "score", "drinks", "won", "left", "finished")

# A spreadsheet that splits on another separator than the file's ignores the quotes around a
# name, so a cell can begin after any separator in it.
_BEFORE_A_FORMULA = re.compile(r'(?:^|(?<=[,;|\t\r\n]))(?=[\s"]*[-=+@\uff0d\uff1d\uff0b\uff20])')

# Excel separates with semicolons wherever numbers have a decimal comma, and in Switzerland.
_SEMICOLON_LANGUAGES = (
    "af az be bg bs ca cs da de el es et eu fi fr gl hr hu hy id is it ka kk lb lt lv mk nb nl nn "
    "no pl pt ro ru sk sl sq sr sv tr uk vi"
)
_DECIMAL_POINT_SPANISH_REGIONS = "419 bz cu do gt hn mx ni pa pe pr sv us"
_SEMICOLON_ENGLISH_REGIONS = "150 at be ch cz de dk es fi fr hu it nl no pl pt se si sk za"
_LOCALE = re.compile(r"([a-z]{2,3})(?:[-_][a-z]{4})?(?:[-_]([a-z]{2}|[0-9]{3}))?(?:[-_.@].*)?")


def separator_for(locale: str) -> str:
    """Excel's separator in a locale such as de-CH. A malformed locale raises ValueError."""
    found = _LOCALE.fullmatch(locale.lower())
    if not found:
        raise ValueError("locale must be a language, with or without a region, such as de-CH")
    language, region = found.groups()
    if language == "es" and region in _DECIMAL_POINT_SPANISH_REGIONS.split():
        return ","
    if language == "en" and region in _SEMICOLON_ENGLISH_REGIONS.split():
        return ";"
    return ";" if language in _SEMICOLON_LANGUAGES.split() else ","


def as_csv(games: Iterable[dict[str, Any]], separator: str = ",") -> str:
    """One row for each player of each game, or a single row if its players are not known."""
    output = io.StringIO()
    output.write("\ufeff")  # Without a byte order mark, Excel misreads non-ASCII names.
    writer = csv.writer(output, delimiter=separator)
    writer.writerow(_COLUMNS)
    for game in games:
        shared = [game["id"], game["played"], game["game"], game["edition"], len(game["rounds"])]
        for name in game["players"] or [""]:
            figures = game["scores"].get(name), game["drinks"].get(name)
            flags = name == game["winner"], name in game["absent"], game["winner"] is not None
            cells = [*shared, name, *figures, *("yes" if flag else "no" for flag in flags)]
            writer.writerow(map(_as_text, cells))
    return output.getvalue()


def _as_text(cell: object) -> object:
    """The cell with an apostrophe before anything that a spreadsheet would run as a formula."""
    return _BEFORE_A_FORMULA.sub("'", cell) if isinstance(cell, str) else cell
