"""The entry point of the `launcher` command, which also turns errors into exit statuses.

A move typed in the shell must not wait for the parser and the rules to load. If a daemon is
running, the line is sent for the daemon to parse, and the slow imports below never happen.
"""

import gc
import os
import sys
from io import BytesIO, TextIOWrapper

import click

from launcher.cli import render
from launcher.cli.options import Options
from launcher.commands.quoting import join_words, with_plain_dashes
from launcher.commands.tools import is_tool
from launcher.errors import REFUSED, LauncherError, UsageError, exit_status
from launcher.views.shapes import failure_json
from rules.wording import ENGLISH, Translator

_HELP_OPTIONS = {"-h", "--help"}
_OPTIONS_WITH_A_VALUE = ("--config", "--lang", "--url")
_INTERRUPTED_STATUS = 130


def options_first(arguments: list[str]) -> list[str]:
    """Move the global options to the front, which is the only place where click accepts them."""
    front: list[str] = []
    rest: list[str] = []
    words = map(with_plain_dashes, arguments)
    for word in words:
        name = word.lower().partition("=")[0]
        if word == "--":
            rest += [word, *words]
        elif word.lower() in _OPTIONS_WITH_A_VALUE:
            value = next(words, None)
            if value is None:
                return [*front, word]  # Click then reports that the value is missing.
            front += [word, value]
        else:
            (front if name in ("--mock", "--json", *_OPTIONS_WITH_A_VALUE) else rest).append(word)
    return front + rest


def send_unparsed(arguments: list[str], options: Options) -> int | None:
    """Send a table command to the daemon, and return its exit status.

    Return None, with nothing changed, if the shell must parse the line itself.
    """
    options.json = arguments[:1] == ["--json"]
    words = arguments[options.json :]
    name = words[0].lower() if words else ""
    if is_tool(name) or not name[:1].isalpha() or _HELP_OPTIONS & set(map(str.lower, words)):
        return None
    daemon = options.daemon()
    if not daemon.handles_commands():
        return None
    result = daemon.send(join_words([name, *words[1:]]))
    if not result["ok"] and result["error"]["code"] == UsageError.code:
        # The shell's parser may explain the mistake better, but must not send the line again.
        options.answer = result
        return None
    return render.show_answer(result, name, as_json=options.json)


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
        return _INTERRUPTED_STATUS
    except OSError as error:
        code, message = "system", f"{error.filename or 'The system'}: {error.strerror or error}"
    if "--json" in map(str.lower, arguments):
        render.show_json(failure_json(code, message))
    else:
        render.show_error(message)
    return exit_status(code)


def main() -> None:
    gc.freeze()  # Otherwise the exit is slowed by a collection over every imported module.
    sys.stdin = sys.stdin or TextIOWrapper(BytesIO())  # A closed standard input reads as empty.
    for stream in (sys.stdout, sys.stderr):
        if hasattr(stream, "reconfigure"):  # A name that the terminal cannot encode is escaped.
            stream.reconfigure(errors="backslashreplace")
    try:
        sys.exit(run(sys.argv[1:]))
    except OSError:  # The output is closed or full, so even the error cannot be printed.
        os._exit(REFUSED)
