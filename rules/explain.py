"""Describes a rulebook as JSON data, for `launcher rules` and the page."""

from collections.abc import Sequence
from itertools import count, takewhile
from typing import Any

from rules import house_rules
from rules.common_moves import is_about_a_player
from rules.rulebook import Rulebook
from rules.wording import Message, Translator


def explain(book: Rulebook, translator: Translator, house: Sequence[str] = ()) -> dict[str, Any]:
    """Describe a game. The `house` rules in force can change a text, and what a card needs."""
    known, house = Translator().knows, tuple(rule for rule in house if rule in book.house_rules)
    translator = translator._replace(house=house)

    def text(message_id: str) -> str:
        return translator.say(Message(message_id)) if known(message_id) else ""

    steps = takewhile(known, (f"game.{book.name}.how.{step}" for step in count(1)))
    return {
        "game": book.name,
        "edition": book.edition,
        "title": translator.say(book.title),
        "summary": translator.say(book.summary),
        "note": text(f"game.{book.played_as or book.name}.note.{book.edition}"),
        "how_to_play": list(map(text, steps)),
        "refereed": book.refereed,
        "youngest_starts": book.youngest_starts,
        "draws_exactly": book.draws_exactly,
        "has_drinks": hasattr(book.own, "drinks"),
        "hand_size": book.hand_size,
        "deck_size": len(book.deck),
        "target": book.target,
        "call": book.call_word,
        "colors": list(book.colors),
        "inks": dict(book.inks),
        "die": list(book.die),
        "house_rules": {rule: text(f"house.{rule}.text") for rule in book.house_rules},
        "house_rule_excludes": house_rules.exclusions(book.house_rules),
        "house_rules_without_target": house_rules.without_target(book.house_rules),
        "moves": [
            {
                "name": move.syntax.name,
                "about_a_player": is_about_a_player(move),
                "claim": move.offered == "as a claim",
            }
            for move in book.handlers
            if move.syntax
        ],
        "faces": [
            {
                "name": face.name,
                "title": translator.say(face.title),
                "wild": face.wild,
                "points": face.points,
                "copies": face.copies,
                "needs": list(face.needs_under(house)),
                "drawing": face.drawing,
                "may_be_last": face.may_be_last,
                "text": text(f"face.{face.name}.text"),
            }
            for face in book.faces
        ],
    }
