"""The first run's routes, used as the page uses them, and a stand-in for root's side."""

import json
import sys
from http.client import HTTPException

from launcher.appliance.root_tasks import Progress, RootTasks
from tests.support.daemon import wait_until

NEW_CARD = 'machine.wiring = "none"\n'


class SetupClient:
    def __init__(self, daemon):
        self.daemon = daemon

    def status(self):
        """The status, or an empty one while the daemon restarts."""
        try:
            return json.loads(self.daemon.http("GET", "/api/setup").body)
        except (OSError, HTTPException):
            return {}

    def post(self, route, **body):
        return json.loads(self.daemon.http("POST", f"/api/setup/{route}", body).body)

    def start(self, task, **more):
        assert self.post("task", task=task, **more)["ok"]

    def settled(self):
        """Wait until the task asks a question or has ended, and return it."""
        return wait_until(lambda: (task := self.status()["task"])["state"] != "working" and task)

    def answer(self, *answers):
        for answer in answers:
            self.post("answer", question=self.settled()["question"]["id"], answer=answer)

    def ended(self):
        ends = ("done", "failed")
        return wait_until(lambda: (task := self.status()["task"])["state"] in ends and task)

    def restarted(self, before):
        """Wait for the daemon after the one that gave this status, and return its status."""
        old = before["started"]
        return wait_until(lambda: (now := self.status()).get("started", old) != old and now)


class PretendRoot(RootTasks):
    """Root's side, in a folder. A daemon that is started as `program` sends its requests here."""

    def __init__(self, folder):
        super().__init__(folder)
        for name in ("run/launcher", "run/launcher-tasks", "etc/systemd/system"):
            (folder / name).mkdir(parents=True, exist_ok=True)
        pretend = (
            "from pathlib import Path; from launcher.appliance.root_tasks import RootTasks; "
            "from launcher.cli.main import main; "
            f"RootTasks.of = lambda home: RootTasks(Path({str(folder)!r})); main()"
        )
        self.program = [sys.executable, "-c", pretend]

    def was_asked(self, task):
        return self.path(task.request_path).exists()

    def answer(self, task, state):
        wait_until(lambda: self.was_asked(task))
        self.path(task.progress_path).write_bytes(Progress(state).as_json())
        self.path(task.request_path).unlink()
