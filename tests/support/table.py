"""A whole Launcher in the test's own process, on mock pins and virtual time."""

import asyncio

from launcher.app import App
from launcher.config.reader import parse_settings


def settings_from(config="", odds=2):
    if odds is not None:
        config += f"\n[odds]\n{odds} = 1\n"
    return parse_settings(config, "config.toml")


class TableUnderTest:
    """The state's fields read as attributes: `table.turn`, `table.hands`."""

    def __init__(self, config="", odds=2, journal=None):
        self.settings = settings_from(config, odds)
        self.app = App(self.settings, mock=True, virtual_time=True, journal_path=journal)
        self.loop, self.sim = self.app.loop, self.app.sim

    def __getattr__(self, field):
        return self.state[field]

    @property
    def state(self):
        return self.app.state()

    @property
    def landed(self):
        return {player: cards for player, cards in self.state["sim"]["landed"].items() if cards}

    def begin(self, line, seq=None):
        """Start a command without waiting for it; `finish` gives its result."""
        return self.loop.create_task(self.app.run_line(line, seq))

    def finish(self, task):
        return self.loop.run_until_complete(task)

    def send(self, line, seq=None):
        return self.finish(self.begin(line, seq))

    def run(self, *lines):
        for line in lines:
            result = self.send(line)
            assert result["ok"], f"{line}: {result['error']['message']}"
        return result

    def refuse(self, line):
        """Check that the line is refused and changes nothing; return the message."""
        before = self.state
        result = self.send(line)
        assert not result["ok"], f"{line} was accepted"
        assert result["state"] == before
        return result["error"]["message"]

    def wait(self, seconds):
        self.loop.run_until_complete(asyncio.sleep(seconds))

    def pin(self, name):
        return self.sim.factory.pin(getattr(self.settings.pins, name))

    def record(self, *names):
        """A list that grows by (milliseconds from now, pin name, level) with each change."""
        changes, start_s = [], self.loop.time()
        for name in names:
            pin = self.pin(name)

            def watcher(name=name, pin=pin, simulator=pin.watcher):
                changes.append((round((self.loop.time() - start_s) * 1000), name, pin.state))
                if simulator:
                    simulator()

            pin.watcher = watcher
        return changes

    def close(self):
        self.app.close()


def hits(result):
    return [step["player"] for step in result["did"] if step["do"] == "hit"]
