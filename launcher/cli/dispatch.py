"""The way from the shell's arguments to each command, and its errors."""

import click

from launcher.cli import render
from launcher.cli.options import Options
from launcher.cli.shortcut import send_unparsed
from launcher.commands.words import with_plain_dashes
from launcher.errors import LauncherError, UsageError, exit_status
from launcher.views.shapes import failure
from rules.wording import ENGLISH, Translator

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
        from rules.packages.package import Package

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
        render.show_json(failure(code, message))
    else:
        render.show_error(message)
    return exit_status(code)
