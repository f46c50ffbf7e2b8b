"""Telling the hands that are busy at the pile from those that only rest in the picture."""

from dataclasses import dataclass, replace

import cv2
import numpy as np

from launcher.camera.finder import MOST_COVERED, FoundCard, Scene, share, widened
from launcher.camera.pictures import Plane
from launcher.camera.quads import grown

_RESTING_S = 1.5  # A hand that stays this long in one place is resting.
_HOLDING_S = 2.0  # Cards that are held beside the pile for this long are not on their way to it.


@dataclass(frozen=True, eq=False)
class Hands:
    """Masks of the players' hands in one scene."""

    moving: Plane
    busy: Plane  # These were not resting when the movement at the pile began.
    held_cards: Plane  # These touch a hand, and not the pile.

    def have_let_go(self, scene: Scene, card: FoundCard) -> bool:
        """Whether nobody holds the card. It may have slid under a hand that was resting."""
        place = scene.under(card.quad)
        return (
            share(self.moving, scene.under(grown(card.quad, 1.05))) < 0.03
            and share(self.busy, place) < MOST_COVERED
            and (scene.is_free(card) or share(self.held_cards, place) < 0.3)
        )


class HandHistory:
    """How long each hand has been in its place. Those in the first scene count as resting."""

    def __init__(self, scene: Scene, now_s: float) -> None:
        self._hand, self._present_s = scene.hand, np.full(scene.hand.shape, _RESTING_S)
        self._now_s = self._holding_since_s = now_s
        self._ignored = np.zeros_like(scene.hand)

    def see(self, scene: Scene, pile: Plane, now_s: float, began_s: float) -> tuple[Scene, Hands]:
        """The scene without the cards that players just hold, and its hands.

        `pile` is the mask of the known cards, and `began_s` is when the movement there began.
        """
        self._present_s = (self._present_s + now_s - self._now_s) * widened(self._hand, 1)
        _, groups = cv2.connectedComponents(widened(scene.any_card, 1).view(np.uint8))
        in_hand, on_pile = (np.isin(groups, groups[mask]) for mask in (scene.hand, pile))
        # A card on its way to the pile may touch both it and the cards that somebody else holds.
        held = scene.any_card & in_hand & (self._ignored | ~on_pile)
        if not held.any():
            self._holding_since_s = now_s
        self._ignored = held & (now_s - self._holding_since_s > _HOLDING_S)
        if self._ignored.any():
            cards = [card for card in scene.cards if share(held, scene.under(card.quad)) < 0.3]
            scene = replace(scene, cards=cards, any_card=scene.any_card & ~held)
        self._hand, self._now_s = scene.hand, now_s
        moving, busy = map(self._newer_than, (_RESTING_S, _RESTING_S + now_s - began_s))
        return scene, Hands(moving, busy, held)

    def _newer_than(self, seconds: float) -> Plane:
        """The parts of hands that came since then. A few cells of a long arm are only noise."""
        new = self._hand & ~widened(self._present_s >= seconds, 2)
        count, arms = cv2.connectedComponents(self._hand.view(np.uint8))
        has_moved = np.bincount(arms[new], minlength=count) > 0.15 * np.bincount(arms.ravel())
        return np.asarray(new & np.take(has_moved, arms.astype(int)))
