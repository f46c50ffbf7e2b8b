"""What the reader network says about one flattened card, before the card is named."""

from contextlib import suppress
from dataclasses import dataclass

import cv2
import numpy as np

from launcher.camera import networks
from launcher.camera.finder import find_at_each_size
from launcher.camera.pictures import Picture, Plane
from launcher.camera.quads import Quad, distance, flatten, grown, length_px

HUES_DEG = np.arange(networks.HUE_BINS) * 360 / networks.HUE_BINS
_SAME_SYMBOL = 0.7
_SAME_HUE_DEG = 24
_LEAST_DETAIL = 0.1  # A card with less contrast than this in its middle shows no symbol.
_WASHED_OUT_LEVEL = 220  # White is 255.
_AFFINE = cv2.MOTION_AFFINE
_ALIGNING = (cv2.TERM_CRITERIA_COUNT | cv2.TERM_CRITERIA_EPS, 12, 0.01)


@dataclass(frozen=True, eq=False)
class Appearance:
    """A card's symbol and colour, as numbers."""

    embedding: Plane  # This is a unit vector.
    symbol_scores: Plane  # These are its cosine similarities to `networks.SYMBOLS`.
    hues: Plane  # These are the probabilities of `HUES_DEG`. The rest is for a card with no colour.
    is_legible: bool
    is_washed_out: bool  # Its middle is almost white, as under glare.
    pattern: Plane  # This is a small picture of the print, without its colour or shading.

    @property
    def hue_deg(self) -> float | None:
        if self.hues.sum() < 0.5:
            return None
        return float(np.angle(self.hues @ np.exp(1j * np.radians(HUES_DEG)), deg=True))

    def similarity(self, other: "Appearance") -> float:
        """The cosine similarity of two cards' embeddings."""
        return float(self.embedding @ other.embedding)

    def pattern_match(self, other: "Appearance") -> float:
        """The correlation of two cards' prints once they are aligned, whichever way up."""
        middle, best = self.pattern[12:-12, 6:-6], 0.0
        everywhere = np.ones(other.pattern.shape, np.uint8)
        for way in (other.pattern, cv2.flip(other.pattern, -1)):
            x, y = cv2.minMaxLoc(cv2.matchTemplate(way, middle, cv2.TM_CCOEFF_NORMED))[3]
            start = np.array([(1, 0, x), (0, 1, y)], np.float32)
            with suppress(cv2.error):  # OpenCV raises this if the two cannot be aligned at all.
                fit, _ = cv2.findTransformECC(middle, way, start, _AFFINE, _ALIGNING, everywhere, 3)
                best = max(best, fit)
        return best

    def resembles(self, other: "Appearance") -> bool:
        """Whether both could be the same card. Any two illegible cards of one colour could be."""
        if self.is_legible != other.is_legible:
            return False
        if self.is_legible and self.similarity(other) < _SAME_SYMBOL:
            return False
        if self.hue_deg is None or other.hue_deg is None:
            return self.hue_deg == other.hue_deg
        return bool(degrees_apart(self.hue_deg, other.hue_deg) < _SAME_HUE_DEG)


def degrees_apart(one: Plane | float, other: float) -> Plane:
    return np.asarray(np.abs((one - other + 180) % 360 - 180))


def appearance_of(crop: Picture) -> Appearance:
    """Run the reader on a card both ways up, and average what it says."""
    small = cv2.resize(crop, networks.READER_SIZE, interpolation=cv2.INTER_AREA)
    output = np.mean([networks.run("reader", way) for way in (small, cv2.flip(small, -1))], axis=0)
    length = np.linalg.norm(output[networks.EMBEDDING])
    # Paper is bright in all three channels, and ink of any colour is dark in one.
    paper = cv2.resize(small, (48, 72), interpolation=cv2.INTER_AREA).min(axis=2).astype(np.float32)
    middle = small[24:-24, 14:-14]
    has_detail = cv2.absdiff(middle, cv2.blur(middle, (7, 7))).max() > _LEAST_DETAIL * small.max()
    return Appearance(
        output[networks.EMBEDDING] / length,
        output[networks.SYMBOL_SCORES] / length,
        _softmax(output[networks.HUES])[:-1],
        bool(output[networks.LEGIBLE] > 0 and has_detail),
        bool(middle.min(axis=2).mean() > _WASHED_OUT_LEVEL),
        paper - cv2.GaussianBlur(paper, (0, 0), 5),
    )


def index_chances(picture: Picture, quad: Quad) -> Plane:
    """The probability of each of `networks.INDICES`, judged from both corners of a card."""
    flat = flatten(picture, grown(quad, networks.INDEX_MARGIN))
    width, height = networks.INDEX_SIZE
    corners = (way[:height, :width] for way in (flat, cv2.flip(flat, -1)))
    return _softmax(np.sum([networks.run("index-reader", each) for each in corners], axis=0))


def _softmax(logits: Plane) -> Plane:
    odds = np.exp(logits - logits.max())
    return np.asarray(odds / odds.sum())


def main_card(picture: Picture) -> Quad | None:
    """The corners of the card that a photograph is of, which is the largest legible one."""
    found = [card.quad for scene in find_at_each_size(picture) for card in scene.whole_cards]
    # From low down, a card's long side may look the shorter, so the finder may confuse the two.
    for quads in (found, [np.roll(quad, 1, axis=0) for quad in found]):
        if legible := [quad for quad in quads if appearance_of(flatten(picture, quad)).is_legible]:
            largest_px = max(map(length_px, legible))
            large = [quad for quad in legible if length_px(quad) > 0.7 * largest_px]
            # Each scale gives slightly different corners, and the middle opinion is the best.
            return min(large, key=lambda quad: sum(distance(other, quad) for other in large))
    return max(found, key=length_px, default=None)
