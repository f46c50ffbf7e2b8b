"""Players with no phone, who use the buttons and the lid, and go by what the voice says."""

import asyncio

from launcher.views.events import event_json
from rules.wording import Translator

BIG = 0
SPOKEN = ("asked", "announced", "refused", "fault")


class Family:
    """The players. `sim` presses the buttons, on mock pins or on a simulated Arduino."""

    def __init__(self, app, sim=None):
        self.app, self.sim = app, sim or app.sim
        self.translator = Translator(app.settings.table.language, shell=False)
        self.events = []
        app.table.bus.listeners.append(self._hear)

    @property
    def said(self):
        return [event["text"] for event in self.events if event["type"] in SPOKEN]

    @property
    def state(self):
        return self.app.state()

    def wait(self, seconds):
        self._do(asyncio.sleep(seconds))

    def press(self, button=BIG, times=1, *, down_s=0.08, then_s=0.15):
        for _ in range(times):
            self._do(self.sim.press(button, down_s))
            self.wait(then_s)

    def hold(self, button=BIG, seconds=1.2):
        self.press(button, down_s=seconds)

    def lid(self, position):
        self._do(self.sim.set_lid(position == "open"))

    def menu(self, button=BIG):
        self.wait(1)
        self.lid("open")
        self.hold(button)

    def choose(self, words, button=BIG):
        """Press until these words are heard, then hold."""
        self.await_question()
        for _ in range(15):
            if words in self.said[-1]:
                return self.hold(button)
            self.press(button)
        raise AssertionError(f"{words!r} was never offered: {self.said[-15:]}")

    def await_question(self):
        """The menu waits for the voice before it goes on."""
        for _ in range(30):
            if not self.state["question"]:
                self.wait(1)

    def count(self, points, button=BIG):
        self.press(button, times=points // 10)
        self.hold(button)
        self.press(button, times=points % 10)
        self.hold(button)

    def wait_until_idle(self):
        """Wait out the chance to cancel, and any throw. Return what was announced."""
        chance, about_to = self.state["question"], self.said[-1]
        assert chance["kind"] == "cancel", self.said[-3:]
        while self.state["question"] == chance:
            self.wait(0.5)
        self.settle()
        return about_to

    def settle(self):
        while self.app.table.busy:
            self.wait(0.2)

    def _do(self, work):
        self.app.loop.run_until_complete(work)

    def _hear(self, events, changed):
        self.events += [event_json(event, self.translator) for event in events]
