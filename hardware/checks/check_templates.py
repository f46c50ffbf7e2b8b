"""The template, read back as a printer would draw it, is current and at full size."""

from dataclasses import dataclass

import numpy as np
import pytest
from numpy.typing import NDArray
from pypdfium2 import PdfDocument

from checks.repository import HARDWARE, STALE
from model import Model
from template import BAR_MM, MARGIN_MM, PAGES, Parts, outline, render

A4_MM, LETTER_MM = (210, 297), (215.9, 279.4)
POINTS_PER_MM = 72 / 25.4
PIXELS_PER_MM = 5
Pixels = NDArray[np.int16]  # indexed by y upwards, x and colour


@dataclass(frozen=True)
class Printout:
    parts: Parts
    pages: list[Pixels]


def pages(pdf: bytes) -> list[Pixels]:
    bitmaps = (page.render(scale=PIXELS_PER_MM / POINTS_PER_MM) for page in PdfDocument(pdf))
    return [np.asarray(bitmap.to_pil().convert("RGB"), np.int16)[::-1] for bitmap in bitmaps]


def bounds_mm(mask: NDArray[np.bool_]) -> NDArray[np.float64]:
    y, x = np.nonzero(mask)
    return np.array([x.min(), y.min(), x.max() + 1, y.max() + 1], np.float64) / PIXELS_PER_MM


@pytest.fixture(scope="module")
def printout(clip: Model, assembly: Model) -> Printout:
    file = HARDWARE / "templates" / "recommended.pdf"
    return Printout(clip.made | assembly.made, pages(file.read_bytes()))


def test_it_is_current(printout: Printout) -> None:
    fresh = pages(render(printout.parts))
    for old, new in zip(printout.pages, fresh, strict=True):
        assert np.abs(old - new).max() < 64, f"the template {STALE}"


def test_it_has_every_shape(printout: Printout) -> None:
    def areas_mm2(names: list[str]) -> set[int]:
        return {round(printout.parts[name].solid.project().area()) for name in names}

    drawn = [piece.name for page in PAGES for piece in page.pieces]
    assert areas_mm2(drawn) == areas_mm2(list(printout.parts))


def test_it_fits_a4_and_letter_with_a_margin(printout: Printout) -> None:
    for page in printout.pages:
        size_mm = np.divide(page.shape[1::-1], PIXELS_PER_MM)
        ink_mm = bounds_mm(page.min(axis=2) < 250)
        assert all(size_mm <= np.minimum(A4_MM, LETTER_MM) + 1 / PIXELS_PER_MM)
        assert min(*ink_mm[:2], *(size_mm - ink_mm[2:])) >= MARGIN_MM


def test_the_scale_bar_has_its_stated_length(printout: Printout) -> None:
    for page in printout.pages:
        dark = page[16 * PIXELS_PER_MM].max(axis=1) < 128
        bar_mm = np.argmin(dark[np.argmax(dark) :]) / PIXELS_PER_MM
        assert bar_mm == pytest.approx(BAR_MM, abs=0.3)


def test_each_piece_is_its_solids_size_and_stands_apart(printout: Printout) -> None:
    for page, sheet in zip(printout.pages, PAGES, strict=True):
        for piece in sheet.pieces:
            solid = printout.parts[piece.name].solid
            # With 2 mm to spare all round, so that a neighbour would add to its size.
            box_mm = np.add(outline(printout.parts, piece)[0].bounds(), (-2, -2, 2, 2))
            left, bottom, right, top = np.round(box_mm * PIXELS_PER_MM).astype(int)
            ink = page[bottom:top, left:right].min(axis=2) < 250
            drawn_mm, true_mm = bounds_mm(ink), np.array(solid.project().bounds())
            assert sorted(drawn_mm[2:] - drawn_mm[:2]) == pytest.approx(
                sorted(true_mm[2:] - true_mm[:2]), abs=0.7
            ), piece.name
            assert ink.sum() / PIXELS_PER_MM**2 == pytest.approx(solid.project().area(), rel=0.08)
