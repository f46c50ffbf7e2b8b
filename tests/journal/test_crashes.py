"""What survives when the daemon is killed."""

import signal
import subprocess
import sys
import threading
import time
from itertools import count
from pathlib import Path
from random import Random

import pytest

from launcher.errors import NoDaemonError
from tests.support.runs import short_or_long

KILLED_AT_A_STEP = """
import os, signal, sys
from pathlib import Path
from unittest.mock import Mock
from launcher.journal.store import Store
from tests.support.table import TableUnderTest

table = TableUnderTest(journal=Path(sys.argv[1]))
table.run("new extreme Ana Ben Cy", "start red 5", "wait 3")
if sys.argv[3] == "failing":
    Store.write = Mock(side_effect=OSError)
steps = iter(range(int(sys.argv[2])))

def step(simulator):
    simulator()
    if next(steps, None) is None:
        print(table.sim.thrown, flush=True)
        os.kill(os.getpid(), signal.SIGKILL)

for name in ("buzzer", "forward", "reverse", "sensor"):
    pin = table.pin(name)
    pin.watcher = lambda simulator=pin.watcher or int: step(simulator)
table.run("play red hit2")
"""


@pytest.mark.parametrize("disk", ["working", "failing"])
@pytest.mark.slow
def test_a_kill_at_each_step_of_a_throw_holds_the_rest_and_throws_nothing(make_table, home, disk):
    held = []
    for step in count():
        journal = home / f"{step}.sqlite"
        command = [sys.executable, "-c", KILLED_AT_A_STEP, journal, str(step), disk]
        done = subprocess.run(command, cwd=Path(__file__).parents[2], capture_output=True)
        if done.returncode == 0:
            break
        assert done.returncode == -signal.SIGKILL, done.stderr

        table = make_table(journal=journal)
        table.wait(10)

        assert (table.top, table.sim.thrown) == ("red hit2", 0)
        assert table.fault == ("interrupted" if table.held else None)
        # Only a card that was in the beam at that instant can have gone uncounted.
        assert int(done.stdout) - (4 - table.held) in (0, 1)
        held.append(table.held)
        table.run("resume")
        assert (table.hands["Ben"], table.sim.thrown) == (11, held[-1])
    assert set(held) == {4, 3, 2, 1, 0}


@pytest.mark.slow
def test_a_kill_at_any_moment_loses_no_acknowledged_move(daemon):
    chance, kills = Random(1), short_or_long(5, 200)
    daemon.run("new casual Ana Ben")
    acknowledged = daemon.state["hands"]
    for _ in range(kills):
        threading.Timer(chance.uniform(0, 1.2), daemon.process.kill).start()
        try:
            while True:
                sent = {"Ana": acknowledged["Ana"] + 2} if chance.random() < 0.1 else {}
                sent = sent or {"Ben": acknowledged["Ben"] % 100 + 1}
                lines = (
                    ["sim tray 99", "hit Ana"] if "Ana" in sent else [f"count Ben {sent['Ben']}"]
                )
                acknowledged = daemon.run(*lines)["state"]["hands"]
                time.sleep(0.01)
        except NoDaemonError:
            daemon.process.communicate()

        state = daemon.start().state

        owed = state["hands"] | {"Ana": state["hands"]["Ana"] + state["held"]}
        assert owed in (acknowledged, acknowledged | sent)
        assert state["fault"] == ("interrupted" if state["held"] else None)
        assert (state["sim"]["thrown"], state["busy"], state["warnings"]) == (0, False, [])
        acknowledged = daemon.run("resume --by-hand")["state"]["hands"]


def test_a_stop_outlasts_a_restart(daemon):
    daemon.run("stop")
    daemon.end(signal.SIGKILL)
    assert daemon.start().state["fault"] == "stopped"
