"""Naming a card, from the symbols that the reader network knows and from a deck's lessons."""

from collections.abc import Iterable
from dataclasses import dataclass, field

import numpy as np

from launcher.camera.appearance import (
    HUES_DEG,
    Appearance,
    appearance_of,
    degrees_apart,
    index_chances,
    main_card,
)
from launcher.camera.deck import STANDARD_HUES_DEG, Deck, known_faces, untaught
from launcher.camera.networks import INDICES, SYMBOLS
from launcher.camera.pictures import Picture, Plane
from launcher.camera.quads import Quad, flatten, foreshortening
from rules import Card
from rules.rulebook import Rulebook

MOST_GUESSES = 3
_BACK = "back"
# Families mix in cards of plain UNO, whose Draw Two and Wild Draw Four play as these.
_STAND_INS = {"draw2": "hit2", "draw4": "extreme-hit"}
_FACES = [_STAND_INS.get(symbol, symbol) for symbol in SYMBOLS]
# A standard symbol is sure if its cosine similarity is this high, and this far above any other's.
_LEAST_SIMILARITY, _LEAST_LEAD = 0.85, 0.2
_BEYOND_DOUBT = 0.92  # Below this similarity, the card's corners are read too.
# A sure index names a card whose middle is somewhat like it, and not far more like another.
_SURE_INDEX, _LEAST_SIMILARITY_WITH_INDEX, _MOST_RIVAL_LEAD = 0.99, 0.4, 0.4
# The lessons with the nearest embeddings are compared by their prints, which must then match.
_COMPARED_LESSONS, _LEAST_LESSON_SIMILARITY = 4, 0.45
_POSSIBLE_MATCH, _SURE_MATCH, _LEAST_LESSON_LEAD = 0.84, 0.9, 0.15
_LEAST_FORESHORTENING = 0.3
_LEAST_COLOR_CHANCE, _MOST_OTHER_COLOR_CHANCE = 0.6, 0.12
_HUE_REACH_DEG = 22  # A hue that is further than this from all of a game's colours is none of them.


@dataclass(frozen=True, eq=False)
class Reading:
    """What was read. `card` is None unless it is sure, and `quad` if no card was found."""

    card: Card | None = None
    guesses: tuple[Card, ...] = ()
    crop: Picture | None = field(default=None, repr=False)
    quad: Quad | None = field(default=None, repr=False)
    appearance: Appearance | None = field(default=None, repr=False)
    is_face_down: bool = False
    is_named_by_corner: bool = False  # Its middle alone would have left it unsure.

    def resembles(self, other: "Reading") -> bool:
        """Whether both could be of the same card."""
        if self.card and other.card:
            return self.card == other.card
        return bool(
            self.appearance and other.appearance and self.appearance.resembles(other.appearance)
        )


@dataclass(frozen=True)
class Hand:
    """The cards that lie face up in a picture. `hidden` says that others show only in part."""

    readings: tuple[Reading, ...] = ()
    hidden: bool = False


class Reader:
    """A reader of one game's cards. After a new lesson, make a new one.

    It compares a card with every face, and not only the playable ones, so that a card which does
    not fit is never mistaken for one that does.
    """

    def __init__(self, deck: Deck, book: Rulebook) -> None:
        self.book = book
        # An illegible lesson would match every other illegible card, so it is not used.
        self._lessons = [lesson for lesson in deck.lessons if lesson.appearance.is_legible]
        self._known_faces = known_faces(book)
        self._has_taught_faces = bool(book.face.keys() - self._known_faces)
        self._color_of_hue = _color_of_each_hue(deck, book)
        self._knows_all_colors = not untaught(deck, book)[0]  # Untaught pink could be read as red.

    def read(self, picture: Picture) -> Reading:
        """The main card in a photograph, at any size and angle."""
        quad = main_card(picture)
        return Reading() if quad is None else self.read_at(picture, quad)

    def read_at(self, picture: Picture, quad: Quad) -> Reading:
        crop = flatten(picture, quad)
        appearance = appearance_of(crop)
        names, is_face_sure = self._faces(appearance, picture, quad)
        colors, is_color_sure = self.colors(appearance)
        faces = [self.book.face[name] for name in names if name in self.book.face]
        is_face_down = is_face_sure and names[0] == _BACK
        is_face_sure &= names[0] == faces[0].name and foreshortening(quad) > _LEAST_FORESHORTENING
        is_sure = is_face_sure and (faces[0].wild or (is_color_sure and self._knows_all_colors))
        if is_face_sure and not (faces[0].wild or is_color_sure):
            guesses = [Card(color, faces[0].name) for color in colors]
        else:
            guesses = [Card(None if face.wild else colors[0], face.name) for face in faces]
        card = guesses[0] if is_sure else None
        is_doubtful = appearance.symbol_scores.max() < _LEAST_SIMILARITY
        by_corner = bool(card and is_doubtful and not self._has_taught_faces)
        likeliest = tuple(guesses[:MOST_GUESSES])
        return Reading(card, likeliest, crop, quad, appearance, is_face_down, by_corner)

    def colors(self, appearance: Appearance) -> tuple[list[str], bool]:
        """The game's colours with the likeliest first, and whether that one is sure."""
        chances = {
            color: appearance.hues[self._color_of_hue == place].sum()
            for place, color in enumerate(self.book.colors)
        }
        ranked = sorted(chances, key=lambda color: -chances[color])
        first, *others = (chances[color] for color in ranked)
        return ranked, bool(first > _LEAST_COLOR_CHANCE and sum(others) < _MOST_OTHER_COLOR_CHANCE)

    def _symbols(
        self, appearance: Appearance, picture: Picture, quad: Quad
    ) -> tuple[dict[str, float], bool]:
        """The standard symbols' scores with the likeliest first, and whether that one is sure.

        When glare hides part of a symbol, the small symbols in the corners (the indices) supply it
        or contradict it. They are not trusted beside taught faces, whose indices are unknown.
        """
        scores = _best_first(zip(appearance.symbol_scores, _FACES, strict=True))
        (symbol, similarity), (_, runner_up) = list(scores.items())[:2]
        lead = similarity - runner_up
        is_sure = appearance.is_legible and similarity > _LEAST_SIMILARITY and lead > _LEAST_LEAD
        may_show_index = appearance.is_legible or appearance.is_washed_out
        if (is_sure and similarity > _BEYOND_DOUBT) or self._has_taught_faces or not may_show_index:
            return scores, is_sure
        chances = index_chances(picture, quad)
        index = INDICES[chances.argmax()]
        if index == "other" or chances.max() < _SURE_INDEX:
            return scores, is_sure
        if index == "wild":  # An Extreme Hit has it too, and glare may have hidden its arrows.
            has_arrows = symbol == "extreme-hit" and similarity > _LEAST_SIMILARITY_WITH_INDEX
            return scores, is_sure or (has_arrows and lead > _LEAST_LEAD)
        face = _STAND_INS.get(index, index)
        if is_sure:
            return scores, face == symbol
        is_alike = appearance.is_washed_out or scores[face] > _LEAST_SIMILARITY_WITH_INDEX
        has_rival = similarity - scores[face] >= _MOST_RIVAL_LEAD
        return {face: scores[face]} | scores, is_alike and not has_rival

    def _faces(
        self, appearance: Appearance, picture: Picture, quad: Quad
    ) -> tuple[list[str], bool]:
        """All faces with the likeliest first, and whether that one is sure."""
        standard, is_symbol_sure = self._symbols(appearance, picture, quad)
        symbol, similarity = next(iter(standard.items()))
        is_symbol_sure &= symbol in (*self._known_faces, _BACK)

        near = [(appearance.similarity(each.appearance), each) for each in self._lessons]
        near.sort(key=lambda pair: -pair[0])
        taught = _best_first((alike, lesson.card.face) for alike, lesson in near)
        matches = [
            (alike, lesson.appearance.pattern_match(appearance), lesson.card.face)
            for alike, lesson in near[:_COMPARED_LESSONS]
            if alike > _LEAST_LESSON_SIMILARITY and appearance.is_legible
        ]
        matched = _best_first(
            (alike + match, face) for alike, match, face in matches if match > _POSSIBLE_MATCH
        )
        rest = _best_first((alike, face) for face, alike in (*standard.items(), *taught.items()))
        if is_symbol_sure and not self._has_taught_faces:  # Its index may have named it.
            rest = {symbol: similarity} | rest
        ranked = list(matched | rest | dict.fromkeys(self.book.face, 0))
        face = ranked[0]
        if is_symbol_sure and symbol == face:
            return ranked, True
        if any(matched[face] - score < _LEAST_LESSON_LEAD for score in list(matched.values())[1:]):
            return ranked, False
        # A lesson never renames a standard symbol, or overrules one that the card is more like.
        is_opposed = is_symbol_sure and (
            similarity > taught.get(face, 0) or face in self._known_faces
        )
        return ranked, not is_opposed and any(m > _SURE_MATCH and f == face for _, m, f in matches)


def _best_first(scored: Iterable[tuple[float, str]]) -> dict[str, float]:
    """Each face with its highest score, from the highest down."""
    best: dict[str, float] = {}
    for score, face in sorted(scored, reverse=True):
        best.setdefault(face, float(score))
    return best


def _color_of_each_hue(deck: Deck, book: Rulebook) -> Plane:
    """For each of `HUES_DEG`, the place of the nearest of the game's colours, or else -1."""
    nearest_deg = np.full((len(book.colors), len(HUES_DEG)), 180.0)
    for place, color in enumerate(book.colors):
        taught = [
            lesson.appearance.hue_deg for lesson in deck.lessons if lesson.card.color == color
        ]
        for hue_deg in (*STANDARD_HUES_DEG.get(color, ()), *taught):
            if hue_deg is not None:
                nearest_deg[place] = np.minimum(
                    nearest_deg[place], degrees_apart(HUES_DEG, hue_deg)
                )
    is_near = nearest_deg < np.minimum(nearest_deg.min(axis=0) + 5, _HUE_REACH_DEG)
    return np.where(is_near.sum(axis=0) == 1, nearest_deg.argmin(axis=0), -1)
