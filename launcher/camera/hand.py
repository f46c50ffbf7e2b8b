"""Reading a whole hand of cards from one picture."""

from collections.abc import Sequence

import numpy as np

from launcher.camera.finder import Scene, find_hand, nearest, share
from launcher.camera.pictures import Picture
from launcher.camera.quads import Quad, grown, overlap
from launcher.camera.reader import Hand, Reader, Reading
from rules.rulebook import Rulebook

PHOTO_SIDE_PX = 1600  # A photograph of many cards needs more pixels than a frame of the pile.
_SAME_PLACE = 0.15
# More unexplained card than this, as a share of one card, means that a card is hidden.
_MOST_HIDDEN, _MOST_UNCLAIMED = 0.008, 0.1


def read_hand(reader: Reader, picture: Picture, seen_laid: Sequence[Reading] = ()) -> Hand:
    """Every card in the picture, and those of `seen_laid`, which may have been covered since."""
    scene = find_hand(picture)
    unread, known, has_covered = list(scene.cards), list[Reading](), False
    for earlier in reversed(seen_laid):
        quad = earlier.quad
        if quad is not None and (found := nearest(unread, quad, _SAME_PLACE)):
            unread.remove(found)
        elif quad is not None and _is_covered(quad, known, scene):
            has_covered = True
        else:
            continue  # It has been moved, or taken away.
        known.insert(0, earlier)
    readings = [*known, *(reader.read_at(picture, found.quad) for found in unread)]

    hidden, unclaimed, sizes = scene.hidden_card.copy(), scene.any_card.copy(), []
    for place, reading in enumerate(readings):
        if reading.quad is not None:
            sizes.append(np.count_nonzero(scene.under(reading.quad)))
            around = scene.under(grown(reading.quad, 1.2))
            unclaimed &= ~around
            if place < len(known):
                hidden &= ~around
    size = max(sizes, default=100)
    is_hidden = hidden.sum() > _MOST_HIDDEN * size or unclaimed.sum() > _MOST_UNCLAIMED * size
    # A card in a new place may be one of the covered ones, and must not count twice.
    is_hidden |= has_covered and any(not each.is_face_down for each in readings[len(known) :])
    return Hand(tuple(each for each in readings if not each.is_face_down), bool(is_hidden))


def _is_covered(quad: Quad, above: list[Reading], scene: Scene) -> bool:
    """Whether a card may still lie in its place, under the cards that were laid after it."""
    is_overlapped = any(overlap(quad, each.quad) > 0.05 for each in above if each.quad is not None)
    return is_overlapped and share(scene.any_card, scene.under(quad)) > 0.85


def points(hand: Hand, book: Rulebook) -> int | None:
    """The hand's points, or None unless it is sure that it has read every card."""
    cards = [reading.card for reading in hand.readings if reading.card]
    is_sure = cards and len(cards) == len(hand.readings) and not hand.hidden
    return sum(book.face[card.face].points for card in cards) if is_sure else None
