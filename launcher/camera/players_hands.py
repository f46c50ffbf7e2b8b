"""Telling the players' hands that are at work on the pile from those that are just in view."""

from dataclasses import replace

import cv2
import numpy as np

from launcher.camera.finder import MOST_COVERED, FoundCard, Scene, nearest, share, widened
from launcher.camera.pictures import Plane
from launcher.camera.pile import NUDGED, Pile
from launcher.camera.quads import grown

_RESTING_S = 1.5  # A hand that stays this long in one place is resting.
_HOLDING_S = 1.8  # Cards that are held beside the pile for this long are not on their way to it.
_NOISE_LEVEL = 12  # A pixel that changes by no more than this, out of 255, shows the same thing.


class PlayersHands:
    """Masks of the hands in the last scene, and of the cards that they hold beside the pile.

    `moving` hands are not resting now. `involved` hands were not resting when the movement at the
    pile began, so they may hold a card, however still they are now. `ignored` cards have been held
    for so long that they are no part of the game.
    """

    def __init__(self, scene: Scene, now_s: float) -> None:
        self.moving = self.involved = self.ignored = self._held = np.zeros_like(scene.hand)
        self._hand, self._now_s = scene.hand, now_s
        # These say how long each cell has shown a hand, and a held card.
        self._hand_s, self._held_s = (np.full(scene.hand.shape, s) for s in (_RESTING_S, 0.0))

    def see(self, scene: Scene, pile: Pile, now_s: float, movement_began_s: float) -> Scene:
        """Update the masks. Return the scene as it would be without the ignored cards."""
        elapsed_s, self._now_s = now_s - self._now_s, now_s
        self._hand_s = (self._hand_s + elapsed_s) * widened(self._hand, 1)
        self._follow_held_cards(scene, pile, elapsed_s)
        self._hand = scene.hand
        then, now = (cv2.resize(each.picture, scene.hand.shape[::-1]) for each in (pile, scene))
        changed = cv2.inRange(cv2.absdiff(then, now), (0, 0, 0), (_NOISE_LEVEL,) * 3) == 0
        arms = cv2.connectedComponents(scene.hand.view(np.uint8))[1].astype(int)
        self.moving = self._newer_than(_RESTING_S, arms, changed)
        self.involved = self._newer_than(_RESTING_S + now_s - movement_began_s, arms, changed)
        if not self.ignored.any():
            return scene
        # The picture is restored too, so that a card is new when its player lets go of it.
        mask = cv2.resize(widened(self.ignored, 1).view(np.uint8), scene.picture.shape[1::-1])
        return replace(
            scene,
            picture=cv2.copyTo(pile.picture, mask, scene.picture.copy()),
            cards=[
                card for card in scene.cards if share(self.ignored, scene.under(card.quad)) < 0.3
            ],
            any_card=scene.any_card & ~self.ignored,
        )

    def have_let_go(self, scene: Scene, card: FoundCard) -> bool:
        """Whether nobody holds the card. On the pile, it may have slid under a resting hand."""
        place = scene.under(card.quad)
        return (
            share(self.moving, scene.under(grown(card.quad, 1.05))) < 0.03
            and share(self.involved, place) < MOST_COVERED
            and (scene.is_free(card) or share(self._held, place) < 0.3)
        )

    def _follow_held_cards(self, scene: Scene, pile: Pile, elapsed_s: float) -> None:
        _, groups = cv2.connectedComponents(widened(scene.any_card, 1).view(np.uint8))

        def touching(mask: Plane) -> Plane:
            return np.asarray(np.isin(groups, groups[mask]) & scene.any_card)

        # The finder may miss a hand in one frame, so the last scene's hands count too.
        in_hand = touching(scene.hand | self._hand)
        beside_pile = in_hand & ~touching(pile.footprint(scene))
        if pile.top and not nearest(scene.cards, pile.top.quad, NUDGED):
            beside_pile &= touching(self._held)  # A newly held card may be the missing top one.
        # Ignored cards stay so while they touch the pile, as they do when a play passes them.
        held = beside_pile | (in_hand & self.ignored)
        self._held_s = np.where(held & self._held, self._held_s + elapsed_s, 0)
        self._held = held
        self.ignored = held & touching(self._held_s > _HOLDING_S) & touching(scene.hand)
        self._held_s[self.ignored] = np.inf

    def _newer_than(self, age_s: float, arms: Plane, changed: Plane) -> Plane:
        """The parts of hands that have been in their place for less than this time.

        `arms` gives each connected part of the hands' mask a number.
        """
        new = self._hand & ~widened(self._hand_s >= age_s, 2)
        cells = np.bincount(arms.ravel())
        # The finder loses and regains parts of a still arm, and may suddenly take a mug for one.
        has_moved = np.bincount(arms[new & changed], minlength=len(cells)) > 0.15 * cells
        return np.asarray(new & has_moved[arms])
