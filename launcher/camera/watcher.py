"""Watching the pile: frames go in, and sightings come out once hands have left."""

from launcher.camera.movement import Movement, SmallFrame, has_movement, reaching_in, share
from launcher.camera.pile import Pile
from launcher.camera.reader import Reader, Reading
from launcher.camera.sightings import Blind, Laid, Seeing, Sighting
from launcher.camera.sources import Frame, Outage

_CLEAR_S = 0.15  # The picture must be still for this long if nothing is in the way.
_HAND_WAIT_S = 1.5  # It must be still for this long if what changed may be a hand.
_LONGEST_WAIT_S = 10.0  # After this long, whatever is there is reported.
_BLIND_S = 1.5
_REFRESH_S = 1.0


class Watcher:
    """The watcher of one pile. Its only clock is the frames' time. Use it from one thread."""

    def __init__(self, reader: Reader) -> None:
        self._pile = Pile(reader)
        self._latest: tuple[Frame, SmallFrame] | None = None
        self._rest: SmallFrame | None = None  # This is the pile as it was last judged.
        self._rest_s = self._moved_s = self._sighted_s = 0.0
        self._movement: Movement | None = None
        self._waits_s: list[float] = []
        self._blind: Blind | None = None
        self._following = self.is_scoring = False

    def use(self, reader: Reader) -> None:
        """Go on with a deck that has been taught more."""
        self._pile.reader = reader

    def start_afresh(self, reader: Reader) -> None:
        """Forget the pile, as for another deck. The next sighting is `Seeing`, if it can see."""
        self._pile, self._following = Pile(reader), False

    def top(self) -> Reading | None:
        """Read the top card again. Return None for a bare mat, or if the camera cannot see."""
        if not self._latest or self._blind:
            return None
        frame, view = self._latest
        return self._pile.read_top(frame.picture, view)

    def see(self, frame: Frame | Outage) -> Sighting | None:
        if isinstance(frame, Outage):
            return self._go_blind(Blind(frame.reason, frame.detail))
        view = SmallFrame(frame.picture)
        if not self._latest or self._latest[1].small.shape != view.small.shape:
            self._latest, self._rest, self._following = (frame, view), None, False
            self._pile = Pile(self._pile.reader)
            self._moved_s = self._sighted_s = frame.time_s
        previous, self._latest = self._latest[1], (frame, view)
        if blind := self._obscured(view):
            self._moved_s = frame.time_s
            return self._go_blind(blind) if frame.time_s - self._sighted_s >= _BLIND_S else None
        self._sighted_s = frame.time_s
        if not self._following or not self._rest:
            return self._begin(frame, view, previous)
        if not self._movement:
            if not has_movement(view.changed_from(self._rest)):
                if frame.time_s - self._rest_s >= _REFRESH_S:  # Daylight changes slowly.
                    self._come_to_rest(frame, view)
                return None
            self._movement = Movement(self._rest)
        elif not has_movement(view.changed_from(previous)):
            return self._while_still(self._movement, frame, view)
        self._movement.add(view)
        self._moved_s, self._waits_s = frame.time_s, [_CLEAR_S, _HAND_WAIT_S, _LONGEST_WAIT_S]
        return None

    def _obscured(self, view: SmallFrame) -> Blind | None:
        if view.is_dark:
            return Blind("dark")
        if self._rest and view.is_featureless:
            # A bare mat is featureless too, but keeps roughly its colour and brightness.
            gain = view.gain_over(self._rest)
            if max(gain.max(), 1 / gain.min()) > 2.2 or gain.max() / gain.min() > 1.45:
                return Blind("covered")
        return None

    def _go_blind(self, blind: Blind) -> Blind | None:
        is_new = not self._blind or self._blind.reason != blind.reason
        self._blind, self._following = blind, False
        return blind if is_new else None

    def _begin(self, frame: Frame, view: SmallFrame, previous: SmallFrame) -> Seeing | None:
        if has_movement(view.changed_from(previous)):
            self._moved_s = frame.time_s
        if self._blind and frame.time_s - self._moved_s < _CLEAR_S:
            return None
        self._blind, self._following = None, True
        self._come_to_rest(frame, view)
        return Seeing(self._pile.start_from(frame.picture, view))

    def _while_still(self, movement: Movement, frame: Frame, view: SmallFrame) -> Sighting | None:
        if frame.time_s - self._moved_s < self._waits_s[0]:
            return None
        waited_s = self._waits_s.pop(0)
        arm = reaching_in(view.changed_from(movement.before))
        top = self._pile.top_quad
        over_pile = arm.any() if top is None else share(arm, view.under(top)) > 0.03
        if over_pile and waited_s == _CLEAR_S:
            return None
        change = self._pile.judge(movement, frame.picture, view)
        sighting = change.sighting
        if waited_s == _CLEAR_S:
            held = change.tops and share(arm, view.under(change.tops[-1].quad)) > 0.03
            if held or change.doubtful:
                return None
        elif waited_s == _HAND_WAIT_S and over_pile and sighting and not _is_sure_play(sighting):
            return None
        self._pile.accept(change)
        self._come_to_rest(frame, view)
        return sighting

    def _come_to_rest(self, frame: Frame, view: SmallFrame) -> None:
        self._rest, self._rest_s, self._movement = view, frame.time_s, None


def _is_sure_play(sighting: Sighting) -> bool:
    return isinstance(sighting, Laid) and sighting.reading.card is not None
