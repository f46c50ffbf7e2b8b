"""A backup holds decks, though the code that makes one does without the camera's libraries."""

from pathlib import Path

from launcher.camera import deck
from launcher.cli.main import run

FORMAT_1 = Path(__file__).parents[1] / "admin/backup/fixtures/format-1.zip"


def test_the_deck_in_a_backup_of_format_1_opens(home):
    assert run(["restore", str(FORMAT_1), "--yes"]) == 0
    lessons = deck.load_deck(home / "decks/extreme.json").lessons
    assert [lesson.card for lesson in lessons] == [("red", "5")]
