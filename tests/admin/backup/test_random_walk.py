"""A seeded walk through games, bad disks, restarts, backups and restores, on a real daemon.

The walk adds up the points of every acknowledged move by itself, and the history must agree.
"""

import signal
import sqlite3
import sys
from collections import Counter
from contextlib import ExitStack, closing
from random import Random

import pytest

from tests.support.backups import restore, shell
from tests.support.daemon import DaemonProcess, wait_until
from tests.support.runs import short_or_long

WALKS, STEPS = short_or_long((2, 100), (40, 400))
GUESTS = ["Ana", "Ben", "Cy", "Dee"]
# A daemon whose disk takes no write while the home has a file named `full`.
WITH_A_DISK_THAT_FILLS = """
import os, sqlite3
from launcher.cli.main import main

class Connection(sqlite3.Connection):
    def __init__(self, name, **options):
        super().__init__(name, **options)
        self.is_on_disk = name != ":memory:"

    def execute(self, query, *values):
        writes = query.startswith(("REPLACE", "PRAGMA user_version =", "PRAGMA journal_mode"))
        if writes and self.is_on_disk and os.path.exists(os.environ["LAUNCHER_HOME"] + "/full"):
            error = sqlite3.OperationalError("database or disk is full")
            error.sqlite_errorcode = sqlite3.SQLITE_FULL
            raise error
        return super().execute(query, *values)

sqlite3.connect = Connection
main()
"""


class Walk:
    """Each game has a host with a name of its own, by which the record knows it."""

    def __init__(self, daemon, ram_folder, backups_folder, seed):
        self.daemon, self.home, self.chance = daemon, daemon.home, Random(seed)
        self.ram_folder, self.backups_folder = ram_folder, backups_folder
        self.totals, self.went_out, self.entered = {}, {}, {}  # Each is by host.
        self.backups, self.steps = [], []
        self.trouble, self.until_mended = None, ExitStack()

    def step(self):
        weights = {
            self.play: 80,
            self.mend_the_disk if self.trouble else self.spoil_the_disk: 5,
            self.restart: 4,
            self.back_up: 4,
            self.restore: 3,
            self.move_to_a_new_card: 1,
        }
        (action,) = self.chance.choices([*weights], [*weights.values()])
        if action != self.play:
            self.steps.append(f"({action.__name__}, disk: {self.trouble})")
        action()

    def play(self):
        state, pick = self.daemon.state, self.chance.choice
        present, absent = [*state["hands"]], [*state["absent"]]
        host = next((name for name in present + absent if name in self.totals), None)
        if host is None or state["phase"] == "over" or self.chance.random() < 0.06:
            host = f"Host{len(self.totals)}"
            self.run(f"new casual {host} {' '.join(self.chance.sample(GUESTS, pick([1, 2, 3])))}")
            self.totals[host], self.entered[host] = Counter(), {}
        elif state["paused"] or (absent and self.chance.random() < 0.2):
            self.run(f"join {pick(absent)}")
        elif self.chance.random() < 0.15:
            self.run(f"leave {pick(present)}")
        elif state["phase"] == "score":
            self.score(host, pick(state["unscored"]), is_last=len(state["unscored"]) == 1)
        else:
            self.went_out[host] = pick(present)
            self.run(f"out {self.went_out[host]}")

    def score(self, host, loser, is_last):
        points = self.chance.randint(1, 150)
        self.run(f"score {loser} {points}")
        self.entered[host][loser] = points
        if is_last:
            self.totals[host][self.went_out[host]] += sum(self.entered[host].values())
            self.entered[host] = {}

    def run(self, line):
        self.steps.append(line)
        self.daemon.run(line)

    def spoil_the_disk(self, kinds=("full", "locked")):
        """A lock that keeps readers out too can be taken only while no daemon runs."""
        self.trouble = self.chance.choice(kinds)
        if self.trouble == "full":
            (self.home / "full").touch()
            self.until_mended.callback((self.home / "full").unlink)
            return
        other = sqlite3.connect(self.home / "journal.sqlite", timeout=30)
        self.until_mended.callback(other.close)
        if self.trouble == "unreadable":
            other.execute("PRAGMA locking_mode = EXCLUSIVE")
        other.execute("BEGIN EXCLUSIVE")

    def mend_the_disk(self):
        self.until_mended.close()
        self.trouble = None
        wait_until(lambda: not self.daemon.state["warnings"])

    def end_daemon(self):
        """One that is asked to end would wait some seconds for a lock."""
        endings = [signal.SIGKILL] + [signal.SIGTERM] * (self.trouble in (None, "full"))
        self.daemon.end(self.chance.choice(endings))

    def restart(self):
        self.end_daemon()
        if not self.trouble and self.chance.random() < 0.7:
            self.spoil_the_disk(("full", "locked", "unreadable"))
        self.daemon.start()

    def back_up(self):
        """It may be refused only while the games cannot be read, so it replaces any earlier one."""
        path = self.backups_folder / f"{self.chance.randrange(3)}.zip"
        answer = shell("backup", path)
        assert answer["ok"] or self.trouble == "unreadable", answer
        self.backups += [path] * answer["ok"]
        return path if answer["ok"] else None

    def restore(self):
        if not (backups := self.backups + sorted(self.home.glob("before-restore-*.zip"))):
            return
        if is_ended := not self.trouble and self.chance.random() < 0.3:
            self.end_daemon()
        answer = shell("restore", self.chance.choice(backups), "--yes")
        assert answer["ok"] or self.trouble in ("full", "unreadable"), answer
        if is_ended:
            self.daemon.start()
        elif answer["ok"]:
            self.mend_the_disk()  # The lock was on the file that has been replaced.

    def move_to_a_new_card(self):
        """Nothing but a fresh backup is left, so that must hold every game."""
        if backup := self.back_up():
            self.daemon.end(signal.SIGKILL)
            self.until_mended.close()
            self.trouble = None
            for file in (*self.home.glob("journal.*"), *self.ram_folder.iterdir()):
                file.unlink()
            restore(backup)
            self.daemon.start()

    def history(self):
        games = self.daemon.client.get("/api/history?limit=1000")["games"]
        assert not any(game["damaged"] for game in games)
        hosts = [next(name for name in game["players"] if name not in GUESTS) for game in games]
        assert len(hosts) == len(set(hosts))
        return {host: +Counter(game["scores"]) for host, game in zip(hosts, games, strict=True)}


@pytest.mark.parametrize("seed", range(WALKS))
@pytest.mark.slow
def test_every_acknowledged_game_and_point_is_there_in_the_end(home, ram_folder, tmp_path, seed):
    program = [sys.executable, "-c", WITH_A_DISK_THAT_FILLS]
    daemon = DaemonProcess(home, 'machine.wiring = "none"', program=program)
    walk = Walk(daemon, ram_folder, tmp_path, seed)
    with closing(daemon), walk.until_mended:
        daemon.start()
        try:
            for _ in range(STEPS):
                walk.step()
            walk.mend_the_disk()
            assert walk.history() == walk.totals
            walk.move_to_a_new_card()
            assert walk.history() == walk.totals
        finally:
            print(*walk.steps, sep="\n")  # pytest shows them after a failure.
    assert any(walk.totals.values())
