"""`launcher console`."""

import subprocess
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

import click

from launcher.cli import render
from launcher.cli.options import Options, examples, pass_options
from launcher.cli.signals import unwind_on_signals
from launcher.cli.targets import Target, open_target
from launcher.cli.tools.page import show_invitation
from launcher.client.daemon import Daemon
from launcher.commands.parsing import click_command, declarations
from launcher.errors import NoDaemonError, UsageError
from launcher.limits import MAX_LINE_CHARS
from launcher.paths import find_simulator_home
from launcher.platforms import system
from launcher.text import read_lines
from rules.games import find_rulebook
from rules.parsing.spelling import read_card
from rules.refusal import Refusal
from rules.wording import Message, Translator

FIRST_STEPS = """
  new extreme Ana Ben Cy
  deal
  start red 5
  play red hit2"""


@click.command(epilog=examples("console", "console --mock", "console --mock-daemon"))
@click.option(
    "--mock-daemon", is_flag=True, help="Also run a mock daemon, with its page, until you leave."
)
@pass_options
def console(options: Options, mock_daemon: bool) -> None:
    """Type commands, with completion, history and the table in view."""
    with ExitStack() as parts:
        if mock_daemon:
            options.private = False
            parts.enter_context(_mock_daemon(options))
        target = parts.enter_context(open_target(options, may_drive_pins=options.mock_pins))
        state = target.send("status")["state"]
        wording = Translator(state["language"])
        if not options.json:
            render.show(wording.say(Message("shell.hint")) + FIRST_STEPS)
        if sys.stdin.isatty() and sys.stdout.isatty() and not options.json:
            from launcher.cli.prompt import typed_lines

            daemon = target if isinstance(target, Daemon) else None
            history = Path(options.home.state, "console-history") if daemon else None
            _obey(
                typed_lines(target, state, daemon, history),
                target,
                options,
                wording,
                shows_table=True,
            )
        else:
            lines = read_lines(sys.stdin.buffer, MAX_LINE_CHARS)
            _obey(lines, target, options, wording, shows_table=False)


def _obey(
    lines: Iterator[str],
    target: Target,
    options: Options,
    wording: Translator,
    *,
    shows_table: bool,
) -> None:
    for line in map(str.strip, lines):
        word, _, rest = line.lower().partition(" ")
        if word in ("quit", "exit"):
            return
        if word == "help" and not options.json:
            render.show(_help(rest.strip(), wording))
        elif line and not line.startswith("#"):
            try:
                result = target.send(_as_command(line, target))
            except KeyboardInterrupt:
                continue
            if options.json:
                render.show_json(result)
            elif result["ok"] and shows_table:
                for news in render.news(result["events"]):
                    render.show(news)
            else:
                render.show_result(result, whole_table=True)


def _as_command(line: str, target: Target) -> str:
    """A card by itself, such as `r7`, is a play, or the start card if that is due."""
    if line.split()[0].lower() in {"launcher", "sim", *declarations()}:
        return line
    state = target.send("status")["state"]
    with suppress(Refusal):
        book = find_rulebook(state["game"], state["edition"])
        read_card(book, line.partition(" --")[0], state["language"])
        return f"{'start' if state['phase'] == 'start' else 'play'} {line}"
    return line


def _help(name: str, wording: Translator) -> str:
    if name in declarations():
        command = click_command(name, wording)
        context = click.Context(command, info_name=name, help_option_names=[])
        return command.get_help(context).replace("  launcher ", "  ")
    rows = [f"  {name:<10} {click_command(name, wording).help}" for name in declarations()]
    return "\n".join([*rows, wording.say(Message("shell.more-help"))])


@contextmanager
def _mock_daemon(options: Options) -> Iterator[None]:
    if options.remote:
        fix = "unset LAUNCHER_URL" if options.url is None else "leave out --url"
        raise UsageError(f"--mock-daemon starts one on this computer: {fix}")
    options.home = find_simulator_home()
    daemon = Daemon(options.home)
    with ExitStack() as parts:
        if not daemon.is_running():
            options.settings()  # a bad file is reported here, with the right exit status
            unwind_on_signals()  # so that it ends with us
            config = ["--config", options.config] if options.config else []
            arguments = ["daemon", "--mock", "--in-simulator-home", "--until-input-ends", *config]
            child = subprocess.Popen(
                [sys.executable, "-P", "-m", "launcher", *arguments],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                **system.DETACH_FROM_CTRL_C,
            )
            parts.enter_context(child)  # leaving closes its input, and waits
            if not (child.stdout and child.stdout.readline()):
                raise NoDaemonError("The mock daemon did not start")
        show_invitation(daemon.get("/api/page")["address"])
        yield
