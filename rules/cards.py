"""A card, as the table sees it, and what it is called."""

from typing import NamedTuple

from rules.wording import Message, Translator, Words

ANY_COLOR = "any"  # called with a wild whose colour nobody entered


class Card(NamedTuple):
    """A colour and a face. `color` is None on the cards that call a colour."""

    color: str | None
    face: str

    def __str__(self) -> str:
        return f"{self.color} {self.face}" if self.color else self.face

    @property
    def is_number(self) -> bool:
        return self.face.isdigit()


def color_name(color: str) -> Message:
    return Message(f"color.{color}")


def face_name(face: str) -> Words:
    """A number, or a face that has no wording yet, goes by its own name."""
    return Message(f"face.{face}") if Translator().knows(f"face.{face}") else face


def card_name(card: Card) -> Words:
    if card.color is None:
        return face_name(card.face)
    return Message("card.colored", color=color_name(card.color), face=face_name(card.face))
