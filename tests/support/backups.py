"""Backing up and restoring through the shell, and reading what came of it."""

import json
from contextlib import closing, redirect_stdout
from io import StringIO

from launcher.cli.main import run
from launcher.journal.history import past_games
from launcher.journal.journal import Journal

DECK = json.dumps({"format": 1, "last_id": 0, "left_out": ["blank"], "lessons": []})


def shell(*words):
    """The JSON that the command prints, whether it works or not."""
    with redirect_stdout(out := StringIO()):
        status = run([*map(str, words), "--json"])
    answer = json.loads(out.getvalue())
    assert answer["ok"] == (status == 0)
    return answer


def back_up(path):
    answer = shell("backup", path)
    assert answer["ok"], answer
    return answer


def restore(path):
    answer = shell("restore", path, "--yes")
    assert answer["ok"], answer
    return answer


def why_refused(*words):
    answer = shell(*words)
    assert not answer["ok"], answer
    return answer["error"]["message"]


def play(table, *points):
    """A game of one round for each number, in which Ana scores that."""
    for each in points:
        table.run("new casual Ana Ben", "out Ana", f"score Ben {each}")


def anas_points(folder):
    """In each game of that home's journal, oldest first."""
    with closing(Journal(folder / "journal.sqlite", read_only=True)) as journal:
        games = list(past_games(journal))
    assert not any(game["damaged"] for game in games)
    return [game["scores"]["Ana"] for game in reversed(games)]
