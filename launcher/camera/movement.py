"""Comparing small frames, to find what moved over the pile and how a card got there.

When a card lands on an identical card, the picture changes about as much as when the table is
bumped. Only seeing the card arrive tells the two apart.
"""

from collections import deque
from functools import cached_property, reduce

import cv2
import numpy as np

from launcher.camera.pictures import Picture, Plane, band_pass, brightness, scaled, whiteness
from launcher.camera.quads import Quad, flatten, mask_of, sides_px

_SPECK = np.ones((2, 2), np.uint8)
_DARK_LEVEL = 28
_KEPT_AT_EACH_END = 12
_TOUCHED = 0.2  # The top card counts as touched once this share of it has changed.
_LEAST_PRINT = 0.025  # A card counts as seen off the pile once this share of it shows.


class SmallFrame:
    """A frame at half size and at a quarter. Every mask here has the quarter's size."""

    def __init__(self, picture: Picture) -> None:
        self.half = scaled(picture, 0.5)
        self.small = scaled(self.half, 0.5)
        self._sample = self.small[2::5, 2::5].reshape(-1, 3).astype(np.float32) + 1

    def gain_over(self, other: "SmallFrame") -> Plane:
        """How much brighter each channel is, over most of the picture."""
        ratios = self._sample / other._sample
        return np.partition(ratios, len(ratios) // 2, axis=0)[len(ratios) // 2]  # type: ignore[no-any-return]

    def changed_from(self, other: "SmallFrame") -> Plane:
        """A mask of the pixels that differ, after any change of light has been cancelled."""
        relit = cv2.transform(other.small, np.diag(self.gain_over(other)))
        difference = cv2.absdiff(self.small, relit)
        allowed = cv2.convertScaleAbs(cv2.max(self.small, relit), alpha=0.07, beta=3)
        grain = np.sort(difference[2::5, 2::5], axis=None)
        changed = brightness(cv2.subtract(difference, allowed)) > 2 * int(grain[grain.size // 2])
        return cv2.morphologyEx(changed.view(np.uint8), cv2.MORPH_OPEN, _SPECK).view(bool)

    def under(self, quad: Quad) -> Plane:
        return mask_of(quad / 4, self.small.shape)

    @property
    def is_dark(self) -> bool:
        return count(self._sample > _DARK_LEVEL) < 0.005 * self._sample.size

    @cached_property
    def edges(self) -> Plane:
        """A mask of the places with sharp contrast, as print has."""
        green = cv2.extractChannel(self.small, 1)
        contrast = cv2.morphologyEx(green, cv2.MORPH_GRADIENT, np.ones((3, 3), np.uint8))
        return contrast > cv2.convertScaleAbs(green, alpha=0.2, beta=10)

    @property
    def is_featureless(self) -> bool:
        return count(self.edges) < 0.002 * self.edges.size


def count(mask: Plane) -> int:
    return int(np.count_nonzero(mask))


def share(mask: Plane, of: Plane) -> float:
    """The share of the mask `of` that is also in `mask`."""
    return count(mask & of) / max(1, count(of))


def has_movement(changed: Plane) -> bool:
    """Whether anything changed away from the margins, where sleeves come and go."""
    down, across = (side // 10 for side in changed.shape)
    return count(changed[down:-down, across:-across]) > 0.0015 * changed.size


def reaching_in(changed: Plane) -> Plane:
    """The changes that are joined to the picture's edge, as an arm is and a card is not."""
    joined = cv2.dilate(changed.view(np.uint8), np.ones((3, 3), np.uint8))
    blobs, labels = cv2.connectedComponents(joined)
    rim = np.concatenate((labels[0], labels[-1], labels[:, 0], labels[:, -1]))
    on_rim = np.bincount(rim, minlength=blobs) >= 6
    on_rim[0] = False
    return np.take(on_rim, np.asarray(labels, np.int32))


class Movement:
    """The frames since the pile was last at rest. Of a long movement, both ends are kept."""

    def __init__(self, before: SmallFrame) -> None:
        self.before = before
        self._first: list[SmallFrame] = []
        self._last: deque[SmallFrame] = deque(maxlen=_KEPT_AT_EACH_END)

    def add(self, view: SmallFrame) -> None:
        (self._first if len(self._first) < _KEPT_AT_EACH_END else self._last).append(view)

    def brought(
        self,
        crop: Picture,
        quad: Quad,
        old_top: Quad,
        after: SmallFrame,
        *,
        on_same_card: bool = False,
    ) -> bool:
        """Whether a card like `crop` was seen off the pile while the old top card lay untouched.

        `on_same_card` says that the old top card lay on an identical one, so that the pile looks
        the same without it.
        """
        detector = _CardDetector(crop, quad, self.before, after)
        on_top = after.under(old_top)
        differs = after.changed_from(self.before) & on_top
        untouched = True
        for view in (*self._first, *self._last):
            moved = view.changed_from(self.before)
            if detector.seen_in(view):
                as_before = share(~moved, differs)
                as_after = share(~view.changed_from(after), differs)
                if untouched or (not on_same_card and as_before > max(0.6, 3 * as_after)):
                    return True
            untouched = untouched and share(moved, on_top) < _TOUCHED
        return False

    def carried(self, crop: Picture, quad: Quad, after: SmallFrame) -> bool:
        """Whether a card like `crop` was seen off the pile at all."""
        return any(
            map(_CardDetector(crop, quad, self.before, after).seen_in, (*self._first, *self._last))
        )

    def is_new(self, quad: Quad, after: SmallFrame) -> bool:
        """Whether what lies in `quad` was not there before, nor within a few pixels of there."""
        size, reach = (24, 36), 3
        now = band_pass(flatten(whiteness(after.half), quad / 2, size, reach), 0.7, 3)
        then = band_pass(flatten(whiteness(self.before.half), quad / 2, size, reach), 0.7, 3)
        scores = cv2.matchTemplate(then, now[reach:-reach, reach:-reach], cv2.TM_CCOEFF_NORMED)
        return bool(scores.max() < 0.85)


def _main_colors(pixels: Plane) -> Plane:
    """The commonest colours: one for most cards, and up to four for a wild."""
    colors: list[Plane] = []
    least = len(pixels) / 8
    while len(pixels) and len(colors) < 4:
        bins = (pixels // 32).astype(int) @ (64, 8, 1)
        color = np.median(pixels[bins == np.bincount(bins).argmax()], axis=0)
        near = np.abs(pixels - color).max(axis=1) < 40
        if colors and near.sum() < least:
            break
        colors.append(color)
        pixels = pixels[~near]
    return np.array(colors)


class _CardDetector:
    """A detector of one card's ink next to its paper, anywhere off the pile."""

    def __init__(self, crop: Picture, quad: Quad, before: SmallFrame, after: SmallFrame) -> None:
        pixels = crop[::4, ::4].reshape(-1, 3)
        pixels = pixels[np.argsort(pixels.min(axis=1))]
        self._inks = _main_colors(pixels[: len(pixels) * 2 // 5])
        self._paper = np.median(pixels[-len(pixels) // 8 :], axis=0)
        self._after = after
        side_px = max(5, int(sides_px(quad)[0] / 15) | 1)
        self._thinner_than_a_finger = cv2.getStructuringElement(cv2.MORPH_RECT, (side_px,) * 2)
        self._least_px = _LEAST_PRINT * cv2.contourArea(quad) / 4
        at_rest = cv2.bitwise_or(self._paper_in(before), self._paper_in(after))
        self._off_pile = cv2.bitwise_not(cv2.dilate(at_rest, np.ones((13, 13), np.uint8)))

    def seen_in(self, view: SmallFrame) -> bool:
        off_pile = cv2.bitwise_and(self._print_in(view), self._off_pile)
        return cv2.countNonZero(off_pile) > self._least_px

    def _print_in(self, view: SmallFrame) -> Plane:
        gain = view.gain_over(self._after)
        reach = 0.13 * (self._paper * gain).max()
        masks = (cv2.inRange(view.half, ink - reach, ink + reach) for ink in self._inks * gain)
        inked = reduce(cv2.bitwise_or, masks)
        return cv2.bitwise_and(inked, cv2.dilate(self._paper_in(view), np.ones((7, 7), np.uint8)))

    def _paper_in(self, view: SmallFrame) -> Plane:
        gain = view.gain_over(self._after)
        contrast = (self._paper * gain).min() - (self._inks * gain).min()
        thin = cv2.morphologyEx(whiteness(view.half), cv2.MORPH_TOPHAT, self._thinner_than_a_finger)
        # Movement smears a white border into its neighbours, so much of its contrast is lost.
        return cv2.threshold(thin, 0.3 * float(contrast), 255, cv2.THRESH_BINARY)[1]
