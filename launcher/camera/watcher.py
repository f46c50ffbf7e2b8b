"""Watching the pile: frames go in, and sightings come out."""

import numpy as np

from launcher.camera.finder import BEST_LENGTH_PX, Scene, find
from launcher.camera.hand import read_hand
from launcher.camera.networks import SIDE_MULTIPLE_PX
from launcher.camera.pictures import Picture
from launcher.camera.quads import length_px
from launcher.camera.reader import Reader, Reading
from launcher.camera.sightings import Blind, Seeing, Sighting, Spread
from launcher.camera.sources import Frame, Outage
from launcher.camera.thumbnail import Thumbnail
from launcher.camera.tracker import Tracker

_USUAL_SIDE_PX, _SIDES_PX = 320, (256, 384)
_BLIND_S = 1.5
_STEADY_S = 0.15
_LOOK_AGAIN_S = 10.0  # This catches a change that is too small for the thumbnail to show.
_BLOCKED_LOOK_S = 0.45  # It looks this often at a hand that lies still on a card.


class Watcher:
    """The watcher of one pile. Its only clock is the frames' time. Use it from one thread.

    It runs the finder only while something moves. If `is_scoring`, it reports hands, not plays.
    """

    def __init__(self, reader: Reader) -> None:
        self._reader = reader
        self._tracker: Tracker | None = None
        self._blind: Blind | None = None
        self._thumbnail: Thumbnail | None = None  # This is of the last frame that the finder saw.
        self._looked_s = self._lit_s = self._changed_s = 0.0
        self.is_scoring = self._was_scoring = self._is_hand_due = False
        self._saw_cards = False  # With none to hide, a blank picture is just a bare table.
        self._last_hand: object = None

    def use(self, reader: Reader) -> None:
        """Go on with a deck that has been taught more."""
        self._reader = reader
        if self._tracker:
            self._tracker.pile.reader = reader

    def start_afresh(self, reader: Reader) -> None:
        """Forget the pile, as for another deck. The next sighting is `Seeing`, if it can see."""
        self._reader, self._tracker = reader, None

    def top(self) -> Reading | None:
        """The top card. It is None if there is none, or if the camera cannot see."""
        top = self._tracker and self._tracker.pile.top
        return top.reading if top else None

    def see(self, frame: Frame | Outage) -> Sighting | None:
        if isinstance(frame, Outage):
            return self._go_blind(Blind(frame.reason, frame.detail))
        now_s, thumbnail, last = frame.time_s, frame.thumbnail, self._thumbnail
        if last is None or last.shape != thumbnail.shape:  # A phone may be turned on its side.
            last, self._thumbnail, self._tracker, self._lit_s = thumbnail, thumbnail, None, now_s
        is_changed = thumbnail.differs_from(last)
        if thumbnail.is_dark or (is_changed and self._saw_cards and thumbnail.hides(last)):
            blind = Blind("dark" if thumbnail.is_dark else "covered")
            return self._go_blind(blind) if now_s - self._lit_s >= _BLIND_S else None
        self._lit_s = now_s
        if self.is_scoring != self._was_scoring:
            self._was_scoring, self._is_hand_due, self._last_hand = self.is_scoring, True, None
            self._tracker = self._tracker if self.is_scoring else None
        resting = self._tracker if self._tracker and not self._tracker.movement else None
        if is_changed:
            self._changed_s, self._is_hand_due = now_s, True
        elif resting and now_s - self._looked_s < _LOOK_AGAIN_S:
            resting.settle()
            return self._read_hand(frame)
        elif (
            self._tracker and self._tracker.is_blocked and now_s - self._looked_s < _BLOCKED_LOOK_S
        ):
            return None
        self._thumbnail, self._looked_s = thumbnail, now_s
        scene = find(frame.picture, self._finder_side_px(frame.picture))
        self._saw_cards = bool(scene.cards) or (self._saw_cards and bool(self._blind))
        # A stream may change its resolution, and places in the old pictures then mean nothing.
        if not self._tracker or self._tracker.pile.picture.shape != frame.picture.shape:
            return self._begin(scene, now_s)
        sighting = self._tracker.see(scene, now_s)
        if isinstance(sighting, Blind):
            return self._go_blind(sighting)
        return self._read_hand(frame) if self.is_scoring else sighting

    def _finder_side_px(self, picture: Picture) -> float:
        top = self.top()
        if top is None or top.quad is None:
            return _USUAL_SIDE_PX
        side_px = max(picture.shape) * BEST_LENGTH_PX / length_px(top.quad)
        return float(np.clip(side_px - side_px % SIDE_MULTIPLE_PX, *_SIDES_PX))  # Less is quicker.

    def _go_blind(self, blind: Blind) -> Blind | None:
        is_new = not self._blind or self._blind.reason != blind.reason
        self._blind, self._tracker, self._last_hand = blind, None, None
        return blind if is_new else None

    def _begin(self, scene: Scene, now_s: float) -> Seeing | None:
        """Take the pile as it lies. After a blind spell, wait until nothing is in the way."""
        is_in_the_way = now_s - self._changed_s < _STEADY_S or scene.hand.mean() > 0.03
        if self._blind and is_in_the_way and not any(map(scene.is_free, scene.whole_cards)):
            return None
        self._tracker = Tracker(self._reader, scene, now_s)
        self._blind, self._is_hand_due = None, True
        return Seeing(self.top())

    def _read_hand(self, frame: Frame) -> Spread | None:
        """While hands are being scored, report the cards in view once they have stopped moving."""
        tracker, is_steady = self._tracker, frame.time_s - self._changed_s >= _STEADY_S
        is_due = self.is_scoring and self._is_hand_due and is_steady
        if not (is_due and tracker) or tracker.movement or tracker.hands.ignored.any():
            return None
        hand = read_hand(self._reader, frame.picture, tracker.pile.laid_one_by_one)
        said = sorted(str(each.card or each.guesses[:1]) for each in hand.readings), hand.hidden
        is_new, self._last_hand, self._is_hand_due = said != self._last_hand, said, False
        return Spread(hand) if is_new else None
