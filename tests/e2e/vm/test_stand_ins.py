"""The stand-ins that `make test` relies on behave as the real things do."""

import subprocess
import sys

from tests.e2e.vm.harness.guest import PINS
from tests.e2e.vm.harness.host import INSIDE
from tests.support.pi import BUTTON, pi  # noqa: F401

PROBE = INSIDE / "lgpio_probe.py"


def test_the_stand_in_for_lgpio_answers_as_lgpio_does(guest, pi):  # noqa: F811
    guest.write("/run/probe.py", PROBE.read_bytes())
    real = guest.run(f"""
        systemctl stop launcher
        cd /run
        python3 probe.py 'echo {BUTTON} 1 >{PINS}/ground'
    """).stdout

    command = [sys.executable, PROBE, f"touch lines/{BUTTON}.grounded"]
    stand_in = subprocess.check_output(command, cwd=pi.build().root, text=True)

    assert stand_in.splitlines() == real.splitlines()
