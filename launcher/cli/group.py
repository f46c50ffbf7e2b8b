"""The click group of the `launcher` command: its options, its commands and `help`.

The table's commands are imported only where they are used. They load every game, which
`motor-off` must not wait for.
"""

from importlib import import_module

import click

from launcher.cli.options import Options, examples, pass_options
from launcher.commands.tools import BOT_TOOLS, REMOTE_TOOLS, is_tool
from launcher.errors import UsageError
from launcher.views.language import read_language
from rules.wording import ENGLISH, Translator

# Each tool is a function of the same name in one of these modules of `launcher.cli.tools`.
_TOOLS_BY_MODULE = {
    "backup": ("backup", "restore"),
    "bots": ("demo", "simulate"),
    "camera": ("camera",),
    "console": ("console", "run", "watch"),
    "daemon": ("daemon", "page"),
    "hardware": ("doctor", "calibrate"),
    "information": ("history", "rules", "buttons", "config"),
    "motor_off": ("motor-off",),
    "services": ("prepare-card", "install", "voice", "mqtt"),
}
FIRST_COMMANDS = {
    "demo": "Watch bots play on a simulated Launcher.",
    "console --mock-daemon": "Play on one yourself, here and on the page.",
    "daemon --no-wires": "Referee a real game, with the toy as it is sold.",
    "page": "Show the QR code that lets a phone join.",
    "prepare-card FOLDER": "Put Launcher on an SD card for a Pi.",
    "new extreme Ana Ben": "Start a game on the running daemon.",
    "fire --times 2": "Throw cards. With --mock, only simulated ones.",
    "stop": "Motor off now.",
    "doctor": "Check the Pi and the wiring.",
    "help": "List every command. `help fire` explains one.",
}


class _LazyGroup(click.Group):
    """A group that loads each command only when it is used."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        from launcher.cli.table_commands import sections

        return [name for names in sections().values() for name in names]

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name == "help":
            return help_command
        for module_name, tools in _TOOLS_BY_MODULE.items():
            if cmd_name in tools:
                module = import_module(f"launcher.cli.tools.{module_name}")
                tool: click.Command = getattr(module, cmd_name.replace("-", "_"))
                return tool
        from launcher.cli.table_commands import find_table_command

        return find_table_command(cmd_name, Translator(ctx.params.get("lang") or ENGLISH))

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        name = args[0].lower()
        ctx.ensure_object(Options).language = ctx.params.get("lang")  # The error below uses it.
        ctx.meta["wants_help"] = bool({*ctx.help_option_names} & {*args})
        if command := self.get_command(ctx, name):
            return name, command, args[1:]
        if not ctx.resilient_parsing:
            from launcher.commands.parsing import unknown_command

            raise unknown_command(args[0], self.list_commands(ctx))
        return super().resolve_command(ctx, args)

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Start with"):
            formatter.write_dl(list(FIRST_COMMANDS.items()))


@click.group(
    cls=_LazyGroup,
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


@click.command("help", epilog=examples("help", "help play", "help camera teach"))
@click.argument("words", metavar="[COMMAND]", nargs=-1)
@click.pass_context
def help_command(context: click.Context, words: tuple[str, ...]) -> None:
    """List every command, or explain one."""
    shell = context.find_root()
    click.echo(_explanation(shell, list(words)) if words else _every_command(shell))


def _explanation(context: click.Context, words: list[str]) -> str:
    while words and isinstance(context.command, click.Group):
        name, command, words = context.command.resolve_command(context, words)
        assert command
        context = click.Context(command, context, name)
    return context.get_help()


def _every_command(shell: click.Context) -> str:
    from launcher.cli.table_commands import sections

    formatter = shell.make_formatter()
    for title, names in sections().items():
        commands = {name: launcher.get_command(shell, name) for name in names}
        with formatter.section(title):
            formatter.write_dl([(n, c.get_short_help_str(100)) for n, c in commands.items() if c])
    return formatter.getvalue().rstrip()
