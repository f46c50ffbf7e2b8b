"""Painting the mat, cards and hands, and what a camera makes of them."""

from typing import NamedTuple

import cv2
import numpy as np

from launcher.camera.pictures import Picture, scaled
from launcher.camera.quads import box, quad_at
from launcher.camera.simulated.art import HEIGHT_PX, WIDTH_PX, Color

SIZE_PX = (640, 480)
MAT = (66, 74, 52)
_CARD_WIDTH_PX = 104
_GRAIN = 5


class Pose(NamedTuple):
    x: float
    y: float
    angle_deg: float
    scale: float = 1

    def towards(self, other: "Pose", part: float) -> "Pose":
        return Pose(*(a + (b - a) * part for a, b in zip(self, other, strict=True)))


def bare_mat() -> Picture:
    shade = np.linspace(1.08, 0.92, SIZE_PX[0])[None, :, None]
    return np.repeat(shade * MAT, SIZE_PX[1], axis=0).astype(np.uint8)


def paint_card(canvas: Picture, art: Picture, pose: Pose, smear_px: int = 0) -> None:
    width = _CARD_WIDTH_PX * pose.scale
    quad = quad_at(pose.x, pose.y, width, width * HEIGHT_PX / WIDTH_PX, pose.angle_deg)
    left, top = np.maximum(quad.min(axis=0).astype(int) - 8, 0)
    right, bottom = np.clip(quad.max(axis=0).astype(int) + 8, 0, SIZE_PX)
    if right <= left or bottom <= top:
        return
    art = scaled(art, 0.5)
    place = cv2.getPerspectiveTransform(box(*art.shape[1::-1]), (quad - (left, top)).astype("f4"))
    size = (int(right - left), int(bottom - top))
    card = cv2.warpAffine(art, place[:2], size, borderValue=(90, 90, 90, 0))
    if smear_px:
        card = cv2.blur(card, (smear_px, smear_px))
    opacity = cv2.extractChannel(card, 3).astype(np.float32) / 255
    under = canvas[top:bottom, left:right]
    under[:] = cv2.blendLinear(cv2.cvtColor(card, cv2.COLOR_BGRA2BGR), under, opacity, 1 - opacity)


def paint_hand(canvas: Picture, x: float, y: float, from_deg: float, skin: Color) -> None:
    """Its fingertips are at `x` and `y`, and its arm leaves the picture towards `from_deg`."""
    back = np.array([np.cos(np.radians(from_deg)), np.sin(np.radians(from_deg))])
    side = np.array([-back[1], back[0]])

    def limb(on: Picture, start: tuple[int, int], end: int, width: int, color: Color) -> None:
        ends = [(x, y) + side * start[0] + back * along for along in (start[1], end)]
        cv2.line(on, ends[0].astype(int).tolist(), ends[1].astype(int).tolist(), color, width)

    shadow = np.zeros((SIZE_PX[1] // 8, SIZE_PX[0] // 8, 3), np.uint8)
    ends = [((x + 22, y + 16) + back * along) / 8 for along in (50, 900)]
    cv2.line(shadow, ends[0].astype(int).tolist(), ends[1].astype(int).tolist(), (70,) * 3, 15)
    light = cv2.resize(255 - cv2.blur(shadow, (5, 5)), SIZE_PX)
    cv2.multiply(canvas, light, canvas, 1 / 255)
    crease = (skin[0] * 3 // 4, skin[1] * 3 // 4, skin[2] * 3 // 4)
    for finger in ((-36, 26), (36, 20), (-12, 10), (12, 8)):
        limb(canvas, finger, 120, 26, crease)
        limb(canvas, finger, 120, 21, skin)
    limb(canvas, (0, 130), 900, 100, skin)


class Sensor:
    """Adds the lamp's colour, and grain."""

    def __init__(self, seed: int) -> None:
        self._chance = np.random.default_rng(seed)
        shape = (SIZE_PX[1] + 64, SIZE_PX[0], 3)
        self._grain = self._chance.integers(0, 2 * _GRAIN + 1, shape, np.uint8)
        self.light = (1.0, 1.0, 1.0)

    def expose(self, canvas: Picture) -> Picture:
        lit = cv2.transform(canvas, np.column_stack((np.diag(self.light), [-_GRAIN] * 3)))
        row = self._chance.integers(64)
        return cv2.add(lit, self._grain[row : row + SIZE_PX[1]])
