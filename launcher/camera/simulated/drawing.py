"""Drawing the simulator's pictures: the project's own cards, the table, hands, and camera noise."""

from dataclasses import dataclass
from functools import cache

import cv2
import numpy as np

from launcher.camera.pictures import Picture, scaled
from launcher.camera.quads import box, quad_at
from rules import Card
from rules.games import every_rulebook

WIDTH_PX, HEIGHT_PX = 224, 348
ACTION_PICTURES = 4
SIZE_PX = (640, 480)
_TABLE_COLOR = (66, 74, 52)
_CARD_WIDTH_PX = 104
_GRAIN = 5

Color = tuple[int, int, int]
_Stroke = list[tuple[float, float]]
_PAPER, _BLACK = (240, 243, 245), (38, 32, 30)
_INKS = {
    "red": (52, 48, 214), "yellow": (40, 196, 240), "green": (84, 150, 36),
    "blue": (205, 108, 36), "pink": (160, 72, 226),
}  # fmt: skip


def _ring(x: float, y: float, radius: float, start_deg: int = 0, end_deg: int = 360) -> _Stroke:
    angles = np.radians(np.arange(start_deg, end_deg + 1, 15))
    return [(x + radius * np.cos(angle), y + radius * np.sin(angle)) for angle in angles]


def _line(*numbers: float) -> _Stroke:
    return list(zip(numbers[::2], numbers[1::2], strict=True))


def _frame(left: float, top: float, right: float, bottom: float) -> _Stroke:
    return _line(left, top, right, top, right, bottom, left, bottom, left, top)


# The symbols are pen strokes on a square from -10 to 10. Other faces get digits.
_SYMBOLS: dict[str, list[_Stroke]] = {
    "skip": [_ring(0, 0, 9), _line(-6, 6, 6, -6)],
    "reverse": [
        _line(-4, 0, 6, -10, -1, -10, 6, -10, 6, -3),
        _line(4, 0, -6, 10, 1, 10, -6, 10, -6, 3),
    ],
    "direction": [_line(-4, 10, -4, -10, -9, -4), _line(4, -10, 4, 10, 9, 4)],
    "discard-all": [*(_frame(x, -14, x + 6, -3) for x in (-7, -1, 5)), _frame(-10, 5, 0, 14)],
    "trade-hands": [_frame(-10, -10, -2, 1), _frame(2, -1, 10, 10)],
    "again": [_ring(0, 0, 9, 0, 285), _line(-2, -13, 4, -9, -1, -3)],
    "shot": [_line(-8, -10, 8, -10, 5, 10, -5, 10, -8, -10), _line(-6, -2, 6, -2)],
    "roll": [_frame(-10, -10, 10, 10), *(_ring(at, at, 0.6) for at in (-5, 0, 5))],
    "wild": [],
    "extreme-hit": [_line(-11, 0, 11, 0), _line(0, -15, 0, 15), _ring(0, 0, 2)],
    "all-hit": [_line(-x, -y, x, y) for x, y in ((10, 0), (5, 9), (-5, 9))],
    "hit-fire": [_line(0, -12, 9, 3, 5, 10, -5, 10, -9, 3, -4, -3, -2, 1, 0, -12)],
    "attack-attack": [_line(x - 4, -9, x + 4, 0, x - 4, 9) for x in (-5, 5)],
    "custom": [_frame(-9, -12, 9, 12)],
    "backfire": [[*_ring(2, 0, 7, -90, 90), (-9, 7)], _line(2, -7, -9, -7, -4, -12)],
    "pass-hands": [_line(x, 10, x, top) for x, top in ((-9, 0), (-3, -9), (3, -11), (9, -6))],
}
_ACTIONS: list[list[_Stroke]] = [
    [_ring(0, -8, 3), _line(-9, -7, 0, -1, 9, -7), _line(-6, 12, 0, 4, 0, -3, 0, 4, 6, 12)],
    [_line(-10, 9, 0, -10, 10, 9, -10, 9), _ring(0, 3, 0.6)],
    [_ring(-5, 8, 3), _line(-2, 8, -2, -11, 8, -6)],
    [_ring(-6, -6, 1.5), _ring(6, -6, 1.5), _ring(0, 0, 10, 15, 165)],
]
_LETTERING = {"hit2": "2x", "hit4": "4x", "take2": "+2", "take5": "+5"}


@cache
def card_art(card: Card, picture: int = 0) -> Picture:
    """A card's face, with an alpha channel. `picture` chooses among an Action card's pictures."""
    art = np.zeros((HEIGHT_PX, WIDTH_PX, 4), np.uint8)
    art[..., :3] = _PAPER
    _rounded(art, 0, 18, _PAPER)
    _rounded(art, 13, 12, _ink(card.color) if card.color else _BLACK)
    middle = (WIDTH_PX // 2, HEIGHT_PX // 2)
    has_four_colors = card.face in ("wild", "extreme-hit")
    for quarter, ink in enumerate(list(_INKS.values())[: 4 * has_four_colors]):
        cv2.ellipse(art, middle, (76, 140), 22, 90 * quarter, 90 * quarter + 90, (*ink, 255), -1)
    strokes = _ACTIONS[picture] if card.face == "action" else _SYMBOLS.get(card.face)
    if strokes is None:
        strokes = _lettered(_LETTERING.get(card.face, card.face))
    pens = [(6.4, middle, _BLACK, 22)]
    if not has_four_colors:
        corners = ((1.7, (44, 50)), (-1.7, (WIDTH_PX - 44, HEIGHT_PX - 50)))
        pens += [(6.4, middle, _PAPER, 15), *((*corner, _PAPER, 5) for corner in corners)]
    for scale, at, color, thickness in pens:
        lines = [(np.array(stroke) * scale + at).astype(np.int32) for stroke in strokes]
        cv2.polylines(art, lines, False, (*color, 255), thickness, cv2.LINE_AA)
    return art


def _ink(color: str) -> Color:
    for book in every_rulebook():
        if color in book.inks:
            red, green, blue = bytes.fromhex(book.inks[color][1:])
            return blue, green, red
    return _INKS[color]


def _rounded(art: Picture, inset: int, radius: int, color: Color) -> None:
    near, right, bottom = inset + radius, WIDTH_PX - inset - radius, HEIGHT_PX - inset - radius
    corners = np.array(_frame(near, near, right - 1, bottom - 1), np.int32)
    cv2.fillConvexPoly(art, corners, (*color, 255))
    cv2.polylines(art, [corners], True, (*color, 255), 2 * radius)


_SIX = [_ring(0, 4, 6), _line(-5.5, 1.5, 2, -11)]
_UNDERLINE = _line(-7, 15, 7, 15)
# The digits are drawn here, because OpenCV's lettering differs between its versions.
_GLYPHS: dict[str, list[_Stroke]] = {
    "0": [[(x * 0.6, y) for x, y in _ring(0, 0, 11)]],
    "1": [_line(-4, -6, 1, -11, 1, 11)],
    "2": [[*_ring(0, -5, 6, 180, 390), (-6, 11), (7, 11)]],
    "3": [_ring(0, -6, 5, 210, 450), _ring(0, 5, 6, -90, 150)],
    "4": [_line(3, 11, 3, -11, -8, 5, 8, 5)],
    "5": [[(6, -11), (-4, -11), *_ring(0, 4, 7, -135, 135)]],
    "6": [*_SIX, _UNDERLINE],
    "7": [_line(-7, -11, 7, -11, -2, 11)],
    "8": [_ring(0, -6, 5), _ring(0, 5, 6)],
    "9": [*([(-x, -y) for x, y in stroke] for stroke in _SIX), _UNDERLINE],
    "x": [_line(-6, -3, 6, 11), _line(-6, 11, 6, -3)],
    "+": [_line(-6, 0, 6, 0), _line(0, -6, 0, 6)],
}


def _lettered(text: str) -> list[_Stroke]:
    """The strokes of some digits. A face with no symbol gets digits made from its name."""
    if not set(text) <= set(_GLYPHS):
        text = f"{sum(map(ord, text)) % 89 + 11}"
    scale = 1 if len(text) == 1 else 0.72
    return [
        [((x + 18 * (place - (len(text) - 1) / 2)) * scale, y * scale) for x, y in stroke]
        for place, letter in enumerate(text)
        for stroke in _GLYPHS[letter]
    ]


@dataclass(frozen=True)
class Pose:
    """Where a card lies, and how large it looks."""

    x: float
    y: float
    angle_deg: float
    scale: float = 1


def bare_table() -> Picture:
    shade = np.linspace(1.08, 0.92, SIZE_PX[0])[None, :, None]
    return np.repeat(shade * _TABLE_COLOR, SIZE_PX[1], axis=0).astype(np.uint8)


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
    """Paint a hand with its fingertips at `x` and `y`, whose arm leaves towards `from_deg`."""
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
    """A camera's sensor, which adds the lamp's colour and some grain."""

    def __init__(self, seed: int) -> None:
        self._rng = np.random.default_rng(seed)
        shape = (SIZE_PX[1] + 64, SIZE_PX[0], 3)
        self._grain = self._rng.integers(0, 2 * _GRAIN + 1, shape, np.uint8)
        self.light = (1.0, 1.0, 1.0)

    def expose(self, canvas: Picture) -> Picture:
        lit = cv2.transform(canvas, np.column_stack((np.diag(self.light), [-_GRAIN] * 3)))
        row = self._rng.integers(64)
        return cv2.add(lit, self._grain[row : row + SIZE_PX[1]])
