"""The commands for the table, as click commands built from their declarations."""

from collections.abc import Sequence
from copy import copy
from typing import Any

import click
from click.shell_completion import CompletionItem

from launcher.cli import render
from launcher.cli.completion import suggestions_in_shell
from launcher.cli.options import Options
from launcher.cli.targets import open_target
from launcher.commands.parsing import click_command, declaration, declarations
from launcher.commands.quoting import join_words
from launcher.commands.tools import TOOLS
from launcher.commands.types import commands_in
from rules.wording import Translator

_WORK_WITH_NO_DAEMON = ("fire", "aim")


def find_table_command(name: str, translator: Translator) -> click.Command | None:
    if name == "sim":
        return _sim_group(translator)
    return TableCommand(name, translator) if " " not in name and declaration(name) else None


def sections() -> dict[str, Sequence[str]]:
    """The names of all the commands, under their headings."""
    machine = [*commands_in("machine"), "reload", "sim"]
    for_programs = list(commands_in("program"))
    others = (*machine, *for_programs)
    games = [name for name in declarations() if name.partition(" ")[0] not in others]
    return {"Machine": machine, "Games": games, **TOOLS, "For programs": for_programs}


class TableCommand(click.Command):
    """A command for the table. Its arguments are checked here, and it is sent as one line."""

    def __init__(self, name: str, translator: Translator) -> None:
        self._words, declared = name.split(), click_command(name, translator)
        params = [_with_completion(parameter) for parameter in declared.params]
        settings = declared.context_settings
        super().__init__(self._words[-1], settings, None, params, declared.help, declared.epilog)

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        ctx.meta["line"] = join_words([*self._words, *args])
        return super().parse_args(ctx, args)

    def invoke(self, ctx: click.Context) -> Any:
        options = ctx.ensure_object(Options)
        if self.name == "stop":
            options.config = None  # A bad settings file must never prevent a stop.
        with open_target(options, may_drive_pins=self.name in _WORK_WITH_NO_DAEMON) as target:
            result = options.answer or target.send(ctx.meta["line"])
        ctx.exit(render.show_answer(result, self._words[0], as_json=options.json))


def _with_completion(parameter: click.Parameter) -> click.Parameter:
    """A copy that offers the table's players and cards when Tab is pressed."""
    completing = copy(parameter)
    vars(completing).update(shell_complete=_complete)
    return completing


def _complete(ctx: click.Context, prefix: str) -> list[Any]:

    return [CompletionItem(word) for word in suggestions_in_shell(ctx.meta["line"], prefix)]


def _sim_group(translator: Translator) -> click.Group:
    commands = [
        TableCommand(name, translator) for name in declarations() if name.startswith("sim ")
    ]
    return click.Group("sim", commands, help="Work the simulated Launcher's switches and tray.")
