"""Advice on the camera's view, for the Camera screen, the check-up and the voice."""

from enum import StrEnum

import cv2
import numpy as np

from launcher.camera.appearance import appearance_of, main_card
from launcher.camera.finder import find
from launcher.camera.pictures import Picture, scaled
from launcher.camera.quads import Quad, flatten, foreshortening, length_px

_LEAST_CARD_LENGTH_PX = 70


class Advice(StrEnum):
    """What may be wrong with the camera's view of a card."""

    TOO_DARK = "too-dark"
    TOO_BRIGHT = "too-bright"
    NO_CARD = "no-card"
    TOO_FAR = "too-far"
    TOO_CLOSE = "too-close"
    OFF_CENTER = "off-center"
    TILTED = "tilted"
    BLURRED = "blurred"
    GLARE = "glare"


def advise(picture: Picture) -> list[Advice]:
    """The problems with the view, most pressing first. A good view has none."""
    quad = main_card(picture)
    if np.percentile(picture[::4, ::4], 99.7) < (50 if quad is None else 70):
        return [Advice.TOO_DARK]
    if quad is not None:
        problems = _framing(picture, quad) | _print_quality(flatten(picture, quad))
        return [advice for advice in Advice if problems.get(advice)]
    if (picture[::4, ::4].min(axis=2) > 248).mean() > 0.5:
        return [Advice.TOO_BRIGHT]
    if _is_blurred(picture):
        return [Advice.BLURRED]
    if (of_cards := find(picture, 128).any_card.mean()) > 0.02:  # Only part of a card is in view.
        return [Advice.TOO_CLOSE if of_cards > 0.3 else Advice.OFF_CENTER]
    return [Advice.NO_CARD]


def _is_blurred(picture: Picture) -> bool:
    """Whether the picture has strong contrasts, but none of them is a sharp edge."""
    fine, coarse = (np.sort(_steps(scaled(picture, scale)), None)[-30] for scale in (0.5, 0.125))
    return bool(coarse > 50 and fine < 0.6 * coarse)


def _steps(picture: Picture) -> Picture:
    """The contrast around each pixel."""
    return cv2.morphologyEx(picture, cv2.MORPH_GRADIENT, np.ones((3, 3), np.uint8))


def _framing(picture: Picture, quad: Quad) -> dict[Advice, bool]:
    size = np.array(picture.shape[1::-1])
    return {
        Advice.TOO_FAR: length_px(quad) < _LEAST_CARD_LENGTH_PX,
        Advice.TOO_CLOSE: length_px(quad) > 0.65 * size.min(),  # The next card needs room too.
        Advice.OFF_CENTER: bool(np.abs(quad.mean(axis=0) / size - 0.5).max() > 0.3),
        Advice.TILTED: foreshortening(quad) < 0.45,
    }


def _print_quality(crop: Picture) -> dict[Advice, bool]:
    white = crop[6:-6, 6:-6].min(axis=2)  # Paper is bright in this, and ink of any colour is dark.
    ink, paper = np.percentile(white, (5, 97))
    is_soft = np.percentile(_steps(white), 98) < 0.4 * (paper - ink)
    # Every part of a card has some ink, unless a reflection has washed it out.
    darkest_nearby = cv2.erode(white, np.ones((55, 55), np.uint8))
    has_glare = (darkest_nearby > 0.3 * ink + 0.7 * paper).mean() > 0.01
    is_illegible = not appearance_of(crop).is_legible
    return {
        Advice.TOO_BRIGHT: bool(ink > 180),
        Advice.BLURRED: bool(is_soft or (is_illegible and not has_glare)),
        Advice.GLARE: bool(has_glare),
    }
