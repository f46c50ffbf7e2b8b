"""The console's line editor, with the table drawn live above it."""

import os
import re
import threading
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path

import click
from prompt_toolkit import ANSI, PromptSession
from prompt_toolkit.completion import CompleteEvent, Completer, Completion
from prompt_toolkit.document import Document
from prompt_toolkit.history import FileHistory, History, InMemoryHistory

from launcher.cli import render
from launcher.cli.completion import suggestions
from launcher.cli.targets import Target
from launcher.client.daemon import Daemon
from launcher.commands.quoting import join_words, split_line
from launcher.errors import LauncherError
from launcher.text import printable
from launcher.views.shapes import StateJson


class TableCompleter(Completer):
    def __init__(self, state: Callable[[], StateJson]) -> None:
        self._state = state

    def get_completions(self, document: Document, event: CompleteEvent) -> Iterator[Completion]:
        text = document.text_before_cursor
        prefix = re.split(r"\s", text)[-1]
        with suppress(LauncherError):
            for word in suggestions(split_line(text.removesuffix(prefix)), prefix, self._state()):
                yield Completion(join_words([word]), -len(prefix), display=word)


class _BestEffortHistory(FileHistory):
    def store_string(self, string: str) -> None:
        with suppress(OSError):  # A full disk must not end the console.
            super().store_string(string)


def typed_lines(
    target: Target, state: StateJson, daemon: Daemon | None, history_path: Path | None
) -> Iterator[str]:
    """Yield each line that is typed, until Ctrl-D. Moves made elsewhere redraw the table too."""

    def prompt_text() -> ANSI:
        text = "\n".join(["", *render.table(state), "launcher> "])
        return ANSI(text if render.wants_color() else click.unstyle(text))

    def follow(daemon: Daemon) -> None:
        with suppress(LauncherError):
            for event, data in daemon.events():
                if event == "state":
                    state.update(data)
                    session.app.invalidate()

    history: History = InMemoryHistory()
    if history_path and os.access(history_path.parent, os.W_OK):
        history = _BestEffortHistory(history_path)
    session: PromptSession[str] = PromptSession(
        prompt_text, history=history, completer=TableCompleter(lambda: state), erase_when_done=True
    )
    if daemon:
        threading.Thread(target=follow, args=(daemon,), daemon=True).start()
    while True:
        try:
            line = session.prompt()
        except KeyboardInterrupt:
            continue
        except EOFError:
            return
        render.show(f"launcher> {printable(line)}")
        yield line
        state.update(target.send("status")["state"])
