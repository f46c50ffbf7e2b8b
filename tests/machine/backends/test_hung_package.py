"""A package that stops every thread of the daemon cannot keep the motor running."""

import sys
from contextlib import closing

import pytest

from tests.support.daemon import QUICK, TEST_TIMEOUT_S, wait_until
from tests.support.packages import add_edition
from tests.support.pi import ENABLE

pytestmark = pytest.mark.slow

WITHOUT_WATCHDOG = (
    "import launcher.server.watchdog as w; w.CALL_LIMIT_S = 3600; import launcher.__main__"
)
KEEPS_THE_GIL = """
import ctypes, os
def prompt(game):
    if os.path.exists(os.environ["LAUNCHER_HOME"] + "/trap"):
        ctypes.PyDLL(None).sleep(3600)
BOOK = replace(BOOK, prompt=prompt)
"""


def test_the_lease_ends_the_run(pi, pigpiod, site, make_daemon, home):
    add_edition(site, before=KEEPS_THE_GIL)
    config = f"{QUICK}pins.sensor = false\nmachine.pigpio_port = {pigpiod.port}"
    daemon = make_daemon(config, mock=False, program=[sys.executable, "-c", WITHOUT_WATCHDOG])
    daemon.run("new extreme Ana Ben --edition odd", "start red 5")

    def ask(line):
        return closing(daemon.client.ask("POST", "/api/command", {"line": line}, TEST_TIMEOUT_S))

    with ask("fire --cards 100"):
        wait_until(lambda: pigpiod.level(ENABLE))
        (home / "trap").touch()
        body = {"line": "status", "lang": "de"}  # No state has been formatted in German yet.
        with closing(daemon.client.ask("POST", "/api/command", body, TEST_TIMEOUT_S)) as status:
            wait_until(lambda: not pigpiod.level(ENABLE))
            status.settimeout(0)
            with pytest.raises(BlockingIOError):
                status.recv(1)
    assert daemon.process.poll() is None
