"""The quick way for a command to reach a running daemon, which parses it anyway.

Loading the grammar and the rules here too would take a third as long again.
"""

from launcher.cli import render
from launcher.cli.options import Options
from launcher.commands.tools import is_tool
from launcher.commands.words import join_words
from launcher.errors import UsageError

_FOR_THE_SHELL = {"-h", "--help"}


def send_unparsed(arguments: list[str], options: Options) -> int | None:
    """The exit status; or None, with nothing changed, if the shell must look more closely."""
    options.json = arguments[:1] == ["--json"]
    words = arguments[options.json :]
    name = words[0].lower() if words else ""
    if is_tool(name) or not name[:1].isalpha() or _FOR_THE_SHELL & set(map(str.lower, words)):
        return None
    daemon = options.daemon()
    if not daemon.is_meant():
        return None
    result = daemon.send(join_words([name, *words[1:]]))
    if not result["ok"] and result["error"]["code"] == UsageError.code:
        options.answer = result  # the shell may explain it better, but must not send it again
        return None
    return render.show_answer(result, name, as_json=options.json)
