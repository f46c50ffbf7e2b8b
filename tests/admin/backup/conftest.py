from pathlib import Path

import pytest

from launcher.cli.main import run
from tests.support.backups import DECK


@pytest.fixture
def fixture_1():
    """Made by the release that brought backups. Never make it again."""
    return Path(__file__).with_name("fixtures") / "format-1.zip"


@pytest.fixture
def saved(daemon, home, tmp_path):
    """A backup of a game, after which the settings, the decks and the game all changed."""
    (home / "decks").mkdir()
    (home / "decks/extreme.json").write_text(DECK)
    daemon.run("new extreme Ana Ben", "start red 5", "play red 7")
    config = home / "config.toml"
    config.write_text("turntable.follow = true\n" + config.read_text())
    path = tmp_path / "saved.zip"
    assert run(["backup", str(path)]) == 0
    (home / "decks/extreme.json").rename(home / "decks/classic.json")
    config.write_text('table.drink = "sip"\nturntable.follow = false')
    daemon.run("play red 1")
    return path
