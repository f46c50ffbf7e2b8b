"""The exact edge of one card on a plain ground. Every later reading rests on it."""

from itertools import chain

import cv2
import numpy as np

from launcher.camera.outlines import outlines
from launcher.camera.pictures import Picture, Plane, brightness
from launcher.camera.quads import CROP_SIZE, Quad, box, mapped, meeting_points, sides_px, turned

_ASPECTS = (1.25, 1.9)
_MARGIN_PX = 28
_LEAST_CONTRAST = 20


def lone_card(picture: Picture) -> Quad | None:
    shapes = [quad for quad in chain(*outlines(picture)) if _card_shaped(quad)]
    for shape in sorted(shapes, key=cv2.contourArea, reverse=True)[:12]:
        quad = _snapped(picture, shape)
        if quad is not None and _card_shaped(quad):
            return quad
    return None


def _card_shaped(quad: Quad) -> bool:
    width, height = sides_px(quad)
    return _ASPECTS[0] * width < height < _ASPECTS[1] * width


def _snapped(picture: Picture, rough: Quad) -> Quad | None:
    """Comes in from the ground on each side, so it meets the border and not the panel in it."""
    width, height = (side + 2 * _MARGIN_PX for side in CROP_SIZE)
    to_flat = cv2.getPerspectiveTransform(rough, box(*CROP_SIZE, _MARGIN_PX))
    flat = cv2.warpPerspective(cv2.cvtColor(picture, cv2.COLOR_BGR2BGRA), to_flat, (width, height))
    rim = np.concatenate((flat[0], flat[-1], flat[:, 0], flat[:, -1]))
    rim = rim[rim[:, 3] == 255]
    if not rim.size:
        return None
    ground = np.median(rim[:, :3], axis=0)
    contrast = brightness(np.abs(flat[..., :3] - ground).astype(np.uint8)) * (flat[..., 3] == 255)

    # Left, top, right and bottom, each turned to lie along the top.
    sides = []
    corners = turned(box(width, height), 3)
    for quarters, (start, end) in enumerate(zip(corners, turned(corners, 1), strict=True)):
        line = _top_edge(np.rot90(contrast, quarters - 1))
        if line is None:
            return None
        along = (end - start) / np.hypot(*(end - start))
        axes = np.array([along, (-along[1], along[0])])
        sides.append((start + line[0] @ axes, line[1] @ axes))
    quad = meeting_points(*map(np.array, zip(*sides, strict=True)))
    return None if quad is None else mapped(quad, np.linalg.inv(to_flat))


def _top_edge(contrast: Plane) -> tuple[Plane, Plane] | None:
    """A point on it and its direction, if it is clear and straight."""
    inset = _MARGIN_PX + 16
    strip = contrast[: 2 * _MARGIN_PX, inset:-inset]
    strongest = strip.max(axis=0)
    if np.median(strongest) < _LEAST_CONTRAST:
        return None
    depths = (strip > 0.5 * strongest).argmax(axis=0)
    points = np.column_stack((np.arange(len(depths)) + inset + 0.5, depths)).astype(np.float32)
    across, down, x, y = cv2.fitLine(points, cv2.DIST_L1, 0, 0.01, 0.01).ravel()
    strays_px = np.abs((points - (x, y)) @ (down, -across))
    if np.percentile(strays_px, 70) > 1.5 or np.median(depths) < 2:
        return None
    return np.array((x, y)), np.array((across, down)) * np.sign(across)
