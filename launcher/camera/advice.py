"""What is wrong with the camera's view of one card on the mat, as codes for others to word."""

from enum import StrEnum

import cv2
import numpy as np

from launcher.camera.lone_card import lone_card
from launcher.camera.pictures import Picture, brightness, whiteness
from launcher.camera.quads import CROP_SIZE, Quad, flatten, sides_px, turned

_LEAST_CARD_WIDTH_PX = 70


class Advice(StrEnum):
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
    """Most pressing first. Empty is a good view."""
    if (whiteness(picture) > 245).mean() > 0.4:
        return [Advice.TOO_BRIGHT]
    quad = lone_card(picture)
    if np.percentile(brightness(picture)[::4, ::4], 99.5) < (55 if quad is None else 90):
        return [Advice.TOO_DARK]
    if quad is None:
        return [Advice.NO_CARD]
    problems = _framing(picture, quad) | _print_quality(flatten(picture, quad, CROP_SIZE))
    return [advice for advice in Advice if problems.get(advice)]


def _framing(picture: Picture, quad: Quad) -> dict[Advice, bool]:
    (width, height), size = sides_px(quad), np.array(picture.shape[1::-1])
    sides = np.hypot(*(quad - turned(quad, 1)).T)
    return {
        Advice.TOO_FAR: width < _LEAST_CARD_WIDTH_PX,
        Advice.TOO_CLOSE: height > 0.55 * size.min(),  # a card must be seen arriving
        Advice.OFF_CENTER: bool(np.abs(quad.mean(axis=0) / size - 0.5).max() > 0.2),
        Advice.TILTED: bool((sides / turned(sides)).max() > 1.15),
    }


def _print_quality(crop: Picture) -> dict[Advice, bool]:
    white = whiteness(crop)[6:-6, 6:-6]
    ink, paper = np.percentile(white, (5, 97))
    steps = cv2.morphologyEx(white, cv2.MORPH_GRADIENT, np.ones((3, 3), np.uint8))
    # Every part of a card has some ink, unless a reflection has washed it out.
    darkest_nearby = cv2.erode(white, np.ones((45, 45), np.uint8))
    return {
        Advice.TOO_BRIGHT: bool(ink > 170),
        Advice.BLURRED: bool(np.percentile(steps, 98) < 0.4 * (paper - ink)),
        Advice.GLARE: bool((darkest_nearby > (ink + paper) / 2).mean() > 0.01),
    }
