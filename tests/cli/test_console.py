import os
import pty
import re
import select
import subprocess
from contextlib import contextmanager
from io import BytesIO, TextIOWrapper

import pytest

from launcher.client.daemon import Daemon
from launcher.paths import Home
from tests.support.daemon import LAUNCHER, TEST_TIMEOUT_S, launcher


class Terminal:
    def __init__(self, descriptor):
        self._descriptor, self.shown, self._read_to = descriptor, "", 0

    def type(self, keys):
        os.write(self._descriptor, keys.encode())

    def expect(self, text):
        while (found := self.shown.find(text, self._read_to)) < 0:
            assert select.select([self._descriptor], [], [], TEST_TIMEOUT_S)[0], self.shown
            self.shown += os.read(self._descriptor, 65536).decode(errors="replace")
        self._read_to = found + len(text)


@contextmanager
def console(*arguments, **env):
    ours, theirs = pty.openpty()
    env = {**os.environ, "TERM": "xterm", "PROMPT_TOOLKIT_NO_CPR": "1", **env}
    command = [*LAUNCHER, "console", *arguments]
    with subprocess.Popen(command, stdin=theirs, stdout=theirs, stderr=theirs, env=env) as process:
        try:
            terminal = Terminal(ours)
            terminal.expect("launcher>")
            yield terminal
            terminal.type("\x04")
            assert process.wait(TEST_TIMEOUT_S) == 0
        finally:
            process.terminate()
            os.close(ours)
            os.close(theirs)


@pytest.mark.parametrize("no_color", ["", "1"])
def test_the_console_draws_the_table_in_colour_unless_told_not_to(no_color):
    with console("--mock", NO_COLOR=no_color) as terminal:
        terminal.type("new extreme Ana Ben\r")
        terminal.expect("turn up a card")
        terminal.type("start red 5\r")
        terminal.expect("[red 5]")
    assert bool(re.search(r"\x1b\[[0-9;]*31[;m]", terminal.shown)) == (not no_color)


@pytest.mark.slow
def test_it_completes_remembers_and_shows_moves_made_elsewhere(daemon, home):
    with console() as terminal:
        daemon.run("new casual Ana Benedikta")
        terminal.expect("points")
        terminal.type("hit Bened")
        terminal.expect("Benedikta")  # in the menu
        terminal.type("\t")
        terminal.expect("ikta")
        terminal.type("\r")
        terminal.expect("Hit on Benedikta")
        terminal.expect("launcher>")
    assert "hit Benedikta" in (home / "console-history").read_text()


@pytest.mark.slow
def test_a_console_can_bring_its_own_mock_daemon_and_takes_it_away_again(home):
    (home / "config.toml").write_text('page.listen = "127.0.0.1:0"')
    done = launcher("console", "--mock-daemon", input="new extreme Ana Ben\nhelp play\n")
    assert done.returncode == 0
    assert re.search(r"The table is at http://127.0.0.1:\d+/\?token=", done.stdout)
    assert "Ana starts" in done.stdout
    assert "Usage: play" in done.stdout
    assert not Daemon(Home.at(str(home))).is_running()


def test_a_card_by_itself_is_a_play(cli, monkeypatch):
    lines = "new extreme Ana Ben\nr5\nr7\nwild --color blue\nred 1\nrde 1\n"
    monkeypatch.setattr("sys.stdin", TextIOWrapper(BytesIO(lines.encode())))
    done = cli("console", "--mock")
    assert "[wild, blue] Ana to play." in done.out
    assert "set --top" in done.err
    assert "no command 'rde'" in done.err
