"""Writes the manual's reference tables from the code, between `generated` and `end` comments."""

import json
import re
from collections.abc import Iterator
from dataclasses import fields
from importlib import import_module
from pathlib import Path

import click

from launcher import limits
from launcher.buttons.instructions import instructions_json
from launcher.cli.group import launcher
from launcher.config.settings import Settings
from launcher.errors import OTHER_CODES
from launcher.machine.rig import Fault
from rules.engine.rounds import MAX_HAND_POINTS
from rules.events import EVENTS
from rules.parsing.names import MAX_NAME_CHARS
from rules.syntax import MAX_TIMES
from rules.wording import Translator
from rules.wording.catalogue import ENGLISH, catalogue
from rules.wording.messages import PARAMETER

DOCS = Path(__file__).parent


def _row(*cells: object) -> str:
    return "| " + " | ".join(str(cell).replace("|", "\\|") for cell in cells) + " |"


def _heading(*cells: str) -> list[str]:
    return [_row(*cells), "|---" * len(cells) + "|"]


def _command_rows(group: click.Group, prefix: str = "") -> Iterator[str]:
    context = click.Context(group)
    for name in group.list_commands(context):
        command = group.get_command(context, name)
        if isinstance(command, click.Group):
            yield from _command_rows(command, f"{name} ")
        elif command and not command.hidden:
            arguments = [p for p in command.params if isinstance(p, click.Argument)]
            options = [p for p in command.params if isinstance(p, click.Option) and not p.hidden]
            usage = [prefix + name, *(argument.make_metavar(context) for argument in arguments)]
            for option in options:
                value = "" if option.is_flag else f" {option.make_metavar(context)}"
                usage.append(f"[{option.opts[0]}{value}]")
            about = " ".join((command.help or "").split("\n\n")[0].split())
            yield _row(f"`{' '.join(usage)}`", about)


def _commands() -> list[str]:
    return [*_heading("Command", "What it does"), *_command_rows(launcher)]


def _buttons() -> list[str]:
    return [f"- {line}" for line in instructions_json(Settings().pins, Translator())["lines"]]


def _limits() -> list[str]:
    most = {
        "Players": limits.MAX_SEATS,
        "Characters in a name": MAX_NAME_CHARS,
        "`--times`": MAX_TIMES,
        "`--cards`, and a key of `[odds]`": limits.FULL_TRAY_CARDS,
        "Points in a hand": MAX_HAND_POINTS,
        "`sim tray`": limits.MAX_SIM_TRAY_CARDS,
        "Seconds of `wait`": limits.MAX_WAIT_S,
        "Characters in a line": limits.MAX_LINE_CHARS,
        "KiB in a script": limits.MAX_SCRIPT_BYTES // 1024,
        "KiB in a settings file": limits.MAX_CONFIG_BYTES // 1024,
        "KiB in a settings file that `calibrate` rewrites": limits.MAX_CALIBRATED_CONFIG_BYTES
        // 1024,
        "Lines in a settings file that `calibrate` rewrites": limits.MAX_CALIBRATED_CONFIG_LINES,
        "Levels of nesting in a settings file": limits.MAX_CONFIG_DEPTH,
        "Commands waiting for the machine": limits.MAX_WAITING_COMMANDS,
        "Clients in a `wait`": limits.MAX_WAITS,
        "Options of a question": limits.MAX_OPTIONS,
        "Seconds that a question stays open": limits.MAX_QUESTION_OPEN_S,
    }
    return [*_heading("What", "At most"), *(_row(what, f"{n:,}") for what, n in most.items())]


def _settings() -> list[str]:
    lines: list[str] = []
    for name, section in vars(Settings()).items():
        lines += [f"### `[{name}]`", ""]
        if name == "odds":
            lines.append(
                f'Either `preset`, which is `"mild"`, `"{section}"` (the default) or `"wild"`, or '
                "lines of cards thrown by one hit = weight. See [Odds](play.md#odds)."
            )
            continue
        lines += [section.__doc__, "", *_heading("Key", "Default", "Meaning", "Allowed")]
        for field in fields(section):
            about, kind = field.metadata["about"], field.metadata["kind"]
            lines.append(
                _row(f"`{field.name}`", f"`{json.dumps(field.default)}`", about, kind.allowed)
            )
        lines.append("")
    return lines


def _events() -> list[str]:
    import_module("launcher.app")  # Events register themselves when their module is imported.
    rows = []
    for name, event in sorted(EVENTS.items()):
        about = " ".join((event.__doc__ or "").split())
        names = ", ".join(f"`{field.name}`" for field in fields(event))
        rows.append(_row(f"`{name}`", names, about))
    return [*_heading("Type", "Fields", "When"), *rows]


def error_codes() -> dict[str, str]:
    """Each error code, with one of its messages or else its meaning. A fault has neither here."""
    codes = {code: f"*{meaning}*" for code, meaning in OTHER_CODES.items()}
    for message_id, text in sorted(catalogue(ENGLISH).texts.items(), reverse=True):
        kind, code, *_ = f"{message_id}.".split(".")
        if kind == "error":
            codes[code] = PARAMETER.sub(r"`\1`", text[-1] if isinstance(text, list) else text)
    return codes | dict.fromkeys(Fault, "")


def _errors() -> list[str]:
    rows = (_row(f"`{code}`", text) for code, text in sorted(error_codes().items()) if text)
    return [*_heading("Code", "One of its messages, or *its meaning*"), *rows]


def regenerated(text: str) -> str:
    tables = {"buttons": _buttons, "commands": _commands, "limits": _limits, "settings": _settings}
    tables |= {"events": _events, "errors": _errors}
    return re.sub(
        r"(<!-- generated: (\w+) -->\n).*?(<!-- end -->)",
        lambda found: found[1] + "\n".join(tables[found[2]]()) + "\n" + found[3],
        text,
        flags=re.DOTALL,
    )


if __name__ == "__main__":
    for page in ("api.md", "commands.md", "play.md", "settings.md"):
        (DOCS / page).write_text(regenerated((DOCS / page).read_text("utf-8")), "utf-8")
