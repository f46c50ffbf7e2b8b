"""The programs in examples/, run as a user would run them."""

import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import pytest

EXAMPLES = Path(__file__).parents[2] / "examples"


@contextmanager
def example(name, *arguments):
    command = [sys.executable, EXAMPLES / name, *arguments]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            yield (line.strip() for line in process.stdout)
        finally:
            process.kill()


def test_counting_hits(server):
    with example("count_hits.py") as lines:
        assert next(lines) == "Watching"
        server.run("new casual Ana Ben", "hit Ana", "hit Ana")
        assert [next(lines), next(lines)] == ["Ana: 2, 2 in all", "Ana: 2, 4 in all"]


def test_the_turn_timer(server):
    server.run("new extreme 'Mary Ann' Ben", "start red 5")
    with example("turn_timer.py", "0.1") as lines:
        assert next(lines) == "Too slow, Mary Ann"
    assert server.state["hands"]["Mary Ann"] >= 9


@pytest.mark.slow
def test_testing_with_a_mock(tmp_path):
    (tmp_path / "test_mine.py").write_bytes((EXAMPLES / "test_with_a_mock.py").read_bytes())
    done = subprocess.run(
        [sys.executable, "-m", "pytest", "-q"], cwd=tmp_path, capture_output=True, text=True
    )
    assert "2 passed" in done.stdout, done.stdout
