"""Parsing TOML in linear time, and explaining a line that is not what its writer meant."""

import re
import tomllib
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import Any

from launcher.config.value_types import ValueType
from launcher.limits import MAX_CONFIG_DEPTH

# A string that is never closed runs to the end, so that no text is searched twice.
_STRING_OR_COMMENT = re.compile(
    r'''  """ (?: \\. | [^"] | "(?!"") )*+ "{0,5}
        | \'\'\' (?: [^'] | '(?!'') )*+ '{0,5}
        | " (?: \\. | [^"\n] )*+ "?
        | ' [^'\n]*+ '?
        | \# [^\n]*+
    ''',
    re.VERBOSE | re.DOTALL,
)
_LONG_KEY = re.compile(rf"(?:\.[\w \t-]*+){{{MAX_CONFIG_DEPTH}}}")


def parse_toml(text: str) -> dict[str, Any]:
    """Raise ValueError if it is not TOML, or is too deep: tomllib is quadratic in the depth."""
    bare = _STRING_OR_COMMENT.sub(lambda found: "\n" * found[0].count("\n"), text)
    depth = 0
    for number, line in enumerate(bare.split("\n"), 1):
        if _LONG_KEY.search(line):
            raise ValueError(f"a key has at most {MAX_CONFIG_DEPTH} parts (at line {number})")
        for bracket in re.findall(r"[][{}]", line):
            depth = depth + 1 if bracket in "[{" else max(0, depth - 1)
            if depth > MAX_CONFIG_DEPTH:
                raise ValueError(f"brackets go at most {MAX_CONFIG_DEPTH} deep (at line {number})")
    return tomllib.loads(text)


KindOf = Callable[[str], ValueType]
"""Finds a setting by a path such as `table.language`, or raises the error for an unknown one."""

_LONGEST_LINE_CHARS = 600
_SECTION = re.compile(r"\s*+\[\s*+([\w-]++)\s*+\]")
_ASSIGNMENT = re.compile(r"\s*+([\w.-]++)\s*+(==|[=:]?)\s*+(.*)")
_COMMENT = re.compile(r"\s(?:#|;|//).*|^#.*")
# In double quotes, TOML reads the \n of C:\new as a line break, and accepts the line.
_STRING_WITH_A_CONTROL = re.compile(r'"(?:[^"\\]|\\[^btnfr])*+\\[btnfr]')


def misread_path(text: str, kind_of: KindOf) -> str | None:
    """The complaint about the first value whose backslashes TOML would silently take as escapes."""
    for number, line in enumerate(lines := text.split("\n"), 1):
        found = _ASSIGNMENT.match(line)
        if found and _STRING_WITH_A_CONTROL.match(found[3]):
            return _explain(lines, number, kind_of, "")
    return None


def syntax_error(text: str, error: ValueError, kind_of: KindOf) -> str | None:
    """The key and the fix for the line that the TOML parser refused, if they can be told."""
    lines = text.rstrip().split("\n")
    place = re.search(r"\(at (?:line (\d+), column \d+|end of document)\)$", str(error))
    if not place:
        return None
    number = min(int(place[1] or len(lines)), len(lines))
    if str(error).startswith(("Unclosed array", "Invalid value")) or not place[1]:
        # A list that was never closed is noticed only on a later line.
        before = "\n".join(_COMMENT.sub("", line) for line in lines[: number - 1])
        if (opened := before.rfind("[")) > before.rfind("]"):
            number = before.count("\n", 0, opened) + 1
    return _explain(lines, number, kind_of, str(error))


def _explain(lines: list[str], number: int, kind_of: KindOf, cause: str) -> str | None:
    line = lines[number - 1].strip()
    if len(line) > _LONGEST_LINE_CHARS or not line.replace("\t", " ").isprintable():
        return None
    if line.startswith((";", "//")):
        return f"line {number} is not a setting: begin a comment with #"
    if header := re.match(r"\[\s*([\w-]+)", line):
        if cause.startswith("Cannot"):
            return f"[{header[1]}] is given twice (line {number}): put all its keys under one"
        return f"line {number} is not a section's heading: write [{header[1]}] alone on it"
    found = _ASSIGNMENT.fullmatch(line)
    if not found or (not found[2] and len(found[3].split()) > 1):
        return f"line {number} is not a setting: write KEY = VALUE, or begin a comment with #"
    key, _, value = found.groups()
    sections = (found[1] for found in map(_SECTION.match, reversed(lines[:number])) if found)
    path = f"{next(sections, '')}.{key}".lstrip(".")
    kind = kind_of(path)
    if cause.startswith("Cannot"):
        return f"{path} is given twice (line {number}): keep one"
    return f"{path} cannot be read (line {number}): {_fix(key, value, kind)}"


def _fix(key: str, value: str, kind: ValueType) -> str:
    for repaired, advice in _repairs(value):
        with suppress(ValueError):
            kind.read(parse_toml(f"value = {repaired}")["value"])
            # An address may hold a password, which must not reach the log.
            is_secret = "://" in repaired or "@" in repaired
            shown = f"{repaired[0]}...{repaired[-1]}" if is_secret else repaired
            return f"{advice}write {key} = {shown}"
    return f"write {key} = and then {kind.allowed}"


def _repairs(value: str) -> Iterator[tuple[str, str]]:
    """What the value may have been meant to be, likeliest first, each with a reason if needed."""
    quoted = re.match(r"""(["'])(.*)\1(?:\s*(?:#|;|//|,).*)?$""", value)
    bare = quoted[2] if quoted else _COMMENT.sub("", value).strip().rstrip(",;").strip("\"'")
    if not bare:
        return
    if "\\" in bare:
        if "'" in bare:
            yield '"' + bare.replace("\\", "\\\\") + '"', "each backslash must be doubled, so "
        yield f"'{bare}'", "text with backslashes needs single quotes, so "
        return
    if not quoted:
        yield bare, ""
        if not re.search(r",\d{3}", bare):  # 1,500 could be either of two numbers.
            yield bare.replace(",", "."), ""
    if not re.fullmatch(r"[\d.,_]+", bare):
        yield f'"{bare}"', "" if quoted else "text needs a pair of quotes, so "
    items = re.findall(r"""[^][\s,;"']+""", bare)
    yield f"[{', '.join(items)}]", ""
    yield "[" + ", ".join(f'"{item}"' for item in items) + "]", ""
