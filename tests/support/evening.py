"""A follower at a mock Launcher, which a test tells directly what the camera sees."""

import numpy as np

from launcher.camera import sightings
from launcher.camera.deck import deck_path, load_deck
from launcher.camera.quads import CROP_SIZE
from launcher.camera.reader import Hand, Reading
from launcher.demo.followed_table import FollowedTable
from launcher.paths import find_home
from rules.games import find_rulebook
from tests.support.camera import card

CROP = np.zeros((*CROP_SIZE[::-1], 3), np.uint8)
_STEP_S = 0.2


class Evening:
    """A followed game. The state's fields read as attributes. It is also the `PileViewer`."""

    def __init__(self, table, new_line, start=None):
        self.table, self.events, self.home, self.on_top = table, [], find_home(), None
        self.watches_hands = False
        self.book = find_rulebook(new_line.split()[1])
        self.followed = FollowedTable(table.app, self, self.events.append)
        self.see(sightings.Seeing(None))
        self.tap(new_line)
        if start:
            self.lay(start)

    def __getattr__(self, field):
        return self.table.state[field]

    @property
    def card_on_top(self):
        return self.table.top

    def top(self):
        return self.on_top and self.reading(self.on_top)

    def watch_hands(self, on):
        self.watches_hands = on

    @property
    def lessons(self):
        return [str(each.card) for each in load_deck(deck_path(self.home, self.book)).lessons]

    def restart_camera(self, on_top):
        self.table.app.table.bus.listeners.remove(self.followed._queue)
        self.followed = FollowedTable(self.table.app, self, self.events.append)
        self.see(sightings.Seeing(self.reading(on_top)))

    @property
    def said(self):
        """The latest thing that was announced."""
        return [e["text"] for e in self.of_type("announced") if e["text"]][-1]

    @property
    def asking(self):
        return self.question and self.question["text"]

    @property
    def plays(self):
        return [f"{event['player']} {event['card']}" for event in self.of_type("played")]

    def of_type(self, kind):
        return [event for event in self.events if event["type"] == kind]

    def reading(self, text):
        """The text "red 5" gives a sure reading, "red 5/red 6" those guesses, and "?" no guess."""
        guesses = tuple(card(name, self.book) for name in text.split("/") if name != "?")
        return Reading(guesses[0] if len(guesses) == 1 else None, guesses, CROP)

    def see(self, sighting):
        self.followed.follower.see(sighting)
        self.wait()

    def lay(self, *cards):
        for text in cards:
            self.see(sightings.Laid(self.reading(text)))

    def spread(self, *cards, hidden=False):
        assert self.watches_hands
        self.see(sightings.Spread(Hand(tuple(map(self.reading, cards)), hidden)))

    def take_back(self, count=1):
        self.see(sightings.TakenBack(Reading(), count))

    def lift(self):
        self.spread() if self.watches_hands else self.see(sightings.Gone())

    def tap(self, *lines):
        for line in lines:
            self.table.run(line)
            self.wait()

    def press(self, seat="", hold=False):
        self.table.send(f"sim press {seat} {'--hold 1.2' if hold else ''}")
        self.wait()

    def wait(self, seconds=0):
        self.followed.wait()
        for _ in range(round(seconds / _STEP_S)):
            self.followed.wait(_STEP_S)
