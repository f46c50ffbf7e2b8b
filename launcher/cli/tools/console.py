"""`launcher console`, `run` and `watch`: playing and following a game in a terminal."""

import subprocess
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

import click

from launcher.cli import render
from launcher.cli.options import Options, examples, pass_options
from launcher.cli.targets import Target, open_target
from launcher.cli.tools.daemon import show_invitation
from launcher.client.daemon import Daemon
from launcher.commands.parsing import click_command, declarations
from launcher.errors import NoDaemonError, UsageError
from launcher.limits import MAX_LINE_CHARS, MAX_SCRIPT_BYTES
from launcher.paths import find_simulator_home
from launcher.platforms import system, unwind_on_signals
from launcher.text import printable, read_lines, read_text
from launcher.views.shapes import StateJson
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
        translator = Translator(state["language"])
        if not options.json:
            render.show(translator.say(Message("shell.hint")) + FIRST_STEPS)
        if sys.stdin.isatty() and sys.stdout.isatty() and not options.json:
            # prompt_toolkit is slow to import, and only a person at a terminal needs it.
            from launcher.cli.prompt import typed_lines

            daemon = target if isinstance(target, Daemon) else None
            history = Path(options.home.state, "console-history") if daemon else None
            lines, has_prompt = typed_lines(target, state, daemon, history), True
        else:
            lines, has_prompt = read_lines(sys.stdin.buffer, MAX_LINE_CHARS), False
        _run_lines(lines, target, options, translator, has_prompt=has_prompt)


def _run_lines(
    lines: Iterator[str],
    target: Target,
    options: Options,
    translator: Translator,
    *,
    has_prompt: bool,
) -> None:
    """Run the console's lines. The prompt draws the table itself, so it needs only the events."""
    for line in map(str.strip, lines):
        word, _, rest = line.lower().partition(" ")
        if word in ("quit", "exit"):
            return
        if word == "help" and not options.json:
            render.show(_help(rest.strip(), translator))
        elif line and not line.startswith("#"):
            try:
                result = target.send(_as_command(line, target))
            except KeyboardInterrupt:
                continue
            if options.json:
                render.show_json(result)
            elif result["ok"] and has_prompt:
                for text in render.event_lines(result["events"]):
                    render.show(text)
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


def _help(name: str, translator: Translator) -> str:
    if name in declarations():
        command = click_command(name, translator)
        context = click.Context(command, info_name=name, help_option_names=[])
        return command.get_help(context).replace("  launcher ", "  ")
    rows = [f"  {name:<10} {click_command(name, translator).help}" for name in declarations()]
    return "\n".join([*rows, translator.say(Message("shell.more-help"))])


@contextmanager
def _mock_daemon(options: Options) -> Iterator[None]:
    if options.remote:
        fix = "unset LAUNCHER_URL" if options.url is None else "leave out --url"
        raise UsageError(f"--mock-daemon starts one on this computer: {fix}")
    options.home = find_simulator_home()
    daemon = Daemon(options.home)
    with ExitStack() as parts:
        if not daemon.is_running():
            options.settings()  # Report a bad file here, with the right exit status.
            unwind_on_signals()  # The daemon then ends when this process does.
            config = ["--config", options.config] if options.config else []
            arguments = ["daemon", "--mock", "--in-simulator-home", "--until-input-ends", *config]
            child = subprocess.Popen(
                [sys.executable, "-P", "-m", "launcher", *arguments],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                **system.DETACH_FROM_CTRL_C,
            )
            parts.enter_context(child)  # On exit this closes the daemon's input, and waits for it.
            if not (child.stdout and child.stdout.readline()):
                raise NoDaemonError("The mock daemon did not start")
        show_invitation(daemon.get("/api/page")["address"])
        yield


@click.command(epilog=examples("--mock run evening.txt", "run --keep-going -"))
@click.option("--keep-going", is_flag=True, help="Go on after a command is refused.")
@click.argument("script", metavar="FILE", type=click.File("rb"))
@pass_options
def run(options: Options, keep_going: bool, script: BinaryIO) -> int:
    """Run a script: one command a line, with # comments.

    FILE may be - for standard input. With --mock, time is virtual.
    """
    name = getattr(script, "name", "<stdin>")
    lines = read_text(script, name, MAX_SCRIPT_BYTES, UsageError).split("\n")
    worst_status = 0
    with open_target(options, may_drive_pins=options.mock_pins) as target:
        for number, line in enumerate(map(str.strip, lines), 1):
            if not line or line.startswith("#"):
                continue
            result = target.send(line)
            if options.json:
                render.show_json({"line": number, **result})
            else:
                render.show(click.style(f"> {printable(line[:200])}", dim=True))
                is_status = line.lower().startswith("status")
                render.show_result(result, whole_table=is_status, where=f"{name}:{number}: ")
            worst_status = max(worst_status, render.status_of(result))
            if worst_status and not keep_going:
                break
    return worst_status


@click.command(epilog=examples("watch", "watch --json"))
@pass_options
def watch(options: Options) -> None:
    """Follow the table as it changes, until Ctrl-C."""
    if options.private:
        raise UsageError("A private simulator has nothing to watch: try `launcher daemon --mock`")
    for event, data in options.daemon().events():
        if options.json:
            if event == "state":
                render.show_json({"ok": True, "did": [], "state": data})
        elif event != "state":
            render.show_error(data["message"])
        elif sys.stdout.isatty():
            click.clear()
            render.show(_table_text(data))
        elif not data["busy"]:
            render.show(f"{_table_text(data)}\n")
    raise NoDaemonError("The daemon has stopped")


def _table_text(state: StateJson) -> str:
    last = state["last"]
    last_move = (
        [f"> {printable(last['line'])}", *render.event_lines(last["events"])] if last else []
    )
    return "\n".join([*render.table(state), *last_move])
