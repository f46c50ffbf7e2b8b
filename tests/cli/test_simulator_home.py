"""The simulator and the real table share no game, setting or fault."""

import json
import subprocess
from contextlib import closing, contextmanager
from pathlib import Path

import pytest

from launcher.client.daemon import Daemon
from launcher.paths import Home, find_home, find_real_home
from tests.support.daemon import LAUNCHER, QUICK, launcher

SETTINGS = QUICK + 'page.listen = "127.0.0.1:0"\nodds = {2 = 1}\n'
CONSOLE = ("console", "--mock-daemon")
DAEMON = ("daemon", "--mock", "--until-input-ends")


@pytest.fixture
def users_home(home, monkeypatch):
    """The home of somebody who has never heard of LAUNCHER_HOME."""
    monkeypatch.delenv("LAUNCHER_HOME")
    monkeypatch.setenv("XDG_STATE_HOME", str(home))
    monkeypatch.setenv("XDG_CONFIG_HOME", str(home))
    if find_real_home().state != str(home / "launcher"):
        pytest.skip("a Launcher service is running on this computer")


@pytest.fixture
def real(make_table):
    """A real home with one game in it."""
    home = find_real_home()
    Path(home.state).mkdir(exist_ok=True)
    Path(home.config).write_text(SETTINGS)
    with closing(make_table(journal=Path(home.journal))) as table:
        table.run("new casual Rea Lee")
    return home


@contextmanager
def running(*arguments):
    pipes = dict.fromkeys(("stdin", "stdout"), subprocess.PIPE)
    with subprocess.Popen([*LAUNCHER, *arguments], **pipes) as process:
        next(row for row in process.stdout if b"http" in row)
        yield
        process.communicate()


def files_of(home):
    return {file.name: file.read_bytes() for file in Path(home.state).iterdir() if file.is_file()}


def players_in_history():
    return [game["players"] for game in json.loads(launcher("history", "--json").stdout)["games"]]


def play_on_the_simulator(real, command):
    before = files_of(real)
    with running(*command):
        assert launcher("undo").returncode == 1
        simulator = Daemon(find_home())
        for line in ("settings --odds wild", "new casual Sim Bot", "sim jam", "deal"):
            simulator.send(line)
        assert simulator.state()["fault"]
        assert players_in_history() == [["Sim", "Bot"]]
    assert files_of(real) == before
    assert players_in_history() == [["Rea", "Lee"]]


@pytest.mark.parametrize("command", [CONSOLE, DAEMON], ids=" ".join)
@pytest.mark.slow
def test_the_simulator_leaves_the_users_home_alone(users_home, real, command):
    play_on_the_simulator(real, command)


@pytest.mark.slow
def test_the_console_leaves_a_named_home_alone_too(real):
    play_on_the_simulator(real, CONSOLE)


@pytest.mark.slow
def test_the_demo_plays_on_an_idle_simulator_and_leaves_its_game_alone(real):
    with running(*CONSOLE):
        simulator = Daemon(find_home())
        assert launcher("demo", "--cards", "1", "--target", "1", "--seed", "1").returncode == 0
        assert simulator.state()["phase"] == "over"
        simulator.send("new casual Kit Lou")
        assert launcher("demo", "madone").returncode == 0
        assert list(simulator.state()["hands"]) == ["Kit", "Lou"]


def test_the_demo_never_plays_in_a_named_home(cli, daemon):
    assert cli("demo", "--cards", "1", "--target", "1", "--seed", "1").status == 0
    assert cli("history", "--json").objects[0]["games"] == []


@pytest.mark.slow
def test_a_real_daemon_and_the_simulator_never_run_together(real):
    no_wires = ("daemon", "--no-wires", "--until-input-ends")
    for first, second in (CONSOLE, no_wires), (no_wires, CONSOLE):
        with running(*first):
            refused = launcher(*second, input="")
        assert (refused.returncode > 0, "already running" in refused.stderr) == (True, True)


def test_the_simulator_reads_the_real_settings_until_it_has_its_own(home):
    real = Home.at(str(home))
    simulator = real.simulator()
    assert (simulator.config, real.own_config) == (real.config, real.config)
    (home / "simulator").mkdir()
    Path(simulator.own_config).touch()
    assert real.simulator().config == simulator.own_config != real.config
