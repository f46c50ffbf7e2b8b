"""Comparing frames at a small size, whatever the light has done between them."""

from functools import cached_property

import cv2
import numpy as np

from launcher.camera.pictures import Picture, Plane, brightness, scaled
from launcher.camera.quads import Quad, mask_of

_SPECK = np.ones((2, 2), np.uint8)
_DARK_LEVEL = 28


class View:
    """A frame at half size, and at a quarter, which is the size of every mask here."""

    def __init__(self, picture: Picture) -> None:
        self.half = scaled(picture, 0.5)
        self.small = scaled(self.half, 0.5)
        self._sample = self.small[2::5, 2::5].reshape(-1, 3).astype(np.float32) + 1

    def gain_over(self, other: "View") -> Plane:
        """How much brighter each channel is, over most of the picture."""
        ratios = self._sample / other._sample
        return np.partition(ratios, len(ratios) // 2, axis=0)[len(ratios) // 2]  # type: ignore[no-any-return]

    def changed_from(self, other: "View") -> Plane:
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
        """Where there is sharp contrast, as print has."""
        green = cv2.extractChannel(self.small, 1)
        contrast = cv2.morphologyEx(green, cv2.MORPH_GRADIENT, np.ones((3, 3), np.uint8))
        return contrast > cv2.convertScaleAbs(green, alpha=0.2, beta=10)

    @property
    def is_featureless(self) -> bool:
        return count(self.edges) < 0.002 * self.edges.size


def count(mask: Plane) -> int:
    return int(np.count_nonzero(mask))


def share(mask: Plane, of: Plane) -> float:
    return count(mask & of) / max(1, count(of))


def stirs(changed: Plane) -> bool:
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
