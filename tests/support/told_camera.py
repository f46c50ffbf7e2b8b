"""A camera for the bots that is told what they do, and so reads no frames and makes no mistake."""

from launcher.camera import sightings
from launcher.camera.reader import Hand, Reading
from launcher.camera.sources import FRAMES_PER_S
from launcher.demo import camera_bots

_MOVING_FRAMES, _STILL_FRAMES = 5, 3


class ToldCamera:
    """This stands for the simulated pile, the watcher and the viewer. A frame is its sighting."""

    def __init__(self):
        self.watcher, self.home = self, None
        self._cards, self._lifted, self._watches_hands = [], [], False
        self._frames = [sightings.Seeing(None)]

    def __iter__(self):
        while self._frames:
            yield self._frames.pop(0)

    def see(self, frame):
        return frame

    def top(self):
        return self._cards[-1] if self._cards else None

    def watch_hands(self, on):
        self._watches_hands = on
        self._frames.append(self._hand() if on else sightings.Seeing(self.top()))

    def wait(self, seconds):
        self._frames += [None] * round(seconds * FRAMES_PER_S)

    def lay(self, card):
        self._cards.append(Reading(card, (card,)))
        self._move(sightings.Laid(self.top()))

    def spread(self, cards):
        self._cards = [Reading(card, (card,)) for card in cards]
        self._move(None)

    def take_back(self):
        self._cards.pop()
        self._move(sightings.TakenBack(self.top()))

    def lift(self):
        self._cards, self._lifted = [], self._cards
        self._move(sightings.Gone())

    def put_back(self):
        self._cards = self._lifted[-1:]
        self._move(sightings.Returned(self.top()))

    def _hand(self):
        return sightings.Spread(Hand(tuple(self._cards)))

    def _move(self, sighting):
        seen = self._hand() if self._watches_hands else sighting
        self._frames += [sightings.Arriving(), *[None] * _MOVING_FRAMES, seen]
        self._frames += [None] * _STILL_FRAMES


def use_told_camera(monkeypatch):
    camera = ToldCamera()
    monkeypatch.setattr(camera_bots, "SimulatedCamera", lambda book: camera)
    monkeypatch.setattr(camera_bots, "SimulatedPile", lambda seed: camera)
