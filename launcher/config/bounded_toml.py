"""Parsing TOML in a time that grows only with its length."""

import re
import tomllib
from typing import Any

from launcher.limits import MAX_CONFIG_DEPTH

# One that is never closed runs to the end, so that no text is searched twice.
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
