"""Quads, which are the four corners of a card in a picture, and flattening a card from one."""

from collections.abc import Iterable
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from launcher.camera.pictures import Picture, Plane

Quad = NDArray[Any]
"""Four corners as x and y, clockwise. The first two are the ends of a short side."""

CROP_SIZE = (128, 192)


def box(width: float, height: float) -> Quad:
    """The outer corners of an image, whose pixels have their centres on whole numbers."""
    return np.array([(0, 0), (width, 0), (width, height), (0, height)], np.float32) - 0.5


def quad_at(x: float, y: float, width: float, height: float, angle_deg: float) -> Quad:
    cos, sin = np.cos(np.radians(angle_deg)), np.sin(np.radians(angle_deg))
    corners = np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)]) * (width / 2, height / 2)
    return np.asarray(corners @ [(cos, sin), (-sin, cos)] + (x, y), np.float32)


def area_px(quad: Quad) -> float:
    return max(1, cv2.contourArea(quad))


def length_px(quad: Quad) -> float:
    """The length of a card that covers as many pixels when it is seen from above."""
    return float(np.sqrt(1.5 * area_px(quad)))


def foreshortening(quad: Quad) -> float:
    """The cosine of the angle from which a card is seen, which is 1 from straight above."""
    across, along = quad[1] - quad[0] + quad[2] - quad[3], quad[3] - quad[0] + quad[2] - quad[1]
    widest, narrowest = np.linalg.svd([1.5 * across, along], compute_uv=False)
    return float(narrowest / widest)


def grown(quad: Quad, factor: float) -> Quad:
    middle = quad.mean(axis=0)
    return np.asarray(middle + factor * (quad - middle), np.float32)


def distance(one: Quad, other: Quad) -> float:
    """The mean distance between two quads' corners, in card lengths, whichever way up."""
    apart = np.hypot(*(one - (other, other[[2, 3, 0, 1]])).T)
    return float(apart.sum(axis=0).min()) / 4 / length_px(one)


def overlap(quad: Quad, other: Quad) -> float:
    """The share of `quad` that `other` covers."""
    return cv2.intersectConvexConvex(quad, other)[0] / area_px(quad)


def flatten(picture: Picture, quad: Quad, size: tuple[int, int] = CROP_SIZE) -> Picture:
    """The card upright at `size`."""
    # A warp only samples, so a large card is warped large and then averaged down.
    larger = min(max(round(length_px(quad) / size[1]), 1), 4)
    large = (size[0] * larger, size[1] * larger)
    transform = cv2.getPerspectiveTransform(quad, box(*large))
    flat = cv2.warpPerspective(picture, transform, large, borderMode=cv2.BORDER_REPLICATE)
    return cv2.resize(flat, size, interpolation=cv2.INTER_AREA)


def mask_of(quads: Iterable[Quad], shape: tuple[int, ...]) -> Plane:
    mask = np.zeros(shape[:2], np.uint8)
    for quad in quads:
        cv2.fillConvexPoly(mask, np.round(quad).astype(np.int32), (1,))
    return mask.view(bool)


def correlation(before: Picture, after: Picture, place: Quad, covers: Iterable[Quad] = ()) -> float:
    """How alike two pictures are in one place, up to 1, even if that has been nudged a little.

    The parts under `covers` are left out. If too little remains to compare, the result is 0.
    """
    size, inner = (32, 48), np.s_[2:-2, 2:-2]
    covered = mask_of((grown(cover, 1.06) for cover in covers), before.shape).view(np.uint8)
    mask = (flatten(covered * 255, place, size)[inner] < 55).view(np.uint8)
    if mask.mean() < 0.12:
        return 0
    one, other = flatten(before, place, size), flatten(after, place, size)[inner]
    at_each_shift = cv2.matchTemplate(one, other, cv2.TM_CCOEFF_NORMED, mask=mask)
    return float(np.nan_to_num(at_each_shift, posinf=0).max())
