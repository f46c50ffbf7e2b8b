"""What works on a laptop, whatever its system. tests/e2e/windows/ runs these under Wine too."""

import http.client
import io
import json
import os
import socket
import subprocess
import sys
import threading
from contextlib import closing
from pathlib import Path
from urllib.parse import urlsplit

import pytest

from launcher import LauncherError, NoDaemonError, connect
from launcher.cli.main import run
from launcher.commands.tools import TOOLS
from launcher.files import replace_file
from launcher.limits import MAX_LINE_CHARS
from launcher.locks import home_lock
from launcher.paths import Home, find_home
from launcher.platforms import IS_LINUX
from launcher.text import read_lines
from tests.support.daemon import LAUNCHER, QUICK, wait_until

ON_WINDOWS = pytest.mark.skipif(sys.platform != "win32", reason="it is about Windows")


@pytest.fixture
def cli(capsys):
    return lambda *words: (run([*map(str, words)]), "".join(capsys.readouterr()))


def get(port, path, headers=None):
    with closing(http.client.HTTPConnection("127.0.0.1", port)) as connection:
        connection.request("GET", path, headers=headers or {})
        response = connection.getresponse()
        return response.status, response.read()


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("--mock fire --times 2", "throws"),
        ("simulate --games 2 --target 1", "Wins by seat"),
        ("demo --cards 1 --target 1 --players 2 --seed 1", "wins!"),
        ("--mock doctor --move", "No check failed"),
        ("--mock motor-off", "nothing running"),
        ("rules madone --lang fr", "MadOne"),
        ("config", "[pins]"),
        ("history", "No games"),
        ("help", "motor-off"),
    ],
)
def test_commands_that_need_no_daemon(cli, line, words):
    status, said = cli(*line.split())
    assert (status, words in said) == (0, True), said


@pytest.mark.skipif(IS_LINUX, reason="here they would be tried")
@pytest.mark.parametrize(
    "line",
    [
        "fire",
        "daemon",
        "calibrate",
        "motor-off",
        "install",
        "voice",
        "camera teach madone",
    ],
)
def test_what_needs_linux_says_so_in_a_line(cli, line):
    status, said = cli(*line.split())
    assert (status, said.count("\n"), "needs Linux" in said) == (3, 1, True), said


def test_every_tool_has_help(cli):
    for name in (name for names in TOOLS.values() for name in names):
        assert cli(name, "--help")[0] == 0, name


def test_a_script_from_notepad_plays_on_a_cp1252_console(tmp_path):
    script = tmp_path / "Zoë's 夜.txt"
    script.write_bytes("new extreme Zoë 李\r\nstatus\r\n".encode("utf-16"))
    done = subprocess.run(
        [*LAUNCHER, "--mock", "run", script],
        capture_output=True,
        env={**os.environ, "PYTHONIOENCODING": "cp1252"},
    )
    assert (done.returncode, done.stderr) == (0, b"")
    assert b"Zo\xeb" in done.stdout
    assert rb"\u674e" in done.stdout


def test_piped_lines_may_be_windows_text_and_one_without_end_is_not_kept():
    endless = b"fire" + b" " * 10_000_000 + b"--times 2\n"
    piped = io.BytesIO(b"\xef\xbb\xbfZo\xc3\xab\r\nZo\xeb\n" + endless + b"status")
    lines = map(str.strip, read_lines(piped, MAX_LINE_CHARS))
    assert [next(lines), next(lines)] == ["Zoë", "Zoë"]
    assert len(next(lines)) > MAX_LINE_CHARS
    assert piped.tell() < 5 * MAX_LINE_CHARS
    assert list(lines) == ["status"]


@pytest.mark.slow
def test_the_console_brings_a_daemon_for_the_page_and_the_shell_and_its_game_is_kept(home, cli):
    (home / "config.toml").write_text(QUICK + 'page.listen = "127.0.0.1:0"\nodds = {2 = 1}')
    pipes = dict.fromkeys(("stdin", "stdout"), subprocess.PIPE)
    with subprocess.Popen([*LAUNCHER, "console", "--mock-daemon"], **pipes) as console:
        link = urlsplit(next(row for row in console.stdout if b"http" in row).split()[-1].decode())
        assert get(link.port, f"/?{link.query}")[0] == 200
        bearer = {"Authorization": f"Bearer {link.query.partition('=')[2]}"}
        assert get(link.port, "/static/css/base.css", bearer)[0] == 200
        assert cli("new", "extreme", "Zoë", "Ben")[0] == 0
        assert "already running" in cli("daemon", "--mock")[1]
        said, _ = console.communicate(b"r5\n" + b"y" * 100_000 + b"\npress\n")
    assert (console.returncode, b"Hit on Zo" in said) == (0, True)
    assert cli("status")[0] == 3
    assert json.loads(cli("history", "--json")[1])["games"] == []
    again = [*LAUNCHER, "console", "--mock-daemon"]
    assert b"Zo" in subprocess.run(again, input=b"status\n", capture_output=True).stdout


@pytest.mark.slow
def test_a_console_that_is_killed_takes_its_daemon_along(home):
    (home / "config.toml").write_text('page.listen = "127.0.0.1:0"')
    pipes = dict.fromkeys(("stdin", "stdout"), subprocess.PIPE)
    with subprocess.Popen([*LAUNCHER, "console", "--mock-daemon"], **pipes) as console:
        next(row for row in console.stdout if b"http" in row)
        console.kill()

    def is_free():
        try:
            with home_lock(find_home()):
                return True
        except LauncherError:
            return False

    assert wait_until(is_free)


@pytest.mark.slow
def test_a_laptop_referees_with_no_wires_and_is_backed_up_and_restored(make_daemon, cli, tmp_path):
    daemon, backup = make_daemon('machine.wiring = "none"\n', mock=False), tmp_path / "Zoë.zip"
    daemon.run("new extreme Ana Ben", "start red 5")
    assert cli("backup", backup)[0] == cli("doctor")[0] == 0
    assert daemon.http("GET", "/api/backup").body.startswith(b"PK")
    assert b"no wires" in daemon.http("GET", "/api/doctor").body

    daemon.run("play red 7")
    status, said = cli("restore", backup, "--yes")
    assert (status, daemon.state["top"]) == (0, "red 5"), said

    daemon.run("play red 8")
    assert daemon.end() == 0
    assert cli("restore", backup, "--yes")[0] == 0
    assert daemon.start().state["top"] == "red 5"


def test_a_damaged_journal_is_set_aside_and_its_game_goes_on(make_table, home):
    journal = home / "journal.sqlite"
    with closing(make_table(journal=journal)) as table:
        table.run("new extreme Ana Ben", "start red 5")
    journal.write_bytes(b"damage" + journal.read_bytes()[6:])
    assert make_table(journal=journal).run("play red 7")["state"]["top"] == "red 7"
    assert (home / "journal.sqlite.damaged-1").exists()


def test_a_file_is_replaced_though_another_program_has_it_open_for_a_moment(tmp_path):
    path = tmp_path / "config.toml"
    path.write_bytes(b"old")
    reader = threading.Timer(0.1, path.open("rb").close)
    reader.start()
    replace_file(path, b"new\n")
    reader.join()
    assert path.read_bytes() == b"new\n"


@ON_WINDOWS
def test_the_owners_port_needs_its_key_which_is_in_the_users_profile(daemon, home):
    key_file = Path(Home.at(str(home)).fallback_socket)
    assert key_file.is_relative_to(os.environ["LOCALAPPDATA"])
    port, key = key_file.read_text().split()
    for offered, status in (("", 401), (daemon.token, 401), (key, 200)):
        assert get(int(port), "/api/page", {"Authorization": f"Bearer {offered}"})[0] == status
    assert daemon.end() == 0
    assert not key_file.exists()


@ON_WINDOWS
def test_nothing_goes_to_the_port_of_a_daemon_that_was_killed(home):
    key_file = Path(Home.at(str(home)).fallback_socket)
    key_file.parent.mkdir(exist_ok=True)
    with socket.create_server(("127.0.0.1", 0)) as next_user:
        key_file.write_text(f"{next_user.getsockname()[1]} key")
        with pytest.raises(NoDaemonError, match="No daemon is running"):
            connect()
    key_file.unlink()
