"""The symbols on drawn cards: those of UNO Extreme, and thousands of made-up ones.

The made-up symbols teach the reader to tell any two symbols apart, so that a card which it has
never seen can be learnt from one picture.
"""

import math
import random
import string
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from PIL import Image, ImageDraw, ImageFont

from launcher.camera.networks import SYMBOLS

Color = tuple[int, int, int]
BLACK: Color = (15, 15, 15)
SIGN_FONT = "DejaVuSans-Bold.ttf"
_BILINEAR = Image.Resampling.BILINEAR

_TEXTS = (
    *"ABCDEFGHJKLMNPRTUVWXYZ?!&%#@$*+=",
    *(f"{sign}{n}" for sign in "+-x" for n in "1356789"),
    *(f"{n}x" for n in "13456789"),
    *(str(n) for n in range(10, 100, 3)),
)
_SIGN_RANGES = ((0x2190, 0x21C0), (0x2600, 0x269D), (0x2701, 0x2768), (0x1F600, 0x1F620))
MADE_UP = (
    *(f"text {text}" for text in _TEXTS),
    *(f"sign {chr(code)}" for limits in _SIGN_RANGES for code in range(*limits)),
    *(f"strokes {n}" for n in range(1200)),
    *(f"picture {n}" for n in range(400)),
    *(f"words {n}" for n in range(200)),
)
ALL_SYMBOLS = (*SYMBOLS, *MADE_UP)


@dataclass(frozen=True)
class Style:
    """What the symbols of one card have in common. `inks` are red, yellow, green and blue."""

    rng: random.Random
    font: Path
    paper: Color
    body: Color
    inks: tuple[Color, ...]


def draw_symbol(name: str, style: Style, fill: Color) -> Image.Image:
    """The symbol on a transparent square. A made-up name always gives the same shape."""
    kind, _, detail = name.partition(" ")
    match kind:
        case "skip":
            return _skip(style, fill)
        case "reverse":
            return _reverse(style, fill)
        case "discard-all":
            return _discard_all(style, fill)
        case "wild" | "extreme-hit":
            return _four_colors(style)
        case "draw2" | "draw4":
            return _small_cards(style, fill, int(name[-1]))
        case "sign":
            return lettering(detail, style.font.with_name(SIGN_FONT), fill)
        case "strokes":
            return _strokes(random.Random(name), style, fill)
        case "picture":
            return _picture(random.Random(name), style, fill)
        case "words":
            return lettering(_words(random.Random(name)), style.font, fill)
        case "6" | "9":
            return _underlined(name, style, fill)
    text = "2x" if name == "hit2" else detail or name
    return lettering(text, style.font, fill, style.rng.choice((0, 0, 2, 4)))


def lettering(text: str, font: Path, fill: Color, weight: int = 0) -> Image.Image:
    image, draw = _layer()
    size = 170 if len(text) <= 2 else 280 // max(3, *map(len, text.split()))
    draw.text((150, 140), text, fill, _font(font, size), "mm", align="center", stroke_width=weight)
    return image


def four_arrows(style: Style) -> Image.Image:
    """The cross of arrows that lies over the four colours of an Extreme Hit."""
    image, draw = _layer()
    uniform = style.rng.uniform
    tip, shaft, head = uniform(275, 298), uniform(9, 20), uniform(28, 44)
    half = [(150, shaft), (tip - 40, shaft), (tip - 40, head), (tip, 0)]
    draw.polygon([(x, 150 - y) for x, y in half] + [(x, 150 + y) for x, y in half[::-1]], BLACK)
    for turn in (90, 180):
        image.alpha_composite(image.rotate(turn))
    draw.circle((150, 150), uniform(35, 62), BLACK)
    draw.text((150, 150), "2x", style.paper, _font(style.font, style.rng.choice((55, 70))), "mm")
    return image


@cache
def _font(path: Path, size: int) -> ImageFont.FreeTypeFont:
    return ImageFont.truetype(path, size)


def _layer() -> tuple[Image.Image, ImageDraw.ImageDraw]:
    image = Image.new("RGBA", (300, 300))
    return image, ImageDraw.Draw(image)


def _underlined(digit: str, style: Style, fill: Color) -> Image.Image:
    image, uniform = lettering(digit, style.font, fill, style.rng.choice((0, 2))), style.rng.uniform
    left, _, right, bottom = image.getbbox() or (0, 0, 0, 0)
    top, inset = bottom + uniform(3, 16), uniform(-4, 12)
    ImageDraw.Draw(image).rectangle(
        (left + inset, top, right - inset, top + uniform(3.5, 18)), fill
    )
    return image


def _skip(style: Style, fill: Color) -> Image.Image:
    image, draw = _layer()
    width, turn = style.rng.randint(18, 38), math.radians(style.rng.uniform(30, 62))
    draw.ellipse((50, 50, 250, 250), outline=fill, width=width)
    x, y = 90 * math.cos(turn), 90 * math.sin(turn)
    draw.line((150 - x, 150 + y, 150 + x, 150 - y), fill, width)
    return image


def _reverse(style: Style, fill: Color) -> Image.Image:
    image, draw = _layer()
    uniform = style.rng.uniform
    shaft, barb, tail, neck = uniform(24, 48), uniform(11, 26), uniform(95, 145), uniform(180, 222)
    bottom = 150 - uniform(1, 7)
    top = bottom - shaft
    point = (neck + uniform(44, 68), bottom - shaft / 2)
    outline = [(tail, bottom), (tail + 3, top + shaft / 3), (tail + shaft * 0.7, top), (neck, top)]
    draw.polygon([*outline, (neck, top - barb), point, (neck, bottom + barb), (neck, bottom)], fill)
    image.alpha_composite(image.rotate(180))
    return image.rotate(uniform(35, 66), _BILINEAR)


def fan(style: Style, fill: Color) -> Image.Image:
    """A fan of cards in the upper right of the square, as in the corners of a Discard All."""
    image, rng, uniform = _layer()[0], style.rng, style.rng.uniform
    face = rng.choice((style.body, style.body, style.body, fill))
    count, step_deg, lean_deg = rng.choice((3, 4, 4, 4, 5)), uniform(9, 20), uniform(-22, 8)
    half_width, pivot = uniform(19, 30), (175, uniform(160, 230))
    box, line = (
        (175 - half_width, uniform(30, 48), 175 + half_width, uniform(118, 135)),
        rng.randint(3, 6),
    )
    for n in range(count):
        card, pen = _layer()
        pen.rounded_rectangle(box, 5, face, BLACK if face == fill else fill, line)
        turn_deg = (count / 2 - n - 0.5) * step_deg + lean_deg
        image.alpha_composite(card.rotate(turn_deg, center=pivot))
    return image


def _discard_all(style: Style, fill: Color) -> Image.Image:
    """A fan of cards, with an arrow that points to a stack."""
    image, rng, uniform = fan(style, fill), style.rng, style.rng.uniform
    draw, face = ImageDraw.Draw(image), rng.choice((style.body, style.body, style.body, fill))
    left, top, depth, line = uniform(65, 125), uniform(160, 195), uniform(36, 52), rng.randint(3, 5)
    for drop in range(rng.choice((18, 24)), -1, -6):
        corners = ((-28, 0), (34, 0), (44, depth), (-42, depth))
        outline = [(left + x, top + y + drop) for x, y in corners]
        draw.polygon(outline, face, BLACK if face == fill else fill, line)
    arrow = rng.choice((BLACK, BLACK, BLACK, fill))
    draw.line((uniform(160, 195), 138, left + 52, top - 2), arrow, rng.randint(4, 12))
    draw.regular_polygon((left + 48, top, uniform(10, 18)), 3, 20, arrow)
    return image


def _four_colors(style: Style) -> Image.Image:
    image, draw = _layer()
    left = 20 if style.rng.random() < 0.15 else 70  # One printing has a circle.
    for quarter, ink in enumerate(style.rng.sample(style.inks, 4)):
        draw.pieslice((left, 20, 300 - left, 280), 90 * quarter, 90 * quarter + 90, ink)
    draw.ellipse(
        (left, 20, 300 - left, 280), outline=style.paper, width=style.rng.choice((1, 5, 9))
    )
    return image


def _small_cards(style: Style, fill: Color, count: int) -> Image.Image:
    """The two or four little cards of plain UNO's Draw Two and Wild Draw Four."""
    image, draw = _layer()
    rng, uniform = style.rng, style.rng.uniform
    width, height, across, down = uniform(26, 42), uniform(46, 64), uniform(13, 27), uniform(16, 40)
    places: list[tuple[float, float]] = [(1, -1), (-1, 1)]
    inks = [rng.choice((fill, fill, style.body))] * 2
    if count == 4:
        places, inks = (
            [(-2.4, 0.7), (-0.5, -0.9), (2.4, -1.3), (0.6, 1.3)],
            rng.sample(style.inks, 4),
        )
    rim, line = rng.choice((style.paper, style.paper, BLACK)), rng.randint(1, 8)
    for (x, y), ink in zip(rng.sample(places, count), inks, strict=True):
        x, y = 150 + x * across, 150 + y * down
        for grow, color, edge in ((2, BLACK, BLACK), (0, ink, rim)):
            box = (x - width - grow, y - height - grow, x + width + grow, y + height + grow)
            draw.rounded_rectangle(box, 8, color, edge, line)
    return image


def _strokes(shape: random.Random, style: Style, fill: Color) -> Image.Image:
    """A few lines, arcs and blocks in one ink, sometimes mirrored or repeated upside down."""
    image, draw = _layer()
    width = round(shape.uniform(10, 28) * style.rng.uniform(0.85, 1.15))
    for _ in range(shape.randint(2, 4)):
        _draw_shape(draw, shape, fill, width)
    symmetry = shape.choice(
        (None, None, Image.Transpose.FLIP_LEFT_RIGHT, Image.Transpose.ROTATE_180)
    )
    if symmetry is not None:
        image.alpha_composite(image.transpose(symmetry))
    return image


def _picture(shape: random.Random, style: Style, fill: Color) -> Image.Image:
    """Many overlapping shapes in several colours, as in an illustration."""
    image, draw = _layer()
    for _ in range(shape.randint(6, 14)):
        any_color = (shape.randrange(256), shape.randrange(256), shape.randrange(256))
        ink = shape.choice((fill, BLACK, style.paper, any_color, any_color))
        _draw_shape(draw, shape, ink, shape.randint(5, 24))
    return image


def _draw_shape(draw: ImageDraw.ImageDraw, shape: random.Random, ink: Color, width: int) -> None:
    points = [(shape.randrange(40, 261, 20), shape.randrange(30, 271, 20)) for _ in range(4)]
    x, y, rx, ry = *(shape.randint(100, 200) for _ in "xy"), *(shape.randint(25, 90) for _ in "xy")
    box, start_deg = (x - rx, y - ry, x + rx, y + ry), shape.randrange(0, 360, 45)
    match shape.randrange(7):
        case 0 | 1:
            draw.line([(x, y), *points[: shape.randint(1, 4)]], ink, width, "curve")
        case 2:
            draw.arc(box, start_deg, start_deg + shape.choice((180, 270, 360)), ink, width)
        case 3:
            draw.rounded_rectangle(box, 8, outline=ink, width=width)
        case 4:
            draw.polygon(points, ink, ink, 3)
        case 5:
            draw.regular_polygon((x, y, rx * 0.7), shape.choice((3, 4, 5, 24)), start_deg, ink)
        case _:
            draw.pieslice(box, start_deg, start_deg + shape.choice((90, 180, 360)), ink)


def _words(shape: random.Random) -> str:
    lengths = [shape.randint(3, 8) for _ in range(shape.randint(1, 4))]
    return "\n".join("".join(shape.choices(string.ascii_uppercase, k=n)) for n in lengths)
