"""The grammar's commands in the shell: checked here, then sent as one line."""

from typing import Any

import click

from launcher.cli import render
from launcher.cli.options import Options
from launcher.cli.targets import open_target
from launcher.commands.parsing import click_command, declarations
from launcher.commands.quoting import join_words
from rules.wording import Translator

_WORK_WITH_NO_DAEMON = ("fire", "aim")


class TableCommand(click.Command):
    """A declared command, which takes its parameters and help from the grammar."""

    def __init__(self, name: str, wording: Translator) -> None:
        self._words, grammar = name.split(), click_command(name, wording)
        params = [_completing(parameter) for parameter in grammar.params]
        settings = grammar.context_settings
        super().__init__(self._words[-1], settings, None, params, grammar.help, grammar.epilog)

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        ctx.meta["line"] = join_words([*self._words, *args])
        return super().parse_args(ctx, args)

    def invoke(self, ctx: click.Context) -> Any:
        options = ctx.ensure_object(Options)
        if self.name == "stop":
            options.config = None  # no file, however bad, may stand in its way
        with open_target(options, may_drive_pins=self.name in _WORK_WITH_NO_DAEMON) as target:
            result = options.answer or target.send(ctx.meta["line"])
        ctx.exit(render.show_answer(result, self._words[0], as_json=options.json))


def _completing(parameter: click.Parameter) -> click.Parameter:
    """A copy that offers the table's players and cards when Tab is pressed."""
    twin = object.__new__(type(parameter))
    vars(twin).update(vars(parameter), shell_complete=_complete)
    return twin


def _complete(ctx: click.Context, begun: str) -> list[Any]:
    from click.shell_completion import CompletionItem

    from launcher.cli.completion import suggestions_in_shell

    return [CompletionItem(word) for word in suggestions_in_shell(ctx.meta["line"], begun)]


def sim_group(wording: Translator) -> click.Group:
    commands = [TableCommand(name, wording) for name in declarations() if name.startswith("sim ")]
    return click.Group("sim", commands, help="Work the simulated Launcher's switches and tray.")
