"""Boomerang: one more card for UNO Extreme."""

from dataclasses import replace

from rules.kit import EXTREME, Consequences, Draft, Expansion, Face, Play, penalize


def fly_back(game: Draft, player: str, move: Play) -> Consequences:
    return penalize(game, game.after(player, -1), hits=1)


DRAWING = "M3 4h14q3 0 3 3v14q-5-2-6-11Q5 9 3 4z"  # This is an SVG path, on a square of 24.
BOOMERANG = Face("boomerang", points=20, copies=1, action=fly_back, drawing=DRAWING)

EXPANSION = Expansion(
    [replace(EXTREME, edition="boomerang", faces=(*EXTREME.faces, BOOMERANG))],
    words={
        "en": {
            "edition.boomerang.title": "Boomerang",
            "game.extreme.note.boomerang": "Adds a Boomerang of each colour.",
            "face.boomerang": "Boomerang",
            "face.boomerang.text": "The player before you is hit.",
        },
        "de": {
            "face.boomerang": "Bumerang",
            "face.boomerang.text": "Wer vor dir dran war, wird getroffen.",
        },
    },
)
