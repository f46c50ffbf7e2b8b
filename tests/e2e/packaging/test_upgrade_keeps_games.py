"""The installer's copying and moving of its environment, really done in a temporary root."""

import os
import subprocess
import sys

from launcher.install import release
from launcher.install.system import TargetSystem
from tests.support.packages import EXAMPLE


def test_a_package_installed_beside_the_service_outlives_an_upgrade(tmp_path):
    def execute(command):
        """Launcher comes from the checkout, as installing it twice would take minutes."""
        words = [f"{tmp_path}{w}" if w.startswith(release.VENV) else w for w in command]
        if words[0] == "/usr/bin/python3":
            return subprocess.call([sys.executable, *words[1:], "--without-pip"])
        return subprocess.call(words) if words[0] == "cp" else 0

    def install():
        release.prepare(host, "checkout", ())
        host.remove(release.VENV)
        host.move(release.NEW, release.VENV)

    host = TargetSystem(print, False, tmp_path, execute)
    python = host.path(f"{release.VENV}/bin/python")
    install()
    subprocess.run(
        [sys.executable, "-m", "pip", "--python", python, "install", EXAMPLE], check=True
    )
    install()
    code = "from rules.games import find_rulebook; find_rulebook('weather')"
    checkout = {**os.environ, "PYTHONPATH": os.pathsep.join([str(EXAMPLE.parents[1]), *sys.path])}
    subprocess.run([python, "-c", code], env=checkout, check=True)
