"""Matching a card in a picture against the taught lessons: its symbol, and its colour."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

import cv2
import numpy as np

from launcher.camera.deck import Lesson
from launcher.camera.pictures import Picture, Plane, band_pass, whiteness
from launcher.camera.quads import Quad, box, flatten, mapped, quad_distance, turned

_Size = tuple[int, int]
_COARSE, _FINE = (32, 48), (64, 96)
_CANDIDATES = 4
_MOST_RECROP = 0.06  # This is in card widths.
_GOOD_FIT = 0.88
_WORTH_REFITTING = 0.8  # The worse the best fit is, the further behind a rival may start.
# This weights the middle, since lessons differ at their edges only by their cropping.
_MIDDLE = np.outer(np.hanning(_FINE[1]), np.hanning(_FINE[0])).astype(np.float32)


@dataclass(frozen=True)
class _Fit:
    score: float
    quad: Quad
    lesson: int


@dataclass(frozen=True)
class Match:
    """The result of matching a symbol. `scores` has each face's correlation, best first."""

    quad: Quad
    border: Quad  # This is like `quad`, but is fitted to the border alone.
    whole: float  # This is the correlation of the whole card.
    scores: dict[str, float]
    # Each pair scores the best face and one rival, only at the pixels where the two differ.
    comparisons: list[tuple[float, float]]


def _pattern(flat: Plane) -> Plane:
    """The print alone, with its contrast evened out across shadow and glare."""
    detail = band_pass(flat, 0.8, 3.5)
    strength = cv2.blur(np.abs(detail), (17, 17))
    return np.asarray(detail / (strength + 0.5 * strength.mean() + 0.5), np.float32)


def _patterns(whites: Sequence[Plane], quads: Sequence[Quad], size: _Size) -> Plane:
    return np.array([_pattern(flatten(w, q, size)) for w, q in zip(whites, quads, strict=True)])


def _shared(patterns: Plane) -> Plane:
    """The pattern that all cards have, either way up: the border and any oval, but no symbol."""
    height, width = patterns.shape[1:]
    middle = np.outer(np.hanning(height), np.hanning(width))
    mean = patterns.mean(axis=0)
    return ((mean + mean[::-1, ::-1]) / 2 * np.clip(2 - 3.5 * middle, 0, 1)).astype(np.float32)  # type: ignore[no-any-return]


def _unit_rows(patterns: Plane, weights: Plane) -> Plane:
    """The patterns as rows whose dot products are weighted correlations."""
    rows, weights = patterns.reshape(-1, weights.size), weights.ravel()
    rows = (rows - (rows @ weights / weights.sum())[:, None]) * np.sqrt(weights)
    return np.asarray(rows / (np.linalg.norm(rows, axis=1, keepdims=True) + 1e-6), np.float32)


def _correlation(one: Plane, other: Plane, weights: Plane) -> float:
    rows = _unit_rows(np.array([one, other]), weights)
    return float(rows[0] @ rows[1])


@cache
def _inside(size: _Size) -> Plane:
    """Weights that leave out the rim, where the background shows."""
    rim = size[0] // 32
    return np.pad(np.ones((size[1] - 2 * rim, size[0] - 2 * rim), np.float32), rim)


def align(white: Plane, quad: Quad, pattern: Plane, steps: int = 8) -> Quad:
    """Move `quad` until the picture under it fits `pattern`. If nothing fits, it is not moved."""
    height, width = pattern.shape
    margin, rim = width // 8, width // 16
    around = _pattern(flatten(white, quad, (width, height), margin))
    warp = np.array([(1, 0, margin + rim), (0, 1, margin + rim), (0, 0, 1)], np.float32)
    until = (cv2.TERM_CRITERIA_COUNT | cv2.TERM_CRITERIA_EPS, steps, 0.002)
    inner = pattern[rim:-rim, rim:-rim]
    try:
        cv2.findTransformECC(inner, around, warp, cv2.MOTION_HOMOGRAPHY, until, None, 1)  # type: ignore[call-overload]
    except cv2.error:
        return quad
    before, after = box(width, height, margin), mapped(box(width, height, -rim), warp)
    if not np.abs(after - before).max() < width / 3:
        return quad
    return mapped(after, cv2.getPerspectiveTransform(before, quad))


def likeness(one: Picture, other: Picture) -> float:
    """The correlation of two crops' print, whichever way up."""
    whites = [whiteness(crop) for crop in (one, other)]
    whole = box(*one.shape[1::-1])
    pattern = _pattern(flatten(whites[0], whole, _COARSE))
    ways = [align(whites[1], way, pattern) for way in (whole, turned(whole))]
    patterns = [pattern, *(_pattern(flatten(whites[1], way, _COARSE)) for way in ways)]
    rows = _unit_rows(np.array(patterns), _inside(_COARSE))
    return float((rows[1:] @ rows[0]).max())


class SymbolMatcher:
    """The lessons' symbols, ready to be compared. There must be at least one lesson."""

    def __init__(self, lessons: Sequence[Lesson]) -> None:
        self._names = [lesson.card.face for lesson in lessons]
        crops = [whiteness(lesson.crop) for lesson in lessons]
        # Lessons are never cropped quite alike, so each is fitted to what they all share.
        quads = [box(*crop.shape[::-1]) for crop in crops]
        shared = _shared(_patterns(crops, quads, _FINE))
        for index, crop in enumerate(crops):
            fitted = align(crop, quads[index], shared)
            if quad_distance(fitted, quads[index]) < _MOST_RECROP:
                quads[index] = fitted
        self._coarse, self._fine = (_patterns(crops, quads, size) for size in (_COARSE, _FINE))
        self._shared_coarse, self._shared_fine = _shared(self._coarse), _shared(self._fine)
        usual = np.mean([flatten(c, q, _FINE) for c, q in zip(crops, quads, strict=True)], axis=0)
        self.usual_card: Plane = ((usual + usual[::-1, ::-1]) / 2).astype(np.float32)
        spread = np.concatenate((self._fine, self._fine[:, ::-1, ::-1])).var(axis=0)
        self._symbol_weights = cv2.GaussianBlur(spread + 1e-3, (0, 0), 2) * _MIDDLE
        self._coarse_rows = _unit_rows(self._coarse, _inside(_COARSE))
        self._symbol_rows = _unit_rows(self._fine, self._symbol_weights)

    def quick_match(self, white: Plane, quad: Quad) -> tuple[float, Quad, int]:
        """A quick score, the quad the right way up, and the index of the likeliest lesson."""
        row = _unit_rows(_pattern(flatten(white, quad, _COARSE)), _inside(_COARSE))[0]
        scores = np.array([self._coarse_rows @ row, self._coarse_rows @ row[::-1].copy()])
        way, lesson = divmod(int(scores.argmax()), len(self._names))
        return float(scores.max()), turned(quad, 2 * way), lesson

    def refine(self, white: Plane, quad: Quad) -> tuple[float, Quad]:
        """Move a rough quad closer to its card, and score how much it looks like any card."""
        score, by_border, _ = self.quick_match(white, align(white, quad, self._shared_coarse))
        if score > _GOOD_FIT:
            return score, by_border
        _, quad, lesson = self.quick_match(white, quad)
        other, by_face, _ = self.quick_match(white, align(white, quad, self._coarse[lesson]))
        return (score, by_border) if score > other else (other, by_face)

    def match(self, white: Plane, quad: Quad) -> Match:
        """Score every face.

        Aligning to a 3 distorts an 8 until it looks like one, so each face is also tried from an
        alignment to the border alone.
        """
        _, quad, lesson = self.quick_match(white, quad)
        starts = [align(white, quad, like, 6) for like in (self._shared_fine, self._fine[lesson])]
        rows = np.array([self._symbol_row(white, start) for start in starts])
        scores = np.array([rows @ self._symbol_rows.T, rows[:, ::-1].copy() @ self._symbol_rows.T])
        fits: dict[str, _Fit] = {}
        for way, start, lesson in np.transpose(
            np.unravel_index(np.argsort(-scores, axis=None), scores.shape)
        ).tolist():
            if self._names[lesson] not in fits:
                score = float(scores[way, start, lesson])
                fits[self._names[lesson]] = _Fit(score, turned(starts[start], 2 * way), lesson)
        for name, fit in list(fits.items())[:_CANDIDATES]:
            if fit.score > scores.max() - _WORTH_REFITTING * (1.25 - scores.max()):
                moved = align(white, fit.quad, self._fine[fit.lesson], 5)
                score = float(self._symbol_rows[fit.lesson] @ self._symbol_row(white, moved))
                fits[name] = max(fit, _Fit(score, moved, fit.lesson), key=lambda f: f.score)
        ranked = sorted(fits, key=lambda name: -fits[name].score)
        best, *rivals = (fits[name] for name in ranked[:_CANDIDATES])
        seen = _pattern(flatten(white, best.quad, _FINE))
        whole = _correlation(self._fine[best.lesson], seen, _inside(_FINE))
        comparisons = [self._compare(seen, best, rival) for rival in rivals]
        return Match(
            best.quad, starts[0], whole, {name: fits[name].score for name in ranked}, comparisons
        )

    def _compare(self, seen: Plane, best: _Fit, rival: _Fit) -> tuple[float, float]:
        """Score two faces only where they differ, such as at the line that tells a 6 from a 9."""
        ours = self._fine[best.lesson]
        to_best = cv2.getPerspectiveTransform(best.quad, box(*_FINE))
        warp = cv2.getPerspectiveTransform(box(*_FINE), mapped(rival.quad, to_best))
        theirs = cv2.warpPerspective(self._fine[rival.lesson], warp, _FINE)
        differ = cv2.GaussianBlur(np.square(ours - theirs), (0, 0), 1.5) * _MIDDLE + 1e-6
        return _correlation(ours, seen, differ), _correlation(theirs, seen, differ)

    def _symbol_row(self, white: Plane, quad: Quad) -> Plane:
        return _unit_rows(_pattern(flatten(white, quad, _FINE)), self._symbol_weights)[0]  # type: ignore[no-any-return]


_COLOR_SIZE = (32, 48)
_LEAST_SATURATION = 0.2
_LEAST_AGREEMENT = 0.6
_NEAR_DEG = 18
_LEAD_DEG = 14
# These are the middle and the half-width of each colour name's usual hues.
_USUAL_HUES_DEG = {
    "red": (2, 14), "yellow": (50, 12), "green": (121, 49), "blue": (220, 28), "pink": (318, 20),
}  # fmt: skip


@dataclass(frozen=True)
class Hue:
    """The main hue of a card's ink."""

    degrees: float
    agreement: float  # This share of the ink has the hue.


def _hue_distance_deg(one: Plane | float, other: float) -> Plane:
    return np.asarray(np.abs((np.asarray(one) - other + 180) % 360 - 180))


def _hues(crop: Picture) -> tuple[Plane, Plane]:
    """Each pixel's hue and whether it has one. The paper's white cancels the lamp's tint."""
    small = cv2.resize(crop, _COLOR_SIZE, interpolation=cv2.INTER_AREA).astype(np.float32)
    white = whiteness(small)
    paper = small[white >= np.percentile(white, 92)].mean(axis=0) + 1
    hue, saturation, value = cv2.split(cv2.cvtColor(small / paper, cv2.COLOR_BGR2HSV))
    return hue, (saturation > _LEAST_SATURATION) & (value > 0.12)


def _main_hue(hue: Plane, inked: Plane, where: Plane) -> Hue:
    hues = hue[inked & where]
    if not hues.size:
        return Hue(0, 0)
    steps = np.arange(0, 360, 10)
    peak = steps[(_hue_distance_deg(hues[:, None] - steps, 0) < 15).sum(axis=0).argmax()]
    near = hues[_hue_distance_deg(hues, peak) < 25]
    return Hue(float(peak + np.median((near - peak + 180) % 360 - 180)), near.size / where.sum())


class ColorMatcher:
    """The colours as they were taught, and where on a card they are printed."""

    def __init__(self, lessons: Sequence[Lesson]) -> None:
        seen = [(each.card.color, *_hues(each.crop)) for each in lessons if each.card.color]
        self._where = np.pad(np.ones((_COLOR_SIZE[1] - 4, _COLOR_SIZE[0] - 4), bool), 2)
        if seen:
            share = np.mean([inked for _, _, inked in seen], axis=0)
            usual = self._where & (share + share[::-1, ::-1] > 1.6)
            self._where = usual if usual.sum() > 20 else self._where
        self._taught: dict[str, list[float]] = {}
        for color, hue, inked in seen:
            if (found := _main_hue(hue, inked, self._where)).agreement:
                self._taught.setdefault(color, []).append(found.degrees)

    def read(self, crop: Picture) -> tuple[list[str], bool]:
        """The taught colours, nearest first, and whether the first is certain."""
        hue = _main_hue(*_hues(crop), self._where)
        off_deg = {
            color: float(_hue_distance_deg(np.array(taught), hue.degrees).min())
            for color, taught in self._taught.items()
        }
        ranked = sorted(off_deg, key=off_deg.__getitem__)
        if len(ranked) < 2 or hue.agreement < _LEAST_AGREEMENT:
            return ranked, False
        nearest_deg, next_deg = off_deg[ranked[0]], off_deg[ranked[1]]
        if nearest_deg <= _NEAR_DEG:
            return ranked, next_deg - nearest_deg >= _LEAD_DEG
        # The hue is far from every lesson, as under another lamp. Go by its usual name, if every
        # lesson has the usual hue for its own colour.
        name = _usual_name(hue.degrees)
        names_are_usual = all(
            color in map(_usual_name, hues) for color, hues in self._taught.items()
        )
        if name in ranked and names_are_usual:
            return sorted(ranked, key=lambda color: color != name), True
        return ranked, False


def _usual_name(hue_deg: float) -> str | None:
    names = (
        n for n, (mid, reach) in _USUAL_HUES_DEG.items() if _hue_distance_deg(hue_deg, mid) <= reach
    )
    return next(names, None)
