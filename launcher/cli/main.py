"""The quick way for a command to reach a running daemon, which parses it anyway.

Loading the grammar and the rules here too would take a third as long again.
"""

import os
import sys
from io import BytesIO, TextIOWrapper

import click

from launcher.cli import render
from launcher.cli.options import Options
from launcher.commands.quoting import join_words, with_plain_dashes
from launcher.commands.tools import is_tool
from launcher.errors import LauncherError, UsageError, exit_status
from launcher.startup import exempt_from_gc
from launcher.views.shapes import failure_json
from rules.wording import ENGLISH, Translator

_FOR_THE_SHELL = {"-h", "--help"}


def send_unparsed(arguments: list[str], options: Options) -> int | None:
    """The exit status; or None, with nothing changed, if the shell must look more closely."""
    options.json = arguments[:1] == ["--json"]
    words = arguments[options.json :]
    name = words[0].lower() if words else ""
    if is_tool(name) or not name[:1].isalpha() or _FOR_THE_SHELL & set(map(str.lower, words)):
        return None
    daemon = options.daemon()
    if not daemon.handles_commands():
        return None
    result = daemon.send(join_words([name, *words[1:]]))
    if not result["ok"] and result["error"]["code"] == UsageError.code:
        options.answer = result  # the shell may explain it better, but must not send it again
        return None
    return render.show_answer(result, name, as_json=options.json)


# JOINED: The way from the shell's arguments to each command, and its errors.


_TAKE_A_VALUE = ("--config", "--lang", "--url")
_INTERRUPTED = 130


def options_first(arguments: list[str]) -> list[str]:
    front: list[str] = []
    rest: list[str] = []
    words = map(with_plain_dashes, arguments)
    for word in words:
        name = word.lower().partition("=")[0]
        if word == "--":
            rest += [word, *words]
        elif word.lower() in _TAKE_A_VALUE:
            value = next(words, None)
            if value is None:
                return [*front, word]  # for click to say what is missing
            front += [word, value]
        else:
            (front if name in ("--mock", "--json", *_TAKE_A_VALUE) else rest).append(word)
    return front + rest


def run(arguments: list[str]) -> int:
    """Run one command line and return its exit status. No error becomes a traceback."""
    arguments = options_first(arguments)
    options = Options()
    try:
        if (status := send_unparsed(arguments, options)) is not None:
            return status
        from launcher.cli.group import launcher
        from launcher.hung_packages import HungPackages
        from rules.installed_package import Package

        Package.supervisor = HungPackages(lambda: options.home)
        return int(launcher.main(arguments, "launcher", standalone_mode=False, obj=options) or 0)
    except click.exceptions.NoArgsIsHelpError as error:
        render.show(error.format_message(), err=True)
        return error.exit_code
    except click.ClickException as error:
        from launcher.commands.parsing import one_line

        code, message = UsageError.code, one_line(error)
    except LauncherError as error:
        code, message = error.code, Translator(options.language or ENGLISH).say(error.message)
    except (click.Abort, KeyboardInterrupt):
        return _INTERRUPTED
    except OSError as error:
        code, message = "system", f"{error.filename or 'The system'}: {error.strerror or error}"
    if "--json" in map(str.lower, arguments):
        render.show_json(failure_json(code, message))
    else:
        render.show_error(message)
    return exit_status(code)


# JOINED: The `launcher` command as a process: its streams and its exit.


def main() -> None:
    with exempt_from_gc():
        from launcher.errors import REFUSED

    sys.stdin = sys.stdin or TextIOWrapper(BytesIO())  # a closed one reads as empty
    for stream in (sys.stdout, sys.stderr):
        if hasattr(stream, "reconfigure"):  # a name must not crash an ASCII terminal
            stream.reconfigure(errors="backslashreplace")
    try:
        sys.exit(run(sys.argv[1:]))
    except OSError:  # nowhere to write, not even the error
        os._exit(REFUSED)
