"""A tiny copy of a frame, which says cheaply whether the picture is dark or has changed."""

from functools import cached_property

import cv2
import numpy as np

from launcher.camera.pictures import Picture, Plane, scaled

_DARK_LEVEL = 28
_LEAST_SHIFT_PX = 6  # A smaller shift cannot be told from a card that lands on an identical one.
_LEAST_PEAK = 0.3  # A weaker phase correlation is chance, as when one picture is a bare table.
_NEIGHBORS = np.ones((3, 3), np.uint8)


class Thumbnail:
    """A frame that has been shrunk, usually to `SIDE_PX`."""

    SIDE_PX = 80

    def __init__(self, pixels: Picture) -> None:
        self._pixels, self.shape = pixels, pixels.shape
        self._sample = self._pixels[1::3, 1::3].reshape(-1, 3).astype(np.float32) + 1

    @property
    def is_dark(self) -> bool:
        return bool(np.count_nonzero(self._pixels > _DARK_LEVEL) < 0.005 * self._pixels.size)

    def differs_from(self, other: "Thumbnail") -> bool:
        """Whether something has changed, other than the light or a wobble of the camera."""
        relit = cv2.transform(self._pixels, np.diag(1 / self._gain_over(other)))
        darkest, brightest = other._usual_range
        return bool(np.count_nonzero(cv2.inRange(relit, darkest, brightest) == 0) > 3)

    def hides(self, other: "Thumbnail") -> bool:
        """Whether something blank, such as a cloth, has taken the place of the other picture."""
        contrast = cv2.morphologyEx(self._pixels, cv2.MORPH_GRADIENT, _NEIGHBORS)
        if (contrast > 0.25 * self._pixels + 14).mean() > 0.002:
            return False
        gain = self._gain_over(other)  # A bare table is blank too, but keeps its colour.
        return bool(max(gain.max(), 1 / gain.min()) > 2.2 or gain.max() / gain.min() > 1.45)

    @cached_property
    def _usual_range(self) -> tuple[Plane, Plane]:
        """The least and the most that each pixel could be, if nothing but the camera had moved."""
        darkest = cv2.addWeighted(cv2.erode(self._pixels, _NEIGHBORS), 0.84, self._pixels, 0, -6)
        brightest = cv2.convertScaleAbs(cv2.dilate(self._pixels, _NEIGHBORS), alpha=1.18, beta=6)
        return darkest, brightest

    def _gain_over(self, other: "Thumbnail") -> Plane:
        """How much brighter each channel is, over most of the picture."""
        ratios = self._sample / other._sample
        return np.asarray(np.partition(ratios, len(ratios) // 2, axis=0)[len(ratios) // 2])


def likely_shift(before: Picture, after: Picture) -> Plane | None:
    """How far most of the picture seems to have moved, as x and y. It is None if it has not."""
    greys = (scaled(each, 0.25) @ np.ones(3, np.float32) for each in (before, after))
    found, peak = cv2.phaseCorrelate(*greys)
    shift = 4 * np.array(found, np.float32)
    is_plausible = _LEAST_SHIFT_PX < np.hypot(*shift) < min(after.shape[:2]) / 3
    return shift if is_plausible and peak >= _LEAST_PEAK else None


def shift_between(before: Picture, after: Picture) -> Plane | None:
    """How far the whole picture has moved, as x and y. It is None if anything else has changed."""
    if (shift := likely_shift(before, after)) is None:
        return None
    # The edge that has come into view is taken from the later picture.
    matrix, border = np.array([(1, 0, shift[0]), (0, 1, shift[1])]), cv2.BORDER_TRANSPARENT
    moved = cv2.warpAffine(before, matrix, after.shape[1::-1], after.copy(), borderMode=border)
    expected, seen = (Thumbnail(cv2.blur(scaled(each, 0.25), (2, 2))) for each in (moved, after))
    return None if seen.differs_from(expected) else shift
