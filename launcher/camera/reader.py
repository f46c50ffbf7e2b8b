"""Reading a card with a taught deck. A reading either names the card, or offers guesses."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from launcher.camera.deck import Deck, untaught
from launcher.camera.locating import outlines, search
from launcher.camera.matching import ColorMatcher, Match, SymbolMatcher
from launcher.camera.pictures import Picture, Plane, whiteness
from launcher.camera.quads import CROP_SIZE, Quad, flatten, grown, quad_distance, sides_px, turned
from rules import Card
from rules.rulebook import Rulebook

MOST_GUESSES = 3
_LEAST_CARD_SCORE = 0.45
_PANEL_TO_CARD = (1.17, 1.1)


@dataclass(frozen=True)
class _Thresholds:
    """The least correlations at which a face is sure."""

    symbol: float
    whole: float
    comparison: float
    lead: float  # The face must beat each rival by this much, where the two differ.

    def met_by(self, match: Match) -> bool:
        return (
            max(match.scores.values()) >= self.symbol
            and match.whole >= self.whole
            and all(
                ours >= max(self.comparison, theirs + self.lead)
                for ours, theirs in match.comparisons
            )
        )


# A face is sure if its symbol is clear. A fainter one, as under glare, is sure if the rest of the
# card is clear and no rival comes close.
_SURE_THRESHOLDS = (_Thresholds(0.8, 0.65, 0.7, 0.4), _Thresholds(0.7, 0.87, 0.65, 0.6))


@dataclass(frozen=True, eq=False)
class Reading:
    """What was read. `card` is None unless it is sure. With no card, so are `crop` and `quad`."""

    card: Card | None = None
    guesses: tuple[Card, ...] = ()
    crop: Picture | None = field(default=None, repr=False)
    quad: Quad | None = field(default=None, repr=False)
    score: float = 0


@dataclass(frozen=True)
class Hand:
    """The cards that lie face up in a picture. `hidden` says that others show only in part."""

    readings: tuple[Reading, ...] = ()
    hidden: bool = False


class Reader:
    """A matcher of every taught card, playable or not. After a new lesson, make a new one."""

    def __init__(self, deck: Deck, book: Rulebook) -> None:
        self._book = book
        self._faces = SymbolMatcher(deck.lessons) if deck.lessons else None
        self._colors = ColorMatcher(deck.lessons)
        # An untaught number or colour would be read as the nearest one, such as a 9 as a 6.
        colors, faces = untaught(deck, book)
        self.can_be_sure = not colors and not any(face.isdigit() for face in faces)

    def read(self, picture: Picture) -> Reading:
        """The clearest card in a picture, at any size and angle."""
        best = Reading()
        for reading in self.anywhere(picture):
            if reading.card:
                return reading
            best = max(best, reading, key=lambda each: each.score)
        return best

    def anywhere(self, picture: Picture) -> Iterator[Reading]:
        """Cards found by their outlines, roughly likeliest first."""
        if not self._faces:
            return
        white, faces = whiteness(picture), self._faces
        for shapes in outlines(picture):
            # Seen from low down, a card's long side may be the shorter.
            shapes += [turned(q, 1) for q in shapes if sides_px(q)[1] < 1.6 * sides_px(q)[0]]
            shapes += [grown(quad, *_PANEL_TO_CARD) for quad in shapes]
            shapes.sort(key=lambda quad: -faces.quick_match(white, quad)[0])
            yield from self.near(picture, _distinct(shapes, 0.08, 3))

    def among(
        self, picture: Picture, size_px: tuple[float, float], changed: Plane
    ) -> Iterator[Reading]:
        """Cards of about this size where the mask `changed` is set, likeliest first."""
        if self._faces:
            places = search(whiteness(picture), self._faces.usual_card, size_px, changed, 6)
            yield from self.near(picture, places)

    def near(self, picture: Picture, places: Iterable[Quad]) -> Iterator[Reading]:
        """Cards at or near these places, likeliest first."""
        if not self._faces:
            return
        white = whiteness(picture)
        refined = sorted((self._faces.refine(white, q) for q in places), key=lambda s: -s[0])
        for quad in _distinct(
            (quad for score, quad in refined if score > _LEAST_CARD_SCORE), 0.08, 3
        ):
            yield self._reading_of(picture, self._faces.match(white, quad))

    def _reading_of(self, picture: Picture, match: Match) -> Reading:
        crop = flatten(picture, match.quad, CROP_SIZE)
        colors, sure_of_color = self._colors.read(crop)
        face, sure_of_face = (
            next(iter(match.scores)),
            any(limits.met_by(match) for limits in _SURE_THRESHOLDS),
        )
        faces = [self._book.face[name] for name in match.scores if name in self._book.face]
        if sure_of_face and not sure_of_color and faces and not faces[0].wild:
            guesses = [Card(color, faces[0].name) for color in colors]
        else:
            guesses = [
                Card(None if f.wild else colors[0], f.name) for f in faces if f.wild or colors
            ]
        sure = (
            self.can_be_sure
            and sure_of_face
            and face in self._book.face
            and (sure_of_color or self._book.face[face].wild)
        )
        card = guesses[0] if sure else None
        # The crop may become a lesson, so it must not be distorted to fit a wrong guess.
        if not sure_of_face:
            crop = flatten(picture, match.border, CROP_SIZE)
        return Reading(card, tuple(guesses[:MOST_GUESSES]), crop, match.quad, match.whole)


def _distinct(quads: Iterable[Quad], widths_apart: float, most: int) -> list[Quad]:
    kept: list[Quad] = []
    for quad in quads:
        if len(kept) < most and all(quad_distance(quad, other) > widths_apart for other in kept):
            kept.append(quad)
    return kept
