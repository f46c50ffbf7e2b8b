import os
import re
import socket
import subprocess
import sys

import click
import pytest

from launcher.cli.group import FIRST_COMMANDS
from launcher.cli.group import launcher as group
from launcher.client.daemon import Daemon
from tests.support.daemon import launcher


@pytest.mark.parametrize(
    "line",
    [
        "--mock --json fire --cards 3",
        "fire --json --cards 3 --mock",
        "FIRE \u2014Cards 3 --MOCK --json",
    ],
)
def test_the_global_options_go_anywhere_and_mock_stores_nothing(cli, home, line):
    done = cli(*line.split())
    assert (done.status, done.objects[0]["state"]["sim"]["thrown"]) == (0, 3)
    assert list(home.iterdir()) == []


def test_gpiozeros_own_variable_selects_mock_pins(cli, monkeypatch):
    monkeypatch.setenv("GPIOZERO_PIN_FACTORY", "mock")
    assert cli("fire", "--cards", 1).out == "The Launcher throws 1 card.\n"


@pytest.mark.parametrize(
    ("line", "status", "words"),
    [
        ("--mock fire --times 0", 2, "--times"),
        ("--mock fire --cards 121", 2, "120"),
        ("--mock fier", 2, "did you mean fire?"),
        ("--mock aim", 2, "either a seat or --angle"),
        ("--mock aim --angle nan", 2, "nan"),
        ("--mock run nothing.txt", 2, "No such file"),
        ("--mock --config nothing.toml status", 2, "Cannot read nothing.toml"),
        ("--mock status --config=", 2, "Cannot read"),
        ("--mock daemon --listen nowhere", 2, "HOST:PORT"),
        ("rules chess", 2, "casual, extreme, madone or dealer"),
        ("simulate madone --edition classic", 2, "not an edition"),
        ("--mock play red 5", 1, "No game is on"),
        ("--mock new extreme Ana", 1, "2 to 10 players"),
        ("play red 5", 3, "launcher daemon"),
        ("page", 3, "launcher daemon"),
        ("watch", 3, "launcher daemon"),
    ],
)
def test_bad_input_gets_one_line_and_the_right_status(cli, line, status, words):
    done = cli(*line.split())
    assert (done.status, done.out, done.err.count("\n")) == (status, "", 1)
    assert words in done.err
    (result,) = cli(*line.split(), "--json").objects
    assert (result["ok"], words in result["error"]["message"]) == (False, True)


@pytest.mark.skipif(os.access("/dev/gpiochip0", os.F_OK), reason="this machine has pins")
def test_with_no_gpio_it_says_so_and_names_the_flag(home):
    with socket.socket() as silent:
        silent.bind(("127.0.0.1", 0))
        (home / "config.toml").write_text(f"machine.pigpio_port = {silent.getsockname()[1]}")
        done = launcher("fire", "--times", "2")
    assert (done.returncode, done.stderr.count("\n")) == (3, 1)
    assert "--mock" in done.stderr


def test_names_reach_the_daemon_as_they_were_typed(cli, server):
    names = ["O'Brien", 'Mary "Mo" Ann', "#1 \\o/", "{player}", "李明"]
    assert list(cli("--json", "new", "casual", *names).objects[0]["state"]["hands"]) == names
    assert cli("out", "{player}").out.startswith("{player} is out!")


def test_the_first_help_fits_a_screen_and_its_commands_parse(cli):
    lines = cli("--help").out.splitlines()
    assert len(lines) <= 30
    for line in FIRST_COMMANDS:
        assert any(shown.startswith(f"  {line}  ") for shown in lines)
        name, *words = line.split()
        group.get_command(click.Context(group), name).make_context(name, words)


def test_help_lists_every_command(cli):
    assert re.findall(r"^  (\S+)", cli("help").out, re.MULTILINE) == group.list_commands(None)


def test_help_keeps_the_commands_for_programs_apart(cli):
    listed = re.findall(r"^  (\S+)", cli("help").out.partition("For programs:")[2], re.MULTILINE)
    assert listed == ["ask", "answer", "announce", "push-button", "phone", "sighting"]


@pytest.mark.parametrize("words", ["fire", "sim", "sim press", "help", "fier", "sim pres"])
def test_help_with_a_name_is_that_commands_help(cli, words):
    asked, usual = cli("help", *words.split()), cli(*words.split(), "--help")
    assert (asked.status, asked.out, asked.err) == (usual.status, usual.out, usual.err)


def test_every_command_has_help_with_examples(cli):
    for name in group.list_commands(None):
        done = cli(*([name, "press"] if name == "sim" else [name]), "--help")
        assert (done.status, "Examples:" in done.out) == (0, True), name


def test_shell_completion_knows_the_table(cli, server, monkeypatch, capsys):
    def offered(typed):
        monkeypatch.setenv("COMP_WORDS", f"launcher {typed}")
        monkeypatch.setenv("COMP_CWORD", str(typed.count(" ") + 1))
        with pytest.raises(SystemExit):
            cli()
        return {line.partition(",")[2] for line in capsys.readouterr().out.split()}

    server.run("new extreme Ana Ben", "start red 5")
    monkeypatch.setenv("_LAUNCHER_COMPLETE", "bash_complete")
    assert offered("cat") == {"catch"}
    assert offered("new ma") == {"madone"}
    assert offered("new extreme Ana Ben --house st") == {"stack-hits"}
    assert offered("catch B") == {"Ben"}
    assert offered("play blue ") == {"5"}
    assert offered("play wild --color g") == {"green"}
    assert offered("sim lid ") == {"open", "close"}


def test_motor_off_does_not_wait_for_the_games_to_load():
    command = [sys.executable, "-X", "importtime", "-m", "launcher", "--mock", "motor-off"]
    imported = subprocess.run(command, capture_output=True, text=True, check=True).stderr.split()
    assert "launcher.machine.backends.motor_off" in imported
    assert "rules.games" not in imported


def test_a_move_is_parsed_by_the_daemon_and_sent_only_once(cli, server, mocker):
    send, parse = mocker.spy(Daemon, "send"), mocker.spy(group, "main")
    assert cli("new", "casual", "Ana", "Ben").status == 0
    assert (send.call_count, parse.call_count) == (1, 0)
    assert cli("fire", "--times", "0").status == 2
    assert send.call_count == 2


@pytest.mark.parametrize("game", ["extreme --edition classic", "madone", "casual --target 1"])
def test_the_demo_plays_to_a_winner(cli, game):
    done = cli("demo", *game.split(), "--seed", 3)
    assert (done.status, done.out.endswith(" wins!\n")) == (0, True)


def test_simulate_repeats_with_a_seed_and_answers_to_the_odds(cli, home):
    line = ["simulate", "--games", 30, "--seed", 5, "--target", 1, "--json"]
    (report,) = cli(*line).objects
    assert cli(*line).objects == [report]
    assert sum(seat["wins"] for seat in report["seats"]) == 30
    assert sum(bucket["games"] for bucket in report["histogram"]) == 30
    (home / "config.toml").write_text("[odds]\n0 = 9\n1 = 1")
    assert cli(*line).objects[0]["cards_thrown"]["mean"] < report["cards_thrown"]["mean"] / 4


def test_rules_shows_what_is_in_force(cli, server):
    server.run("new extreme Ana Ben --edition modern --house stack-hits --target 300")
    text = cli("rules").out
    assert "attack-attack" in text
    assert "has 300 points" in text
    assert [line.split()[0] for line in text.splitlines() if "IN FORCE" in line] == ["stack-hits"]


def test_history_reads_the_same_with_and_without_the_daemon(cli, daemon):
    daemon.run("new casual =1+1 Ben --target 5", "out Ben", "score 1 9", "new madone Cy Dee")
    served = cli("history", "--csv").out
    daemon.end()
    assert cli("history", "--csv").out == served
    rows = [row.split(",")[2:] for row in served.splitlines()[1:]]
    assert rows[2:] == [
        ["casual", "standard", "1", "'=1+1", "0", "0", "no", "no", "yes"],
        ["casual", "standard", "1", "Ben", "9", "0", "yes", "no", "yes"],
    ]
    games, standings = cli("history", "--limit", 1).out.split("\n\n")
    assert games.endswith("unfinished: Cy 0, Dee 0") and "\n" not in games
    assert standings == "Most wins\n  Ben  1 win of 1\n"


def test_a_bad_settings_file_does_not_stand_in_the_way_of_stop(cli, server):
    assert cli("--config", "nothing.toml", "stop").status == 0
    assert server.state["fault"] == "stopped"


def test_an_option_with_its_file_left_off_is_named(cli):
    done = cli("--mock", "status", "--config")
    assert (done.status, done.err) == (2, "Option '--config' requires an argument.\n")


def test_a_closed_standard_input_is_an_empty_script():
    done = launcher("--mock", "run", "-", preexec_fn=lambda: os.close(0))
    assert (done.returncode, done.stdout, done.stderr) == (0, "", "")


def test_simulate_gives_up_on_odds_that_never_throw(cli, home):
    (home / "config.toml").write_text("[odds]\n0 = 1")
    assert "2 never ended" in cli("simulate", "--games", 2, "--seed", 1).out
