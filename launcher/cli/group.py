"""The `launcher` command as click knows it: its options, and its list of commands."""

from collections.abc import Sequence
from importlib import import_module

import click

from launcher.cli.options import Options, pass_options
from launcher.commands.parsing import declaration, declarations, unknown_command
from launcher.commands.tools import BOT_TOOLS, REMOTE_TOOLS, TOOLS, is_tool
from launcher.commands.types import commands_in
from launcher.errors import UsageError
from launcher.views.language import read_language
from rules.wording import ENGLISH, Translator

FIRST_COMMANDS = {
    "demo": "Watch bots play on a simulated Launcher.",
    "console --mock-daemon": "Play on one yourself, here and on the page.",
    "daemon --no-wires": "Referee a real game, with the toy as it is sold.",
    "page": "Show the QR code that lets a phone join.",
    "new extreme Ana Ben": "Start a game on the running daemon.",
    "fire --times 2": "Throw cards. With --mock, only simulated ones.",
    "stop": "Motor off now.",
    "doctor": "Check the Pi and the wiring.",
    "help": "List every command. `help fire` explains one.",
}


class _Launcher(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return [name for names in sections().values() for name in names]

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if is_tool(cmd_name):
            name = cmd_name.replace("-", "_")
            tool: click.Command = getattr(import_module(f"launcher.cli.tools.{name}"), name)
            return tool
        from launcher.cli.table_commands import TableCommand, sim_group

        wording = Translator(ctx.params.get("lang") or ENGLISH)
        if cmd_name == "sim":
            return sim_group(wording)
        is_declared = " " not in cmd_name and declaration(cmd_name)
        return TableCommand(cmd_name, wording) if is_declared else None

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        name = args[0].lower()
        ctx.ensure_object(Options).language = ctx.params.get("lang")  # for the error below
        ctx.meta["wants_help"] = bool({*ctx.help_option_names} & {*args})
        if command := self.get_command(ctx, name):
            return name, command, args[1:]
        if not ctx.resilient_parsing:
            raise unknown_command(args[0], self.list_commands(ctx))
        return super().resolve_command(ctx, args)

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Start with"):
            formatter.write_dl(list(FIRST_COMMANDS.items()))


def sections() -> dict[str, Sequence[str]]:
    """The names of all the commands, under their headings."""
    machine = [*commands_in("machine"), "reload", "sim"]
    for_programs = ["ask", "answer", "announce"]
    others = (*machine, *for_programs)
    games = [name for name in declarations() if name.partition(" ")[0] not in others]
    return {"Machine": machine, "Games": games, **TOOLS, "For programs": for_programs}


@click.group(
    cls=_Launcher,
    context_settings={"help_option_names": ["-h", "--help"], "token_normalize_func": str.lower},
)
@click.option("--mock", is_flag=True, help="Use a private simulated Launcher, on mock pins.")
@click.option("--json", is_flag=True, help="Print one JSON object for each command.")
@click.option("--config", metavar="FILE", type=click.Path(), help="Read settings from this file.")
@click.option(
    "--lang",
    metavar="CODE",
    is_eager=True,
    callback=lambda context, option, text: text and read_language(text),
    help="Print, and read cards, in en, de, fr or es.",
)
@click.option(
    "--url",
    metavar="ADDRESS",
    help="Use the daemon at this address, or at LAUNCHER_URL. Put its token in LAUNCHER_TOKEN.",
)
@click.version_option(package_name="launcher")
@pass_options
def launcher(
    options: Options, mock: bool, json: bool, config: str | None, lang: str | None, url: str | None
) -> None:
    """The UNO Extreme card shooter that knows the game.

    These options may come before or after the command.
    """
    options.private, options.json, options.config = mock, json, config
    options.language, options.url = lang, url
    if mock and url is not None:
        raise UsageError("Give --mock or --url, not both")
    context = click.get_current_context()
    name = "" if context.meta["wants_help"] else context.invoked_subcommand or ""
    if name in BOT_TOOLS and url is None:
        return
    if is_tool(name) and name not in REMOTE_TOOLS and options.remote:
        fix = "unset LAUNCHER_URL" if url is None else "leave out --url"
        raise UsageError(f"`{name}` works only on this computer: {fix}, or run it on the other")
