import json
from dataclasses import dataclass

import pytest

from launcher.cli.main import run
from tests.support.server import make_server, server  # noqa: F401


@dataclass(frozen=True)
class Done:
    status: int
    out: str
    err: str

    @property
    def objects(self):
        return [json.loads(line) for line in self.out.splitlines()]


@pytest.fixture
def cli(capsys):
    """The command line, in this process."""
    return lambda *arguments: Done(run([str(word) for word in arguments]), *capsys.readouterr())
