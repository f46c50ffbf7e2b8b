"""A daemon on a pin library never opens its pins twice in one process."""

import os
import sys
from pathlib import Path

import pytest

from launcher.cli.main import run
from tests.support.daemon import QUICK

COUNTS_ITS_STARTS = "open('starts', 'a').write('.'); from launcher.cli.main import main; main()"


@pytest.mark.slow
def test_a_restore_starts_a_fresh_process(pi, no_pigpiod, make_daemon, monkeypatch, tmp_path):
    pi.build()
    monkeypatch.chdir(tmp_path)
    program = [sys.executable, "-c", COUNTS_ITS_STARTS]
    path = os.pathsep.join((os.environ["PYTHONPATH"], str(Path(__file__).parents[2])))
    daemon = make_daemon(QUICK + no_pigpiod, mock=False, program=program, env={"PYTHONPATH": path})
    daemon.run("new extreme Ana Ben")
    assert run(["backup", "saved.zip"]) == 0
    daemon.run("undo")

    assert run(["restore", "saved.zip", "--yes"]) == 0

    assert list(daemon.state["hands"]) == ["Ana", "Ben"]
    assert (tmp_path / "starts").read_text() == ".."
