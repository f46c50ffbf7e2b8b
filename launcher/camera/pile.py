"""The top few cards of the pile, and what each spell of movement did to them."""

from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import chain

import numpy as np

from launcher.camera.locating import lone_card
from launcher.camera.matching import likeness
from launcher.camera.movement import Movement, SmallFrame, count, share
from launcher.camera.pictures import Picture, Plane
from launcher.camera.quads import CROP_SIZE, Quad, apart, flatten, quad_round, sides_px
from launcher.camera.reader import Reader, Reading
from launcher.camera.sightings import Clarified, Gone, Laid, Returned, Sighting, TakenBack

_REMEMBERED = 5
_UNMOVED = 0.006  # in card widths, as are these two
_NUDGED = 0.15
_COVERED = 0.12  # the score that a card loses under part of another
_A_CARD = 0.55


@dataclass(frozen=True, eq=False)
class _Top:
    """A card as it last lay on top. Where none was found, `quad` is round what changed."""

    reading: Reading
    quad: Quad
    crop: Picture
    view: SmallFrame


@dataclass(frozen=True, eq=False)
class PileChange:
    """What a spell of movement came to. A `doubtful` one may be a hand that has stopped."""

    sighting: Sighting | None
    tops: tuple[_Top, ...]
    doubtful: bool = False


class Pile:
    def __init__(self, reader: Reader) -> None:
        self.reader = reader
        self._tops: deque[_Top] = deque(maxlen=_REMEMBERED)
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
            self.accept(PileChange(None, (_top(reading, reading.quad, picture, view),)))
        return reading

    def read_top(self, picture: Picture, view: SmallFrame) -> Reading | None:
        """One frame cannot tell which of two whole cards came last, so then it is unsure."""
        if self._tops and (still := self._still_on_top(picture, self._tops[-1])):
            return still
        found = list(self.reader.anywhere(picture))
        sizes = [sides_px(r.quad) for r in found if r.quad is not None and r.score > _A_CARD]
        if size_px := self._size_px or next(iter(sizes), None):
            found += self.reader.among(picture, size_px, view.edges)
        found = sorted((r for r in found if r.score > _A_CARD), key=lambda r: -r.score)
        if not found:
            return None
        best = found[0]
        rivals = [r for r in found if r.score > best.score - _COVERED / 2 and not _same(r, best)]
        if not rivals and best.score > 0.8:
            return best
        guesses = dict.fromkeys(chain(best.guesses[:1], *(r.guesses[:1] for r in rivals)))
        return Reading(None, tuple(guesses | dict.fromkeys(best.guesses))[:3], best.crop, best.quad)

    def accept(self, outcome: PileChange) -> None:
        if isinstance(outcome.sighting, Gone):
            self._lifted = self._tops[-1].reading
        elif outcome.sighting:
            self._lifted = None
        self._tops = deque(outcome.tops, _REMEMBERED)
        if self._tops and self._tops[-1].reading.card:
            self._size_px = sides_px(self._tops[-1].quad)  # the pile grows towards the camera

    def judge(self, movement: Movement, picture: Picture, view: SmallFrame) -> PileChange:
        """Changes nothing until it is accepted."""
        changed, tops = view.changed_from(movement.before), tuple(self._tops)
        if not tops:
            return self._on_bare_mat(movement, picture, view, changed)
        top = tops[-1]
        on_top = view.under(top.quad)
        if count(changed) < 0.005 * count(on_top):
            return PileChange(None, tops)
        found = self._newcomer(movement, picture, view, changed)
        if found and found.quad is not None:
            return self._with_card(movement, _top(found, found.quad, picture, view), picture)
        if uncovered := self._uncovered(movement, picture, view):
            return uncovered
        if still := self._still_on_top(picture, top):
            assert still.quad is not None
            return self._with_card(movement, _top(still, still.quad, picture, view), picture)
        if share(changed, on_top) < 0.1:
            return PileChange(None, tops)
        faded = share(view.edges, on_top) < 0.15 * share(top.view.edges, on_top)
        if faded and count(view.edges & changed) < 0.1 * count(on_top):
            return PileChange(Gone(), ())
        unknown = _top(Reading(), quad_round(changed, 4), picture, view)
        brought = movement.brought(unknown.crop, top.quad, top.quad, view)
        return PileChange(Laid(unknown.reading), (*tops, unknown), doubtful=not brought)

    def _on_bare_mat(
        self, movement: Movement, picture: Picture, view: SmallFrame, changed: Plane
    ) -> PileChange:
        if count(view.edges & changed) < 0.003 * changed.size:
            return PileChange(None, ())
        found = self._newcomer(movement, picture, view, changed) or Reading()
        if not found.card and (edge := lone_card(picture)) is not None:  # fit for a lesson
            found = replace(found, crop=flatten(picture, edge, CROP_SIZE), quad=edge)
        quad = quad_round(changed, 4) if found.quad is None else found.quad
        back = self._lifted and _same(found, self._lifted)
        sighting = Returned(found) if back else Laid(found)
        return PileChange(
            sighting, (_top(found, quad, picture, view),), doubtful=found.quad is None
        )

    def _with_card(self, movement: Movement, new: _Top, picture: Picture) -> PileChange:
        """`new` lies whole on the pile: it was laid, uncovered, or only moved."""
        *below, top = tops = tuple(self._tops)
        laid = PileChange(Laid(new.reading), (*tops, new))
        same = _same(new.reading, top.reading)
        if not new.reading.card and (uncovered := self._uncovered(movement, picture, new.view)):
            return uncovered
        unmoved = same and apart(new.quad, top.quad) < _UNMOVED
        on_twin = same and bool(below) and _same(top.reading, below[-1].reading)
        if not unmoved and movement.brought(
            new.crop, new.quad, top.quad, new.view, on_twin=on_twin
        ):
            return laid
        carried = not unmoved and movement.carried(top.crop, top.quad, new.view)
        if below and not unmoved and _same(new.reading, below[-1].reading):
            offset = apart(new.quad, below[-1].quad)
            if same:
                uncovered_it = carried and offset < apart(new.quad, top.quad) / 3
            else:
                uncovered_it = carried or offset < _NUDGED
            if uncovered_it:
                reading = new.reading if new.reading.card else below[-1].reading
                return PileChange(TakenBack(reading), (*below[:-1], new))
            if same and offset < _NUDGED < apart(new.quad, top.quad):
                return PileChange(None, tops)  # the twin beneath, which shows as well
        if same and _lies_beneath(top, new, movement.before):
            return laid
        if same and top.reading.card and not new.reading.card:
            return PileChange(None, (*below, _Top(top.reading, new.quad, new.crop, new.view)))
        if same or _shown_again(top.reading, new.reading, carried):
            clearer = new.reading.card and not top.reading.card
            return PileChange(Clarified(new.reading) if clearer else None, (*below, new))
        if uncovered := self._uncovered(movement, picture, new.view):
            return uncovered
        still = self._still_on_top(picture, top, anywhere=True)
        if still and still.quad is not None and apart(still.quad, top.quad) > _NUDGED / 2:
            return PileChange(None, (*below, _top(still, still.quad, picture, new.view)))
        if not below and carried and not still:
            return PileChange(TakenBack(new.reading), (new,))  # a card from before it was watching
        return PileChange(laid.sighting, laid.tops, doubtful=not new.reading.card)

    def _uncovered(
        self, movement: Movement, picture: Picture, view: SmallFrame
    ) -> PileChange | None:
        """The top card has left, and the one before it lies where it did."""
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

    def _newcomer(
        self, movement: Movement, picture: Picture, view: SmallFrame, changed: Plane
    ) -> Reading | None:
        """The card that is most clearly there, among those that were not."""
        best = None
        for reading in self._cards(picture, changed):
            assert reading.quad is not None
            if reading.score < _A_CARD or (best and reading.score < best.score - _COVERED / 2):
                continue
            recolored = share(changed, view.under(reading.quad)) > 0.6
            if recolored or movement.is_news(reading.quad, view):
                if reading.card:
                    return reading
                best = reading if not best or reading.score > best.score else best
            elif reading.score > 0.8 and share(view.under(reading.quad), changed) > 0.6:
                return reading  # only its symbol, or its place, is a little different
        return best

    def _cards(self, picture: Picture, changed: Plane) -> Iterator[Reading]:
        if self._size_px and self._tops:
            yield from self.reader.among(picture, self._size_px, changed)
        yield from self.reader.anywhere(picture)
        if self._size_px and not self._tops:
            yield from self.reader.among(picture, self._size_px, changed)

    def _still_on_top(self, picture: Picture, top: _Top, anywhere: bool = False) -> Reading | None:
        found = self.reader.near(picture, [top.quad])
        if anywhere:
            everywhere = np.ones(top.view.edges.shape, bool)
            found = chain(found, self.reader.among(picture, sides_px(top.quad), everywhere))
        whole = (r for r in found if r.score > top.reading.score - _COVERED / 2)
        return next((r for r in whole if _same(r, top.reading)), None)


def _top(reading: Reading, quad: Quad, picture: Picture, view: SmallFrame) -> _Top:
    crop = flatten(picture, quad, CROP_SIZE) if reading.crop is None else reading.crop
    return _Top(reading, quad, crop, view)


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


def _lies_beneath(old: _Top, new: _Top, before: SmallFrame) -> bool:
    """Whether much of the old card still shows, unchanged, beside the new."""
    showing = new.view.under(old.quad) & ~new.view.under(new.quad)
    much = share(showing, new.view.under(old.quad)) > 0.25
    return much and share(new.view.changed_from(before), showing) < 0.12
