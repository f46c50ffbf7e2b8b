"""Prints a PDF of the recommended build's flat pieces at full size, to cut round."""

import sys
from dataclasses import dataclass
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from manifold3d import CrossSection
from reportlab.lib.units import mm
from reportlab.pdfgen.canvas import Canvas

from model import ASSEMBLY, CLIP, Part, build

PAGE_MM = (210, 279)  # as narrow as A4 and as short as Letter, so it fits both
MARGIN_MM = 10
BAR_MM = 100
TINT = (1.0, 0.96, 0.85)


@dataclass(frozen=True)
class Piece:
    name: str
    corner_mm: tuple[float, float]  # its lower left on the page
    label_mm: tuple[float, float]  # from that corner
    label: str
    centred: bool = False  # whether to draw lines through its axis


@dataclass(frozen=True)
class Page:
    title: str
    pieces: list[Piece]


Parts = dict[str, Part]
PLYWOOD = "The turntable. Saw from 9 mm plywood, keeping the tinted part."
PAGES = [
    Page(
        "The clip. Cut each piece twice from 2 mm card, and glue the pairs together.",
        [
            Piece("foot", (15, 40), (45, 40), "foot\nThe toy stands on this end."),
            Piece("post", (15, 128), (22, 22), "post"),
            Piece("arm", (70, 235), (75, 23.5), "arm"),
            Piece("brace", (70, 180), (9, 6), "brace"),
            Piece("packer", (150, 126), (20, 50), "packer"),
        ],
    ),
    Page(
        PLYWOOD,
        [
            Piece(
                "base",
                (15, 36),
                (90, 160),
                "base, from above\n"
                "Centre the bearing on the lines, with its sides along them.\n"
                "The large hole on the right is for the screwdriver.\n"
                "The two pairs of holes on the left take cable ties.",
                centred=True,
            )
        ],
    ),
    Page(
        PLYWOOD,
        [
            Piece(
                "deck",
                (25, 36),
                (80, 170),
                "deck\nThe toy faces the slot, which takes the optional gate.\n"
                "Its balance point goes over the large hole.",
                centred=True,
            )
        ],
    ),
    Page(
        PLYWOOD,
        [
            Piece("servo_drum", (35, 36), (70, 40), "servo drum"),
            Piece("gate", (55, 182), (50, 24), "gate: only for the beam sensor"),
        ],
    ),
    Page(
        PLYWOOD,
        [
            Piece("lower_disc", (15, 36), (76, 30), "disc: cut two", centred=True),
            Piece("table_drum", (15, 160), (50, 25), "table drum"),
            Piece("spacer", (120, 185), (38, 15), "spacer"),
            Piece("stop", (150, 100), (15, 9), "stop: cut six"),
        ],
    ),
    Page(
        "The servo drum's flanges. Cut two from 1 mm card.",
        [Piece("lower_flange", (29, 70), (76, 40), "flange: cut two")],
    ),
]


def outline(parts: Parts, piece: Piece) -> tuple[CrossSection, tuple[float, float]]:
    """The piece and its axis, where they are on the page. One too wide for it stands on end."""
    shape = parts[piece.name].solid.project()
    if shape.bounds()[2] - shape.bounds()[0] > PAGE_MM[0] - 2 * MARGIN_MM:
        shape = shape.rotate(90)
    x, y = np.subtract(piece.corner_mm, shape.bounds()[:2])
    return shape.translate((x, y)), (x, y)


def draw_piece(page: Canvas, parts: Parts, piece: Piece) -> None:
    shape, (x, y) = outline(parts, piece)
    path = page.beginPath()
    for first, *others in shape.to_polygons():
        path.moveTo(*first)
        for point in others:
            path.lineTo(*point)
        path.close()
    page.setFillColorRGB(*TINT)
    page.drawPath(path, fill=1)
    page.setFillGray(0)
    if piece.centred:
        page.setDash(1, 1)
        page.lines([(x - 55, y, x + 55, y), (x, y - 55, x, y + 55)])
        page.setDash()
    x, y = np.add(piece.corner_mm, piece.label_mm)
    for number, line in enumerate(piece.label.splitlines()):
        page.drawCentredString(x, y - 5 * number, line)


def draw_footer(page: Canvas, title: str) -> None:
    left = MARGIN_MM + 5
    page.drawString(left, 27, title)
    page.drawString(left, 22, "Print at 100% or actual size, on A4 or Letter.")
    page.rect(left, 15, BAR_MM, 2, stroke=0, fill=1)
    page.drawString(left + BAR_MM + 3, 15, f"This bar must measure {BAR_MM} mm.")


def render(parts: Parts) -> bytes:
    file = BytesIO()
    page = Canvas(file, pagesize=(PAGE_MM[0] * mm, PAGE_MM[1] * mm), invariant=True)
    page.setTitle("Launcher: the recommended build")
    page.setViewerPreference("PrintScaling", "None")
    for sheet in PAGES:
        page.scale(mm, mm)
        page.setFont("Helvetica", 3.5)
        page.setLineWidth(0.2)
        draw_footer(page, sheet.title)
        for piece in sheet.pieces:
            draw_piece(page, parts, piece)
        page.showPage()
    page.save()
    return file.getvalue()


if __name__ == "__main__":
    with TemporaryDirectory() as folder:
        made = build(CLIP, Path(folder)).made | build(ASSEMBLY, Path(folder)).made
    sys.stdout.buffer.write(render(made))
