"""The real command and the real daemon, as processes."""

import http.client
import json
import os
import signal
import subprocess
import sys
import time
from urllib.parse import urlsplit

from launcher.client.daemon import Daemon
from launcher.paths import Home

LAUNCHER = [sys.executable, "-m", "launcher"]
ON_WINDOWS = sys.platform == "win32"
TEST_TIMEOUT_S = 120 if ON_WINDOWS else 30  # Wine is slow to start a process.
# Real time is spent in these tests, so the turntable is quick and the warning short.
QUICK = """
machine.warning_ms = 20
turntable.speed_deg_s = 1000
turntable.ramp_ms = 20
inputs.rearm_ms = 50
"""


def launcher(*arguments, **more):
    return subprocess.run(
        [*LAUNCHER, *arguments], capture_output=True, encoding="utf-8", timeout=120, **more
    )


def wait_until(condition):
    """Poll for something that another process will do, and return its true value."""
    deadline = time.monotonic() + TEST_TIMEOUT_S
    while not (value := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.005)
    return value


class DaemonProcess:
    """A daemon whose config.toml holds `config`. A restart keeps the page's port."""

    def __init__(self, home, config=QUICK, odds=2, mock=True, env=None, program=LAUNCHER):
        self.home, self.port, self.process = home, 0, None
        self.log = home / "daemon.log"
        self._command = [*program, "daemon", *(["--mock"] if mock else [])]
        self._command += ["--until-input-ends"] if ON_WINDOWS else []
        self._env = {**os.environ, "LAUNCHER_HOME": str(home), **(env or {})}
        self.client = Daemon(Home.at(str(home)))
        odds_table = "" if odds is None else f"\n[odds]\n{odds} = 1\n"
        (home / "config.toml").write_text(config + odds_table)

    def start(self):
        with self.log.open("a") as log:
            self.process = subprocess.Popen(
                [*self._command, "--listen", f"127.0.0.1:{self.port}"],
                stdin=subprocess.PIPE if ON_WINDOWS else None,
                env=self._env,
                stdout=subprocess.PIPE,
                stderr=log,
                text=True,
            )
        self.greeting = self.process.stdout.readline()
        assert "http://" in self.greeting, self.log.read_text()
        self.address = self.greeting.split()[-1]
        self.port = urlsplit(self.address).port
        return self

    @property
    def token(self):
        return (self.home / "token").read_text().strip()

    @property
    def state(self):
        return self.client.get("/api/state")

    def send(self, line, seq=None):
        return self.client.send(line, seq)

    def run(self, *lines):
        for line in lines:
            result = self.send(line)
            assert result["ok"], f"{line}: {result['error']['message']}"
        return result

    def http(self, method, path, body=None, headers=None):
        """A request to the page's address, with the token unless `headers` is given."""
        connection = http.client.HTTPConnection("127.0.0.1", self.port, timeout=TEST_TIMEOUT_S)
        try:
            data = json.dumps(body) if isinstance(body, dict) else body
            bearer = {"Authorization": f"Bearer {self.token}"}
            connection.request(method, path, data, bearer if headers is None else headers)
            response = connection.getresponse()
            response.body = response.read()
            return response
        finally:
            connection.close()

    def end(self, number=signal.SIGTERM):
        if not ON_WINDOWS:  # There, any signal would kill it.
            self.process.send_signal(number)
        self.process.communicate(timeout=TEST_TIMEOUT_S)
        return self.process.returncode

    def close(self):
        if self.process and self.process.poll() is None:
            self.process.kill()
            self.process.communicate(timeout=TEST_TIMEOUT_S)


def able_to_switch_off(request):
    """A `program` whose daemon acts as the service, and makes the file `request` to switch off."""
    pretend = (
        "from launcher.appliance import root_tasks; from launcher.cli.main import main; "
        "root_tasks.can_switch_off = lambda home: True; "
        f"root_tasks.SWITCH_OFF_REQUEST = {str(request)!r}; main()"
    )
    return [sys.executable, "-c", pretend]
