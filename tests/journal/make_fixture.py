"""Make the fixture of today's format, and a note of its contents. Never remake a released one."""

import json
import shutil
import tempfile
from contextlib import closing
from pathlib import Path
from random import Random

from launcher.demo.bot_players import BotPlayers
from launcher.journal.upgrades import FORMAT
from rules import new_game
from rules.games import GAMES
from tests.support.journals import FIXTURES, contents
from tests.support.table import TableUnderTest


def play(table):
    for book in (book for editions in GAMES.values() for book in editions.values()):
        target = book.target and 40
        game = new_game(book.name, ["Ana", "Ben"], edition=book.edition, target=target, hand_size=3)
        table.run("sim tray 500")
        BotPlayers(table, game, Random(1), lambda line, result: None).play()
    table.run("new casual Zoë 李明 Cy")
    for winner, *losers in (("Zoë", "李明", "Cy"), ("Cy", "Zoë", "李明"), ("Zoë", "李明", "Cy")):
        table.run(f"out {winner}", *(f"score {loser} 12" for loser in losers))
    table.run("chairs 0 70 150 260", "rename Cy Cyd", "move Cyd --chair 4", "leave 李明")
    table.run("sim tray 3", "deal")  # This leaves cards held.


def main():
    fixture = FIXTURES / f"format-{FORMAT}.sqlite"
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "journal.sqlite")
        with closing(TableUnderTest("sim.seed = 1", odds=None, journal=path)) as table:
            play(table)
        shutil.copyfile(path, fixture)
        with closing(TableUnderTest(journal=path)) as table:
            found = contents(table)
    lines = (json.dumps({part: row}, ensure_ascii=False) for part in found for row in found[part])
    fixture.with_suffix(".jsonl").write_text("\n".join(lines) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
