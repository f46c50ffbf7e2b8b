"""Following cards and hands from frame to frame, to know when the pile can be judged."""

import numpy as np

from launcher.camera.finder import (
    MOST_COVERED,
    WHOLE,
    Scene,
    nearest,
    share,
    widened,
    without_slivers,
)
from launcher.camera.pictures import Plane
from launcher.camera.pile import NUDGED, Movement, Pile, PileChange
from launcher.camera.players_hands import PlayersHands
from launcher.camera.quads import correlation, grown
from launcher.camera.reader import Reader
from launcher.camera.sightings import Arriving, Blind, Gone, Laid, Settled, Sighting
from launcher.camera.thumbnail import shift_between

_STILL = 0.05  # A card that moves less than this between frames, in card lengths, lies still.
_MOVED = 0.2  # One that moves more than this is on its way to the pile, or away from it.
_UNSURE_FRAMES = 3  # A card is read this often before the players are asked.
_SETTLED_S = 0.15
_MISSING_S = 0.45  # It waits this long for a card that explains a change.
_COVERED_S = 8.0
_RECHECK_S = 1.0
_MOST_GLARE = 0.4  # If more of the pile is pure white, a new card may not show at all.


class _Observation:
    """One scene, compared with the one before it and with the pile at rest."""

    def __init__(
        self, scene: Scene, previous: Scene, pile: Pile, at_rest: Plane, hands: PlayersHands
    ) -> None:
        top = pile.top
        on_top = scene.under(top.quad) if top else np.zeros_like(at_rest)
        self.card_size = float(on_top.sum() or 0.03 * on_top.size)
        self.still_cards = [
            card
            for card in scene.cards
            if nearest(previous.cards, card.quad, _STILL) and hands.have_let_go(scene, card)
        ]
        in_place = nearest(scene.cards, top.quad, NUDGED) if top else None
        known = {nearest(scene.cards, old.quad, NUDGED) for old in pile.showing}
        unknown = [card for card in scene.cards if card not in known]
        stranger = max(unknown, key=lambda card: card.whole, default=None)
        is_reached = share(hands.moving, on_top) > 0.1
        self.is_missing = bool(top and top.reading.crop is not None and not in_place)
        self.is_hidden_by_hand = share(hands.involved, on_top) > MOST_COVERED
        # A hand keeps the top card or a new one from being judged.
        self.is_blocked = self.is_hidden_by_hand or bool(
            stranger and not hands.have_let_go(scene, stranger)
        )
        self.is_touched = is_reached or self.is_missing or self.is_hidden_by_hand
        self.may_have_changed = self.is_touched or bool(
            stranger or (in_place and in_place.whole < WHOLE)
        )
        # This is how much more card is in view than at rest, in cards.
        self.added = (scene.any_card.sum() - (at_rest & ~scene.hand).sum()) / self.card_size
        self.has_extra_card = self.added > 0.2 or bool(
            in_place and stranger and stranger.whole > 0.9
        )
        extra = without_slivers(scene.any_card & ~widened(at_rest, 1))
        self.extra_card_away = 0.0  # This is its distance from the pile's middle, in card lengths.
        if self.has_extra_card and extra.any() and on_top.any():
            middle = np.argwhere(pile.footprint(scene)).mean(axis=0)
            apart = np.argwhere(extra).mean(axis=0) - middle
            self.extra_card_away = float(np.hypot(*apart) / np.sqrt(1.5 * self.card_size))
        awaited = stranger or in_place
        self.is_in_hand = awaited not in (None, *self.still_cards) or (is_reached and not stranger)
        is_shifting = (scene.any_card ^ previous.any_card).sum() > 0.35 * self.card_size
        near_hand = widened(hands.moving, 2) & (scene.any_card | at_rest)
        # The finder sometimes marks a speck of a card as a hand.
        self.is_hand_near = min(near_hand.sum(), hands.moving.sum()) > 0.02 * self.card_size
        self.is_calm = not (
            self.is_in_hand or is_shifting or self.is_hand_near or self.is_hidden_by_hand
        )


class Tracker:
    """The follower of one pile. It has the pile judged as soon as a card lies still and free."""

    def __init__(self, reader: Reader, scene: Scene, now_s: float) -> None:
        self.pile = Pile(reader, scene)
        self.movement: Movement | None = None
        self.is_blocked = False
        self._scene, self._at_rest = scene, scene.any_card
        self.hands = PlayersHands(scene, now_s)
        self._began_s = self._judged_s = self._calm_since_s = self._blocked_since_s = now_s
        self._unsure_frames, self._away = 0, 0.0

    def see(self, scene: Scene, now_s: float) -> Sighting | None:
        previous, was_moving = self._scene, self.movement is not None
        if not was_moving:
            self._began_s = now_s
        self._scene = scene = self.hands.see(scene, self.pile, now_s, self._began_s)
        seen = _Observation(scene, previous, self.pile, self._at_rest, self.hands)
        if not (was_moving and seen.is_calm):
            self._calm_since_s = now_s
        self.is_blocked = was_moving and seen.is_blocked
        if not self.is_blocked:
            self._blocked_since_s = now_s
        is_disturbed = was_moving or seen.may_have_changed or seen.has_extra_card
        if not is_disturbed and (seen.is_in_hand or now_s - self._judged_s < _RECHECK_S):
            return None
        old = self.movement or Movement()
        calm_s = now_s - self._calm_since_s
        card_left, away = old.card_left, seen.extra_card_away
        if away and was_moving and abs(away - self._away) > _MOVED:
            card_left = away > self._away > 0
        self._away = away or (self._away if was_moving else 0)
        # A camera that slips smears the pile, which looks larger just as its top card vanishes.
        is_slipping = seen.is_missing and len(scene.whole_cards) <= len(previous.whole_cards)
        was_touched = old.top_was_touched or is_slipping
        self.movement = Movement(
            top_was_touched=old.top_was_touched or seen.is_touched,
            card_came=old.card_came or (seen.has_extra_card and not was_touched),
            card_was_held=old.card_was_held or seen.has_extra_card,
            card_left=card_left,
            hand_came=old.hand_came or seen.is_hand_near,
            is_over=calm_s >= _SETTLED_S or not is_disturbed,
        )
        if change := self._verdict(scene, seen, self.movement, calm_s):
            self.movement, self._judged_s, self._unsure_frames = None, now_s, 0
            return self.settle(change) or (Settled() if was_moving else None)
        if now_s - self._blocked_since_s > _COVERED_S:
            return Blind("covered")
        return None if was_moving else Arriving()

    def settle(self, change: PileChange | None = None) -> Sighting | None:
        """Accept any change, and take the last scene as the pile at rest.

        Return the change's sighting. The change is dropped if only the camera has slipped.
        """
        scene, pile = self._scene, self.pile
        if scene.picture is pile.picture:
            return None
        if (shift := shift_between(pile.picture, scene.picture)) is not None:
            change, self._at_rest = pile.shifted(shift), scene.any_card
        if change:
            pile.accept(change)
        # A hand that the finder has missed may be hiding part of the pile, but not just a sliver.
        lost = self._at_rest & ~scene.any_card
        hidden = scene.hand | without_slivers(lost & pile.footprint(scene))
        self._at_rest, pile.picture = scene.any_card | (lost & hidden), scene.picture
        return change.sighting if change else None

    def _verdict(
        self, scene: Scene, seen: _Observation, movement: Movement, calm_s: float
    ) -> PileChange | None:
        """What happened to the pile, or None if it is too soon to say."""
        is_over = movement.is_over
        if seen.is_in_hand or not (is_over or seen.may_have_changed or movement.top_was_touched):
            return None
        change = self.pile.judge(scene, seen.still_cards, movement)
        if change is None or self._may_have_missed_a_card(scene, seen, movement, change):
            return self._unexplained(scene, seen.card_size) if calm_s >= _MISSING_S else None
        if isinstance(change.sighting, Laid) and not change.sighting.reading.card:
            self._unsure_frames += 1
            return change if self._unsure_frames >= _UNSURE_FRAMES else None
        return change if change.sighting or is_over else None

    def _may_have_missed_a_card(
        self, scene: Scene, seen: _Observation, movement: Movement, change: PileChange
    ) -> bool:
        """Whether a change that reports nothing may have overlooked a new card."""
        if change.sighting:
            return False
        if movement.card_stayed and share(scene.glare, scene.any_card) > _MOST_GLARE:
            return True
        # The surer it is that a card came, the less growth of the pile needs an explanation.
        least_added = 0.1 if movement.card_stayed else 0.2 if movement.card_came else 0.45
        return seen.added > least_added and self._has_grown(scene, change)

    def _has_grown(self, scene: Scene, change: PileChange) -> bool:
        """Whether the pixels show more card than before, apart from known cards that moved."""
        added = without_slivers(self.pile.face_up(scene) & ~self._at_rest)
        showing = change.layers[-1] if change.layers else ()
        added &= ~scene.under(*(grown(card.quad, 1.15) for card in showing))
        if not added.any():
            return False
        return correlation(self.pile.picture, scene.picture, scene.around(added)) < 0.75

    def _unexplained(self, scene: Scene, card_size: float) -> PileChange:
        """Either the pile has gone, or it has changed in a way that players must be asked about."""
        face_up = self.pile.face_up(scene)
        top, added = self.pile.top, without_slivers(face_up & ~self._at_rest)
        if face_up.sum() < 0.3 * card_size:
            return PileChange(Gone(), ())
        if top and added.sum() < 0.4 * card_size:
            return self.pile.unexplained(scene, top.quad)
        return self.pile.unexplained(scene, scene.around(added if added.any() else face_up))
