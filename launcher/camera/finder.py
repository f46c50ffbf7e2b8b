"""Finding the cards and the hands in a picture, with the finder network."""

from dataclasses import dataclass, field
from statistics import median

import cv2
import numpy as np

from launcher.camera import networks
from launcher.camera.networks import CELL_PX, probability
from launcher.camera.pictures import Picture, Plane, scaled
from launcher.camera.quads import Quad, distance, grown, length_px, mask_of, overlap, quad_at

BEST_LENGTH_PX = 76  # The finder is most exact on cards of about this length.
_LEAST_LENGTH_PX = 24  # It was trained on no smaller cards, and takes them for larger ones.
MOST_COVERED = 0.12
WHOLE = 0.5  # Above this probability, a card counts as having no other card on it.
BURIED = 0.05  # Below this probability of being whole, a card almost surely lies under others.
_MASK_SIDE = 96
_GLARE_LEVEL = 246
_SEARCH_SIDES_PX = (96, 128, 192, 288, 512)
_HAND_SIDE_PX, _LARGEST_SIDE_PX = 416, 768
_LEAST_VOTE, _LEAST_SCORE = 0.4, 0.75
_SAME_CARD = 0.2  # Cells whose corners are this close, in card lengths, mean one card.


@dataclass(frozen=True, eq=False)
class FoundCard:
    """A card that shows most of its face."""

    quad: Quad
    whole: float  # This is the probability that no other card lies on it.


@dataclass(frozen=True, eq=False)
class Scene:
    """What the finder saw. Its masks have one size, however large the finder's input was."""

    picture: Picture = field(repr=False)
    cards: list[FoundCard]
    any_card: Plane = field(repr=False)
    hidden_card: Plane = field(repr=False)
    hand: Plane = field(repr=False)
    glare: Plane = field(repr=False)  # These cells are pure white.

    @property
    def whole_cards(self) -> list[FoundCard]:
        """The cards that no other lies on. Of two that overlap, only one can be such a card."""
        return [
            card
            for card in self.cards
            if card.whole > WHOLE
            and not any(
                each.whole > card.whole and overlap(card.quad, each.quad) > 0.15
                for each in self.cards
            )
        ]

    def is_free(self, card: FoundCard) -> bool:
        """Whether a hand covers so little of the card that it can be read."""
        return share(self.hand, self.under(card.quad)) < MOST_COVERED

    def around(self, mask: Plane) -> Quad:
        """The smallest rectangle around a mask."""
        (x, y), size, angle_deg = cv2.minAreaRect(cv2.findNonZero(mask.view(np.uint8)))
        quad = quad_at(x + 0.5, y + 0.5, size[0] + 1, size[1] + 1, angle_deg)
        return quad * np.float32(max(self.picture.shape) / _MASK_SIDE)

    def under(self, *quads: Quad) -> Plane:
        """The mask of some quads."""
        scale = _MASK_SIDE / max(self.picture.shape)
        return mask_of((quad * scale - 0.5 for quad in quads), self.hand.shape)


def share(mask: Plane, of: Plane) -> float:
    """The share of the mask `of` that is also in `mask`."""
    return float(np.sum(mask & of) / max(1, int(of.sum())))


def widened(mask: Plane, cells: int) -> Plane:
    return cv2.dilate(mask.view(np.uint8), np.ones((2 * cells + 1,) * 2)).view(bool)


def without_slivers(mask: Plane) -> Plane:
    """The parts of a mask that are at least three cells wide."""
    return widened(~widened(~mask, 1), 1)


def find(picture: Picture, side_px: float) -> Scene:
    """Run the finder once, on the picture scaled to about this long side."""
    multiple = networks.SIDE_MULTIPLE_PX
    scale = max(1, round(side_px / multiple)) * multiple / max(picture.shape)
    small = scaled(picture, scale)
    height, width = small.shape[:2]
    padded = cv2.copyMakeBorder(
        small, 0, -height % multiple, 0, -width % multiple, cv2.BORDER_CONSTANT
    )
    output = networks.run("finder", padded)[:, : -(-height // CELL_PX), : -(-width // CELL_PX)]
    size = [max(1, round(side * _MASK_SIDE / max(picture.shape))) for side in picture.shape[1::-1]]
    any_card, hidden_card, hand = (
        cv2.resize(output[channel], size) > 0
        for channel in (networks.ANY_CARD, networks.HIDDEN_CARD, networks.HAND)
    )
    glare = cv2.inRange(cv2.resize(small, size), (_GLARE_LEVEL,) * 3, (255,) * 3) > 0
    scene = Scene(picture, _cards(output, scale), any_card, hidden_card, hand, glare)
    # Whatever hides part of a card counts as a hand, unless it is glare. The corners of a card that
    # lies under others are only a guess, so it is left out.
    for card in scene.cards:
        if card.whole > BURIED:
            hand |= scene.under(grown(card.quad, 0.8)) & ~(any_card | glare)
    return scene


def _cards(output: Plane, scale: float) -> list[FoundCard]:
    """Each cell near a card's middle votes for its corners. Average the votes for each card."""
    rows, columns = np.nonzero(probability(output[networks.CENTER]) > _LEAST_VOTE)
    cells = output[:, rows, columns]
    middles = (np.stack((columns, rows), 1)[:, None] + 0.5) * CELL_PX
    from_top, from_left = cells[networks.CORNERS].reshape(2, 4, 2, len(rows)).transpose(0, 3, 1, 2)
    is_upright = from_top[..., 1] @ (-1, -1, 1, 1) > from_left[..., 0] @ (-1, -1, 1, 1)
    offsets = np.where(is_upright[:, None, None], from_top, from_left) * networks.CORNER_UNIT_PX
    votes = ((middles + offsets) / scale - 0.5).astype(np.float32)
    scores, wholes = probability(cells[[networks.CENTER, networks.WHOLE]])
    cards = []
    while len(scores) and scores.max() > _LEAST_SCORE:
        first = scores.argmax()
        best, reach_px = votes[first], _SAME_CARD * length_px(votes[first])
        turned = np.roll(votes, 2, axis=1)
        apart, apart_turned = (
            np.linalg.norm(way - best, axis=2).mean(1) for way in (votes, turned)
        )
        aligned = np.where((apart < apart_turned)[:, None, None], votes, turned)
        weights = scores * (np.minimum(apart, apart_turned) < reach_px)
        quad, whole = (np.average(part, 0, weights) for part in (aligned, wholes))
        if cv2.isContourConvex(quad) and length_px(quad) * scale > _LEAST_LENGTH_PX:
            cards.append(FoundCard(quad, float(whole)))
        scores = scores * (np.linalg.norm(votes.mean(1) - best.mean(0), axis=1) > reach_px)
    # The little cards that are printed on some faces are not cards.
    return [
        card
        for card in cards
        if not any(
            overlap(card.quad, c.quad) > 0.8 > 1.3 * overlap(c.quad, card.quad) for c in cards
        )
    ]


def find_at_each_size(picture: Picture) -> list[Scene]:
    """Look at a picture whose cards may be of any size, from filling it down to a twentieth."""
    return [find(picture, side_px) for side_px in _SEARCH_SIDES_PX]


def find_hand(picture: Picture) -> Scene:
    """Look at a picture of several cards, at the scale that suits them."""
    scene = find(picture, _HAND_SIDE_PX)
    if not scene.cards:
        scene = max(find_at_each_size(picture), key=lambda each: len(each.cards))
    if not scene.cards:
        return scene
    side_px = max(picture.shape) * BEST_LENGTH_PX / median(length_px(c.quad) for c in scene.cards)
    return find(picture, min(max(side_px, _SEARCH_SIDES_PX[0]), _LARGEST_SIDE_PX))


def nearest(cards: list[FoundCard], quad: Quad, within: float) -> FoundCard | None:
    """The card that lies where `quad` is, to within this many card lengths."""
    near = [card for card in cards if distance(quad, card.quad) < within]
    return min(near, key=lambda card: distance(quad, card.quad), default=None)
