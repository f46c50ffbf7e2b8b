"""Finding cards of any size by their outlines, with no knowledge of the deck."""

from collections.abc import Iterator
from itertools import chain, combinations

import cv2
import numpy as np

from launcher.camera.pictures import Picture, Plane, brightness, scaled, whiteness
from launcher.camera.quads import Quad, meeting_points, sides_px, turned

_SIDE_PX = 320
_LEAST_AREA_PX = 300
_LEAST_FILL = 0.86
_MOST_PIECES = 6


def outlines(picture: Picture) -> Iterator[list[Quad]]:
    """Four-sided shapes: whole cards, the printed panels inside their borders, and clutter.

    They come in batches, of which the first is usually enough.
    """
    scale = min(1, _SIDE_PX / max(picture.shape[:2]))
    seen: set[tuple[int, ...]] = set()
    for masks in _masks(scaled(picture, scale)):
        found = []
        for hull in chain.from_iterable(map(_hulls, masks)):
            key = tuple(side // 3 for side in cv2.boundingRect(hull))
            if key not in seen and (quad := _quad_round(hull)) is not None:
                seen.add(key)
                found.append(((quad + 0.5) / scale - 0.5).astype(np.float32))
        yield found


def _masks(picture: Picture) -> Iterator[list[Plane]]:
    """Guesses at which pixels are paper."""
    white, bright = whiteness(picture), brightness(picture)
    saturation = cv2.divide(cv2.subtract(bright, white), bright, scale=255)
    darkest, lightest = np.percentile(white[::3, ::3], (2, 99.7))

    def whiter(share: float) -> Plane:
        return (white > int(darkest + share * (lightest - darkest))).view(np.uint8)

    def greyer(level: int) -> Plane:
        return (saturation < level).view(np.uint8)

    def whiter_than_nearby(by: int) -> Plane:
        return cv2.adaptiveThreshold(
            white, 1, cv2.ADAPTIVE_THRESH_MEAN_C, cv2.THRESH_BINARY, 21, -by
        )

    yield [whiter(0.5), greyer(110)]
    yield [whiter(0.3), whiter(0.7), greyer(60), greyer(165)]
    yield [whiter(0.85), whiter_than_nearby(3), whiter_than_nearby(-8)]


def _hulls(mask: Plane) -> Iterator[Plane]:
    """Round each shape, and round each pair of like holes: an oval may cut a panel in two."""
    contours = cv2.findContours(mask, cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)[0]
    holes = []
    for contour in (c for c in contours if len(c) >= 4):
        area = cv2.contourArea(contour, oriented=True)
        if abs(area) < _LEAST_AREA_PX / 4:
            continue
        hull = cv2.convexHull(contour)
        if _LEAST_AREA_PX < cv2.contourArea(hull) < 0.9 * mask.size:
            yield hull
        if area > 0:
            holes.append((area, hull))
    holes.sort(key=lambda hole: -hole[0])
    for (area, one), (smaller, other) in combinations(holes[:_MOST_PIECES], 2):
        if smaller > area / 2.5:
            both = cv2.convexHull(np.vstack((one, other)))
            if cv2.contourArea(both) < 4.5 * (area + smaller):
                yield both


def _quad_round(hull: Plane) -> Quad | None:
    """Extends the four longest sides until they meet, which restores rounded corners."""
    points = cv2.approxPolyDP(hull, 0.008 * cv2.arcLength(hull, True), True)[:, 0].astype(float)
    if len(points) < 4:
        return None
    steps = np.roll(points, -1, axis=0) - points
    headings = np.arctan2(steps[:, 1], steps[:, 0]).tolist()
    chosen: list[int] = []
    for side in np.argsort(-np.hypot(*steps.T)).tolist():
        if all(
            abs((headings[side] - headings[c] + np.pi) % (2 * np.pi) - np.pi) > 0.7 for c in chosen
        ):
            chosen.append(side)
    if len(chosen) < 4:
        return None
    sides = sorted(chosen[:4])
    quad = meeting_points(points[sides], steps[sides])
    if quad is None:
        return None
    width, height = sides_px(quad)
    fill = cv2.contourArea(hull) / max(1, cv2.contourArea(quad))
    if not _LEAST_FILL < fill < 1.12 or max(width, height) > 3 * min(width, height):
        return None
    return quad if width < height else turned(quad, 1)
