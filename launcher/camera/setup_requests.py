"""Answers to what the set-up screen asks, as docs/api.md lists it."""

import base64
import math
import time
from typing import Any

from launcher.camera import CameraError
from launcher.camera.advice import Advice, advise
from launcher.camera.deck import Lesson, deck_path, load_deck
from launcher.camera.pictures import Picture, encode_jpeg, scaled
from launcher.camera.sight import Sight
from launcher.camera.teacher import Teacher, has_many_pictures
from launcher.camera.teaching import plan
from launcher.errors import LauncherError, UsageError
from launcher.views.shapes import failure
from rules import Refusal
from rules.games import find_rulebook
from rules.parsing.spelling import read_card
from rules.rulebook import Rulebook
from rules.wording import ENGLISH, Message, Translator

Json = dict[str, Any]
_ADVICE_EVERY_S = 1.0  # it costs as much as reading a card
_LIVE_QUALITY, _THUMBNAIL_QUALITY = 60, 70
_THUMBNAIL_HEIGHT_PX = 96


class SetupRequests:
    """Use it from one thread."""

    def __init__(self, sight: Sight) -> None:
        self._sight = sight
        self._advice: list[Advice] = []
        self._advised_s = -math.inf

    def answer(self, what: str, params: Json, language: str = ENGLISH) -> Json:
        wording = Translator(language, shell=False)
        try:
            if what == "view":
                return {"ok": True, **self._view(wording)}
            if what == "deck":
                return {"ok": True, **self._deck(_rulebook(params))}
            self._teach(params, language)
        except Refusal as error:
            return dict(failure(UsageError.code, wording.say(error.message)))
        except LauncherError as error:
            return dict(failure(error.code, wording.say(error.message)))
        except OSError as error:
            return dict(failure(CameraError.code, f"The deck cannot be used: {error}"))
        return {"ok": True}

    def progress(self, language: str) -> Json:
        """The view, less its picture and the advice on it."""
        sight, teacher = self._sight, self._sight.teacher
        teaching = _teaching(teacher, Translator(language, shell=False)) if teacher else None
        return {"health": sight.health, "detail": sight.detail, "teaching": teaching}

    def _view(self, wording: Translator) -> Json:
        picture = self._sight.picture
        if picture is None:
            self._advice, self._advised_s = [], -math.inf
        elif time.monotonic() - self._advised_s >= _ADVICE_EVERY_S:
            self._advice, self._advised_s = advise(picture), time.monotonic()
        return {
            **self.progress(wording.language),
            "picture": None if picture is None else _address(encode_jpeg(picture, _LIVE_QUALITY)),
            "advice": [
                {"code": advice.value, "text": wording.say(Message(f"camera.advice.{advice}"))}
                for advice in self._advice
            ],
        }

    def _deck(self, book: Rulebook) -> Json:
        deck = load_deck(deck_path(self._sight.home, book))
        return {
            "lessons": [_lesson(lesson, _thumbnail(lesson.crop)) for lesson in deck.lessons],
            "missing": [str(card) for card in plan(deck, book)],
            "left_out": sorted(deck.left_out & book.face.keys()),
            "many_pictures": has_many_pictures(book),
        }

    def _teach(self, params: Json, language: str) -> None:
        match params:
            case {"do": "start", "card": str(card)}:
                book = _rulebook(params)
                self._sight.teach(book, read_card(book, card, language)[0])
            case {"do": "start"} if params.get("card") is None:
                self._sight.teach(_rulebook(params))
            case {"do": "skip"}:
                self._sight.skip()
            case {"do": "stop"}:
                self._sight.stop_teaching()
            case {"do": "remove", "lesson": int(lesson)} if not isinstance(lesson, bool):
                self._sight.remove(_rulebook(params), lesson)
            case _:
                raise UsageError("`do` is start, skip, stop, or remove with a `lesson` number")


def _rulebook(params: Json) -> Rulebook:
    game, edition = params.get("game"), params.get("edition")
    if not isinstance(game, str) or not isinstance(edition, str | None):
        raise UsageError("Name a `game`, such as extreme, and if need be its `edition`")
    book = find_rulebook(game, edition)
    if not book.deck:
        raise UsageError(f"{book.name} has no cards to teach")
    return book


def _teaching(teacher: Teacher, wording: Translator) -> Json:
    wanted, last = teacher.wanted, teacher.last
    return {
        "game": teacher.book.name,
        "edition": teacher.book.edition,
        "text": wording.say(teacher.note.message),
        "card": str(wanted) if wanted else None,
        "left": teacher.cards_left,
        "any_picture": teacher.wants_any_picture,
        "last": _lesson(last, last.jpeg) if last else None,
    }


def _lesson(lesson: Lesson, jpeg: bytes) -> Json:
    return {"id": lesson.id, "card": str(lesson.card), "picture": _address(jpeg)}


def _thumbnail(crop: Picture) -> bytes:
    return encode_jpeg(scaled(crop, _THUMBNAIL_HEIGHT_PX / len(crop)), _THUMBNAIL_QUALITY)


def _address(jpeg: bytes) -> str:
    return f"data:image/jpeg;base64,{base64.b64encode(jpeg).decode()}"
