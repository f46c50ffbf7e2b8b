"""Quads, which are the four corners of a card in a picture, and flattening a card from one."""

from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from launcher.camera.pictures import Picture, Plane

Quad = NDArray[Any]
"""Four corners as x and y, clockwise. The first two are the ends of a short side."""

CROP_SIZE = (128, 192)
_CORNERS_AFTER_QUARTERS = [np.roll(np.arange(4), -quarters) for quarters in range(4)]


def box(width: float, height: float, margin: float = 0) -> Quad:
    """The outer corners of an image, whose pixels have their centres on whole numbers."""
    corners = np.array([(0, 0), (width, 0), (width, height), (0, height)], np.float32)
    return corners + np.float32(margin - 0.5)


def quad_at(x: float, y: float, width: float, height: float, angle_deg: float) -> Quad:
    cos, sin = np.cos(np.radians(angle_deg)), np.sin(np.radians(angle_deg))
    corners = np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)]) * (width / 2, height / 2)
    return np.asarray(corners @ [(cos, sin), (-sin, cos)] + (x, y), np.float32)


def sides_px(quad: Quad) -> tuple[float, float]:
    """The quad's width and height."""
    top, right, bottom, left = _lengths(quad - turned(quad, 1))
    return float(top + bottom) / 2, float(left + right) / 2


def turned(quad: Quad, quarters: int = 2) -> Quad:
    """The same quad, starting from another corner. By default the card is upside down."""
    return quad.take(_CORNERS_AFTER_QUARTERS[quarters % 4], axis=0)


def _lengths(directions: Quad) -> NDArray[Any]:
    return np.hypot(directions[:, 0], directions[:, 1])


def mapped(quad: Quad, transform: NDArray[Any]) -> Quad:
    return cv2.perspectiveTransform(quad[None], transform)[0]  # type: ignore[no-any-return]


def grown(quad: Quad, across: float, along: float) -> Quad:
    unit = quad_at(0, 0, 1, 1, 0)
    return mapped(quad_at(0, 0, across, along, 0), cv2.getPerspectiveTransform(unit, quad))


def quad_distance(one: Quad, other: Quad) -> float:
    """The mean distance between two quads' corners, in card widths, whichever way up."""
    distance_px = min(_lengths(one - way).sum() for way in (other, turned(other))) / 4
    return float(distance_px) / sides_px(one)[0]


def flatten(picture: Picture, quad: Quad, size: tuple[int, int], margin: int = 0) -> Picture:
    """The card upright at `size`, with `margin` pixels of its surroundings."""
    # A warp only samples, so a large card is warped large and then averaged down.
    over = min(max(round(sides_px(quad)[0] / size[0]), 1), 3)
    width, height = size[0] + 2 * margin, size[1] + 2 * margin
    upright = box(size[0] * over, size[1] * over, margin * over)
    transform = cv2.getPerspectiveTransform(quad, upright)
    flat = cv2.warpPerspective(
        picture, transform, (width * over, height * over), borderMode=cv2.BORDER_REPLICATE
    )
    return cv2.resize(flat, (width, height), interpolation=cv2.INTER_AREA) if over > 1 else flat


def mask_of(quad: Quad, shape: tuple[int, ...]) -> Plane:
    mask = np.zeros(shape[:2], np.uint8)
    cv2.fillConvexPoly(mask, np.round(quad).astype(np.int32), (1,))
    return mask.astype(bool)


def bounding_quad(mask: Plane, scale: float) -> Quad:
    """The smallest rectangle around a mask that is `scale` times smaller than its picture."""
    (x, y), (width, height), angle_deg = cv2.minAreaRect(cv2.findNonZero(mask.view(np.uint8)))
    return quad_at(x * scale, y * scale, (width + 1) * scale, (height + 1) * scale, angle_deg)


def meeting_points(starts: NDArray[Any], directions: NDArray[Any]) -> Quad | None:
    """Where each of four lines meets the next, if they go round clockwise."""
    gaps, next_directions = turned(starts, 1) - starts, turned(directions, 1)
    turns = directions[:, 0] * next_directions[:, 1] - directions[:, 1] * next_directions[:, 0]
    if turns.min() <= 0:
        return None
    reach = (gaps[:, 0] * next_directions[:, 1] - gaps[:, 1] * next_directions[:, 0]) / turns
    return np.asarray(starts + reach[:, None] * directions, np.float32)
