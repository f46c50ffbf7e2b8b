"""The cards that lie on the pile, and working out what has happened to them."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from launcher.camera.finder import BURIED, WHOLE, FoundCard, Scene, share
from launcher.camera.pictures import Plane
from launcher.camera.quads import Quad, correlation, distance, grown, overlap
from launcher.camera.reader import MOST_GUESSES, Reader, Reading
from launcher.camera.sightings import Clarified, Gone, Laid, Returned, Sighting, TakenBack
from launcher.camera.thumbnail import likely_shift

# These three distances are in card lengths.
NUDGED = 0.1
_PUSHED = 0.3
_UNMOVED = 0.025
_UNCHANGED, _UNTOUCHED = 0.75, 0.95  # These are correlations between two pictures of one place.
_REMEMBERED = 40


@dataclass(frozen=True, eq=False)
class LyingCard:
    """A card in its place. If none could be made out, `quad` surrounds what changed."""

    reading: Reading
    quad: Quad
    whole: float = 1  # This is the finder's probability that no card lies on it.
    was_carried_in: bool = False


@dataclass(frozen=True)
class Movement:
    """What has been seen since the pile was last at rest."""

    top_was_touched: bool = False  # The top card was covered, or left its place.
    card_came: bool = False  # Before that, one more card came into view.
    card_was_held: bool = False  # A card was seen off the pile, at any time.
    card_left: bool = False  # When such a card was last seen, it was moving away.
    hand_came: bool = False  # A hand moved near the pile.
    is_over: bool = False  # The hands have left, and the cards lie still.

    @property
    def card_stayed(self) -> bool:
        return self.card_came and not self.card_left


Layer = tuple[LyingCard, ...]
"""The cards that show while one card is on top. That card is the last."""
_Places = dict[LyingCard, LyingCard]
"""Known cards, each with how it looks now."""


@dataclass(frozen=True)
class PileChange:
    """What happened to the pile, and its layers afterwards."""

    sighting: Sighting | None
    layers: tuple[Layer, ...]


class Pile:
    """One layer for each card that was seen to be laid. A wide pile shows several cards whole."""

    def __init__(self, reader: Reader, scene: Scene) -> None:
        """Take the pile as it lies. Its top card is unsure if several cards show whole."""
        self.reader = reader
        self.picture = scene.picture  # This shows the pile as it was last at rest.
        free = [card for card in scene.whole_cards if scene.is_free(card)]
        cards = self._read(scene, free or scene.whole_cards)  # Players may hold the others.
        is_bare = all(card.reading.is_face_down for card in cards)
        self._layers: tuple[Layer, ...] = () if is_bare else (_as_layer(cards),)
        self._lifted: Reading | None = None

    @property
    def showing(self) -> Layer:
        return self._layers[-1] if self._layers else ()

    @property
    def top(self) -> LyingCard | None:
        return self.showing[-1] if self.showing else None

    @property
    def laid_one_by_one(self) -> list[Reading]:
        """Every card of the pile if each was seen to arrive alone, and otherwise none."""
        tops = [layer[-1] for layer in self._layers]
        return [top.reading for top in tops] if all(top.was_carried_in for top in tops) else []

    def footprint(self, scene: Scene) -> Plane:
        """The mask of all the places where cards were laid."""
        return scene.under(*(layer[-1].quad for layer in self._layers))

    def face_up(self, scene: Scene) -> Plane:
        """The mask of the cards in view, without any that lie face down, as a spare deck does."""
        cards = self._read(scene, scene.whole_cards)
        backs = scene.under(*(grown(c.quad, 1.3) for c in cards if c.reading.is_face_down))
        return scene.any_card & ~backs

    def accept(self, change: PileChange) -> None:
        if change.sighting:
            self._lifted = self.top.reading if self.top and change.sighting == Gone() else None
        self._layers = change.layers[-_REMEMBERED:]

    def shifted(self, by: Plane) -> PileChange:
        """The same pile in another part of the picture, as after the camera has slipped."""

        def moved(card: LyingCard) -> LyingCard:
            read_at = None if card.reading.quad is None else card.reading.quad + by
            return replace(card, reading=replace(card.reading, quad=read_at), quad=card.quad + by)

        return PileChange(None, tuple(tuple(map(moved, layer)) for layer in self._layers))

    def judge(self, scene: Scene, still: list[FoundCard], movement: Movement) -> PileChange | None:
        """Explain the cards that lie still. Return None if they are no explanation yet."""
        cards, top = self._read(scene, still), self.top
        places, unknown = _in_place(self.showing, cards)
        if top and top in places and places[top].whole < 0.8 and not self._is_unchanged(top, scene):
            cards.remove(places.pop(top))  # It is in its place, but something lies on it.
        may_be_taken = top and top not in places and movement.is_over
        for count in range(1, len(self._layers) if movement.card_was_held else 2):
            if may_be_taken and (taken_back := self._taken_back(scene, cards, movement, count)):
                return taken_back
        new = self._uppermost(
            c for c in unknown if self._may_be_a_play(c, unknown, scene, movement)
        )
        if not movement.is_over and any(card.whole < 0.7 or self._is_pushed(card) for card in new):
            return None  # The card that was really laid may still be under the hand.
        if top is None:
            return self._laid(new, (), movement) if new else PileChange(None, ())
        older = [card for card in unknown if card not in new]
        new = self._without_moved(new, places, scene, movement)
        # A card that lands on an identical card changes the pile no more than a nudge does.
        has_landed = movement.card_stayed and movement.top_was_touched and movement.is_over
        if not new and has_landed and top in places and self._has_shifted(top, places[top], scene):
            new = [places.pop(top)]
        elif not new and top in places and self._has_jumped(top, places[top], scene, movement):
            twin = places.pop(top)
            new = [replace(twin, reading=Reading(None, twin.reading.guesses[:1]))]
            return self._laid(new, self.showing, movement)
        showing = (*older, *(_updated(old, places.get(old)) for old in self.showing))
        if not new:
            return self._with_no_new_card(scene, showing, top, places.get(top))
        has_vanished = top not in places and not self._is_unchanged(top, scene, new)
        if len(new) == 1 and has_vanished and not movement.card_stayed:
            return self._replaced(new[0], showing, movement) or self._laid(new, showing, movement)
        return self._laid(new, showing, movement)

    def unexplained(self, scene: Scene, changed: Quad) -> PileChange:
        """A card that the players must be asked about, since none lies whole where it changed."""
        likely = [
            found
            for found in scene.cards
            if overlap(found.quad, changed) > 0.3
            and all(distance(old.quad, found.quad) > NUDGED for old in self.showing)
        ]
        card = LyingCard(Reading(), changed)
        for best in self._read(scene, sorted(likely, key=lambda found: -found.whole)[:1]):
            card = LyingCard(Reading(None, best.reading.guesses), best.quad)
        return self._laid([card], self.showing, Movement())

    def _read(self, scene: Scene, cards: Iterable[FoundCard]) -> list[LyingCard]:
        return [
            LyingCard(self.reader.read_at(scene.picture, c.quad), c.quad, c.whole) for c in cards
        ]

    def _is_unchanged(self, card: LyingCard, scene: Scene, above: Iterable[LyingCard] = ()) -> bool:
        covers = [other.quad for other in above if other is not card]
        return correlation(self.picture, scene.picture, card.quad, covers) > _UNCHANGED

    def _has_shifted(self, old: LyingCard, now: LyingCard, scene: Scene) -> bool:
        """Whether a card lies differently. The finder's corners alone are too noisy to show it."""
        alike = correlation(self.picture, scene.picture, grown(old.quad, 1.15))
        return distance(old.quad, now.quad) > _UNMOVED and alike < _UNTOUCHED

    def _has_jumped(self, old: LyingCard, now: LyingCard, scene: Scene, movement: Movement) -> bool:
        """Whether only this card moved, with no hand near. An identical one may have landed."""
        has_moved = not movement.hand_came and distance(old.quad, now.quad) > NUDGED
        return has_moved and likely_shift(self.picture, scene.picture) is None

    def _is_pushed(self, card: LyingCard) -> bool:
        """Whether it may be a known card that has been pushed, or is partly covered."""
        return any(
            old.reading.resembles(card.reading) and distance(old.quad, card.quad) < _PUSHED
            for old in self.showing
        )

    def _uppermost(self, cards: Iterable[LyingCard]) -> list[LyingCard]:
        """Of the cards that overlap, keep only the one that is likeliest to lie on top."""

        def rank(card: LyingCard) -> tuple[bool, bool, float]:
            return self._is_pushed(card), not card.reading.card, -card.whole

        ranked = sorted(cards, key=rank)
        ranked = [card for card in ranked if card.whole > BURIED] or ranked
        return [
            card
            for place, card in enumerate(ranked)
            if all(overlap(card.quad, better.quad) <= 0.02 for better in ranked[:place])
        ]

    def _may_be_a_play(
        self, card: LyingCard, unknown: list[LyingCard], scene: Scene, movement: Movement
    ) -> bool:
        """Whether the card is face up, was not there before, and has not merely been uncovered."""
        if not self.top:
            return not card.reading.is_face_down
        if card.reading.is_face_down:
            return overlap(self.top.quad, card.quad) > 0.2
        if card.whole < BURIED and not (card.reading.card or movement.card_was_held):
            return False  # The finder sees such a card in one frame, and not in the next.
        is_old = self._is_unchanged(card, scene, unknown)
        if is_old and card.reading.card:  # A card may land exactly on one that looks much like it.
            is_old = self.reader.read_at(self.picture, card.quad).guesses[0] == card.reading.card
        lower = self._layers[:-1] if movement.card_was_held else self._layers[-2:-1]
        beneath = [layer[-1] for layer in lower if not movement.card_came]
        return not (is_old or _in_place(beneath, [card])[0])

    def _without_moved(
        self, new: list[LyingCard], places: _Places, scene: Scene, movement: Movement
    ) -> list[LyingCard]:
        """Add to `places` the new cards that are known ones in a new place. Return the rest."""
        alike = {
            card: [old for old in self.showing if old.reading.resembles(card.reading)]
            for card in new
        }
        if movement.card_stayed and len(new) == 1:
            return new  # It may look like a known card, but one more card did come.
        has_top_moved = any(self.top in olds for olds in alike.values())
        for card in new:
            for old in reversed(alike[card]):
                may_move = (
                    old is self.top or has_top_moved or distance(old.quad, card.quad) < _PUSHED
                )
                if may_move and old not in places and not self._is_unchanged(old, scene, [card]):
                    places[old] = card
                    break
        return [card for card in new if card not in places.values()]

    def _with_no_new_card(
        self, scene: Scene, showing: Layer, top: LyingCard, top_now: LyingCard | None
    ) -> PileChange | None:
        """The pile as before, without the cards that have gone. Its top card may be clearer."""
        cards_or_hands = scene.any_card | scene.hand
        showing = tuple(c for c in showing if share(cards_or_hands, scene.under(c.quad)) > 0.3)
        if not showing or (top_now is None and top.reading.crop is not None):
            return None
        layers = (*self._layers[:-1], showing)
        beneath = [layer[-1].reading.card for layer in self._layers[-2:-1]]
        # A change that could not be explained may be the card beneath, which was only moved.
        is_new = top_now and (top.reading.crop is not None or top_now.reading.card not in beneath)
        if top_now and top_now.reading.card and not top.reading.card and is_new:
            if top_now.reading.is_named_by_corner:  # The corner may be that of a lower card.
                return PileChange(None, self._layers)
            return PileChange(Clarified(top_now.reading), layers)
        return PileChange(None, layers)

    def _laid(self, new: list[LyingCard], showing: Layer, movement: Movement) -> PileChange:
        *others, top = _as_layer(new)
        if self._may_be_old(top.reading):
            top = replace(top, reading=replace(top.reading, card=None))
        kept = [old for old in showing if all(overlap(old.quad, card.quad) < 0.5 for card in new)]
        is_back = self._lifted and top.reading.resembles(self._lifted)
        # What comes back may be a whole pile, whose other cards were not seen to arrive.
        top = replace(top, was_carried_in=movement.card_came and not (others or is_back))
        sighting = Returned(top.reading) if is_back else Laid(top.reading)
        return PileChange(sighting, (*self._layers, (*kept, *others, top)))

    def _may_be_old(self, reading: Reading) -> bool:
        """Whether a card was named by a corner that showed before. Glare hides what lies on it."""
        if not reading.is_named_by_corner or reading.quad is None:
            return False
        return self.reader.read_at(self.picture, reading.quad).guesses[0] == reading.card

    def _taken_back(
        self, scene: Scene, cards: list[LyingCard], movement: Movement, count: int
    ) -> PileChange | None:
        """A `TakenBack`, if the pile looks as it did before the last `count` cards came."""
        if len(self._layers) <= count or movement.card_stayed:
            return None
        top, (*lower, before) = self.showing[-1], self._layers[:-count]
        places, new = _in_place(before, cards)
        new = _in_place(self.showing[:-1], new)[1]
        # The finder may doubt that a new card is whole, so one that was never laid counts too.
        never_laid = _in_place((layer[-1] for layer in lower), new)[1]
        new = [
            card
            for card in new
            if card.whole > (BURIED if card.reading.card and card in never_laid else WHOLE)
        ]
        # The hand that took the top card may have pushed the one beneath it.
        was_pushed = len(new) == 1 and new[0].reading.resembles(before[-1].reading)
        if was_pushed and movement.card_was_held and not new[0].reading.resembles(top.reading):
            places[before[-1]] = new.pop()
        uncovered = [card for card in cards if card.whole > WHOLE]
        if new or before[-1] not in places or self._is_unchanged(top, scene, uncovered):
            return None
        beneath = places[before[-1]].quad
        # The top card may only have been moved to about where an identical one lay.
        is_exact = movement.card_was_held and distance(before[-1].quad, beneath) < 2 * _UNMOVED
        if top.reading.resembles(before[-1].reading) and not is_exact:
            return None
        # A card that lay beside the one before it may only have been covered, by a third.
        elsewhere = scene.any_card & ~scene.under(grown(beneath, 1.1))
        if not movement.card_was_held and share(elsewhere, scene.under(top.quad)) > 0.6:
            return None
        layer = tuple(_updated(old, places.get(old)) for old in before)
        return PileChange(TakenBack(layer[-1].reading, count), (*lower, layer))

    def _replaced(self, card: LyingCard, showing: Layer, movement: Movement) -> PileChange | None:
        """Explain a different top card, when the old one has vanished and none was seen to come."""
        *rest, top = showing
        old, new = top.reading, card.reading
        if not new.card and old.card in new.guesses[:1]:
            return PileChange(None, (*self._layers[:-1], (*rest, _updated(top, card))))
        layers = (*self._layers[:-1], (*rest, replace(card, was_carried_in=top.was_carried_in)))
        is_same_color = {c.color for c in old.guesses[:1]} == {c.color for c in new.guesses[:1]}
        if not old.card and (is_same_color or movement.card_was_held):
            is_clear = new.card and (movement.card_was_held or not new.is_named_by_corner)
            return PileChange(Clarified(new) if is_clear else None, layers)
        if len(self._layers) == 1 and movement.card_was_held and not top.was_carried_in:
            return PileChange(TakenBack(new), layers)  # It was laid before the camera watched.
        if movement.card_left:  # A card went, so this one may only have been uncovered.
            return self._laid(
                [replace(card, reading=Reading(None, new.guesses))], showing, movement
            )
        return None


def _in_place(
    known: Iterable[LyingCard], cards: list[LyingCard]
) -> tuple[_Places, list[LyingCard]]:
    """The known cards that still lie in their places, and the cards that are none of those."""
    places: _Places = {}
    for old in reversed(list(known)):
        for card in cards:
            apart = distance(old.quad, card.quad)
            # A change of light can make a card readable, or unreadable, without its moving.
            is_unsure_twice = apart < _UNMOVED and not (old.reading.card and card.reading.card)
            is_same = apart < NUDGED and old.reading.resembles(card.reading)
            if (is_same or is_unsure_twice) and card not in places.values():
                places.setdefault(old, card)
    return places, [card for card in cards if card not in places.values()]


def _updated(old: LyingCard, now: LyingCard | None) -> LyingCard:
    if now is None:
        return old
    reading = replace(now.reading, card=now.reading.card or old.reading.card)
    return replace(old, reading=reading, quad=now.quad)


def _as_layer(cards: list[LyingCard]) -> Layer:
    """These cards with one of them on top. If they differ, that one is an unsure card."""
    *others, top = sorted(cards, key=lambda card: not card.reading.is_face_down)
    face_up = [card.reading for card in cards if not card.reading.is_face_down]
    guesses = tuple(dict.fromkeys(guess for reading in face_up for guess in reading.guesses[:1]))
    if len(guesses) < 2:
        return (*others, top)
    return (*others, top, LyingCard(Reading(None, guesses[:MOST_GUESSES]), top.quad))
