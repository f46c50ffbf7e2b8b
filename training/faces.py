"""Drawing card faces in many styles, from fonts and shapes alone."""

import colorsys
import random
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw

from launcher.camera.networks import SYMBOLS
from launcher.camera.simulated.drawing import card_art
from rules import Card
from training.symbols import (
    ALL_SYMBOLS,
    BLACK,
    MADE_UP,
    Color,
    Style,
    draw_symbol,
    fan,
    four_arrows,
    lettering,
)

FACE_SIZE = (128, 192)
NO_HUE = -1.0
_WIDTH, _HEIGHT = 256, 384  # A face is drawn at twice its size, to smooth its edges.
_MIDDLE = (_WIDTH / 2, _HEIGHT / 2)
_HUES_DEG = {"red": (-14, 12), "yellow": (42, 60), "green": (74, 166), "blue": (190, 232)}
_WILD = ("wild", "extreme-hit", "draw4", "back")
_HARD = ("6", "6", "9", "9", "1", "7", "discard-all")  # These are drawn more often.
_BILINEAR = Image.Resampling.BILINEAR


@dataclass(frozen=True)
class Face:
    """A drawn card as RGBA, its place in `ALL_SYMBOLS`, and the hue of its ink in degrees."""

    pixels: NDArray[Any]
    symbol: int
    hue_deg: float


def draw_face(seed: int, fonts: list[Path]) -> Face:
    """A random face. The same seed and fonts always give the same one."""
    rng = random.Random(seed)
    name = rng.choice((*SYMBOLS, *_HARD) if rng.random() < 0.6 else MADE_UP)
    is_black = name in _WILD or (name not in SYMBOLS and rng.random() < 0.2)
    color = rng.choice(list(_HUES_DEG))
    if name in SYMBOLS[: SYMBOLS.index("draw2")] and rng.random() < 0.02:
        # The simulator's cards are included, since `demo --camera` must work with no lesson.
        art = cv2.cvtColor(card_art(Card(None if is_black else color, name)), cv2.COLOR_BGRA2RGBA)
        card, body = Image.fromarray(art), tuple(art[len(art) // 2, 20, :3])
    else:
        hue_deg = rng.uniform(*_HUES_DEG[color]) if rng.random() < 0.88 else rng.uniform(0, 360)
        body = (rng.randint(8, 50),) * 3 if is_black else _ink(rng, hue_deg)
        paper = (rng.randint(228, 252), rng.randint(232, 250), rng.randint(222, 254))
        inks = tuple(_ink(rng, rng.uniform(*limits)) for limits in _HUES_DEG.values())
        card = _draw_card(name, Style(rng, rng.choice(fonts), paper, body, inks), is_black)
    hue_deg = NO_HUE if is_black else 360 * colorsys.rgb_to_hsv(*map(float, body))[0]
    pixels = np.asarray(card.resize(FACE_SIZE, Image.Resampling.LANCZOS))
    return Face(pixels, ALL_SYMBOLS.index(name), hue_deg)


def _ink(rng: random.Random, hue_deg: float) -> Color:
    is_yellow = 35 < hue_deg < 68
    value = rng.uniform(0.75, 1) if is_yellow else rng.uniform(0.42, 0.98)
    red, green, blue = colorsys.hsv_to_rgb(hue_deg % 360 / 360, rng.uniform(0.58, 1), value)
    return int(255 * red), int(255 * green), int(255 * blue)


def _draw_card(name: str, style: Style, is_black: bool) -> Image.Image:
    rng = style.rng
    card = Image.new("RGBA", (_WIDTH, _HEIGHT), (*style.paper, 0))
    draw, border = ImageDraw.Draw(card), rng.uniform(9, 26) if rng.random() < 0.92 else 0
    rim = style.paper if rng.random() < 0.94 else BLACK
    draw.rounded_rectangle((0, 0, _WIDTH - 1, _HEIGHT - 1), rng.uniform(10, 26), rim)
    panel = (border, border, _WIDTH - 1 - border, _HEIGHT - 1 - border)
    draw.rounded_rectangle(panel, rng.uniform(6, 22), style.body)
    if name == "back":
        _draw_back(card, style)
        return card
    is_on_paper = _draw_middle(card, style, style.paper)
    fill = style.body if is_on_paper else style.paper
    if rng.random() < 0.06 and not is_black:
        fill = BLACK
    slant = rng.choice((0, 0, rng.uniform(0, 0.28)))
    _draw_symbol(card, name, style, fill, slant, is_black)
    if name in SYMBOLS or rng.random() < 0.7:
        card = _with_indices(card, name, style, border, slant)
    if rng.random() < 0.2:  # Some editions have a logo, or a mark for colour-blind players.
        logo = draw_symbol(rng.choice(MADE_UP), style, rng.choice((style.paper, *style.inks)))
        place = (_WIDTH - border - rng.uniform(22, 42), border + rng.uniform(20, 36))
        _stamp(card, _fitted(logo, rng.uniform(18, 55), 0, 80), place, 1, 0)
    return card


def _draw_middle(card: Image.Image, style: Style, ink: Color, solid: bool = False) -> bool:
    """Draw the oval, ring or other shape behind the symbol. Return whether it is filled."""
    rng, uniform = style.rng, style.rng.uniform
    kinds = ("oval", "ring", "circle", "panel", "none")
    kind = "oval" if solid else rng.choices(kinds, (4, 4, 1.5, 0.7, 1.5))[0]
    across, down = (
        (uniform(96, 122),) * 2 if kind == "circle" else (uniform(76, 102), uniform(148, 184))
    )
    shape = Image.new("L", card.size)
    draw, (x, y) = ImageDraw.Draw(shape), _MIDDLE
    if kind == "panel":
        draw.rounded_rectangle((x - across, y - down * 0.7, x + across, y + down * 0.7), 18, 255)
    elif kind != "none":
        box = (x - across, y - down, x + across, y + down)
        draw.ellipse(box, 0 if kind == "ring" else 255, 255, rng.randint(4, 11))
        shape = shape.rotate(-uniform(18, 38), _BILINEAR)
    card.paste(ink, (0, 0), shape)
    return kind not in ("ring", "none")


def _draw_back(card: Image.Image, style: Style) -> None:
    rng = style.rng
    _draw_middle(card, style, style.inks[0], solid=True)
    lines = rng.choice((["UNO"], ["UNO"], ["UNO", rng.choice(("EXTREME", "ATTACK!"))]))
    ink = rng.choice((style.inks[1], style.inks[1], style.paper))
    logo = _fitted(lettering("\n".join(lines), style.font, ink, 3), rng.uniform(65, 105), 0, 240)
    turn_deg = rng.choice((rng.uniform(5, 35), rng.uniform(-80, 90)))
    _stamp(card, logo.rotate(turn_deg, _BILINEAR, expand=True), _MIDDLE, 3, 6)


def _draw_symbol(
    card: Image.Image, name: str, style: Style, fill: Color, slant: float, is_black: bool
) -> None:
    rng, uniform = style.rng, style.rng.uniform
    outline, shadow = rng.choice((0, 1, 2, 3)), rng.choice((0, 3, 5, 8))
    has_big_oval = name == "extreme-hit" or (name == "wild" and rng.random() < 0.85)
    # An edition's own wild cards put another symbol on the four colours, and are not plain wilds.
    if has_big_oval or (is_black and name not in SYMBOLS and rng.random() < 0.4):
        oval = draw_symbol("wild", style, fill)
        _stamp(card, _fitted(oval, uniform(250, 325), uniform(0.15, 0.4), 226), _MIDDLE, 0, 0)
        fill, outline = style.paper, max(outline, 2)
    if name == "extreme-hit":
        _stamp(card, _fitted(four_arrows(style), uniform(170, 245), 0, 226), _MIDDLE, 0, 0)
    elif has_big_oval and rng.random() < 0.35:
        word = lettering(rng.choice(("WILD", "WILD", "JOKER")), style.font, rng.choice(style.inks))
        word = _fitted(word, uniform(55, 85), slant, 225).rotate(uniform(0, 35), _BILINEAR, True)
        _stamp(card, word, _MIDDLE, rng.randint(3, 7), shadow)
    elif not has_big_oval:
        larger = {
            "6": 1.15,
            "9": 1.15,
            "draw4": 1.15,
            "hit2": 0.7,
            "reverse": 1.1,
            "discard-all": 1.55,
        }
        height = uniform(100, 175) * larger.get(name, 1.5 if name.startswith("picture") else 1)
        slant = uniform(0, 0.4) if name in ("draw2", "draw4", "hit2") else slant
        place = (_MIDDLE[0] + uniform(-7, 7), _MIDDLE[1] + uniform(-9, 9))
        symbol = _fitted(draw_symbol(name, style, fill), height, slant, 195, uniform(0.86, 1.2))
        _stamp(card, symbol, place, outline, shadow)


def _with_indices(
    card: Image.Image, name: str, style: Style, border: float, slant: float
) -> Image.Image:
    """The card with a small copy of its symbol in two opposite corners."""
    rng = style.rng
    ink = BLACK if name == "discard-all" and rng.random() < 0.3 else style.paper
    if name in ("draw2", "draw4"):
        small = lettering(f"+{name[-1]}", style.font, ink, 2)
    elif name == "discard-all" and rng.random() < 0.7:
        small = fan(style, ink)
    else:
        small = draw_symbol(name, style, ink)
    small = _fitted(small, rng.uniform(26, 58), 0.3 if name in _WILD[:2] else slant, 80)
    x, y = (border + rng.uniform(4, 16) + side / 2 for side in small.size)
    outline, shadow = rng.choice((0, 1, 2)), rng.choice((0, 1, 2))
    for _ in range(2):
        _stamp(card, small, (x, y), outline, shadow)
        card = card.rotate(180)
    return card


def _fitted(
    image: Image.Image, height: float, slant: float, widest: int, stretch: float = 1
) -> Image.Image:
    """The image slanted, cropped to its ink, and scaled to a height unless that is too wide."""
    image = image.crop(image.getbbox())
    if slant:
        lean = slant * image.height
        size, shear = (image.width + int(lean), image.height), (1, slant, -lean, 0, 1, 0)
        image = image.transform(size, Image.Transform.AFFINE, shear, _BILINEAR)
        image = image.crop(image.getbbox())
    width = stretch * image.width * height / image.height
    height *= min(1, 1.25 * widest / width)
    return image.resize((max(4, int(min(widest, width))), max(4, int(height))), _BILINEAR)


def _stamp(
    card: Image.Image, image: Image.Image, middle: tuple[float, float], outline: int, shadow: int
) -> None:
    padded = Image.new("RGBA", (image.width + 24, image.height + 24))
    padded.paste(image, (12, 12))
    dark = padded.getchannel("A")
    if outline:
        dark = Image.fromarray(cv2.dilate(np.asarray(dark), np.ones((2 * outline + 1,) * 2)))
    x, y = int(middle[0] - padded.width / 2), int(middle[1] - padded.height / 2)
    for step in range(0 if outline else 1, shadow + 1):
        card.paste((*BLACK, 255), (x + step, y + step), dark)
    card.alpha_composite(padded, (x, y))
