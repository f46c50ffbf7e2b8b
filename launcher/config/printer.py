"""Settings as a commented TOML file that reads back to the same settings."""

import json
import textwrap
from dataclasses import fields

from launcher.config.settings import Settings

_ABOUT_ODDS = (
    "The preset is mild, usual or wild. For odds of your own, replace it with lines of "
    "cards thrown by one hit = weight."
)


def as_toml(settings: Settings) -> str:
    lines: list[str] = []
    for name, section in vars(settings).items():
        if name == "odds":
            lines += [*_comment(_ABOUT_ODDS), "[odds]"]
            if isinstance(section, str):
                lines.append(f'preset = "{section}"')
            else:
                lines += [f"{cards} = {weight:.12g}" for cards, weight in sorted(section.items())]
            continue
        lines += [*_comment(section.__doc__), f"[{name}]"]
        for field in fields(section):
            value = getattr(section, field.name)
            lines += _comment(f"{field.metadata['about']} Use {field.metadata['kind'].allowed}.")
            shown = json.dumps(False if value is None else value, ensure_ascii=False)
            lines.append(f"{field.name} = {shown}")
        lines.append("")
    return "\n".join(lines) + "\n"


def _comment(text: str) -> list[str]:
    return textwrap.wrap(text, 96, initial_indent="# ", subsequent_indent="# ")
