"""Finding cards of a known size on a pile, where their outlines run together."""

import cv2
import numpy as np

from launcher.camera.pictures import Plane, band_pass, scaled
from launcher.camera.quads import Quad, apart, box, quad_at

_CARD_WIDTH_PX = 22
_STEP_DEG = 10
_LEAST_SCORE = 0.15


def search(
    white: Plane, usual_card: Plane, size_px: tuple[float, float], changed: Plane, most: int
) -> list[Quad]:
    """The places and angles most like `usual_card`, favouring those that have `changed`.

    `changed` is a mask of the whole picture, at any size.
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
        if score > _LEAST_SCORE and all(apart(quad, other) > 0.2 for other in found):
            found.append(quad)
            if len(found) == most:
                break
    return found
