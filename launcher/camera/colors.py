"""Naming a card's colour from the hue of its ink."""

from collections.abc import Sequence
from typing import NamedTuple

import cv2
import numpy as np

from launcher.camera.deck import Lesson
from launcher.camera.pictures import Picture, Plane, whiteness

_SIZE = (32, 48)
_LEAST_SATURATION = 0.2
_LEAST_AGREEMENT = 0.6
_NEAR_DEG = 18
_LEAD_DEG = 14
# What anybody would call these hues: the middle, and the reach each way. Gaps lie between.
_EVERYDAY_DEG = {
    "red": (2, 14), "yellow": (50, 12), "green": (121, 49), "blue": (220, 28), "pink": (318, 20),
}  # fmt: skip


class Hue(NamedTuple):
    degrees: float
    agreement: float  # the share of the ink that has it


def _apart_deg(one: Plane | float, other: float) -> Plane:
    return np.asarray(np.abs((np.asarray(one) - other + 180) % 360 - 180))


def _hues(crop: Picture) -> tuple[Plane, Plane]:
    """Each pixel's hue and whether it has one, with the lamp's tint taken out by the paper."""
    small = cv2.resize(crop, _SIZE, interpolation=cv2.INTER_AREA).astype(np.float32)
    white = whiteness(small)
    paper = small[white >= np.percentile(white, 92)].mean(axis=0) + 1
    hue, saturation, value = cv2.split(cv2.cvtColor(small / paper, cv2.COLOR_BGR2HSV))
    return hue, (saturation > _LEAST_SATURATION) & (value > 0.12)


def _main_hue(hue: Plane, inked: Plane, where: Plane) -> Hue:
    hues = hue[inked & where]
    if not hues.size:
        return Hue(0, 0)
    steps = np.arange(0, 360, 10)
    peak = steps[(_apart_deg(hues[:, None] - steps, 0) < 15).sum(axis=0).argmax()]
    near = hues[_apart_deg(hues, peak) < 25]
    return Hue(float(peak + np.median((near - peak + 180) % 360 - 180)), near.size / where.sum())


class Colors:
    """The colours as they were taught, and where on a card they are printed."""

    def __init__(self, lessons: Sequence[Lesson]) -> None:
        seen = [(each.card.color, *_hues(each.crop)) for each in lessons if each.card.color]
        self._where = np.pad(np.ones((_SIZE[1] - 4, _SIZE[0] - 4), bool), 2)
        if seen:
            share = np.mean([inked for _, _, inked in seen], axis=0)
            usual = self._where & (share + share[::-1, ::-1] > 1.6)
            self._where = usual if usual.sum() > 20 else self._where
        self._taught: dict[str, list[float]] = {}
        for color, hue, inked in seen:
            if (found := _main_hue(hue, inked, self._where)).agreement:
                self._taught.setdefault(color, []).append(found.degrees)

    def read(self, crop: Picture) -> tuple[list[str], bool]:
        """The taught colours, nearest first, and whether the first is beyond doubt."""
        hue = _main_hue(*_hues(crop), self._where)
        off_deg = {
            color: float(_apart_deg(np.array(taught), hue.degrees).min())
            for color, taught in self._taught.items()
        }
        ranked = sorted(off_deg, key=off_deg.__getitem__)
        if len(ranked) < 2 or hue.agreement < _LEAST_AGREEMENT:
            return ranked, False
        nearest_deg, next_deg = off_deg[ranked[0]], off_deg[ranked[1]]
        if nearest_deg <= _NEAR_DEG:
            return ranked, next_deg - nearest_deg >= _LEAD_DEG
        # Another camera or lamp. A name will do, if this deck's colours all earn their names.
        name = _everyday_name(hue.degrees)
        earned = all(color in map(_everyday_name, hues) for color, hues in self._taught.items())
        if name in ranked and earned:
            return sorted(ranked, key=lambda color: color != name), True
        return ranked, False


def _everyday_name(hue_deg: float) -> str | None:
    names = (n for n, (mid, reach) in _EVERYDAY_DEG.items() if _apart_deg(hue_deg, mid) <= reach)
    return next(names, None)
