"""Finding where cards lie in a picture: by their outlines, or by a search on a pile."""

from collections.abc import Iterator
from itertools import chain, combinations

import cv2
import numpy as np

from launcher.camera.pictures import Picture, Plane, band_pass, brightness, scaled, whiteness
from launcher.camera.quads import (
    CROP_SIZE,
    Quad,
    box,
    mapped,
    meeting_points,
    quad_at,
    quad_distance,
    sides_px,
    turned,
)

# These are for `outlines`.
_SIDE_PX = 320
_LEAST_AREA_PX = 300
_LEAST_FILL = 0.86
_MOST_PIECES = 6
# These are for `lone_card`.
_ASPECTS = (1.25, 1.9)
_MARGIN_PX = 28
_LEAST_CONTRAST = 20
# These are for `search`.
_CARD_WIDTH_PX = 22
_STEP_DEG = 10
_LEAST_SCORE = 0.15


def outlines(picture: Picture) -> Iterator[list[Quad]]:
    """Four-sided shapes of any size: cards, the panels inside their borders, and clutter.

    They come in batches, of which the first is usually enough.
    """
    scale = min(1, _SIDE_PX / max(picture.shape[:2]))
    seen: set[tuple[int, ...]] = set()
    for masks in _masks(scaled(picture, scale)):
        found = []
        for hull in chain.from_iterable(map(_hulls, masks)):
            key = tuple(side // 3 for side in cv2.boundingRect(hull))
            if key not in seen and (quad := _bounding_quad(hull)) is not None:
                seen.add(key)
                found.append(((quad + 0.5) / scale - 0.5).astype(np.float32))
        yield found


def _masks(picture: Picture) -> Iterator[list[Plane]]:
    """Batches of guesses at which pixels are paper."""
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
    """The hull of each shape, and of each pair of similar holes, as an oval may split a panel."""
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


def _bounding_quad(hull: Plane) -> Quad | None:
    """Extend the hull's four longest sides until they meet, which restores rounded corners."""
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


def lone_card(picture: Picture) -> Quad | None:
    """The exact edge of one card on a plain background, or None."""
    shapes = [quad for quad in chain(*outlines(picture)) if _card_shaped(quad)]
    for shape in sorted(shapes, key=cv2.contourArea, reverse=True)[:12]:
        quad = _snap_to_edges(picture, shape)
        if quad is not None and _card_shaped(quad):
            return quad
    return None


def _card_shaped(quad: Quad) -> bool:
    width, height = sides_px(quad)
    return _ASPECTS[0] * width < height < _ASPECTS[1] * width


def _snap_to_edges(picture: Picture, rough: Quad) -> Quad | None:
    """Find each edge from the outside in, so that it is the card's and not its panel's."""
    width, height = (side + 2 * _MARGIN_PX for side in CROP_SIZE)
    to_flat = cv2.getPerspectiveTransform(rough, box(*CROP_SIZE, _MARGIN_PX))
    flat = cv2.warpPerspective(cv2.cvtColor(picture, cv2.COLOR_BGR2BGRA), to_flat, (width, height))
    rim = np.concatenate((flat[0], flat[-1], flat[:, 0], flat[:, -1]))
    rim = rim[rim[:, 3] == 255]
    if not rim.size:
        return None
    ground = np.median(rim[:, :3], axis=0)
    contrast = brightness(np.abs(flat[..., :3] - ground).astype(np.uint8)) * (flat[..., 3] == 255)

    # Each side is turned to lie along the top, beginning with the left one.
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
    """A point on the top edge and the edge's direction, or None unless it is clear and straight."""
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


def search(
    white: Plane, usual_card: Plane, size_px: tuple[float, float], changed: Plane, most: int
) -> list[Quad]:
    """Find cards of a known size on a pile, where their outlines run together.

    Return the places and angles that look most like `usual_card`, favouring those in `changed`,
    which is a mask of the whole picture at any size.
    """
    scale = min(1, _CARD_WIDTH_PX / size_px[0])
    width, height = size_px[0] * scale, size_px[1] * scale
    side = int(np.hypot(width, height)) | 1
    small = band_pass(scaled(white, scale), 0.7, 2.5)
    weight = cv2.resize(changed.astype(np.float32), small.shape[::-1], interpolation=cv2.INTER_AREA)
    left, top, across, down = cv2.boundingRect((weight > 0).astype(np.uint8))
    if not across:
        return []
    # A card's middle is among the changed pixels, and its ends may reach past them.
    window = np.s_[top : top + down + side - 1, left : left + across + side - 1]
    scene = np.pad(small / (cv2.blur(np.abs(small), (9, 9)) + 4), side // 2)[window]
    scene = scene.astype(np.float32)
    weight = cv2.blur(weight, (_CARD_WIDTH_PX, _CARD_WIDTH_PX))[top:, left:][:down, :across]
    favour = 0.5 + 0.5 * np.minimum(1, weight / (0.6 * weight.max()))
    card = cv2.resize(usual_card, (round(width), round(height)), interpolation=cv2.INTER_AREA)
    card = band_pass(card, 0.7, 2.5)
    card = card / (float(np.linalg.norm(card)) * card.size**0.5 + 1e-6)

    peaks = []
    for angle_deg in range(0, 180, _STEP_DEG):
        place = quad_at(side // 2, side // 2, width, height, angle_deg)
        turn = cv2.getPerspectiveTransform(box(*card.shape[::-1]), place)
        template = cv2.warpPerspective(card, turn, (side, side))
        scores = cv2.matchTemplate(scene, template, cv2.TM_CCORR) * favour
        for _ in range(2):
            _, score, _, (x, y) = cv2.minMaxLoc(scores)
            cv2.circle(scores, (x, y), _CARD_WIDTH_PX // 4, (0,), cv2.FILLED)
            x_px, y_px = (left + x + 0.5) / scale - 0.5, (top + y + 0.5) / scale - 0.5
            peaks.append((score, quad_at(x_px, y_px, *size_px, angle_deg)))

    found: list[Quad] = []
    for score, quad in sorted(peaks, key=lambda peak: -peak[0]):
        if score > _LEAST_SCORE and all(quad_distance(quad, other) > 0.2 for other in found):
            found.append(quad)
            if len(found) == most:
                break
    return found
