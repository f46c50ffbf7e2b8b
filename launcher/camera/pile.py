"""The top few cards of the pile, and working out what a movement did to them."""

from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import chain

import numpy as np

from launcher.camera.locating import lone_card
from launcher.camera.matching import likeness
from launcher.camera.movement import Movement, SmallFrame, count, share
from launcher.camera.pictures import Picture, Plane
from launcher.camera.quads import CROP_SIZE, Quad, bounding_quad, flatten, quad_distance, sides_px
from launcher.camera.reader import Reader, Reading
from launcher.camera.sightings import Clarified, Gone, Laid, Returned, Sighting, TakenBack

_REMEMBERED = 5
_UNMOVED = 0.006  # This distance and the next are in card widths.
_NUDGED = 0.15
_COVERED = 0.12  # A card's score drops by this much when another partly covers it.
_LEAST_CARD_SCORE = 0.55


@dataclass(frozen=True, eq=False)
class _TopCard:
    """A card as it last lay on top. If none was found, `quad` surrounds what changed."""

    reading: Reading
    quad: Quad
    crop: Picture
    view: SmallFrame


@dataclass(frozen=True, eq=False)
class PileChange:
    """What a movement did to the pile. A `doubtful` change may be only a hand that is resting."""

    sighting: Sighting | None
    tops: tuple[_TopCard, ...]
    doubtful: bool = False


class Pile:
    """The cards that were lately on top, with the newest last."""

    def __init__(self, reader: Reader) -> None:
        self.reader = reader
        self._tops: deque[_TopCard] = deque(maxlen=_REMEMBERED)
        self._lifted: Reading | None = None
        self._size_px: tuple[float, float] | None = None

    @property
    def top_quad(self) -> Quad | None:
        return self._tops[-1].quad if self._tops else None

    def start_from(self, picture: Picture, view: SmallFrame) -> Reading | None:
        self._tops.clear()
        self._lifted = None
        reading = self.read_top(picture, view)
        if reading and reading.quad is not None:
            self.accept(PileChange(None, (_top_card(reading, reading.quad, picture, view),)))
        return reading

    def read_top(self, picture: Picture, view: SmallFrame) -> Reading | None:
        """Read the top card from one frame. If two cards show whole, the reading is unsure."""
        if self._tops and (still := self._still_on_top(picture, self._tops[-1])):
            return still
        found = list(self.reader.anywhere(picture))
        sizes = [
            sides_px(r.quad) for r in found if r.quad is not None and r.score > _LEAST_CARD_SCORE
        ]
        if size_px := self._size_px or next(iter(sizes), None):
            found += self.reader.among(picture, size_px, view.edges)
        found = sorted((r for r in found if r.score > _LEAST_CARD_SCORE), key=lambda r: -r.score)
        if not found:
            return None
        best = found[0]
        rivals = [r for r in found if r.score > best.score - _COVERED / 2 and not _same(r, best)]
        if not rivals and best.score > 0.8:
            return best
        guesses = dict.fromkeys(chain(best.guesses[:1], *(r.guesses[:1] for r in rivals)))
        return Reading(None, tuple(guesses | dict.fromkeys(best.guesses))[:3], best.crop, best.quad)

    def accept(self, change: PileChange) -> None:
        if isinstance(change.sighting, Gone):
            self._lifted = self._tops[-1].reading
        elif change.sighting:
            self._lifted = None
        self._tops = deque(change.tops, _REMEMBERED)
        if self._tops and self._tops[-1].reading.card:
            # Cards look larger as the pile grows towards the camera.
            self._size_px = sides_px(self._tops[-1].quad)

    def judge(self, movement: Movement, picture: Picture, view: SmallFrame) -> PileChange:
        """Work out what the movement did. Nothing changes until the result is given to `accept`."""
        changed, tops = view.changed_from(movement.before), tuple(self._tops)
        if not tops:
            return self._on_bare_mat(movement, picture, view, changed)
        top = tops[-1]
        on_top = view.under(top.quad)
        if count(changed) < 0.005 * count(on_top):
            return PileChange(None, tops)
        found = self._new_card(movement, picture, view, changed)
        if found and found.quad is not None:
            return self._with_card(movement, _top_card(found, found.quad, picture, view), picture)
        if uncovered := self._uncovered(movement, picture, view):
            return uncovered
        if still := self._still_on_top(picture, top):
            assert still.quad is not None
            return self._with_card(movement, _top_card(still, still.quad, picture, view), picture)
        if share(changed, on_top) < 0.1:
            return PileChange(None, tops)
        faded = share(view.edges, on_top) < 0.15 * share(top.view.edges, on_top)
        if faded and count(view.edges & changed) < 0.1 * count(on_top):
            return PileChange(Gone(), ())
        unknown = _top_card(Reading(), bounding_quad(changed, 4), picture, view)
        brought = movement.brought(unknown.crop, top.quad, top.quad, view)
        return PileChange(Laid(unknown.reading), (*tops, unknown), doubtful=not brought)

    def _on_bare_mat(
        self, movement: Movement, picture: Picture, view: SmallFrame, changed: Plane
    ) -> PileChange:
        if count(view.edges & changed) < 0.003 * changed.size:
            return PileChange(None, ())
        found = self._new_card(movement, picture, view, changed) or Reading()
        # An exact crop is taken, since an answer may turn it into a lesson.
        if not found.card and (edge := lone_card(picture)) is not None:
            found = replace(found, crop=flatten(picture, edge, CROP_SIZE), quad=edge)
        quad = bounding_quad(changed, 4) if found.quad is None else found.quad
        back = self._lifted and _same(found, self._lifted)
        sighting = Returned(found) if back else Laid(found)
        return PileChange(
            sighting, (_top_card(found, quad, picture, view),), doubtful=found.quad is None
        )

    def _with_card(self, movement: Movement, new: _TopCard, picture: Picture) -> PileChange:
        """Decide whether `new`, which lies whole on the pile, was laid, uncovered or only moved."""
        *below, top = tops = tuple(self._tops)
        laid = PileChange(Laid(new.reading), (*tops, new))
        same = _same(new.reading, top.reading)
        if not new.reading.card and (uncovered := self._uncovered(movement, picture, new.view)):
            return uncovered
        unmoved = same and quad_distance(new.quad, top.quad) < _UNMOVED
        on_same_card = same and bool(below) and _same(top.reading, below[-1].reading)
        if not unmoved and movement.brought(
            new.crop, new.quad, top.quad, new.view, on_same_card=on_same_card
        ):
            return laid
        carried = not unmoved and movement.carried(top.crop, top.quad, new.view)
        if below and not unmoved and _same(new.reading, below[-1].reading):
            offset = quad_distance(new.quad, below[-1].quad)
            if same:
                uncovered_it = carried and offset < quad_distance(new.quad, top.quad) / 3
            else:
                uncovered_it = carried or offset < _NUDGED
            if uncovered_it:
                reading = new.reading if new.reading.card else below[-1].reading
                return PileChange(TakenBack(reading), (*below[:-1], new))
            if same and offset < _NUDGED < quad_distance(new.quad, top.quad):
                # It is the identical card beneath, which shows as well.
                return PileChange(None, tops)
        if same and _lies_beneath(top, new, movement.before):
            return laid
        if same and top.reading.card and not new.reading.card:
            return PileChange(None, (*below, _TopCard(top.reading, new.quad, new.crop, new.view)))
        if same or _shown_again(top.reading, new.reading, carried):
            clearer = new.reading.card and not top.reading.card
            return PileChange(Clarified(new.reading) if clearer else None, (*below, new))
        if uncovered := self._uncovered(movement, picture, new.view):
            return uncovered
        still = self._still_on_top(picture, top, anywhere=True)
        if still and still.quad is not None and quad_distance(still.quad, top.quad) > _NUDGED / 2:
            return PileChange(None, (*below, _top_card(still, still.quad, picture, new.view)))
        if not below and carried and not still:
            # The uncovered card was laid before the camera began to watch.
            return PileChange(TakenBack(new.reading), (new,))
        return PileChange(laid.sighting, laid.tops, doubtful=not new.reading.card)

    def _uncovered(
        self, movement: Movement, picture: Picture, view: SmallFrame
    ) -> PileChange | None:
        """A `TakenBack`, if the top card has left and the one before it lies where it did."""
        *below, top = self._tops
        on_top = view.under(top.quad)
        if not below or share(view.changed_from(movement.before), on_top) < 0.1:
            return None
        as_it_was = share(view.changed_from(below[-1].view), on_top) < 0.05
        if as_it_was or (
            movement.carried(top.crop, top.quad, view)
            and self._still_on_top(picture, below[-1])
            and not self._still_on_top(picture, top, anywhere=True)
        ):
            return PileChange(TakenBack(below[-1].reading), tuple(below))
        return None

    def _new_card(
        self, movement: Movement, picture: Picture, view: SmallFrame, changed: Plane
    ) -> Reading | None:
        """The card that is most clearly there, among those that were not."""
        best = None
        for reading in self._cards(picture, changed):
            assert reading.quad is not None
            if reading.score < _LEAST_CARD_SCORE or (
                best and reading.score < best.score - _COVERED / 2
            ):
                continue
            recolored = share(changed, view.under(reading.quad)) > 0.6
            if recolored or movement.is_new(reading.quad, view):
                if reading.card:
                    return reading
                best = reading if not best or reading.score > best.score else best
            elif reading.score > 0.8 and share(view.under(reading.quad), changed) > 0.6:
                return reading  # Only its symbol, or its place, is a little different.
        return best

    def _cards(self, picture: Picture, changed: Plane) -> Iterator[Reading]:
        if self._size_px and self._tops:
            yield from self.reader.among(picture, self._size_px, changed)
        yield from self.reader.anywhere(picture)
        if self._size_px and not self._tops:
            yield from self.reader.among(picture, self._size_px, changed)

    def _still_on_top(
        self, picture: Picture, top: _TopCard, anywhere: bool = False
    ) -> Reading | None:
        found = self.reader.near(picture, [top.quad])
        if anywhere:
            everywhere = np.ones(top.view.edges.shape, bool)
            found = chain(found, self.reader.among(picture, sides_px(top.quad), everywhere))
        whole = (r for r in found if r.score > top.reading.score - _COVERED / 2)
        return next((r for r in whole if _same(r, top.reading)), None)


def _top_card(reading: Reading, quad: Quad, picture: Picture, view: SmallFrame) -> _TopCard:
    crop = flatten(picture, quad, CROP_SIZE) if reading.crop is None else reading.crop
    return _TopCard(reading, quad, crop, view)


def _same(one: Reading, other: Reading) -> bool:
    if one.card and other.card:
        return one.card == other.card
    if one.crop is None or other.crop is None:
        return False
    if one.guesses[:1] == other.guesses[:1]:
        return likeness(one.crop, other.crop) > 0.7
    colors = {guess.color for guess in (*one.guesses[:1], *other.guesses[:1])}
    return len(colors) == 1 and likeness(one.crop, other.crop) > 0.93


def _shown_again(old: Reading, new: Reading, picked_up: bool) -> bool:
    """Whether an unsure card could be `new`, given that no other was seen to arrive."""
    if old.card:
        return False
    if not old.guesses:
        return new.card is not None
    alike = bool(new.guesses) and new.guesses[0].color in {guess.color for guess in old.guesses}
    return new.card in old.guesses or (picked_up and alike)


def _lies_beneath(old: _TopCard, new: _TopCard, before: SmallFrame) -> bool:
    """Whether much of the old card still shows, unchanged, beside the new."""
    showing = new.view.under(old.quad) & ~new.view.under(new.quad)
    much = share(showing, new.view.under(old.quad)) > 0.25
    return much and share(new.view.changed_from(before), showing) < 0.12
